"""Saving and loading models. docs/format.md describes the format."""
