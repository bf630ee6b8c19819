"""The ways in which people and programs save one table. Each takes rows of cells, header first."""


def text(rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def respelled(rows, spell):
    return rows[:1] + [[cell if cell.isalpha() else spell(cell) for cell in r] for r in rows[1:]]


def grouped(cell, gap, mark):
    """With thousands separators, and a fourth decimal that shows which mark is which."""
    whole, _, fraction = cell.partition(".")
    sign = "-" if whole.startswith("-") else ""
    return sign + f"{abs(int(whole)):,}".replace(",", gap) + mark + fraction.ljust(4, "0")


def quoted(rows):
    return [[f'"{cell}"' for cell in row] for row in rows]


def labelled(rows, name, label):
    return [[name, *rows[0]]] + [[label(i), *row] for i, row in enumerate(rows[1:])]


def interrupted(rows, line):
    return text(rows[:3]) + line + text(rows[3:]) + line


SPELLINGS = {
    "tabs": lambda rows: text(rows, "\t"),
    "semicolons": lambda rows: text(rows, ";"),
    "bars": lambda rows: text(rows, "|"),
    "spaces": lambda rows: text(rows, " "),
    "aligned": lambda rows: text([[cell.rjust(16) for cell in row] for row in rows], " \t"),
    "space after comma": lambda rows: text(rows, ", "),
    "stray spaces": lambda rows: text([[f" {cell}  " for cell in row] for row in rows]),
    "crlf": lambda rows: text(rows, end="\r\n"),
    "cr": lambda rows: text(rows, end="\r"),
    "no last line end": lambda rows: text(rows)[:-1],
    "bom": lambda rows: "\ufeff" + text(quoted(rows)),
    "quotes": lambda rows: text(quoted(rows), " , "),
    "decimal comma": lambda rows: text(rows, ";").replace(".", ","),
    "decimal comma, tabs": lambda rows: text(rows, "\t").replace(".", ","),
    "decimal comma, spaces": lambda rows: text(rows, " ").replace(".", ","),
    "decimal comma, quotes": lambda rows: text(quoted(rows)).replace(".", ","),
    "thousands commas": lambda rows: text(quoted(respelled(rows, lambda c: grouped(c, ",", ".")))),
    "thousands points": lambda rows: text(respelled(rows, lambda c: grouped(c, ".", ",")), ";"),
    "thousands spaces": lambda rows: text(respelled(rows, lambda c: grouped(c, "\xa0", ",")), ";"),
    "apostrophes": lambda rows: text(respelled(rows, lambda c: grouped(c, "'", ".")), ";"),
    "exponents": lambda rows: text(respelled(rows, lambda cell: f"{float(cell):.17E}")),
    "minus signs": lambda rows: text(rows).replace("-", "−"),
    "blank lines": lambda rows: "\n" + interrupted(rows, "\n  \n"),
    "bare separators": lambda rows: interrupted(rows, "," * (len(rows[0]) - 1) + "\n"),
    "comments": lambda rows: "# made; by, hand\n" * 150 + interrupted(rows, "# checked, twice\n"),
    "commented header": lambda rows: "# " + text(rows, " "),
    "code fence": lambda rows: "```csv\n" + text(rows) + "```\n",
    "sep line": lambda rows: "sep=;\n" + text(rows, ";"),
    "title": lambda rows: "Results of 3 May, second run\n\n" + text(rows),
    "title, spaces": lambda rows: "Results of run 2\n" + text(rows, " "),
    "padded title": lambda rows: text([["Results"] + [""] * (len(rows[0]) - 1), *rows]),
    "settings": lambda rows: "Device,Logger\nRate,100\n\n" + text(rows),
    "group names": lambda rows: text([["Values"] * len(rows[0]), *rows]),
    "units": lambda rows: text([rows[0], ["[mm]"] * len(rows[0]), *rows[1:]]),
    "totals": lambda rows: text([*rows, ["Total"] + ["999"] * (len(rows[0]) - 1)]),
    "remark": lambda rows: text(rows) + "\nSource: our own survey\n",
    "empty columns": lambda rows: text(rows, end=",,\n"),
    "separator after data": lambda rows: text(rows[:1]) + text(rows[1:], end=",\n"),
    "pandas index": lambda rows: text(labelled(rows, "", str)),
    "R write.csv": lambda rows: text(labelled(rows, '""', lambda i: f'"{i + 1}"')),
    "R write.table": lambda rows: text(labelled(rows, "", lambda i: f'"{i + 1}"'), " ")[1:],
    "names": lambda rows: text(labelled(rows, "name", lambda i: f'"Doe, J{i}"')),
    "numbered labels": lambda rows: text(labelled(rows, "run", lambda i: f"#{i}")),
    "lines in a cell": lambda rows: text(labelled(rows, "name", lambda i: f'"Doe\nJ{i}"')),
    "dates": lambda rows: text(labelled(rows, "day", lambda i: f"0{i % 3 + 1}/02/2024 10:00")),
}
