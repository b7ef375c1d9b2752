"""Optimising a formula in n over a further variable, for large n."""
