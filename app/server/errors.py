"""Errors that have an HTTP status."""

from sequela.ontology.errors import SequelaError


class ServeError(SequelaError):
    """The server cannot start with these settings."""


class Refusal(SequelaError):
    """A request is not answered, for a reason that its sender is told."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message)  # both, so that it survives the way back from a worker
        self.status, self.message = status, message

    def __str__(self) -> str:
        return self.message
