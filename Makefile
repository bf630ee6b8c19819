PYTHON ?= python3
VENV ?= .venv
PYTEST = $(VENV)/bin/python -m pytest --numprocesses=auto --maxprocesses=8 --dist=worksteal

# Without cached bytecode, each worker and each command under test would compile everything anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: test test-plain test-python lint

test: $(VENV)/ready
	$(PYTEST)

# The tests again, on the reference alone. Mark a test `accelerated` if that takes it seconds.
# The accelerators' own tests take both routes already.
test-plain: $(VENV)/ready
	PUREREG_PLAIN=1 $(PYTEST) -q -rfE --python-only -m "not slow and not accelerated" \
		--ignore-glob="*accelerators.py" --durations=5

# The tests that can differ under another Python: make test-python PYTHON=python3.9 VENV=build/3.9
test-python: $(VENV)/ready
	$(PYTEST) -q -rfE --python-only --seeds=3 -m "not slow"

lint: $(VENV)/ready
	$(VENV)/bin/python -m pip install --quiet mypy ruff
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy --strict purereg

$(VENV)/ready: Makefile
	test -x $(VENV)/bin/python || $(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet pytest pytest-xdist mpmath
	touch $@
