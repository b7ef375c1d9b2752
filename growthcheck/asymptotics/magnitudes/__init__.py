"""Orders of magnitude: positive quantities up to constant factors, uniformly in some letters."""
