"""Pictures, with Matplotlib. Each is drawn on the given axes or on a figure of its own, never via pyplot."""

try:
    import matplotlib  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "plots need Matplotlib: pip install matplotlib, or the extra growthcheck[plot]",
        name=error.name,
    ) from None
