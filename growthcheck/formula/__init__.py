"""Formulas as immutable trees, conditions on parameters, and how both are written."""
