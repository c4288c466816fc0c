"""The public profile of a site record. It is an allow-list: what this file does not name is left out.

The tagger takes people for firms and farms for people, and misses who found what. So no name from a record is kept,
whatever it is taken for, and any site may be a find-spot.
"""

import math
import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from sequela.graph.archaeology.nodes import point_facts
from sequela.graph.archaeology.sites import Account, account_facts, site_triples
from sequela.graph.export.public_news import NAME_WORDS, STRUCTURE, WITHHELD, is_short, is_slot
from sequela.graph.export.triples import Facts, Lookup, Triple, split, value_of
from sequela.graph.export.vocabulary import CRM, CRM_FAMILY, GEO, RDF, RDFS, SQ, TYPE, WGS84
from sequela.graph.names import Names
from sequela.graph.terms import string
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.world import gazetteer
from sequela.ontology.world.gazetteer_file import place_key

CELLS_A_DEGREE = 10
_WIDE_PLACES = ("district", "region", "country", "area", "continent")
_LARGEST_COUNT = 999  # a longer figure may be an easting
_WORD = re.compile(r"[^\W_]+")

_AS_THEY_ARE = (
    STRUCTURE - {SQ.number, SQ.bound}
    | SQ.each("eventKind entityLabel site earliest latest")
    | CRM.each("P129_is_about P104_is_subject_to P82a_begin_of_the_begin P82b_end_of_the_end")
    | {CRM.P190_has_symbolic_content}  # of the record's id; a site's names are not among its own parts
)
_TO_NODES = SQ.each("denotes involves nationality place timeFrame period kind")
_OWN_PARTS = ("event", "mention", "sentence", "link", "share", "making", "time-span", "record-id")
_lexicon = cache(Lexicon.load)


def coarse_point(lat: float, lon: float) -> tuple[float, float]:
    """The middle of its cell."""
    # Rounding first keeps 60.7 out of the cell below, where 606.9999 would put it.
    row, column = (math.floor(round(each * CELLS_A_DEGREE, 6)) for each in (min(lat, 89.99), min(lon, 179.99)))
    return (row + 0.5) / CELLS_A_DEGREE, (column + 0.5) / CELLS_A_DEGREE


@lru_cache(maxsize=20_000)
def coarse_place(iri: str) -> str | None:
    """The county or the like that a known place lies in, or None for one that we do not know."""
    start = place = gazetteer.place(iri)
    while start and place and (place.kind not in _WIDE_PLACES or _names_a_town(place, start)):
        place = gazetteer.place(place.parent) if place.parent else None
    return place.iri if place else None


def _names_a_town(place: gazetteer.Place, start: gazetteer.Place) -> bool:
    """The district of Leeds is that town again, and "Perth and Kinross" tells too much of a find in Perth."""
    if place.kind != "district":
        return False
    has_twin = any(
        each.kind == "city" and each.parent == place.iri for each, _ in gazetteer.named(place_key(place.name))
    )
    return has_twin or (start != place and {*_WORD.findall(start.name)} <= {*_WORD.findall(place.name)})


class PublicRecord:
    def __init__(self, iri: str, triples: list[Triple], lookup: Lookup, names: Names) -> None:
        self._record, self._triples, self._facts = f"<{iri}>", triples, Facts(triples)
        self._lookup, self._names = lookup, names
        self._site = self._facts.all(self._record, CRM.P129_is_about)[0]
        parts = tuple(f"<{names.base}{kind}/" for kind in _OWN_PARTS)
        self._own = {self._record, *(node for node in self._facts.about if node.startswith(parts))}
        # A time-span with no bounds is labelled with the record's words.
        self._own -= {node for node in self._own if _is_wordy_time(node, self._facts)}
        self._mentions = [node for node in sorted(self._own) if node.startswith(f"<{names.prefixes['mention']}")]
        self._locations = {value for _, predicate, value in triples if predicate == SQ.location}
        self._concepts = {node: words for node in self._mentions if (words := self._common_noun(node))}
        own_site = self._facts.all(self._site, SQ.classification)
        written = map(value_of, own_site or self._facts.all(self._record, SQ.siteClassification))
        self._classifications = sorted(each for each in written if is_short(each, NAME_WORDS))

    def triples(self) -> Iterator[Triple]:
        for triple in self._triples:
            if triple[0] in self._own:
                yield from self._public(*triple)
        for mention in self._mentions:
            yield from self._described(mention)
        yield from self._site_triples()

    def _public(self, subject: str, predicate: str, value: str) -> Iterator[Triple]:
        if predicate in _AS_THEY_ARE or is_slot(predicate):
            yield subject, predicate, value
        elif predicate == SQ.action:
            kind = self._facts.text(subject, SQ.eventKind) or "event"
            yield subject, predicate, value if _lexicon().classes_of_verb(value_of(value)) else string(kind.lower())
        elif predicate == RDFS.label and self._facts.all(subject, SQ.earliest):
            yield subject, predicate, value
        elif value[0] == "<" and (predicate in _TO_NODES or predicate.startswith(CRM_FAMILY)):
            if node := self._node(value):
                yield subject, predicate, node
            elif predicate.startswith(CRM_FAMILY) and subject != self._record and value in self._stand_ins:
                is_actor = predicate in (CRM.P14_carried_out_by, CRM.P12_occurred_in_the_presence_of)
                yield subject, predicate, self._stand_ins[value]
                yield self._stand_ins[value], RDF.type, CRM.E39_Actor if is_actor else CRM.E53_Place

    @cached_property
    def _stand_ins(self) -> dict[str, str]:
        """For each person, body and place, a mention of it. CRM points there instead, as it does for "a farmer"."""
        entities = ((each, node) for node in self._mentions for each in self._facts.all(node, SQ.denotes))
        return dict(entities)

    def _node(self, node: str) -> str | None:
        """What may be pointed to in its place, if anything."""
        if node in self._own or node == self._site or node in TYPE:
            return node
        if node in self._facts.about:
            return None
        classes, label = self._lookup.all(node, RDF.type), self._lookup.label(node) or ""
        if SQ.WrittenType in classes:
            is_classification = any(label in each.lower() for each in self._classifications)
            return node if is_classification or label in self._concepts.values() else None
        if SQ.Period in classes:
            is_known = self._lookup.all(node, SQ["term"]) or self._lookup.all(node, CRM["P4_has_time-span"])
            return node if is_known and is_short(label, NAME_WORDS) else None
        if CRM.E55_Type in classes or SQ.TimeFrame in classes or SQ.Kind in classes:
            return node
        place = coarse_place(node[1:-1])
        return place and f"<{place}>"

    def _common_noun(self, mention: str) -> str | None:
        """Its concept, unless the record writes that as a name or a figure, or it tells where something was."""
        concept = self._facts.text(mention, SQ.concept)
        if not concept or mention in self._locations or not is_short(concept):
            return None
        proper = [word for word in _WORD.findall(self._facts.text(mention, RDFS.label) or "") if not word.islower()]
        words = _WORD.findall(concept)
        is_proper = any(each.lower().startswith(word[:-1] or word) for word in words for each in proper)
        return concept if all(map(str.isalpha, words)) and concept.islower() and not is_proper else None

    def _described(self, mention: str) -> Iterator[Triple]:
        facts = self._facts
        meanings = (self._node(each) for name in (CRM.P2_has_type, SQ.denotes) for each in facts.all(mention, name))
        names = ("the site" if each == self._site else self._lookup.label(each) for each in meanings if each)
        concept = self._concepts.get(mention)
        yield mention, RDFS.label, string(concept or min(filter(None, names), default=WITHHELD))
        if concept:
            yield mention, SQ.concept, string(concept)
        if (count := facts.text(mention, SQ.number)) and float(count) <= _LARGEST_COUNT:
            yield mention, SQ.quantity, string(count)
            for predicate in (SQ.number, SQ.bound, CRM.P57_has_number_of_parts):
                yield from ((mention, predicate, value) for value in facts.all(mention, predicate))
        if point := facts.text(mention, GEO.asWKT):
            lon, lat = map(float, point.removeprefix("POINT(").removesuffix(")").split())
            yield from ((mention, f"<{name}>", value) for name, value in point_facts(*coarse_point(lat, lon)))

    def _site_triples(self) -> Iterator[Triple]:
        """With no name. There is no grid square either: where that cuts the cell, the two would give a sliver."""
        facts, is_own = self._facts, self._site in self._facts.about
        holder = self._site if is_own else self._record
        names = (CRM.P2_has_type, WGS84.lat, WGS84.long) if is_own else (SQ.siteType, SQ.siteLatitude, SQ.siteLongitude)
        types = [each[1:-1] for each in facts.all(holder, names[0]) if self._node(each)]
        lat, lon = facts.text(holder, names[1]), facts.text(holder, names[2])
        id = facts.text(self._record, SQ.siteId) or self._names.filed_as(self._record[1:-1])[1]
        point = coarse_point(float(lat), float(lon)) if lat and lon else None
        account = Account(self._record[1:-1], id, None, types, self._classifications, point, None)
        if is_own:
            yield from map(split, site_triples(self._names, self._site[1:-1], [account]))
        else:
            yield from ((self._record, f"<{name}>", value) for name, value in account_facts(account))


def _is_wordy_time(node: str, facts: Facts) -> bool:
    return CRM["E52_Time-Span"] in facts.all(node, RDF.type) and not facts.all(node, SQ.earliest)
