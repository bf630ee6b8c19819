"""What callers pass in: rows, names and categories, checked and brought into one shape."""
