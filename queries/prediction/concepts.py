"""What fillers and places generalise to, along the edges of world knowledge."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from sequela.extractors.grounding.spelling import word_set
from sequela.graph.world import kind_iri, kind_of
from sequela.ontology.vocabulary import BODY, KIND, SQ
from sequela.ontology.world import bodies, gazetteer, kinds

_CAPITAL = kind_iri("national_capital.n.01")
_CACHE_SIZE = 65_536
_PERSON, _ORGANISATION, _SOCIAL_GROUP = map(kind_iri, ("person.n.01", "organization.n.01", "social_group.n.01"))
_CLASS_KINDS = {SQ.Person: _PERSON, SQ.Organisation: _ORGANISATION, SQ.Group: _SOCIAL_GROUP}
_MILITARY_ALLIANCES = (BODY.NATO, BODY.CSTO)
_BLOCS = (BODY.ArabLeague, BODY.ASEAN, BODY.EU, BODY.NATO, BODY.OPEC)
"""The memberships that a pattern may have for a state that acts or is acted on. Others only make members nearer."""
_KINDS_AT_EACH_END = 3
_MOST_MEMBERS = 60
_AFTER_HEAD = re.compile(r" (?:of|for|on|in|against) .*")
# An edge is 1 long, save those that say less than a country or a parent kind does.
_TO_NEIGHBOUR = _TO_CLASS_OF_NAME = 2
_TO_CONTINENT = _TO_CAPITAL = 3
_TO_BODY = 4
_TO_CLASS_OF_PLACE = 5
_VAGUE = word_set(
    """abstraction.n.06 act.n.02 attribute.n.02 bad_person.n.01 causal_agent.n.01 communicator.n.01 conveyance.n.03
    craft.n.02 entity.n.01 event.n.01 group.n.01 heavier-than-air_craft.n.01 instrument.n.01 instrumentality.n.03
    living_thing.n.01 macromolecule.n.01 matter.n.03 measure.n.02 molecule.n.01 negotiator.n.01 object.n.01
    organism.n.01 part.n.01 phenomenon.n.01 physical_entity.n.01 process.n.06 psychological_feature.n.01 relation.n.01
    state.n.02 thing.n.12 unit.n.03 unit.n.05 whole.n.02"""
)
"""Kinds that tell nothing of what follows. Paths go through them at no cost."""

Steps = dict[str, int]
"""Nodes, each with the length of the shortest path to it."""


class Concept:
    """What fills a slot, as the nodes that it reaches. Those of equal `key` are alike in every way."""

    __slots__ = ("above", "key", "reach")

    def __init__(self, above: Steps, beside: Steps | None = None, own: Sequence[str] = ()) -> None:
        """`own` are those of `above` that only a curator knows, narrowest first."""
        ordered = sorted(above, key=lambda iri: (above[iri] > 0, _specific_first(iri)))
        if own:
            ordered = [*own, *(iri for iri in ordered if iri not in own)]
        # The middle of a long chain of kinds adds little to its ends.
        middle = [iri for iri in ordered if iri in KIND][_KINDS_AT_EACH_END:-_KINDS_AT_EACH_END]
        self.above = tuple(iri for iri in ordered if iri not in middle)
        """The IRIs that a pattern may have for it, each before its own generalisations."""
        self.reach = nearest([*above.items(), *(beside or {}).items()])
        """These, and nodes that only bring it nearer to others: a neighbour, or its own name."""
        self.key = " ".join(f"{node} {steps}" for node, steps in sorted(self.reach.items()))


def nearest(paths: Iterable[tuple[str, int]]) -> Steps:
    found: Steps = {}
    for node, steps in paths:
        if steps < found.get(node, steps + 1):
            found[node] = steps
    return found


def further(steps: Steps, by: int) -> Iterator[tuple[str, int]]:
    return ((node, length + by) for node, length in steps.items())


@lru_cache(maxsize=_CACHE_SIZE)
def broader(iri: str) -> Steps:
    """A kind, class of entity, place or body, and all that it falls under or lies in."""
    paths = [] if iri in KIND and kind_of(iri) in _VAGUE else [(iri, 0)]
    if (country := _country_of(iri)) and country.capital == iri:
        paths.append((_CAPITAL, _TO_CAPITAL))  # Its own wider kinds, such as location, would say nothing.
    for target, length in _edges(iri):
        paths += further(broader(target), length)
    return nearest(paths)


def _edges(iri: str) -> Iterator[tuple[str, int]]:
    if iri in KIND:
        yield from ((kind_iri(parent), int(parent not in _VAGUE)) for parent in kinds.parents(kind_of(iri)))
    elif iri in _CLASS_KINDS:
        yield _CLASS_KINDS[iri], 0
    elif iri == SQ.InternationalBody:
        yield SQ.Organisation, 0
    elif body := bodies.body(iri):
        yield SQ.InternationalBody, _TO_CLASS_OF_NAME
        if body.parent:
            yield body.parent, 1
    elif place := gazetteer.place(iri):
        if place.parent:
            yield place.parent, 1 if place.country and place.country != iri else _TO_CONTINENT
        if place.country and place.country != iri:
            yield place.country, 1


@lru_cache(maxsize=_CACHE_SIZE)
def _specific_first(iri: str) -> tuple[int, bool, str]:
    # Whatever falls under another has more generalisations than it. Being a capital says least of a place.
    return 0 if iri == _CAPITAL else -len(broader(iri)), iri in SQ, iri


def _country_of(iri: str) -> gazetteer.Country | None:
    place = gazetteer.place(iri)
    return gazetteer.country(place.country) if place and place.country else None


def ties(place_iri: str) -> Steps:
    """Its country's neighbours, and the bodies that the country belongs to."""
    country = _country_of(place_iri)
    if country is None:
        return {}
    start = int(country.place.iri != place_iri)
    neighbours = dict.fromkeys(country.borders, start + _TO_NEIGHBOUR)
    return neighbours | dict.fromkeys(_memberships(country.place.iri), start + _TO_BODY)


def classes_of_name(iri: str, entity_kind: str | None, name: str) -> Steps:
    """The classes and kinds of a named thing: "US Army" is an organisation, and by its head noun an army."""
    if place := gazetteer.place(iri):
        blocs = {body: _TO_BODY for body in _memberships(iri) if body in _BLOCS} if place.country == iri else {}
        return blocs | {SQ[place.kind.capitalize()]: _TO_CLASS_OF_PLACE}
    own_class = SQ[entity_kind or "Thing"]
    paths = list(further(broader(own_class), _TO_CLASS_OF_NAME)) if own_class in _CLASS_KINDS else []
    if body := bodies.body(iri):
        name = body.name
    if iri in _MILITARY_ALLIANCES:
        paths += [each for kind in ("alliance.n.03", "force.n.04") for each in further(broader(kind_iri(kind)), 1)]
    elif entity_kind == "Organisation" and (head := _kind_of_head(name)):
        paths += further(broader(head), 1)
    return nearest(paths)


def _kind_of_head(name: str) -> str | None:
    """Only a kind of group will do, since Apple is no fruit. One word alone must mean such a group first of all."""
    words = _AFTER_HEAD.sub("", name.lower()).split()
    for head in filter(None, (" ".join(words[-2:]), *words[-1:])):
        for kind in kinds.kinds_of(head)[: 1 if len(words) == 1 else 2]:
            if _SOCIAL_GROUP in broader(kind_iri(kind)):
                return kind_iri(kind)
    return None


@cache
def _memberships(country_iri: str) -> tuple[str, ...]:
    """Not of the bodies that nearly every state belongs to."""
    country = gazetteer.country(country_iri)
    select = (body for body in bodies.bodies().values() if len(body.members) <= _MOST_MEMBERS)
    return tuple(body.iri for body in select if country and country.code in body.members)


NOTHING = Concept({})
"""An empty slot."""
