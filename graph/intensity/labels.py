"""Users' labels and answers: from a field of the documents, from tables, or from a mapping."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sequela.extractors.readers.cleaning import clean_text
from sequela.extractors.readers.fields import identifier
from sequela.extractors.readers.tables import open_table
from sequela.graph.corpus import Text
from sequela.graph.intensity.model import TopicError
from sequela.graph.intensity.records import REST
from sequela.graph.names import Names

LabelSource = str | os.PathLike[str] | Mapping[str, str]
"""A table, or labels by the id or IRI of their document."""

_COLUMNS = {"id": "id document iri document_id", "label": "label answer topic"}


class _Answer(NamedTuple):
    where: str
    id: str
    collection: str
    label: str


class Labels(NamedTuple):
    given: dict[str, str]
    """By the document's IRI."""
    unmatched: list[str]
    """Where an id was that no document has."""
    several: int
    """How many documents went unlabelled because their field has more than one value."""


def read_labels(
    texts: Sequence[Text], names: Names, field: str | None, sources: Iterable[LabelSource], known: Iterable[str] = ()
) -> Labels:
    """A later source overrules an earlier one, and all overrule the field. Case and spacing follow the first met."""
    given, several = _from_field(texts, field) if field else ({}, 0)
    tables = [list(_answers(source)) for source in sources]
    wanted = {answer.id for table in tables for answer in table}
    ids = {names.filed_as(text.iri)[1] for text in texts} if any(id.endswith(".0") for id in wanted) else set()
    bearers: dict[str, dict[str, str]] = {}
    for text in texts if wanted else ():
        collection, id = names.filed_as(text.iri)
        # A spreadsheet shows no apostrophe before an id such as -7, but may save it. A data frame makes 7.0 of 7.
        for name in wanted.intersection((text.iri, id, f"'{id}", *({f"{id}.0"} - ids))):
            bearers.setdefault(name, {})[collection] = text.iri
    unmatched = []
    for table in tables:
        own: dict[str, str] = {}
        for where, id, collection, label in table:
            found = bearers.get(id, {})
            if len(found) > 1 and collection not in found:
                listed = " and ".join(sorted(found)[:2])
                raise TopicError(f"{where}: both {listed} have the id {id!r}; say which in a column 'collection'")
            if not found:
                unmatched.append(f"{where}: {id!r}")
            elif _key(own.setdefault(found.get(collection) or min(found.values()), label)) != _key(label):
                raise TopicError(f"{where}: {id!r} has another label further up; keep one")
        given |= own
    spellings = {_key(label): label for label in known}
    spelled = {
        label: spellings.setdefault(_key(label), " ".join(label.split())) for label in dict.fromkeys(given.values())
    }
    return Labels({iri: spelled[label] for iri, label in given.items() if label != REST}, unmatched, several)


def _key(label: str) -> str:
    return " ".join(label.split()).casefold()


def _from_field(texts: Sequence[Text], field: str) -> tuple[dict[str, str], int]:
    given, several = {}, 0
    for text in texts:
        value = next((value for name, value in text.fields.items() if _key(name) == _key(field)), None)
        values = value if isinstance(value, list) else [value]
        if len(values) > 1 or (values and isinstance(values[0], dict | list)):
            several += 1
        elif values and (
            label := str(values[0]).lower() if isinstance(values[0], bool) else identifier(values[0], field)
        ):
            given[text.iri] = label
    return given, several


def _answers(source: LabelSource) -> Iterator[_Answer]:
    """A row with no label is a question that was not answered."""
    if isinstance(source, Mapping):
        yield from (
            _Answer("labels", str(id), "", str(label)) for id, label in source.items() if label not in (None, "")
        )
        return
    with open_table(source, _COLUMNS) as table:
        columns = [table.column(names) for names in (_COLUMNS["id"], "collection", _COLUMNS["label"])]
        for line, cells in table:
            id, collection, label = ("" if at is None else cells[at] for at in columns)
            if label and not id:
                raise table.error(line, "the row has a label but no id; fill it in, or delete the row")
            if label:
                yield _Answer(f"{table.name}:{line}", id, collection, clean_text(label))
