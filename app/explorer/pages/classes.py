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
    """The tops are under None."""
    beneath: Mapping[str, list[str]]
    """Each class with all its subclasses, once each though some have two parents."""

    def branches(self, parent: str | None, events: Mapping[str, int]) -> list[Branch]:
        found = (
            Branch(
                iri,
                self.labels[iri],
                sum(events.get(each, 0) for each in self.beneath[iri]),
                self.branches(iri, events),
            )
            for iri in self.children.get(parent, ())
        )
        return sorted(found, key=lambda each: (-each.events, each.label))


@per_version
def taxonomy(store: View) -> Taxonomy:
    index, classes = Index(store.snapshot), set(known_classes(store).values())
    children: dict[str | None, list[str]] = {}
    beneath = {iri: index.below([iri], RDFS.subClassOf) for iri in classes}
    for iri in classes:
        space = TYPE if iri in TYPE else VN
        above = (each for each in index.values(iri, RDFS.subClassOf) if each not in beneath[iri])  # so no cycle
        parents: list[str | None] = [each for each in above if each in classes and each in space]
        for parent in parents or [None]:
            children.setdefault(parent, []).append(iri)
    return Taxonomy({iri: index.label(iri) for iri in classes}, children, beneath)


def directory(store: View, visit: Visit) -> Reply:
    words = visit.get("q").strip().lower()
    with catalogue_of(store.snapshot) as (catalogue, standing):
        tops = taxonomy(store).branches(None, catalogue.events_by("class") if catalogue else {})
        uses = catalogue.events_by("action") if catalogue else {}
    verb_classes = list({each.iri: each for top in tops if top.iri in VN for each in _main_classes(top)}.values())
    if words:
        with_verb = store.query(
            "SELECT ?class { ?class lex:member|lex:minorMember $verb }", verb=words.replace(" ", "_")
        )
        members = {row["class"] for row in with_verb}
        verb_classes = [
            each
            for each in verb_classes
            if words in each.label.lower() or not members.isdisjoint(taxonomy(store).beneath[each.iri])
        ]
    verb_classes.sort(key=lambda each: (-each.events, each.label))
    paging = visit.paging(len(verb_classes), _PAGE_SIZE)
    shown = verb_classes[paging.rows] if visit.get("show") == "verbs" else []
    types = [top for top in tops if top.iri in TYPE]
    return visit.render(
        "classes",
        types=types[0].children if len(types) == 1 else types,
        verb_classes=[(each, sorted(_members(store, each.iri), key=lambda verb: -uses.get(verb, 0))) for each in shown],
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
        verbs=_verbs(facts.get(LEX.verb, []))
        or (_members(store, iri) if LEX.member in facts or len(lineage) > 1 else []),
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
    """A class may be both cause and effect. A space after its IRI gives it a second box, so all arrows point right."""
    index = Index(store.snapshot)
    nodes, edges = {iri: Node(index.label(iri), "class")}, []
    for near, far, suffix in (("effectClass", "causeClass", ""), ("causeClass", "effectClass", " ")):
        for row in store.query(_STRONGEST.format(near=near, far=far, iri=terms.iri(iri), limit=_MOST_LINKS)):
            other = row["other"] + suffix
            nodes[other] = Node(f"{index.label(row['other'])} ({row['support']:,})", "class")
            cause, effect = (iri, other) if suffix else (other, iri)
            edges.append(Edge(cause, effect, "cause", HAPPENED, row["support"], None))
    return causal_graph(visit, nodes, edges, {iri}) if edges else None


def _main_classes(branch: Branch) -> list[Branch]:
    """Those beneath Levin's groups, which have no verbs of their own."""
    if not VN.local_name(branch.iri).startswith("levin") and "-" in VN.local_name(branch.iri):
        return [branch]
    return [each for child in branch.children for each in _main_classes(child)] or [branch]


def _members(store: View, iri: str) -> list[str]:
    """With those of its subclasses."""
    index = Index(store.snapshot)
    return _verbs(sorted({verb for each in taxonomy(store).beneath[iri] for verb in index.values(each, LEX.member)}))


def _verbs(members: list[str]) -> list[str]:
    return [each.replace("_", " ") for each in members]
