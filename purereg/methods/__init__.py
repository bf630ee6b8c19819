"""The methods, one to a file, written on `matrix`. They define every answer.

As in a textbook, X is used as given: no column of ones is added, and nothing is scaled.
"""
