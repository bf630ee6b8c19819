"""The check of a model that a user passes."""

from ..errors import DataError, brief
from ..models.estimators.model import Model


def checked_model(model: object) -> Model:
    if not isinstance(model, Model):
        raise DataError(f"model is {brief(model)}. Pass a model, such as LinearRegression().")
    return model
