"""Seeded edits of saved models, with the checksum made right again.

python tests/helpers/edited_files.py 5000    tries so many, and prints each that goes wrong
"""

import ast
import json
import random
import sys
import traceback
from pathlib import Path

import purereg as p

FILES = sorted((Path(__file__).parents[1] / "saved").glob("*/*.json"))
CODE = "injected(1)"
TEXTS = [CODE, f"*/ {CODE}; /*", f'"""\n{CODE}\n', f"\r{CODE}\\", "", "x", "g", "log", "none", "^"]
TEXTS += ["0x0", "-0x1", "0x1/0x0", "0x1p1000", "0x1p-1074", "0x1p99999999", "inf", "-inf", "std"]
OTHERS = [None, True, False, 0, 1, -1, 2, 3, 31, 384, 1 << 20, 1 << 61, 10**400, 0.5, [], {}, [[]]]
OTHERS += [{"float": "inf"}, {"float": "0x0p0"}, {"ratio": "-0x1/0x3"}, {"int": hex(1 << 9000)}]


def spelled(item, depth=0):
    """The one spelling that docs/format.md defines for the checksum."""
    if isinstance(item, str):
        escaped = [f"\\u{ord(c):04x}" if c < " " or c in '"\\' else c for c in item]
        return '"' + "".join(escaped) + '"'
    if isinstance(item, list):
        return "[" + ",".join(spelled(each, 2) for each in item) + "]"
    if isinstance(item, dict) and item:
        indent = "\n" + " " * (depth + 1) if depth < 2 else ""
        pairs = [f"{indent}{spelled(key)}:{spelled(item[key], depth + 1)}" for key in sorted(item)]
        return "{" + ",".join(pairs) + indent[:-1] + "}"
    return json.dumps(item)


def sealed(saved):
    content = {key: value for key, value in saved.items() if key != "checksum"}
    checksum = int.from_bytes(spelled(content).encode(), "big") % (2**64 - 59)
    return json.dumps(dict(content, checksum=hex(checksum)))


def place_in(saved, rng):
    """A container and a key, from a random walk down the file."""
    holder = saved
    while True:
        key = rng.choice(sorted(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], (dict, list)) and holder[key]) or rng.random() < 0.1:
            if holder is not saved or rng.random() < 0.1:
                return holder, key
        else:
            holder = holder[key]


def nearby(value, rng):
    """A value of the same kind, which may well pass for real."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return rng.choice([value + 1, value - 1, -value, 2 * value, value << 40])
    if isinstance(value, str) and "0x" in value:
        at = value.index("0x") + 2
        start = rng.choice([value[:at], value[:at], "0x", "-0x"])
        return start + rng.choice(["1", "f", "7" * 300, ""]) + value[at + rng.randrange(2) :]
    if isinstance(value, str):
        return value + rng.choice(TEXTS)
    if isinstance(value, list):
        return rng.choice([value[1:], value[:-1], value[::-1], value + value[-1:]])
    return None


def edited(text, rng):
    saved = json.loads(text)
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        holder, key = place_in(saved, rng)
        old = holder[key]
        kind = rng.random()
        if kind < 0.5:
            holder[key] = nearby(old, rng)
        elif kind < 0.75:
            holder[key] = json.loads(json.dumps(rng.choice(TEXTS + OTHERS)))
        elif kind < 0.85:
            source, other = place_in(saved, rng)
            holder[key] = json.loads(json.dumps(source[other]))
        elif kind < 0.9:
            del holder[key]
        elif isinstance(old, str):  # everywhere, so that a name still fits the other fields
            new = json.dumps(rng.choice(TEXTS[:4]))
            saved = json.loads(json.dumps(saved).replace(json.dumps(old), new))
    return sealed(saved)


def check_python(code):
    names = [node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)]
    assert "injected" not in names


def check_c(code):
    assert CODE not in code.split("*/", 1)[1]


def use(text):
    """Whether the file opens. If so, the model may raise nothing but purereg's errors."""
    try:
        model = p.loads(text)
    except p.DataError:
        return False
    X = [[1 + (i * j + i) % 3 for j in range(model.n_features_in_)] for i in range(2)]
    steps = [
        lambda: repr(model),
        lambda: model.predict(X),
        lambda: str(model.summary()),
        lambda: check_python(p.export(model)),
        lambda: check_c(p.export(model, "c")),
        lambda: reopen(p.dumps(model, folds=True)),
    ]
    if hasattr(model, "partial_fit"):
        steps.append(lambda: model.partial_fit(X[0], 1).partial_fit(X, [2, 3]).predict(X))
        steps.append(lambda: model.forget(0.5))
    for step in steps:
        try:
            step()
        except p.PureregError:
            continue
    return True


def reopen(text):
    try:
        p.loads(text)
    except p.DataError as error:
        raise AssertionError("dumps wrote a file that loads refuses") from error


def attempt(seed, files=FILES):
    rng = random.Random(seed)
    return use(edited(rng.choice(files).read_text(encoding="utf-8"), rng))


if __name__ == "__main__":
    opened = 0
    for seed in range(int(sys.argv[1])):
        try:
            opened += attempt(seed)
        except Exception:
            print("seed", seed, traceback.format_exc())
    print(opened, "opened")
