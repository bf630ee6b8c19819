"""What a formula says, once its operators are expanded."""

from .expressions import Expression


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

    def __repr__(self) -> str:
        return f"Formula({self.target!r}, {self.terms!r}, {self.intercept})"
