"""Finds the place, entity, body or kind that a person means by a name. A name that could mean two is refused."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from pyoxigraph import Literal, NamedNode

from sequela.extractors.grounding.spelling import name_key
from sequela.graph.world import kind_iri
from sequela.ontology.vocabulary import GN, SKOS, SQ
from sequela.ontology.world import bodies, gazetteer, kinds
from sequela.queries.index import Index
from sequela.queries.library import QueryError

# How many times larger, or more often mentioned, one bearer of a name must be than the next to be the one meant.
_CLEARLY_LARGER = 10
MOST_CHOICES = 5


def as_iri(value: str, prefixes: Mapping[str, str]) -> str:
    """An IRI given whole or with a prefix."""
    written = value.removeprefix("<").removesuffix(">")
    prefix, colon, rest = written.partition(":")
    try:
        return NamedNode(prefixes[prefix] + rest if colon and prefix in prefixes else written).value
    except ValueError:
        raise QueryError(f"{value!r} is not an IRI; copy one from a listing, such as event:news/7/12-18") from None


def is_iri(value: str, prefixes: Mapping[str, str]) -> bool:
    """As opposed to a name, which may have a colon too."""
    start = re.fullmatch(r"<?([\w+.-]+):(/?)\S+", value)
    return bool(start and (start[2] or start[1] in (*prefixes, "urn", "tag") or value[0] == "<"))


def bearers(name: str, index: Index) -> list[str]:
    """The entities in the store that go by a name."""
    return sorted(set(index.subjects(SKOS.hiddenLabel, Literal(name_key(name)))))


def near_names(name: str, index: Index, kind: str | None = None) -> list[str]:
    """Those in the store that are spelt much the same, or that have the name as a part."""
    key = name_key(name)
    keys = set(index.texts(SKOS.hiddenLabel))
    alike = sorted(other for other in keys if other[:1] == key[:1] and abs(len(other) - len(key)) < 4)
    longer = sorted((other for other in keys if f" {key} " in f" {other} "), key=lambda other: (len(other), other))
    labels = (
        index.label(entity)
        for other in (*get_close_matches(key, alike, n=10, cutoff=0.75), *longer[:10])
        for entity in sorted(index.subjects(SKOS.hiddenLabel, Literal(other)))
        if kind is None or index.is_a(entity, kind)
    )
    return list(dict.fromkeys(labels))[:3]


def did_you_mean(names: Iterable[str]) -> str:
    listed = " or ".join(map(repr, names))
    return f"did you mean {listed}? " if listed else ""


def find_place(name: str, index: Index) -> str:
    """As `find_area`, but of a city and the province of its name, the one that the documents name more often."""
    area = find_area(name, index)
    inside = [iri for iri in bearers(name.rpartition(",")[0] or name, index) if area in _places_above(iri)]
    return max([area, *inside], key=lambda iri: _mentions([iri], index))


def find_area(name: str, index: Index) -> str:
    """One in the store or, failing that, in the gazetteer: to ask what happened there is then no mistake."""
    found = place_in_store(name, index) or _one_place(name, known_places(name), index)
    if not found:
        near = did_you_mean(near_names(name, index, SQ.Place))
        raise QueryError(f"no place is called {name!r}; {near}`sequela query places` lists those with events")
    if not gazetteer.place(found) and not any(key in (SQ.place, GN.parentFeature) for key, _ in index.pointers(found)):
        raise QueryError(f"{name!r} is not linked to a known place; the query events-of-entity finds it by name")
    return found


def place_in_store(name: str, index: Index) -> str | None:
    """By its name, or by "Paris, Texas": its name and that of any place around it."""
    places = [iri for iri in bearers(name, index) if index.is_a(iri, SQ.Place)]
    inner, comma, outer = name.rpartition(",")
    if comma and not places:
        places = _inside(bearers(inner, index), set(bearers(outer, index)))
    # A name that the extractor left unlinked may be any of the linked places, so it stands only if there is none.
    return _one_place(name, [iri for iri in places if gazetteer.place(iri)], index) or min(places, default=None)


def known_places(name: str) -> list[str]:
    inner, comma, outer = name.rpartition(",")
    places = [place.iri for place in gazetteer.candidates(name)]
    if comma and not places:
        around = {place.iri for place in gazetteer.candidates(outer)}
        places = _inside([place.iri for place in gazetteer.candidates(inner)], around)
    return places


def _inside(iris: list[str], around: set[str]) -> list[str]:
    """Those directly inside if there are any, so that "Washington, United States" is the state."""
    directly = [iri for iri in iris if around.intersection(_places_above(iri)[:1])]
    return directly or [iri for iri in iris if around.intersection(_places_above(iri))]


def _one_place(name: str, iris: list[str], index: Index) -> str | None:
    """The outermost, since Kabul Province takes in Kabul; or by far the largest, as Paris in France is."""
    outermost = [iri for iri in iris if set(iris).isdisjoint(_places_above(iri))]
    places = sorted(filter(None, map(gazetteer.place, outermost)), key=lambda place: (-place.population, place.iri))
    rivals = [p for p in places if p.kind == "country" or p.population * _CLEARLY_LARGER >= places[0].population]
    if len(rivals) > 1:
        choices = " or ".join(f"{full_name(place.iri, index)!r} (<{place.iri}>)" for place in rivals[:MOST_CHOICES])
        raise QueryError(f"{name!r} is the name of {len(rivals)} places; say {choices}")
    return rivals[0].iri if rivals else None


def _places_above(iri: str) -> list[str]:
    above = []
    while (place := gazetteer.place(iri)) and place.parent:
        above.append(iri := place.parent)
    return above


def full_name(iri: str, index: Index) -> str:
    """With the place around it, as `find_area` reads them: "Paris, Texas" and "Georgia, Asia"."""
    place = gazetteer.place(iri)
    if place is None:
        return index.label(iri)
    # The United States has so many towns of one name that news gives their state.
    country = gazetteer.country(place.country) if place.country else None
    wanted = ("region", "country", "continent") if country and country.code == "US" else ("country", "continent")
    above = filter(None, map(gazetteer.place, _places_above(iri)))
    around = next((each for each in above if each.kind in wanted), None)
    return f"{place.name}, {around.name}" if around else place.name


def find_entities(name: str, index: Index) -> list[str]:
    """Those called exactly so, and the one that it is usually short for: "Obama" finds Barack Obama too."""
    key = name_key(name)
    exact: list[str] = []
    longer: dict[str, list[str]] = {}
    for iri in bearers(name, index):
        if index.is_a(iri, SQ.InternationalBody) and bodies.find(name.upper()):
            return [iri]
        if gazetteer.place(iri):  # two of these are never one, so `place_in_store` chooses
            continue
        label = index.label(iri)
        (exact if name_key(label) == key else longer.setdefault(label, [])).append(iri)
    counts = {label: _mentions(iris, index) for label, iris in longer.items()}
    # A local entity, such as a bare "Clinton", may be any of the others, so it does not compete with them.
    shared = _mentions((iri for iri in exact if index.is_shared(iri)), index)
    ranked = sorted((label for label in longer if counts[label] >= shared), key=lambda label: (-counts[label], label))
    rivals = [label for label in ranked if counts[label] * _CLEARLY_LARGER >= counts[ranked[0]]]
    if len(rivals) > 1:
        raise QueryError(f"{name!r} has {len(rivals)} bearers; say {' or '.join(map(repr, rivals[:MOST_CHOICES]))}")
    return [*(longer[rivals[0]] if rivals else ()), *exact]


def _mentions(iris: Iterable[str], index: Index) -> int:
    return sum(1 for iri in iris for _ in index.subjects(SQ.denotes, iri))


def with_places_inside(iris: Iterable[str], index: Index) -> list[str]:
    return index.below(iris, GN.parentFeature)


def find_body(name: str, index: Index) -> str:
    """One that Sequela knows, or that imported RDF gives members."""
    if body := bodies.find(name, ambiguous=True) or bodies.find(name.upper(), ambiguous=True):
        return body.iri
    if imported := [iri for iri in bearers(name, index) if any(index.subjects(SQ.memberOf, iri))]:
        return imported[0]
    known = {each.casefold(): each for each in reversed(bodies.names())}
    near = did_you_mean(known[each] for each in get_close_matches(name.casefold(), known, n=3, cutoff=0.7))
    raise QueryError(f"no international body is called {name!r}; {near}give a name such as NATO, or an IRI")


def find_kind(word: str, index: Index) -> str:
    """For a noun, its likeliest sense that the store has. A sense such as "building.n.01" stands for itself."""
    senses = [kind_iri(sense) for sense in ([word] if kinds.label(word) else kinds.kinds_of(word))]
    if not senses:
        raise QueryError(f"WordNet has no noun {word!r}; give one such as building, or a sense such as building.n.01")
    return next(filter(index.has, senses), senses[0])
