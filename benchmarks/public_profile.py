"""Searches a store's public export for what the store knows and the profile should withhold.

    python benchmarks/public_profile.py STORE

The same search of the full export shows that it can find them. Each word that it finds in the public one is printed.
"""

import argparse
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from pyoxigraph import Literal, RdfFormat, parse

import sequela
from sequela.ontology.vocabulary import GEO, SQ, WGS84

RUN = 7
"""So many words in a row are a quotation."""
_WORD = re.compile(r"[^\W_]+")
_GRID = re.compile(r"\b[HNOST][A-Z] ?\d{2,5} ?\d{2,5}\b")
_NAMED = """SELECT DISTINCT ?name {
    ?record crm:P129_is_about [] LATERAL { GRAPH ?record { [] ?p ?e } } LATERAL { ?e a sq:KIND ; rdfs:label ?name }
    FILTER NOT EXISTS { ?e a ?wide FILTER (?wide IN (sq:District, sq:Region, sq:Country, sq:Area, sq:Continent)) }
}"""
_SITE_NAMES = "SELECT ?name { [] a crm:E41_Appellation ; crm:P190_has_symbolic_content ?name }"
_DOCUMENTS = """SELECT ?text ?fields ?site {
    ?d a sq:Document ; sq:text ?text OPTIONAL { ?d sq:fields ?fields } OPTIONAL { ?d crm:P129_is_about ?site }
}"""
_FIELDS = {"people": "people", "organisations": "bodies", "parish": "places", "site_name": "sites", "name": "sites"}


def words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.lower()))


def secrets(store: sequela.Store) -> dict[str, set[tuple[str, ...]]]:
    """From the tagger's marks, and from the archives' own columns and markup, which the tagger has no part in."""
    found: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for kind, name in (("Person", "people"), ("Organisation", "bodies"), ("Place", "places")):
        found[name].update(words(row["name"]) for row in store.query(_NAMED.replace("KIND", kind)))
    found["sites"].update(words(row["name"]) for row in store.query(_SITE_NAMES))
    for row in store.query(_DOCUMENTS):
        text, fields = words(row["text"]), json.loads(row["fields"] or "{}") if row["site"] else {}
        found["quotations"].update(text[at : at + RUN] for at in range(len(text) - RUN + 1))
        found["grid references"].update(map(words, _GRID.findall(f"{row['text']} {row['fields']}" if fields else "")))
        for field, name in _FIELDS.items():
            values = fields.get(field, [])
            for value in values if isinstance(values, list) else [values]:
                found[name].add(words(value["name"] if isinstance(value, dict) else str(value)))
        marks = (mark for mark in fields.get("markup", ()) if "persName" in mark.values())
        found["people"].update(words(row["text"][mark["start"] : mark["end"]]) for mark in marks)
    found["surnames"] = {name[-1:] for name in found["people"] if name and len(name[-1]) > 3}
    return {name: each - {()} for name, each in found.items()}


def shown(store: sequela.Store, profile: str | None) -> tuple[set[tuple[str, ...]], set[str]]:
    """The words of each literal and IRI, and the coordinates of sites and spots. The ontology is passed over."""
    stream, texts, figures = io.BytesIO(), set[str](), set[str]()
    store.export(stream, profile=profile)
    base = store.status().base
    for subject, predicate, value, graph in parse(stream.getvalue(), RdfFormat.N_QUADS):
        if not graph.value.endswith("graph/ontology"):
            own = (term.value for term in (subject, value) if term.value.startswith(base))
            texts.update(unquote(iri.removeprefix(base)) for iri in own)
            if predicate.value in (GEO.asWKT, WGS84.lat, WGS84.long, SQ.siteLatitude, SQ.siteLongitude):
                figures.update(() if graph.value.endswith("graph/shared") else re.findall(r"-?[\d.]+", value.value))
            elif isinstance(value, Literal):
                texts.add(value.value)
    return set(map(words, texts)), figures


def runs(texts: set[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    return (text[at : at + length] for text in texts for at in range(len(text)) for length in range(1, RUN + 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store")
    store = sequela.Store(parser.parse_args().store)
    wanted = secrets(store)
    for profile in (None, "public"):
        texts, figures = shown(store, profile)
        present = set(runs(texts))
        exact = sum(not re.fullmatch(r"-?\d+\.\d50*", figure) for figure in figures)
        print(f"{profile or 'full'}: {exact:,} of {len(figures):,} coordinates are not the middle of a cell")
        for name, each in wanted.items():
            met = sorted(" ".join(secret) for secret in each if secret[:RUN] in present)
            print(f"  {name}: {len(met):,} of {len(each):,}", *(met if profile else ()), sep=" | ")


if __name__ == "__main__":
    main()
