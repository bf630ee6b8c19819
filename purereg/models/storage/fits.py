"""A linear fit as JSON, and back, and the problem that any fit solves."""

from ...exact import Ratio, common_divisor, over_one_denominator
from ...runtime import collect_garbage
from ..fits.fit import LinearFit
from ..sums.base import Sums
from ..sums.problem import Problem
from .fields import (
    Record,
    flag,
    integer,
    items,
    read_denominator,
    read_integer,
    record,
    require,
    text,
)

PROBLEM = "method intercept scale terms details"


def write_linear_fit(fit: LinearFit, is_private: bool) -> Record:
    """If it `is_private`, a tuned fit leaves out the test errors that are those of single rows."""
    collect_garbage()
    numerators, denominator = over_one_denominator(fit.exact)
    divisor = common_divisor([numerators, [denominator]])
    saved = write_problem(fit.problem)
    collect_garbage()
    saved["numerators"] = [hex(numerator // divisor) for numerator in numerators]
    saved["denominator"] = hex(denominator // divisor)
    if fit.name == "ols":
        return dict(saved, method="least squares", details=None)
    from .shrinkage import write_details

    return dict(saved, method=fit.name, details=write_details(fit, is_private))


def read_linear_fit(item: object, sums: Sums, kind: "type[LinearFit]") -> LinearFit:
    """`kind` is the class of the model's fits."""
    saved = record(item, PROBLEM + " numerators denominator")
    method = "least squares" if kind.name == "ols" else kind.name
    require(saved["method"] == method, "its fit is another model's")
    problem = read_problem(saved, sums)
    denominator = read_denominator(saved["denominator"])
    numerators = items(saved["numerators"], problem.size)
    exact = [Ratio(read_integer(numerator), denominator) for numerator in numerators]
    used = {j for j, value in enumerate(exact) if value}
    require(used <= set(problem.columns), "a term that was not fitted has a coefficient")
    if kind.name != "ols":
        from .shrinkage import read_details

        return read_details(kind, saved["details"], problem, exact)
    require(problem.scale is None and saved["details"] is None, "least squares has no settings")
    require(len(problem.columns) <= sums.count, "its fit has more terms than rows")
    return kind(problem, exact)


def write_problem(problem: Problem) -> Record:
    return {"intercept": problem.intercept, "scale": problem.scale, "terms": problem.columns}


def read_problem(saved: Record, sums: Sums) -> Problem:
    columns = [integer(j, 0, len(sums.schema.terms)) for j in items(saved["terms"])]
    require(columns == sorted(set(columns)), "its fitted terms are out of order")
    intercept = flag(saved["intercept"])
    is_allowed = sums.schema.allows_intercept or not intercept
    require(is_allowed and intercept == (0 in columns), "its terms do not match its intercept")
    scale = None if saved["scale"] is None else text(saved["scale"])
    return Problem(sums, intercept, scale, columns)
