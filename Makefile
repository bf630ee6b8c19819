PYTHON ?= python3
VENV ?= .venv

.PHONY: test test-plain lint

test: $(VENV)/ready
	$(VENV)/bin/python -m pytest

NUMERICAL = cases defaults errors exact guards inference lasso least_squares local matrix methods \
	published recorded stagewise streaming validation

# The numerical tests again, on the reference alone. Those left out test an accelerator's proof,
# on problems that take exact elimination minutes.
test-plain: $(VENV)/ready
	PUREREG_PLAIN=1 $(VENV)/bin/python -m pytest -q $(NUMERICAL:%=tests/test_%.py) \
		-k "not (test_wide_ridge or extremely_near_a_midpoint)"

lint: $(VENV)/ready
	$(VENV)/bin/python -m pip install --quiet mypy ruff
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy --strict purereg

$(VENV)/ready:
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet pytest mpmath
	touch $@
