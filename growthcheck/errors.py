"""The one error that users see."""


class InputError(ValueError):
    """Bad input. The message names the input, the cause and the way out."""
