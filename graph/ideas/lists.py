"""The user's own ideas, from a file or from Python."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping

from sequela.extractors.readers import tables
from sequela.extractors.readers.cleaning import clean_text
from sequela.graph.ideas.records import IdeasError, Listed

OwnIdeas = str | os.PathLike[str] | Iterable[str] | Mapping[str, str | Iterable[str]]
"""A file, the ideas themselves, or each idea's label with its terms."""

_LABEL = {"idea": "idea ideas label name concept keyword keywords phrase term word"}
_TERMS = {"terms": "terms synonyms aliases words keywords term keyword word phrase"}
_BETWEEN_TERMS = re.compile(r"[|,;\t\n]")

_Entry = tuple[str, str, str]
"""Where it was given, its label, and its terms."""


def read_list(*sources: OwnIdeas) -> list[Listed]:
    """Entries with one label, in whatever case, are one idea."""
    found: dict[str, Listed] = {}
    for where, label, written in (entry for source in sources for entry in _entries(source)):
        terms = [" ".join(term.split()).strip('"“”') for term in _BETWEEN_TERMS.split(clean_text(written))]
        terms = list(filter(None, terms))
        for term in terms or [written]:
            if not any(map(str.isalnum, term)):
                raise IdeasError(f"{where}: {term!r} has no word in it; give words or phrases")
            if re.search(r"(?<!\w)\*|\*\w", term):
                raise IdeasError(f"{where}: a star can only end a word, unlike in {term!r}; write it like migra*")
        label = " ".join(clean_text(label).split()) or terms[0]
        label, earlier = found.get(label.casefold(), (label, ()))
        found[label.casefold()] = Listed(label, tuple(dict.fromkeys([*earlier, *terms])))
    return list(found.values())


def _entries(source: OwnIdeas) -> Iterator[_Entry]:
    if isinstance(source, str | os.PathLike):
        if not (entries := list(_read_file(os.fspath(source)))):
            raise IdeasError(f"{source}: there are no ideas in it; write one to a line")
        yield from entries
    elif isinstance(source, Mapping):
        for label, terms in source.items():
            yield f"the idea {label!r}", str(label), terms if isinstance(terms, str) else "|".join(map(str, terms))
    else:
        yield from (_entry("the ideas", str(line)) for line in source)


def _read_file(name: str) -> Iterator[_Entry]:
    if tables.is_table(name):
        for where, cells in tables.read_table(name, _LABEL, _TERMS):
            terms = cells.get("terms", cells["idea"])
            yield where, "" if terms == cells["idea"] else cells["idea"], terms
        return
    with tables.open_lines(name) as lines:
        for number, line in enumerate(lines, 1):
            if line.lstrip().startswith(("{", "[")):
                raise IdeasError(f"{name}:{number}: this looks like JSON; write one idea to a line, or give a .csv")
            if (line := clean_text(line).strip()) and not line.startswith("#"):
                yield _entry(f"{name}:{number}", line)


def _entry(where: str, line: str) -> _Entry:
    """ "label: term, term", or only terms, of which the first is the label."""
    label, _, terms = line.partition(":")
    return (where, label, terms) if terms.strip() else (where, "", label)
