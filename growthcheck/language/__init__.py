"""From what users type to formulas: the grammar, its errors and the meaning of names."""
