"""Accuracy and speed beside other tools. Run `python -m benchmarks`."""
