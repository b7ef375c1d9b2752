"""Statements that hold for every sequence that some free letters may be."""
