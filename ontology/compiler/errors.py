"""The compiler's one exception."""

from sequela.ontology.errors import SequelaError


class SourceError(SequelaError):
    """A source folder is missing, or a file in it cannot be read."""
