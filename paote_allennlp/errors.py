"""The error that every part raises for a fault in what the user gave it."""


class DataError(ValueError):
    """A fault in the user's input. The message says where it is and what is wrong."""
