"""The scikit-learn-style classes. They sum the rows, and call the solvers in `methods`."""
