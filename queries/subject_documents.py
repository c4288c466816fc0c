"""The documents that tell of an entity or a class."""

from sequela.graph.snapshots import Snapshot
from sequela.ontology.vocabulary import SQ
from sequela.queries.causes.records import SubjectType
from sequela.queries.causes.subjects import ends_of, find_subject
from sequela.queries.index import Index


def documents_about(subject: str, kind: SubjectType, snapshot: Snapshot) -> set[str]:
    """A place takes in those inside it. A class takes in its subclasses, and only what happened."""
    index, names = Index(snapshot), snapshot.names
    parts = set(ends_of(find_subject(subject, kind, index), index))
    if kind == "class":
        parts = {part for part in parts if index.is_a(part, SQ.Event)}
    # The IRI of an event or a mention is its document's, between a kind and its offsets.
    paths = (part.removeprefix(names.base).partition("/")[2].rpartition("/")[0] for part in parts)
    return {names.prefixes["document"] + path for path in paths}
