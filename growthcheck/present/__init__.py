"""A page of words and mathematics, and a small renderer for each format. Nothing here knows an answer."""
