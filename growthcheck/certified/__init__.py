"""A formula at a given n, on a range of n, or on a whole tail, in ball arithmetic."""
