"""Seeded random files, with random options of `purereg fit` for them."""

import csv
import random

NUMBERS = ["a", "b", "`c d`", "k", "log(p)", "sqrt(p)", "I(a*b)", "I(1/p)", "a^2", "I(b^3)"]
NUMBERS += ["I(a+b)", "steady", "sign", "I(sign^2)", "I(a^2)"]
CATEGORIES = ["g", "h", "nest", "factor(m)", "flag"]
FEATURES = ["a", "b", "c d", "k", "m", "p", "steady", "sign", "g", "h", "nest", "flag", "day"]


def write_file(path, rng):
    """It has gaps, rows of weight 0, empty cells, nested levels and a column that hardly varies."""
    offset = rng.choice([0, 0, 2000, 1e8])
    size = rng.choice([1, 1, 1e-9, 1e12])
    places = rng.choice([0, 1, 3, 17])
    rows = []
    for i in range(rng.choice([6, 15, 40, 40] * 4 + [600])):
        a = round(rng.gauss(0, 3), places)
        g = rng.choice("uvw")
        row = {
            "a": a + offset,
            "b": round(rng.uniform(-5, 5), places) * size,
            "c d": rng.choice([rng.random()] * 30 + ["", "NA"]),
            "k": rng.randrange(-9, 9),
            "m": rng.choice([2, 10, 30]),
            "p": round(rng.uniform(1, 9), 2),
            "steady": rng.choice([0.3, 0.1 + 0.2]),
            "sign": rng.choice([-1, 1]),
            "g": g,
            "h": "left" if g == "u" else rng.choice(["left", "right"] * 9 + ["NA"]),
            "nest": "inner" if g == "w" else "outer",
            "flag": rng.choice([True, False]),
            "day": f"2020-03-{rng.randrange(1, 29):02}",
            "w": rng.choice([0, 0.1, 1, 1, 2, 3.7]) if i else 1,
            "y": round(30 + a + (g == "v") + rng.gauss(0, 1), places),
        }
        rows.append(row)
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def formula(rng):
    terms = []
    for _ in range(rng.randint(1, 3)):
        factors = rng.sample(NUMBERS + CATEGORIES * 2, rng.choice([1, 1, 2, 2, 3]))
        terms.append(rng.choice([":", "*"]).join(factors))
    right = rng.choice([" + ".join(terms)] * 12 + ["1", ". + b^2", "(.)^2", ". - k + g:a"])
    target = rng.choice(["y", "y", "log(y)", "I(y/p)"])
    return f"{target} ~ {right}{rng.choice(['', '', '', ' - 1'])}"


def options(rng):
    chosen = []
    features = ",".join(rng.sample(FEATURES, rng.choice([1, 2, 3, 4, 10])))
    if rng.random() < 0.6:
        chosen += ["--formula", formula(rng)]
        if "." in chosen[1]:
            chosen += ["--features", features]
    else:
        chosen += ["--target", "y", "--features", features, "--degree", rng.choice("1123")]
        chosen += rng.choice([[], [], ["--categorical", rng.choice(["m", "h"])]])
    chosen += rng.choice([[], [], ["--weights", "w"], ["--weights", "w/p^2"]])
    if rng.random() < 0.25 and not chosen[1].endswith("~ 1"):  # which would leave no model
        chosen.append("--no-intercept")
    chosen += rng.choice([[], [], ["--exact"]])
    chosen += rng.choice([[], [], [], ["--missing=-3"]])
    model = rng.choice(["ols", "ridge", "lasso"])
    if model != "ols":
        chosen += ["--model", model, "--scale", rng.choice(["std", "variance", "none"])]
        penalties = [["--cv", "2"], ["--cv", "3", "--alphas", "0,0.01,1"]]
        penalties += [["--alpha", alpha] for alpha in ("0", "1e-6", "0.03", "0.5", "40")]
        chosen += rng.choice(penalties)
    return chosen


def case(seed, path):
    """Write the file, and return the options."""
    rng = random.Random(seed)
    write_file(path, rng)
    return options(rng)
