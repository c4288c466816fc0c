"""The names of places that are linked to no gazetteer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import cast
from urllib.parse import unquote

from pyoxigraph import NamedNode

from sequela.extractors.grounding.places.senses import lineage
from sequela.extractors.grounding.spelling import word_set
from sequela.ontology.morphology import is_noun
from sequela.ontology.vocabulary import CRM, RDF, SQ
from sequela.ontology.world import gazetteer
from sequela.ontology.world.gazetteer import Place
from sequela.queries.gaps.evidence import Evidence
from sequela.queries.gaps.records import Gap, Suggestion

_NOT_ON_EARTH = re.compile(
    r"(?:Mercury|Venus|Mars|Jupiter|Saturn|Uranus|Neptune|Pluto|Solar System|Milky Way)$|.*\bSpace (?:Station|Telescope)"
)
_VAGUE = word_set("central eastern northern southern western united greater old new")
_KIND_WORDS = re.compile(r"^(?:Greater|Island of|Isle of) | (?:area|city|county|district|province|region|state)$", re.I)
_NAMING = tuple(map(NamedNode, (SQ.place, SQ.denotes, SQ.involves, SQ.nationality, CRM.P67_refers_to)))
_SAMPLE = 30
_LEAST_SHARE, _SURE_SHARE, _SURE_DOCUMENTS = 0.4, 0.7, 5


def place_gaps(evidence: Evidence) -> Iterator[Gap]:
    names, match = evidence.index.names, evidence.snapshot.store.quads_for_pattern
    prefix = names.of("entity", "place") + "/"
    documents = defaultdict[str, set[str]](set)
    for iri in evidence.index.subjects(RDF.type, SQ.Place):
        if iri.startswith(prefix):
            name, _, document = iri.removeprefix(prefix).partition("/")
            graphs = (cast(NamedNode, quad.graph_name).value for quad in match(None, None, NamedNode(iri)))
            documents[name].update([names.prefixes["document"] + document] if document else graphs)
    for written, graphs_of_name in sorted(documents.items(), key=lambda each: (-len(each[1]), each[0])):
        name = unquote(written).replace("_", " ")
        own = sorted(each for each in graphs_of_name if each.startswith(names.prefixes["document"]))
        if own and _is_name(name):
            sample = own[:: -(len(own) // -_SAMPLE)]
            yield Gap("place", name, len(own), _suggestions(evidence, name, sample), evidence.quotations(sample, name))


def _is_name(name: str) -> bool:
    """Not "North" or "Old City", which are many places, nor a grid reference, which has its point."""
    words = name.lower().split()
    is_plain = len(words) <= 2 and is_noun(words[-1]) and _VAGUE.issuperset(words[:-1])
    return not (is_plain or name.lower() in _VAGUE or _NOT_ON_EARTH.match(name) or re.search(r"\d{3}", name))


def _suggestions(evidence: Evidence, name: str, documents: list[str]) -> list[Suggestion]:
    company = Counter(iri for document in documents for iri in _named_in(evidence, document))
    shares = {iri: count / len(documents) for iri, count in company.items()}
    found = []
    candidates = gazetteer.candidates(name) or gazetteer.candidates(_KIND_WORDS.sub("", name))
    for place in sorted(candidates, key=lambda each: -shares.get(each.country or "", 0))[:2]:
        share = shares.get(place.country or "", 0)
        if share or not company:
            reason = f"the gazetteer's place of that name, in a country that {share:.0%} of its documents name"
            # Where the gazetteer has the very name, the linker has seen a reason to leave it.
            is_sure = share >= _SURE_SHARE and len(candidates) == 1 and not gazetteer.candidates(name)
            found.append(Suggestion(place.iri, _label(place), reason, "name", is_sure))
    around = [place for iri, share in shares.items() if share >= _LEAST_SHARE and (place := gazetteer.place(iri))]
    around = [place for place in around if place.kind != "continent"]
    around.sort(key=lambda each: (-shares[each.iri] * (1 + len(lineage(each.iri)[0]) / 4), each.iri))
    for place in around[:2]:
        reason = f"{shares[place.iri]:.0%} of its documents name that, or somewhere in it"
        is_sure = (
            not found and not candidates and shares[place.iri] >= _SURE_SHARE and len(documents) >= _SURE_DOCUMENTS
        )
        found.append(Suggestion(place.iri, f"in {_label(place)}", reason, "in", is_sure))
    return found[:3]


def _named_in(evidence: Evidence, document: str) -> set[str]:
    """The linked places of a document, and those that they lie in."""
    match, graph = evidence.snapshot.store.quads_for_pattern, NamedNode(document)
    iris = {cast(NamedNode, quad.object).value for each in _NAMING for quad in match(None, each, None, graph)}
    return {each for iri in iris if gazetteer.place(iri) for each in (iri, *lineage(iri)[0])}


def _label(place: Place) -> str:
    country = gazetteer.place(place.country) if place.country and place.country != place.iri else None
    return f"{place.name} ({place.kind}{f', {country.name}' if country else ''})"
