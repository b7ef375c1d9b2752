"""Germs at infinity: exact elements of a Hardy field, with leading terms found on demand."""
