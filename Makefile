PYTHON ?= python3
VENV ?= .venv

.PHONY: test test-plain lint

test: $(VENV)/ready
	$(VENV)/bin/python -m pytest

NUMERICAL = cases errors exact guards inference lasso least_squares local matrix methods \
	published recorded stagewise storage streaming validation

# The numerical tests again, on the reference alone.
test-plain: $(VENV)/ready
	PUREREG_PLAIN=1 $(VENV)/bin/python -m pytest -q $(NUMERICAL:%=tests/test_%.py)

lint: $(VENV)/ready
	$(VENV)/bin/python -m pip install --quiet mypy ruff
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy --strict purereg

$(VENV)/ready:
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet pytest mpmath
	touch $@
