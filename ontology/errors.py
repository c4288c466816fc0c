"""The root of Sequela's errors. It lives in the lowest layer so that every layer can extend it."""


class SequelaError(Exception):
    """A fault that the user can mend. The message is one line that names the cause and the way out."""
