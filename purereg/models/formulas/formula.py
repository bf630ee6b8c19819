"""What a formula says, and the columns of its design, with categories coded as R codes them."""

from ...errors import DataError
from ...runtime import TYPE_CHECKING
from .expressions import NONE_OF, OPERATORS, Call, Expression, columns_in, spelled

if TYPE_CHECKING:
    # A variable is a feature, or a function of some. A term of the design is a product of powers of
    # variables, as (variable, power) pairs: a² is ((0, 2),), and a·b is ((0, 1), (1, 1)).
    Term = tuple[tuple[int, int], ...]
    Product = list[tuple[int, int]]  # the same, before a variable's powers are added up
else:
    Term = Product = object

MOST_TERMS = 2000
MOST_FACTORS = 6
MAX_DEGREE = 30


class Formula:
    """Each of the `terms` lists its factors. A factor that names a category stands for it."""

    def __init__(
        self, target: Expression, terms: list[tuple[Expression, ...]], intercept: bool
    ) -> None:
        self.target = target
        self.terms = terms
        self.intercept = intercept

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.__dict__ == other.__dict__


def code_terms(
    terms: list[tuple[Expression, ...]], intercept: bool, indicators: dict[str, list[str]]
) -> tuple[list[Expression], list[str], list[Term]]:
    """The variables, their names, and the design's terms.

    `indicators` names the 0/1 feature of each level of each category, the reference first.

    >>> code_terms([("x",), ("x", "g")], True, {"g": ["g=a", "g=b"]})[1:]
    (['x', 'g=a', 'g=b'], [((0, 1),), ((0, 1), (2, 1))])
    """
    if not terms and not intercept:
        raise DataError("the model has no term and no intercept. Add a term or the intercept.")
    variables = _Variables(indicators)
    design: list[Term] = []
    has_constant = intercept
    for count, term in enumerate(terms):
        products: list[Product] = [[]]
        for factor in term:
            if isinstance(factor, str) and factor in indicators:
                choices = variables.levels(factor)
                if has_constant and _has_margin(term, factor, terms[:count]):
                    choices = choices[1:]
                has_constant = True  # with no intercept, the first category's levels stand for it
            else:
                choices = [variables.powers(factor, 1)]
            check_size(len(design) + len(products) * len(choices), len(term))
            products = [product + choice for choice in choices for product in products]
        design += [each for each in map(_collected, products) if each not in design]
    return variables.expressions, variables.names, design


def check_size(terms: int, factors: int) -> None:
    if terms > MOST_TERMS or factors > MOST_FACTORS:
        raise DataError(
            f"the formula is past the limit of {MOST_TERMS} terms, each of up to {MOST_FACTORS} "
            "factors. Use fewer interactions."
        )


def _has_margin(
    term: tuple[Expression, ...], category: str, earlier: list[tuple[Expression, ...]]
) -> bool:
    """Whether the term without this category is the constant, or is part of an earlier term.

    A category's indicators add up to 1, so all its levels together would repeat that simpler term.
    The reference level then needs no column.
    """
    margin = {factor for factor in term if factor != category}
    return not margin or any(margin <= set(other) for other in earlier)


class _Variables:
    """Numbers the variables in the order in which they are met."""

    def __init__(self, indicators: dict[str, list[str]]) -> None:
        self.indicators = indicators
        self.expressions: list[Expression] = []
        self.names: list[str] = []

    def levels(self, category: str) -> list[Product]:
        """Each level's indicator. The reference has no feature, so it is 1 where no other is."""
        names = self.indicators[category]
        reference = self._position(Call(NONE_OF, tuple(names[1:])), names[0])
        positions = [reference] + [self._position(name, name) for name in names[1:]]
        return [[(j, 1)] for j in positions]

    def powers(self, factor: Expression, power: int) -> Product:
        """A numeric factor to a power. Taking its products and powers apart keeps them exact."""
        name = spelled(factor)
        if isinstance(factor, Call) and factor.operation in OPERATORS:
            left, right = factor.arguments
            if factor.operation == "*" and columns_in(left) and columns_in(right):
                return self.powers(left, power) + self.powers(right, power)
            if factor.operation == "^" and isinstance(right, int) and right > 0:
                return self.powers(left, power * right)
            name = f"I({name})"
        for column in columns_in(factor):
            if column in self.indicators:
                raise DataError(
                    f"{column} holds categories, so it cannot be used as a number. "
                    f"Join it to other terms with : or *, as in x:{column}."
                )
        return [(self._position(factor, name), power)]

    def _position(self, expression: Expression, name: str) -> int:
        if expression not in self.expressions:
            self.expressions.append(expression)
            self.names.append(name)
        return self.expressions.index(expression)


def _collected(product: Product) -> Term:
    """x·x² is x³."""
    powers: dict[int, int] = {}
    for variable, power in product:
        powers[variable] = powers.get(variable, 0) + power
    check_size(0, len(powers))
    if sum(powers.values()) > MAX_DEGREE:
        raise DataError(
            f"a term of the formula is past the limit of degree {MAX_DEGREE}. Lower it."
        )
    return tuple(sorted(powers.items()))
