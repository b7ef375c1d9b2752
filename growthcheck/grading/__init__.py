"""Homework: whether an answer earns a claim of the key, the hand-out, and the grades of a class."""
