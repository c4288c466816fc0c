"""The names of places that are linked to no gazetteer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median
from typing import cast
from urllib.parse import unquote

from pyoxigraph import NamedNode

from sequela.extractors.archaeology.terms.spots import DISTRICT_KM, Spot, spot_at
from sequela.extractors.grounding.places.senses import lineage
from sequela.extractors.grounding.spelling import word_set
from sequela.ontology.morphology import is_noun, noun_lemma
from sequela.ontology.vocabulary import CRM, GEO, RDF, SQ
from sequela.ontology.world import gazetteer
from sequela.ontology.world.gazetteer import Place
from sequela.queries.gaps.evidence import Evidence
from sequela.queries.gaps.records import Gap, Suggestion

_PLANETS = "Mercury|Venus|Mars|Jupiter|Saturn|Uranus|Neptune|Pluto"
_NOT_ON_EARTH = re.compile(rf"(?:{_PLANETS}|Solar System|Milky Way)$|.*\bSpace (?:Station|Telescope)")
_VAGUE = word_set("central eastern northern southern western united greater old new")
_KIND_WORDS = re.compile(r"^(?:Greater|Island of|Isle of) | (?:area|city|county|district|province|region|state)$", re.I)
_NAMING = tuple(map(NamedNode, (SQ.place, SQ.denotes, SQ.involves, SQ.nationality, CRM.P67_refers_to)))
_POINT = re.compile(r"POINT\((\S+) (\S+)\)")
_SAMPLE = 30
_FEWEST_DOCUMENTS = 3
_CLOSE_KM = 2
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
    is_plain = len(words) <= 2 and is_noun(noun_lemma(words[-1], "NNS")) and _VAGUE.issuperset(words[:-1])
    return not (is_plain or name.lower() in _VAGUE or _NOT_ON_EARTH.match(name) or re.search(r"\d{3}", name))


def _suggestions(evidence: Evidence, name: str, documents: list[str]) -> list[Suggestion]:
    company = Counter(iri for document in documents for iri in _named_in(evidence, document))
    shares = {iri: count / len(documents) for iri, count in company.items()}
    if sites := [point for document in documents for point in _site_points(evidence, document)]:
        return list(_near_sites(name, sites))
    found = list(_namesakes(name, shares))
    if len(documents) < _FEWEST_DOCUMENTS:
        return found
    around = [place for iri, share in shares.items() if share >= _LEAST_SHARE and (place := gazetteer.place(iri))]
    around = [place for place in around if place.kind != "continent"]
    around.sort(key=lambda each: (-shares[each.iri] * (1 + len(lineage(each.iri)[0]) / 2), each.iri))
    # Where two countries are named, the place may be what they dispute.
    is_plain = not found and len({each.country for each in around}) == 1 and len(documents) >= _SURE_DOCUMENTS
    for place in around:
        if all(place.name not in each.label for each in found):
            reason = f"{shares[place.iri]:.0%} of its documents name that, or somewhere in it"
            is_sure = is_plain and not found and shares[place.iri] >= _SURE_SHARE
            found.append(Suggestion(place.iri, f"in {_label(place)}", reason, "in", is_sure))
    return found[:3]


def _near_sites(name: str, sites: list[Spot]) -> Iterator[Suggestion]:
    """A site record mostly names what is near its site."""
    lat, lon = (median(getattr(each.referent, axis) for each in sites) for axis in ("lat", "lon"))
    middle = spot_at(lat, lon)
    near = [(middle.km_to(spot_at(place.lat, place.lon)), place) for place in _candidates(name)]
    for km, place in sorted(each for each in near if each[0] <= DISTRICT_KM)[:2]:
        yield Suggestion(
            place.iri, _label(place), f"the gazetteer's place of that name, {km:.0f} km away", "name", False
        )
    distances = sorted(map(middle.km_to, sites))
    if (close := sum(km <= _CLOSE_KM for km in distances)) > max(1, len(sites) / 2):
        reason = f"{close} of its {len(sites)} records' sites are within {_CLOSE_KM} km"
        is_sure = close == len(sites) >= _FEWEST_DOCUMENTS
        yield Suggestion(f"geo:{lat:.3f},{lon:.3f}", f"near {lat:.3f}, {lon:.3f}", reason, "near", is_sure)


def _site_points(evidence: Evidence, document: str) -> Iterator[Spot]:
    index = evidence.index
    for site in index.values(document, CRM.P129_is_about):
        for place in index.values(site, CRM.P53_has_former_or_current_location)[:1]:
            if point := _POINT.fullmatch(index.value(place, GEO.asWKT) or ""):
                yield spot_at(float(point[2]), float(point[1]))


def _candidates(name: str) -> tuple[Place, ...]:
    return gazetteer.candidates(name) or gazetteer.candidates(_KIND_WORDS.sub("", name))


def _namesakes(name: str, shares: dict[str, float]) -> Iterator[Suggestion]:
    candidates = _candidates(name)
    if " " in name and all(map(is_noun, name.lower().split())):  # The White House is no town in Tennessee.
        return
    for place in sorted(candidates, key=lambda each: -shares.get(each.country or "", 0))[:2]:
        share = shares.get(place.country or "", 0)
        if share or place == candidates[0]:
            naming = f"{share:.0%}" if share else "none"
            reason = f"the gazetteer's place of that name, in a country that {naming} of its documents name"
            # Where the gazetteer has the very name, the linker has seen a reason to leave it.
            is_sure = share >= _SURE_SHARE and len(candidates) == 1 and not gazetteer.candidates(name)
            yield Suggestion(place.iri, _label(place), reason, "name", is_sure)


def _named_in(evidence: Evidence, document: str) -> set[str]:
    """The linked places of a document, and those that they lie in."""
    match, graph = evidence.snapshot.store.quads_for_pattern, NamedNode(document)
    iris = {cast(NamedNode, quad.object).value for each in _NAMING for quad in match(None, each, None, graph)}
    return {each for iri in iris if gazetteer.place(iri) for each in (iri, *lineage(iri)[0])}


def _label(place: Place) -> str:
    country = gazetteer.place(place.country) if place.country and place.country != place.iri else None
    region = gazetteer.place(lineage(place.parent)[1] or "") if country else None
    return f"{place.name} ({', '.join([place.kind, *(each.name for each in (region, country) if each)])})"
