"""Sums and integrals, treated alike, and products as the exponentials of sums."""
