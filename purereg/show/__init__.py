"""Text, SVG, HTML and code made from models. These modules need CPython or PyPy."""

from ..errors import DataError, brief
from ..models.estimators.model import Model


def checked_model(model: object) -> Model:
    if not isinstance(model, Model):
        raise DataError(f"model is {brief(model)}. Pass a model, such as LinearRegression().")
    return model
