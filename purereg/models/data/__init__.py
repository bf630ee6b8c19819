"""A caller's table as typed columns, their coding as features, and the terms made from those.

A *column* holds numbers, dates or categories. Coding turns it into *features*, which are numbers: a
category gives a 0/1 feature for each level but the first. A *variable* is a feature, or a formula's
function of some. A *term* is a product of powers of variables, and gets a coefficient.

`read` takes plain lists itself, and anything else goes to `frames`, a `series` at a time. Only a
new model needs `kinds`, which decides what each series is by the same `guesses` as files follow.
"""
