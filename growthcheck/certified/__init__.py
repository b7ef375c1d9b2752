"""A formula at a given n, or on a range of n, in ball arithmetic."""
