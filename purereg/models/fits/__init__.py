"""One function for each method, from a `Problem` to a `Fit`; tuning; and prediction."""
