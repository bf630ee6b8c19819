"""scikit-learn's manners. A model holds settings, calls into `fits`, and keeps the fit."""

from ...runtime import SMALL_HEAP, TYPE_CHECKING

if TYPE_CHECKING or not SMALL_HEAP:
    from .protocols import Picklable as Picklable, Regressor as Regressor
else:  # a board has neither pickle nor scikit-learn
    Picklable = Regressor = object
