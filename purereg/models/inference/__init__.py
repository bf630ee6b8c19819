"""Standard errors, tests, intervals and summaries."""
