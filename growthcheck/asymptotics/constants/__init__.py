"""Exact constants, parameters and bounded symbols, and the one oracle for their signs."""
