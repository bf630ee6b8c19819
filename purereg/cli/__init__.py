"""The `purereg` command."""
