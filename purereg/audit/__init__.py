"""A second route from a file's rows to the answer, by which `purereg check` judges other answers.

`totals` builds the design matrix and its sums, and `solving` and `statistics` hand them to the
reference. They repeat on purpose what sums/ and fits/ do: shared code would repeat its faults too.
`given` reads another tool's answer, `spellings` matches its names, `digits` judges its values, and
`effects` what they do. `saved` judges a saved fit. `verdict` puts these together.
"""
