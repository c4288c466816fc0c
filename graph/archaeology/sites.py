"""A site's triples, made from what each of its records says of it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from sequela.extractors.grounding.spelling import name_key
from sequela.extractors.records import Site
from sequela.graph import terms
from sequela.graph.archaeology.nodes import Fact, described, name_facts, point_facts
from sequela.graph.names import Names
from sequela.ontology.vocabulary import CRM, GEO, RDF, RDFS, SKOS, SQ, WGS84

_T = TypeVar("_T", bound=Hashable)

OWN_PARTS = (CRM.P1_is_identified_by, CRM.P53_has_former_or_current_location)
"""These lead from a site to the nodes that are made with it."""


class Account(NamedTuple):
    """What one record says of its site."""

    document: str
    id: str
    name: str | None
    types: Sequence[str]
    """The IRIs of concepts and of written types."""
    classifications: Sequence[str]
    point: tuple[float, float] | None
    """Latitude and longitude."""
    grid_reference: str | None


def site_iri(names: Names, collection: str, site: Site) -> str:
    """An id is a site's within its archive: the collection or, of "canmore:visits", the part before the colon."""
    if site.local:
        # Names have their colons escaped, so no site id gives this.
        folder, _, id = names.of("site", *collection.split("/"), site.id).rpartition("/")
        return f"{folder}/record:{id}"
    # A collection that is named after its folder and file has a slash, and a colon in it means nothing.
    archive = collection if "/" in collection else collection.partition(":")[0] or collection
    return names.of("site", *archive.split("/"), site.id)


def sites_graph(names: Names) -> str:
    return names.of("graph", "sites")


def account_facts(account: Account) -> Iterator[Fact]:
    """What a record keeps of a site that it may share, so that the site can be made again from those that remain."""
    for predicate, words in (
        (SQ.siteId, [account.id]),
        (SQ.siteName, [account.name]),
        (SQ.siteClassification, account.classifications),
        (SQ.siteGridReference, [account.grid_reference]),
    ):
        yield from ((predicate, terms.string(each)) for each in words if each)
    yield from ((SQ.siteType, f"<{each}>") for each in account.types)
    if account.point:
        yield from zip((SQ.siteLatitude, SQ.siteLongitude), map(terms.number, account.point), strict=True)


def site_triples(names: Names, site: str, accounts: Sequence[Account]) -> list[str]:
    """It has every name and type, but one label and one point: those that most records give, or else the first."""
    path = site.removeprefix(names.prefixes["site"])
    id, name = accounts[0].id, _commonest(account.name for account in accounts)
    identifier = f"{names.of('site-id')}/{path}"
    own = [*described(name or id, SQ.Site, CRM.E27_Site), (CRM.P1_is_identified_by, f"<{identifier}>")]
    nodes = {site: own, identifier: name_facts(id, CRM.E42_Identifier)}
    for account in accounts:
        own.append((CRM.P70i_is_documented_in, f"<{account.document}>"))
        own += [(CRM.P2_has_type, f"<{each}>") for each in account.types]
        own += [(SQ.classification, terms.string(each)) for each in account.classifications]
        if account.name:
            appellation = f"{names.of('site-name', account.name.replace('_', '__').replace(' ', '_'))}/{path}"
            own += [
                (CRM.P1_is_identified_by, f"<{appellation}>"),
                (SKOS.hiddenLabel, terms.string(name_key(account.name))),
            ]
            nodes[appellation] = name_facts(account.name, CRM.E41_Appellation)
    point = _commonest(account.point for account in accounts)
    reference = _commonest(account.grid_reference for account in accounts if account.point == point)
    if point or reference:
        place = f"{names.of('site-place')}/{path}"
        own.append((CRM.P53_has_former_or_current_location, f"<{place}>"))
        nodes[place] = [(RDF.type, f"<{CRM.E53_Place}>")]
        if reference:
            nodes[place].append((RDFS.label, terms.string(reference)))
        if point:
            nodes[place] += point_facts(*point)
            own += [
                (GEO.hasGeometry, f"<{place}>"),
                *zip((WGS84.lat, WGS84.long), map(terms.number, point), strict=True),
            ]
    return [*dict.fromkeys(f"<{node}> <{p}> {value}" for node, facts in nodes.items() for p, value in facts)]


def _commonest(values: Iterable[_T | None]) -> _T | None:
    return next((value for value, _ in Counter(filter(None, values)).most_common(1)), None)
