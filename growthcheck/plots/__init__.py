"""Pictures, with Matplotlib. Each is drawn on the given axes or on a figure of its own, never via pyplot."""

from growthcheck.errors import InputError

try:
    import matplotlib  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "plots need Matplotlib: pip install matplotlib, or the extra growthcheck[plot]",
        name=error.name,
    ) from None
except ValueError as error:
    raise InputError(
        "Matplotlib does not load with its settings. If MPLBACKEND is set, as it is in whatever Jupyter "
        f"starts, unset it: growthcheck needs no backend. {error}"
    ) from None
