"""Event types and verb classes: the lists of them, and each one's page."""

from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from sequela.explorer.caching import per_version
from sequela.explorer.causal_graph import causal_graph
from sequela.explorer.pages.entities import PREVIEW
from sequela.explorer.rendering import Reply, Visit
from sequela.explorer.reports import facts_of, named
from sequela.explorer.search.filters import known_classes
from sequela.explorer.search.findings import find
from sequela.explorer.search.keeping import catalogue_of
from sequela.graph import terms
from sequela.ontology.vocabulary import LEX, RDFS, SKOS, TYPE, VN
from sequela.queries.causes.records import HAPPENED, Edge, Node
from sequela.queries.index import Index
from sequela.server.view import View

_PAGE_SIZE = 60
_MOST_LINKS = 6
_MOST_MEMBERS = 6
_STRONGEST = """SELECT ?other ?support {{
    ?link sq:{near} {iri} LATERAL {{ ?link sq:linkKind "cause" ; sq:{far} ?other ; sq:support ?support }}
    FILTER (?other != {iri})
}} ORDER BY DESC(?support) ?other LIMIT {limit}"""


class Branch(NamedTuple):
    iri: str
    label: str
    events: int
    """Its own and its subclasses'."""
    children: "list[Branch]"


class Taxonomy(NamedTuple):
    labels: Mapping[str, str]
    children: Mapping[str | None, list[str]]
    """Each class is under one parent only, so that counts add up. The tops are under None."""

    def branches(self, parent: str | None, events: Mapping[str, int]) -> list[Branch]:
        found = []
        for iri in self.children.get(parent, ()):
            below = self.branches(iri, events)
            found.append(Branch(iri, self.labels[iri], events.get(iri, 0) + sum(each.events for each in below), below))
        return sorted(found, key=lambda each: (-each.events, each.label))


@per_version
def taxonomy(store: View) -> Taxonomy:
    index, classes = Index(store.snapshot), set(known_classes(store).values())
    children: dict[str | None, list[str]] = {}
    for iri in classes:
        space = TYPE if iri in TYPE else VN
        parents = (each for each in index.values(iri, RDFS.subClassOf) if each in classes and each in space)
        children.setdefault(min(parents, default=None), []).append(iri)
    return Taxonomy({iri: index.label(iri) for iri in classes}, children)


def directory(store: View, visit: Visit) -> Reply:
    index, words = Index(store.snapshot), visit.get("q").strip().lower()
    with catalogue_of(store.snapshot) as (catalogue, standing):
        tops = taxonomy(store).branches(None, catalogue.events_by_class() if catalogue else {})
    verb_classes = [each for top in tops if top.iri in VN for each in _main_classes(top)]
    if words:
        with_verb = store.query(
            "SELECT ?class { ?class lex:member|lex:minorMember $verb }", verb=words.replace(" ", "_")
        )
        members = {row["class"] for row in with_verb}
        verb_classes = [each for each in verb_classes if words in each.label.lower() or _holds(each, members)]
    verb_classes.sort(key=lambda each: (-each.events, each.label))
    paging = visit.paging(len(verb_classes), _PAGE_SIZE)
    shown = verb_classes[paging.rows] if visit.get("show") == "verbs" else []
    types = [top for top in tops if top.iri in TYPE]
    return visit.render(
        "classes",
        types=types[0].children if len(types) == 1 else types,
        verb_classes=[(each, _verbs(sorted(index.values(each.iri, LEX.member)))) for each in shown],
        most_members=_MOST_MEMBERS,
        paging=paging,
        standing=standing,
        is_indexed=bool(catalogue),
    )


def verb_class(store: View, visit: Visit, iri: str) -> Reply:
    """Or an event type."""
    index = Index(store.snapshot)
    facts = facts_of(iri, index)
    lineage = [iri]
    while (parents := [each for each in index.values(lineage[-1], RDFS.subClassOf) if each in VN]) and parents[
        0
    ] not in lineage:
        lineage.append(parents[0])
    uses = [facts_of(use, index) for each in reversed(lineage) for use in index.values(each, LEX.roleUse)]
    roles = {use[LEX.role][0]: use for use in uses if LEX.role in use}
    frames = [facts_of(frame, index) for each in reversed(lineage) for frame in sorted(index.values(each, LEX.frame))]
    found, standing = find(store, Visit(visit.root, (("class", iri),)), PREVIEW)
    related = {
        "A kind of": named((each for each in facts.get(RDFS.subClassOf, ()) if each in TYPE or each in VN), index),
        "Subclasses": named(index.subjects(RDFS.subClassOf, iri), index),
        "Verb classes": named(facts.get(LEX.verbClass, ()), index),
        "Event types": named(index.subjects(LEX.verbClass, iri), index),
    }
    return visit.render(
        "class",
        iri=iri,
        label=index.label(iri),
        is_type=iri in TYPE,
        definition=facts.get(SKOS.definition, [None])[0],
        related={name: values for name, values in related.items() if values},
        verbs=_verbs(facts.get(LEX.member, []) + facts.get(LEX.verb, [])),
        nouns=_verbs(facts.get(LEX.noun, [])),
        roles=[
            (index.label(role), ", ".join(map(index.label, use.get(LEX.restriction, ()))))
            for role, use in sorted(roles.items(), key=lambda pair: pair[1].get(LEX.position, []))
        ],
        frames=[("".join(each.get(LEX.syntax, ())), "".join(each.get(LEX.alternation, ()))) for each in frames],
        picture=_strongest_links(store, visit, iri),
        found=found,
        standing=standing,
    )


def _strongest_links(store: View, visit: Visit, iri: str) -> Markup | None:
    """A class that is both a cause and an effect has a box on each side, so that every arrow points right."""
    index = Index(store.snapshot)
    nodes, edges = {iri: Node(index.label(iri), "class")}, []
    for near, far, suffix in (("effectClass", "causeClass", ""), ("causeClass", "effectClass", " ")):
        for row in store.query(_STRONGEST.format(near=near, far=far, iri=terms.iri(iri), limit=_MOST_LINKS)):
            other = row["other"] + suffix
            nodes[other] = Node(f"{index.label(row['other'])} ({row['support']:,})", "class")
            edges.append(Edge(*((iri, other) if suffix else (other, iri)), "cause", HAPPENED, row["support"], None))
    return causal_graph(visit, nodes, edges, {iri}, False) if edges else None


def _main_classes(branch: Branch) -> list[Branch]:
    """Those beneath Levin's groups, which have no verbs of their own."""
    if not VN.local_name(branch.iri).startswith("levin") and "-" in VN.local_name(branch.iri):
        return [branch]
    return [each for child in branch.children for each in _main_classes(child)] or [branch]


def _holds(branch: Branch, iris: set[str]) -> bool:
    return branch.iri in iris or any(_holds(child, iris) for child in branch.children)


def _verbs(members: list[str]) -> list[str]:
    return [each.replace("_", " ") for each in members]
