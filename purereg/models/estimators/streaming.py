"""The models that are fitted from sums alone, and so can learn a few rows at a time."""

from ...errors import DataError, choice, positive
from ...exact import NOT_A_NUMBER, Ratio
from ...methods.scaling import SCALES
from ...runtime import TYPE_CHECKING, Any, Floats, Integers, collect_garbage
from ..data.dataset import Dataset
from ..data.read import is_plain_row, read
from ..data.schema import Schema, checked_degree, unnamed_schema
from ..fits.fit import LinearFit
from ..sums.base import Sums
from ..sums.problem import Problem
from ..sums.stream import Stream
from .model import Model, solved

if TYPE_CHECKING:
    from typing_extensions import Self

    from .moments import Moments


class StreamingModel(Model):
    """The `_state` is a stream and its fit, which is None until a model that streams is next used.

    They are replaced together, so a call that is interrupted happens whole or not at all.
    """

    fit_class: "type[LinearFit]"
    degree: object = 1
    _state: "tuple[Stream, LinearFit | None] | None" = None

    def partial_fit(self, X: object, y: object, sample_weight: object = None) -> "Self":
        """Add many rows, or one row and its target. The model is solved when it is next used."""
        is_number = isinstance(y, (int, float, bool, Ratio)) or hasattr(y, "as_integer_ratio")
        if is_number or getattr(y, "shape", 1) == ():
            stream = self._with_plain_row(X, y, sample_weight)
            if stream:
                return self.restore(stream, None)
            X = [X]
            y = [y]
            sample_weight = None if sample_weight is None else [sample_weight]
        like = self._state[0].schema if self._state else None
        return self.add_data(read(X, y, sample_weight, like, type(self).__name__, for_stream=True))

    def forget(self, factor: object) -> "Self":
        """Multiply the weight of every row so far by a factor of up to 1, and return the model."""
        share = positive(factor, "factor")
        if share > 1:
            raise DataError(f"factor is {factor}. Use at most 1, such as 0.99.")
        if share < 1 and self._state:
            self.restore(self._continued().faded(share), None)
        return self

    def fit_moments(self, moments: "Moments") -> "Self":
        """Fit to the rows behind these sums."""
        from .moments import sums_for_model

        self._check_settings()
        return self.fit_sums(sums_for_model(moments, self._degree(), bool(self.fit_intercept)))

    @property
    def coef_(self) -> Floats:
        """The coefficients in the data's units, ordered a, a², b, b²."""
        return self.fitted().rounded[1:]

    @property
    def intercept_(self) -> float:
        return self.fitted().rounded[0]

    @property
    def scaled_coef_(self) -> Floats:
        """The coefficients of the columns after `scale` has divided them."""
        return self.fitted().scaled()

    @property
    def moments_(self) -> "Moments":
        """The sums of all rows so far."""
        from .moments import moments_of

        stream = self.stream()
        return moments_of(stream.total() if stream.parts else None, self._degree())

    def solve(self, problem: Problem) -> LinearFit:
        """The method itself, with this model's settings."""
        raise NotImplementedError

    def fit_data(self, data: Dataset, in_fold: bool = False) -> "Self":
        data = self.prepare(data)
        stream = self._new_stream(data.schema).with_rows(data)
        return self.restore(stream, self._solve_stream(stream, in_fold))

    def fit_sums(self, sums: Sums, in_fold: bool = False) -> "Self":
        stream = Stream(sums.schema, {0: sums})
        return self.restore(stream, self._solve_stream(stream, in_fold))

    def add_data(self, data: Dataset) -> "Self":
        """`partial_fit`, for data that has been read. Its columns must be the stream's."""
        if self._state:
            stream = self._continued()
            data = data.with_schema(data.schema.replace(terms=stream.schema.terms))
        elif data.rows:
            data = self.prepare(data)
            stream = self._new_stream(data.schema)
        else:
            self._check_settings()
            return self
        return self.restore(stream.with_rows(data), None)

    def restore(self, stream: Stream, fit: "LinearFit | None") -> "Self":
        self._state = (stream, fit)
        return self

    def stream(self) -> Stream:
        if self._state is None:
            raise self._not_fitted()
        return self._state[0]

    def schema(self) -> Schema:
        return self.stream().schema

    def fitted(self) -> LinearFit:
        fit = self._state[1] if self._state else None
        if fit is None:
            stream = self._continued()
            self._check_settings()
            collect_garbage()
            fit = self._solve_stream(stream, False)
            self.restore(stream, fit)
        return fit

    def _check_settings(self) -> None:
        super()._check_settings()
        choice(self._scale(), "scale", SCALES)

    def _degree(self) -> "int | Integers":
        return checked_degree(self.degree)

    def _new_stream(self, schema: Schema) -> Stream:
        return Stream(schema, {})

    def _solve_stream(self, stream: Stream, in_fold: bool) -> LinearFit:
        return solved(self.solve, self.problem(stream.total()), in_fold)

    def _continued(self) -> Stream:
        """The stream so far. The settings that shaped its sums must be the same as they were."""
        stream = self.stream()
        terms = stream.schema.terms
        is_same = type(self.degree) is int and self.degree == terms.degree
        if not (is_same and self.fit_intercept is terms.intercept):
            wanted = stream.schema.for_model(self._degree(), bool(self.fit_intercept))
            if not wanted.terms.same_as(terms):
                raise DataError(
                    "degree or fit_intercept has changed since the earlier rows were summed. "
                    "Set it back, or start again with fit."
                )
        return stream

    def _with_plain_row(self, row: object, y: Any, weight: Any) -> "Stream | None":
        """The stream with a list of built-in numbers added. None leaves the row to `read`."""
        if not is_plain_row(row):
            return None
        if weight is not None and not (type(weight) in (int, float) and weight > 0):
            return None
        if self._state:
            stream = self._continued()
        else:
            self._check_settings()
            schema = unnamed_schema(len(row)).for_model(self._degree(), bool(self.fit_intercept))
            stream = self._new_stream(schema)
        try:
            return stream.with_row(row, y, weight)
        except NOT_A_NUMBER:
            return None
