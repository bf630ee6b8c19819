"""What serves `running_fit`: its `sums`, their `forgetting`, and their saved `text`."""
