"""The F test of a least-squares model against a larger one that contains it.

F = ((RSS₀ − RSS₁)/(p₁ − p₀)) / (RSS₁/(n − p₁)): the gain per added coefficient, over the noise.
"""

from ..errors import DataError
from ..exact import Ratio
from ..formulas.expressions import columns_in
from ..inputs.named import indicators
from ..runtime import Any
from ..sums.moments import Moments
from ..sums.problem import Problem
from ..text import number
from .distributions import f_tail
from .influence import least_rss
from .statistics import quotient


class Anova:
    """`df` is the pair (added coefficients, the larger model's residual degrees of freedom)."""

    def __init__(self, f_statistic: "float | None", df: tuple[int, int]) -> None:
        self.f_statistic = f_statistic
        self.df = df
        self.p_value = None if f_statistic is None else f_tail(max(f_statistic, 0.0), *df)

    def __repr__(self) -> str:
        test = (
            f"F {number(self.f_statistic, 8)} on {self.df[0]} and {self.df[1]} degrees of freedom"
        )
        return f"{test}, p {number(self.p_value, 3)}"


def anova(smaller: Any, larger: Any) -> Anova:
    """Whether the larger model's added terms explain more than chance would."""
    if not (hasattr(smaller, "covariance") and hasattr(larger, "covariance")):
        raise DataError("anova tests least-squares models. Pass two fitted LinearRegressions.")
    small = smaller._fitted().problem
    large = larger._fitted().problem
    rows = [
        (m.count, m.log_weights, _fingerprint(m, 0), _fingerprint(m, -1))
        for m in (small.moments, large.moments)
    ]
    if rows[0] != rows[1]:
        raise DataError("the models differ in their rows, target or weights. Fit both to the same.")
    known = [_fingerprint(large.moments, j) for j in large.columns]
    groups = [_parts(large, j, large) for j in large.columns]
    added = len(large.columns) - len(small.columns)
    left = large.moments.count - len(large.columns)
    for j in small.columns:
        numbers, sources = _parts(small, j, large)
        is_within = any(numbers == own and sources <= theirs and theirs for own, theirs in groups)
        if not (is_within or _fingerprint(small.moments, j) in known):
            name = small.moments.term_names()[j]
            raise DataError(f"the models are not nested: the second lacks {name}. Add it, or swap.")
    rss = least_rss(smaller._fitted())
    least = least_rss(larger._fitted())
    if rss * (1 + 1e-12) < least:
        raise DataError("the models are not nested: the second fits worse. Use the same columns.")
    if added < 1 or left < 1:
        raise DataError(
            "the second model must have more terms than the first, and fewer than rows."
        )
    return Anova(quotient((rss - least) / added, least / left), (added, left))


def _fingerprint(moments: Moments, j: int) -> str:
    """Σz, Σz² and Σzy, which tell whether two models have the same column, whatever its name."""
    return repr([Ratio(moments.entry(j, k), moments.denominator).reduced() for k in (0, j, -1)])


def _parts(problem: Problem, j: int, larger: Problem) -> tuple[list[str], set[str]]:
    """Column j's numeric factors, and the categories of `larger` that its others come from.

    A coefficient for each level of x can stand in for any function of x.
    """
    schema = problem.moments.schema
    numbers = []
    categories = set()
    coded = indicators(schema.categories)
    for variable, power in problem.moments.terms[j - 1] if j else ():
        expression = (schema.formula.expressions if schema.formula else schema.names)[variable]
        sources = {coded.get(name, (name,))[0] for name in columns_in(expression)}
        if sources <= set(larger.moments.schema.categories):
            categories |= sources
        else:
            numbers.append(repr((expression, power)))
    return sorted(numbers), categories
