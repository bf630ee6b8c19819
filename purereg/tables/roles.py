"""Which columns are the target, the weights and the features."""

from __future__ import annotations

from ..errors import DataError
from ..models.formulas.expressions import columns_in
from ..runtime import TYPE_CHECKING
from .options import advice
from .sheet import Sheet

if TYPE_CHECKING:
    from ..models.formulas.expressions import Expression
    from ..models.formulas.request import Request
    from .options import Selector, Selectors


class Roles:
    """What the options and the header say, before any row is read. Columns go by name.

    `outputs` are those that the target and the weights are computed from. `others` have no role
    but that of a feature, and `features` are those of them that the model wants. `asked_for` were
    named by the user, so they are used whatever they hold.
    """

    def __init__(
        self,
        sheet: Sheet,
        target: Selector | None,
        features: Selectors,
        weights: Selector | None,
        categorical: Selectors,
        formula: str | None,
    ) -> None:
        def names(selectors: Selectors, option: str) -> list[str]:
            return [sheet.names[j] for j in sheet.find_all(selectors, option)]

        self._sheet = sheet
        self.categorical = set(names(categorical, "--categorical"))
        self._listed = names(features, "--features")
        self._excluded = {sheet.names[j] for j in sheet.excluded}
        self.weights = None if weights is None else sheet.expression(weights, "--weights")
        self.request = None if formula is None else _request(sheet, formula, target)
        self.is_target_named = target is not None or formula is not None
        reserved = self.categorical.union(self._listed, self._excluded)
        self.target = self._find_target(target, reserved)
        self._refuse_two_roles(reserved)
        self._weighing = columns_in(self.weights)
        self.outputs = list(dict.fromkeys(columns_in(self.target) + self._weighing))
        taken = [*columns_in(self.target), self.weights, *self._excluded]
        candidates = sheet.names if features is None else self._listed
        self.others = [name for name in candidates if name not in taken]
        self.features = self.others
        self.asked_for = self.categorical.union(self._listed)
        self.factors: set[str] = set()  # the categories of a formula, in which 1.0 is 1
        self.takes_others = True
        if self.request:
            self.takes_others = "" in self.request.columns_used([""])  # only a dot takes any name
            self.features = self.request.columns_used(self.others)
            self.factors = set(self.request.categorical)
            self.asked_for.update(self.request.inputs)

    def _find_target(self, target: Selector | None, reserved: set[str]) -> Expression:
        names = self._sheet.names
        if self.request:
            return self.request.target
        if target is not None:
            return names[self._sheet.find(target, "--target")]
        free = [name for name in names if name != self.weights and name not in reserved]
        return free[-1] if free else names[0]

    def _refuse_two_roles(self, reserved: set[str]) -> None:
        clashes = [name for name in (self.target, self.weights) if name in reserved]
        if isinstance(self.target, str) and self.target == self.weights:
            clashes.append(self.target)
        if self.request:
            in_formula = columns_in(self.target) + self.request.inputs
            clashes += [name for name in in_formula if name in self._excluded]
        if clashes:
            raise DataError(f"column {clashes[0]} has two roles. Name it in one option.")

    def check_weights(self, features: list[str]) -> None:
        """Refuse to give a column a role by default if it may be there only for the weights.

        In 1/x^2 it is a feature, and in 1/sd^2 it is not. `features` are those that can be used.
        """
        by_default = [name for name in features if name not in self.asked_for]
        if not self.is_target_named:
            by_default += columns_in(self.target)
        doubtful = [name for name in by_default if name in self._weighing]
        unusable = self._excluded.union(self.features).difference(features)
        if doubtful and len(self._sheet.names) - len(unusable) > 2:
            raise DataError(
                f"column {doubtful[0]} may be there only for --weights. If so, pass "
                f"{advice('--exclude', doubtful[0])} or subtract it from a formula's dot. If not, "
                "name it in --target, --features or the formula."
            )


def _request(sheet: Sheet, formula: str, target: Selector | None) -> Request:
    from ..models.formulas.request import Request

    if target is not None:
        raise DataError("a formula names its own target. Drop --target.")
    return Request(formula, sheet.spelling, sheet.names)
