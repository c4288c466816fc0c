"""Finds the incident that a person means by a few words, such as "2010 Chile earthquake"."""

from collections.abc import Callable
from functools import cache, partial

from sequela.extractors.grounding.event_places.sites import holders
from sequela.extractors.readers.attention.cells import day_span
from sequela.extractors.readers.attention.events import Happening
from sequela.graph.remembering.scores import RememberError
from sequela.ontology.vocabulary import TYPE
from sequela.ontology.world.gazetteer_file import place_key
from sequela.queries.classes import class_named, class_names
from sequela.queries.remembering.incidents import Archive


def find_type(name: str, archive: Archive) -> str | None:
    found = class_named(name, class_names(archive.index.snapshot))
    return found if found and found in TYPE else None


def find_incident(words: str, kind: str | None, day: int | None, archive: Archive) -> tuple[Happening, int]:
    """Of those whose first sentence, places and year have all the words, the most reported news; and how many fit.

    Unless the type is given, one or two of the words must name it.
    """
    wanted = place_key(words.replace("_", " ")).split()
    if kind is None:
        kind, wanted = _split_type(words, wanted, archive)
    fitting, words_of = [], partial(_words, cache(archive.index.label))
    # Only a year can be in the date, which is slow to work out.
    sought = [word for word in wanted if not word.isdigit()]
    likely = (each for each in archive.incidents([kind]) if words_of(*archive.opening(each)).issuperset(sought))
    for event in map(archive.happening, likely):
        first, last = day_span(event.date) if event.date else (0, 1)
        found = words_of(f"{event.text} {(event.date or '')[:4]}", event.places)
        if first == last and (day is None or abs(first - day) <= 1) and found.issuperset(wanted):
            fitting.append(event)
    if not fitting:
        raise RememberError(
            f"no {TYPE.local_name(kind)} with a known day fits {words!r}; give fewer words, "
            f"or an IRI from `sequela query incidents class={TYPE.local_name(kind)}`"
        )
    by_iri = {str(event.incident): event for event in fitting}
    return by_iri[max(by_iri, key=lambda iri: (archive.is_news(iri), len(archive.references[iri])))], len(fitting)


def _split_type(given: str, words: list[str], archive: Archive) -> tuple[str, list[str]]:
    names = {name: iri for name, iri in class_names(archive.index.snapshot).items() if iri in TYPE}
    for length in (2, 1):
        for at in reversed(range(len(words) - length + 1)):
            if kind := class_named(" ".join(words[at : at + length]), names):
                return kind, words[:at] + words[at + length :]
    raise RememberError(
        f"{given!r} is no IRI or tied article, and names no type of event; write it like 'Chile earthquake', "
        "give --category, or give page views with --views"
    )


def _words(label: Callable[[str], str], text: str, places: tuple[str, ...]) -> set[str]:
    around = {iri for place in places for iri in (place, *holders(place))}
    return set(place_key(" ".join([text, *map(label, around)])).split())
