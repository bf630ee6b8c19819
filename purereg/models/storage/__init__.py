"""Schemas, sums, streams and fits as JSON, and back. docs/format.md describes the format.

A file is not trusted: each `read_` function checks what it reads, or raises a ValueError with the
cause. What only some models hold has a module of its own, which a board may never load.
"""
