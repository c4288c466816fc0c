"""Finds a site, or the people and bodies who did fieldwork, by name."""

from collections.abc import Sequence
from difflib import get_close_matches

from pyoxigraph import Literal

from sequela.extractors.grounding.names.personal_words import TITLES
from sequela.extractors.grounding.spelling import name_key
from sequela.ontology.vocabulary import CRM, RDFS, SKOS, SQ
from sequela.queries.archaeology.labels import labelled
from sequela.queries.index import Index
from sequela.queries.library import QueryError
from sequela.queries.lookup import MOST_CHOICES, bearers, did_you_mean


def find_site(words: str, index: Index) -> str:
    """By its id or a record's, by a name, or by some words of a name."""
    identified = (
        next(iter(index.values(node, CRM.P129_is_about)), node)
        for name in index.subjects(CRM.P190_has_symbolic_content, Literal(words.strip()))
        for node in index.subjects(CRM.P1_is_identified_by, name)
    )
    sites = [iri for iri in {*identified, *bearers(words, index)} if index.is_a(iri, SQ.Site)]
    # The id of a site goes before that of another site's record.
    sites = [iri for iri in sites if words.strip() in _ids(iri, index)] or sites
    if not sites:
        names = labelled(SQ.Site, SKOS.hiddenLabel, index)
        wanted = set(name_key(words).split())
        sites = list({iri for key, iris in names.items() if wanted <= set(key.split()) for iri in iris})
        if not sites:
            spellings = {each: iris[0] for key, iris in names.items() for each in (key, *key.split())}
            near = did_you_mean(
                {index.label(spellings[each]): 0 for each in get_close_matches(name_key(words), spellings)}
            )
            raise QueryError(f"no site has the name or id {words!r}; {near}`sequela query sites` lists them")
    if len(sites) > 1:
        shown = (f"{index.label(iri)!r} (site:{index.space('site').local_name(iri)})" for iri in sorted(sites))
        choices = " or ".join(list(shown)[:MOST_CHOICES])
        raise QueryError(f"{words!r} fits {len(sites)} sites; say {choices}")
    return sites[0]


def _ids(site: str, index: Index) -> list[str]:
    names = (name for name in index.values(site, CRM.P1_is_identified_by) if index.is_a(name, CRM.E42_Identifier))
    return [id for name in names for id in index.values(name, CRM.P190_has_symbolic_content)]


def find_actors(name: str, index: Index) -> list[str]:
    """All whom it may mean: a surname finds everyone who bears it, and initials narrow that."""
    written = (
        iri for mention in index.subjects(RDFS.label, Literal(name)) for iri in index.values(mention, SQ.denotes)
    )
    found = {iri for iri in (*bearers(name, index), *written) if index.is_a(iri, CRM.E39_Actor)}
    words = _name_words(name)
    for label, iris in labelled(CRM.E21_Person, RDFS.label, index).items():
        if words and _may_be(words, _name_words(label.partition(" (")[0])):
            found.update(iris)
    if not found:
        labels = labelled(CRM.E39_Actor, RDFS.label, index)
        found = {iri for label in labels if f" {name_key(name)} " in f" {name_key(label)} " for iri in labels[label]}
        if not found:
            spellings = {each: label for label in labels for each in (label.lower(), *label.lower().split()[-1:])}
            near = did_you_mean(
                {spellings[each]: 0 for each in get_close_matches(name.lower(), spellings, cutoff=0.75)}
            )
            raise QueryError(f"no record names a person or body {name!r}; {near}`sequela query entities` lists some")
    return sorted(found)


def _name_words(name: str) -> list[str]:
    """Without titles, and with each initial apart. "Cluness, A T" is turned round."""
    surname, _, forenames = name.partition(",")
    words: list[str] = []
    for word in f"{forenames} {surname}".replace(".", " ").split():
        if word.lower() not in TITLES or word.isupper():
            words += word.lower() if word.isupper() and len(word) < 4 else [name_key(word)]
    return words


def _may_be(asked: Sequence[str], known: Sequence[str]) -> bool:
    if len(asked) == 1 or not known:
        return "".join(asked) in (*known[-1:], "".join(known))
    pairs = zip(asked[:-1], known[:-1], strict=False)
    agree = all(one == other or (one[:1] == other[:1] and 1 in (len(one), len(other))) for one, other in pairs)
    return asked[-1] == known[-1] and len(known) > 1 and agree
