"""Answer keys: each method worked as it would be on paper, into a `Document`."""
