"""Seeded random formulas, fitted by purereg and by R's `lm`.

`python -m tests.helpers.against_r COUNT [SEED]` counts how many agree, are refused, and differ.
"""

import csv
import math
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import product, zip_longest
from pathlib import Path

import purereg

FORMULAS_PER_TABLE = 20
SOME_UNDETERMINED = "some rows undetermined"
LEVELS = {"g": ["p", "q", "r"], "h": ["u", "v"], "b": [False, True], "k": [4, 10, 6]}
NUMBERS = ["x", "z", "w"]
# purereg's x^2 is R's I(x^2). The braces mark what R must be given inside I(…).
COMPUTED = ["log(x)", "log2(z)", "sqrt(w)", "{x^2}", "{z^3}", "I(x/w)", "I(z*b)", "exp(-w)"]
OPERATORS = ["+"] * 8 + [":"] * 3 + ["*"] * 3 + ["-", "-", "/", "%in%"]
INTERCEPTS = ["0 + {}", "1 + {}", "-1 + {}", "{} - 1", "{} + 0", "{} - 0"]
DOTS = [". + {}", "{} + .", ". - ({})", "0 + z:. + {}"]

# For each formula: the rank, then a prediction for each old and new row. R's `predict` answers even
# where the data does not, so a row is given NA unless it is a combination of the fitted rows.
R_SCRIPT = r"""
jobs <- read.delim("jobs.tsv", header = FALSE, quote = "")
tables <- lapply(setNames(nm = unique(jobs$V1)), read.csv, stringsAsFactors = TRUE)
for (i in seq_len(nrow(jobs))) {
  rows <- tables[[jobs$V1[i]]]
  old <- !is.na(rows$y)
  fit <- lm(as.formula(jobs$V2[i]), rows[old, ])
  if (fit$rank == 0) { cat("0\n"); next }  # a formula with no columns
  X <- model.matrix(delete.response(terms(fit)), rows)
  values <- drop(X %*% replace(coef(fit), is.na(coef(fit)), 0))
  parts <- svd(X[old, , drop = FALSE], nu = 0, nv = ncol(X))
  free <- parts$v[, -seq_len(fit$rank), drop = FALSE]
  values[rowSums(abs(X %*% free)) > 1e-7] <- NA
  cat(fit$rank, sprintf("%.17g", values), "\n")
}
"""


def random_row(rng, cell):
    row = dict(zip(LEVELS, cell))
    row.update({name: round(rng.uniform(0.5, 4), 3) for name in NUMBERS})
    return row


def random_table(rng):
    """Rows to fit, and new rows. Half of the designs lack some pairs of levels, or nest h in g."""
    cells = list(product(*LEVELS.values()))
    design = rng.choice(["complete", "complete", "complete", "gaps", "gaps", "nested"])
    seen = cells
    if design == "gaps":
        for first, second in [rng.sample(range(len(LEVELS)), 2) for _ in range(2)]:
            gap = rng.choice(cells)
            seen = [c for c in seen if (c[first], c[second]) != (gap[first], gap[second])]
    if design == "nested":
        seen = [cell for cell in cells if (cell[0] == "q") == (cell[1] == "u")]
    if any(len({cell[j] for cell in seen}) < len(each) for j, each in enumerate(LEVELS.values())):
        return random_table(rng)
    old = [random_row(rng, seen[i % len(seen)]) for i in range(108)]
    rng.shuffle(old)
    for row in old:
        row["y"] = round(rng.uniform(1, 9) + row["x"], 3)
    return old, [random_row(rng, cell) for cell in rng.sample(cells, 8)]


def random_part(rng, factors, size, is_whole=False):
    """A right side of `size` factors. Brackets are left to chance, so precedence is tested too."""
    if size == 1:
        return rng.choice(factors)
    operator = rng.choice(OPERATORS)
    left_size = rng.randint(1, size - 1)
    left = random_part(rng, factors, left_size)
    right = random_part(rng, factors, size - left_size)
    text = plain = f"{left} {operator} {right}"
    if rng.random() < (0.3 if is_whole else 0.06):
        text = rng.choice(INTERCEPTS).format(text)
    if rng.random() < 0.04:
        text = f"-{rng.choice(factors)} + {text}"
    if is_whole or (text == plain and rng.random() < 0.4):  # or an x: before it would make x:0
        return text
    return f"({text})^{rng.choice([2, 2, 3])}" if rng.random() < 0.05 else f"({text})"


def random_formula(rng):
    factors = [*NUMBERS, "g", "g", "h", "h", "b", "b", *rng.sample(COMPUTED, 2)]
    has_dot = rng.random() < 0.05
    factors.append("k" if has_dot or rng.random() < 0.2 else "factor(k)")
    right = random_part(rng, factors, rng.choice([1, 2, 3, 3, 4, 4, 5, 6]), is_whole=True)
    if has_dot:
        right = rng.choice(DOTS).format(right)
    return f"{rng.choice(['y', 'y', 'y', 'log(y)'])} ~ {right}"


def answers_of_r(jobs, tables):
    """One R process for them all. Each job is a table's position and a formula."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for i, (old, new) in enumerate(tables):
            with (folder / f"{i}.csv").open("w", newline="") as file:
                writer = csv.DictWriter(file, list(old[0]), restval="NA")
                writer.writeheader()
                writer.writerows({**row, "b": str(row["b"]).upper()} for row in old + new)
        lines = [f"{i}.csv\t{text.replace('{', 'I(').replace('}', ')')}\n" for i, text in jobs]
        (folder / "jobs.tsv").write_text("".join(lines))
        (folder / "fit.R").write_text(R_SCRIPT)
        printed = subprocess.check_output(["Rscript", "--vanilla", "fit.R"], cwd=folder, text=True)
    answers = [line.split() for line in printed.splitlines()]
    assert len(answers) == len(jobs)
    return [(int(rank), [None if v == "NA" else float(v) for v in rest]) for rank, *rest in answers]


def our_answer(formula, old, new):
    table = purereg.from_formula(formula, old)
    model = purereg.LinearRegression().fit(table.X, table.y)
    values = list(model.predict(table.X))
    for row in new:
        try:
            values.extend(model.predict([row]))
        except purereg.DataError:
            values.append(None)
    return len(old) - model.summary().df_resid, values


def is_same(ours, theirs):
    if ours is None or theirs is None:
        return ours is theirs
    return math.isclose(ours, theirs, rel_tol=1e-6, abs_tol=1e-6)


def compare(count, seed=0):
    """For each formula: "same", "refused" or "differs", the formula, and a detail."""
    rng = random.Random(seed)
    tables = [random_table(rng) for _ in range(math.ceil(count / FORMULAS_PER_TABLE))]
    jobs = [(i // FORMULAS_PER_TABLE, random_formula(rng)) for i in range(count)]
    for (i, text), (rank, values) in zip(jobs, answers_of_r(jobs, tables)):
        formula = re.sub("[{}]", "", text)
        try:
            our_rank, ours = our_answer(formula, *tables[i])
        except purereg.PureregError as error:
            yield "refused", formula, str(error)
            continue
        pairs = zip_longest(ours, values, fillvalue=math.nan)
        wrong = [row for row, pair in enumerate(pairs) if not is_same(*pair)]
        if wrong or our_rank != rank:
            yield "differs", formula, f"table {i}: rank {our_rank} for {rank}, rows {wrong[:9]}"
        else:
            yield "same", formula, SOME_UNDETERMINED if None in values else ""


if __name__ == "__main__":
    counts = Counter()
    for verdict, formula, detail in compare(*map(int, sys.argv[1:])):
        counts[f"same, {detail}" if verdict == "same" and detail else verdict] += 1
        if verdict != "same":
            print(verdict, formula, detail, sep="\t", flush=True)
    print(dict(counts))
