"""How often `purereg check` misjudges real output, on seeded random problems.

`python -m benchmarks.check_trials summaries COUNT [FIRST_SEED]` gives it what R and statsmodels
print, as it is and with one digit changed. `penalties` in place of `summaries` gives it the default
lasso of scikit-learn and glmnet, with the right options and with wrong ones.
"""

import csv
import io
import json
import math
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from decimal import Decimal
from pathlib import Path

from purereg.cli.main import main as purereg

# Each term as purereg and R spell it, and as statsmodels does.
TERMS = {
    "a": "a",
    "t": "t",
    "`floor area 2`": 'Q("floor area 2")',
    "log(p)": "np.log(p)",
    "I(p^2)": "I(p ** 2)",
    "g": "g",
    "a * g": "a * g",
    "a:t": "a:t",
}
KINDS = ["coefficients", "standard errors", "t values", "p values", "lower bounds", "upper bounds"]
PRINTED_NUMBER = re.compile(r"(?<= )(< ?)?(-?\d+(?:\.\d+)?)(e[-+]\d+)?(?= |$)")
SUMMARIES_IN_R = r"""
jobs <- read.delim("jobs.tsv", header = FALSE, quote = "")
for (i in seq_len(nrow(jobs))) {
  rows <- read.csv(paste0(jobs$V1[i], ".csv"), check.names = FALSE)
  model <- lm(as.formula(jobs$V2[i]), rows, weights = w)
  capture.output(summary(model), file = paste0(jobs$V1[i], ".R.txt"))
}
"""
LASSOS_IN_R = r"""
jobs <- read.delim("jobs.tsv", header = FALSE)
for (i in seq_len(nrow(jobs))) {
  rows <- as.matrix(read.csv(paste0(jobs$V1[i], ".csv")))
  model <- glmnet::glmnet(rows[, -ncol(rows)], rows[, ncol(rows)], lambda = jobs$V2[i])
  write.csv(as.matrix(coef(model)), paste0(jobs$V1[i], ".glmnet.txt"))
}
"""


def check(table, answer, *options):
    out = io.StringIO()
    errors = io.StringIO()
    with redirect_stdout(out), redirect_stderr(errors):
        purereg(["check", str(table), f"--coefficients={answer}", "--json", *map(str, options)])
    return json.loads(out.getvalue()) if out.getvalue() else {"faults": [errors.getvalue()]}


def write(path, rows, delimiter=","):
    with open(path, "w", newline="") as file:
        csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(rows)


def run_r(script, jobs, folder):
    write(folder / "jobs.tsv", jobs, "\t")
    subprocess.run(["Rscript", "-e", script], cwd=folder, check=True, capture_output=True)


def random_model(seed, folder):
    """Writes the table. The result is the formula, for purereg and R, and for statsmodels."""
    rng = random.Random(seed)
    terms = rng.sample(list(TERMS), rng.randint(1, 5))
    units = [10 ** rng.uniform(-3, 3) for _ in range(4)]
    slopes = {term: rng.choice([0, 0.1, 1, 5]) * rng.gauss(0, 1) for term in terms}
    noise = 10 ** rng.uniform(*rng.choice([(-1, 1), (-1, 1), (-5, -1)]))
    offset = rng.choice([0, 0, 3, 30])
    is_weighted = rng.random() < 0.3
    rows = [["a", "t", "floor area 2", "p", "g", "w", "y"]]
    for i in range(rng.choice([15, 30, 80, 200])):
        a, t, area = (rng.gauss(offset, 1) for _ in range(3))
        p = rng.uniform(0.5, 9)
        values = dict(zip(TERMS, [a, t, area, math.log(p), p * p, i % 3, a * (i % 3), a * t]))
        y = 2 + sum(slopes[term] * values[term] for term in terms) + rng.gauss(0, noise)
        cells = [f"{value * unit:.8g}" for value, unit in zip((a, t, area, y), units)]
        weight = rng.randint(1, 5) if is_weighted else 1
        rows.append([*cells[:3], f"{p:.8g}", ["high", "low 1", "mid"][i % 3], weight, cells[3]])
    write(folder / f"{seed}.csv", rows)
    start = "y ~ 0 + " if rng.random() < 0.15 else "y ~ "
    return start + " + ".join(terms), start + " + ".join(TERMS[term] for term in terms)


def planted_errors(text, terms, columns, rng):
    """For each column, the text with one number's last digit off by 2: the least that must show."""
    lines = text.splitlines()
    header = next(i for i, line in enumerate(lines) if re.search("Std. Error|std err", line))
    first = header + 1 + lines[header + 1].startswith("---")
    for column in range(columns):
        i = first + rng.randrange(terms)
        number = list(PRINTED_NUMBER.finditer(lines[i]))[column - columns]
        if number[1]:  # <4e-16 would be as true as <2e-16
            wrong = "2e-15"
        else:
            value = Decimal(number[2])
            step = Decimal(rng.choice([-2, 2])).scaleb(value.as_tuple().exponent)
            wrong = f"{value + step:f}{number[3] or ''}"
        line = lines[i][: number.start()] + wrong + lines[i][number.end() :]
        yield KINDS[column], "\n".join([*lines[:i], line, *lines[i + 1 :]])


def summaries(seeds, folder):
    import numpy as np
    import pandas as pd
    import statsmodels.formula.api as smf

    formulas = {seed: random_model(seed, folder) for seed in seeds}
    run_r(SUMMARIES_IN_R, [(seed, formulas[seed][0]) for seed in seeds], folder)
    counts = Counter()
    for seed, (formula, theirs) in formulas.items():
        table = folder / f"{seed}.csv"
        rows = pd.read_csv(table)
        fit = smf.wls(theirs, rows, weights=rows.w, eval_env={"np": np}).fit()
        options = "--formula", formula, "--weights", "w"
        for tool, text, columns in [
            ("R", (folder / f"{seed}.R.txt").read_text("utf-8"), 4),
            ("statsmodels", str(fit.summary()), 6),
        ]:
            found = check(table, text, *options)
            judged = sum(kind.replace(" ", "_") in found for kind in KINDS[1:]) + 1
            if judged < columns or any("too coarse" not in fault for fault in found["faults"]):
                counts[tool, "false alarms"] += 1
                print(seed, tool, formula, found["faults"], file=sys.stderr)
                continue
            counts[tool, "too coarse" if found["faults"] else "agree"] += 1
            if tool == "statsmodels":  # its printed table gives an independent RMSE
                printed = [float(row[1].data) for row in fit.summary().tables[1][1:]]
                rss = np.sum((fit.model.wendog - fit.model.wexog @ printed) ** 2)
                is_perfect = fit.ssr <= 1e-12 * np.cov(rows.y, aweights=rows.w, ddof=0) * sum(
                    rows.w
                )
                if not is_perfect and bool(found["faults"]) != (rss > 1.25**2 * fit.ssr):
                    counts[tool, "coarseness misjudged"] += 1
            rng = random.Random(seed)
            for kind, wrong in planted_errors(text, len(fit.params), columns, rng):
                faults = check(table, wrong, *options)["faults"]
                is_caught = any(f"The {kind} are wrong" in fault for fault in faults)
                counts[tool, "planted errors " + ("caught" if is_caught else "missed")] += 1
                if not is_caught:
                    print(seed, tool, kind, faults, file=sys.stderr)
    return counts


def random_lasso(seed, folder):
    """X, y, and the share that α is of the least one that would leave every slope at 0."""
    import numpy as np

    rng = np.random.default_rng(seed)
    n = rng.choice([30, 100, 300])
    size = rng.integers(2, 11)
    correlation = rng.choice([0, 0.5, 0.9, 0.99])
    Z = rng.normal(size=(n, size)) * (1 - correlation) ** 0.5
    Z += rng.normal(size=(n, 1)) * correlation**0.5
    slopes = rng.normal(size=size) * (rng.random(size) < 0.7)
    y = (5 + Z @ slopes + rng.normal(size=n) * 10 ** rng.uniform(-1, 0.5)).round(5)
    X = ((Z + rng.normal(size=size)) * 10 ** rng.uniform(-1, 1, size)).round(5)
    write(folder / f"{seed}.csv", [[*(f"x{j}" for j in range(size)), "y"], *np.c_[X, y].tolist()])
    return X, y, 10 ** rng.uniform(-3, -0.5)


def lasso_verdicts(seeds, folder):
    """The tool, how the options given to `check` differ from the fit's, and what it found."""
    from sklearn.linear_model import Lasso

    alphas = {}
    for seed in seeds:
        X, y, share = random_lasso(seed, folder)
        products = abs((X - X.mean(0)).T @ y) / len(y)
        alphas[seed, "glmnet"] = float(share * max(products / X.std(0)))
        alphas[seed, "scikit-learn"] = alpha = float(share * max(products))
        fit = Lasso(alpha).fit(X, y)
        numbers = " ".join(map(str, [fit.intercept_, *fit.coef_]))
        (folder / f"{seed}.scikit-learn.txt").write_text(numbers)
    run_r(LASSOS_IN_R, [(seed, alphas[seed, "glmnet"]) for seed in seeds], folder)
    for (seed, tool), alpha in alphas.items():
        scale, other = ("std", "none") if tool == "glmnet" else ("none", "std")
        for change, factor, claimed in [
            ("right options", 1, scale),
            ("alpha 10% off", 1.1, scale),
            ("alpha doubled", 2, scale),
            ("alpha halved", 0.5, scale),
            ("alpha times 10", 10, scale),
            ("other scale", 1, other),
        ]:
            options = "--model", "lasso", "--alpha", alpha * factor, "--scale", claimed
            yield (
                tool,
                change,
                check(folder / f"{seed}.csv", folder / f"{seed}.{tool}.txt", *options),
            )


def penalties(seeds, folder):
    counts = Counter()
    for tool, change, found in lasso_verdicts(seeds, folder):
        faults = " ".join(found["faults"])
        verdict = "stopped early" if "stopped early" in faults else "wrong" if faults else "agree"
        counts[tool, f"{change}: {verdict}"] += 1
    return counts


def main(trial, count, first=0):
    with tempfile.TemporaryDirectory() as folder:
        seeds = range(int(first), int(first) + int(count))
        counts = {"summaries": summaries, "penalties": penalties}[trial](seeds, Path(folder))
    for (tool, outcome), number in sorted(counts.items()):
        print(f"{tool:14}{outcome:32}{number:6}")


if __name__ == "__main__":
    main(*sys.argv[1:])
