"""Completes a decision on an event, an edge or a link. `graph` is the document as earlier decisions leave it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, get_args

from sequela.graph.review import edges, keeping, reading
from sequela.graph.review.decisions import Decision
from sequela.graph.review.triples import Triples
from sequela.graph.statements import STATUS_CLASSES
from sequela.ontology.causal_rules import LinkKind
from sequela.ontology.vocabulary import CRM, SQ
from sequela.queries.index import Index
from sequela.queries.lookup import as_iri, is_iri
from sequela.reviewing.entities import with_target
from sequela.reviewing.requests import NOTHING, Request, ReviewError, one_of, short
from sequela.reviewing.targets import Target, find_target, label_of, new_target

if TYPE_CHECKING:
    from sequela.reviewing.vocabulary import Vocabulary

_FAMILIES = {**dict.fromkeys(reading.TERM_LINKS, "term"), SQ.kind: "kind"}
_PREDICATES = {"entity": SQ.denotes, "site": SQ.denotes, "term": SQ.thesaurusTerm, "kind": SQ.kind}


def on_event(
    decision: Decision, request: Request, graph: Triples, vouched: Triples, vocabulary: Callable[[], "Vocabulary"]
) -> Decision:
    what = "a record's event" if graph.site else "an event in the news"
    _check(request, what, ("status", "class", "kind" if graph.site else "type", "action", "when"), has_slots=True)
    kept = keeping.keep_event(vouched, decision.item)
    changes: dict[str, Any] = {"is_record": bool(graph.site)}
    nodes = vouched.nodes_of(kept)
    if request.verdict == "correct":
        from sequela.reviewing.corrections import Correction

        correction = Correction(graph, decision.item, request, vocabulary())
        changes |= correction.changes
        nodes |= correction.nodes
    return decision._replace(correction=_in_words(request), changes=changes, kept=tuple(kept), nodes=nodes)


def on_edge(decision: Decision, request: Request, graph: Triples, vouched: Triples) -> Decision:
    _check(request, "a causal edge", ("kind", "status", "direction"))
    choices = {"kind": get_args(LinkKind), "status": tuple(STATUS_CLASSES), "direction": ("reverse",)}
    changes = {name: one_of(value, choices[name], name) for name, value in request.fields.items()}
    kept = keeping.keep_edge(vouched, edges.find_edge(vouched, decision.item) or decision.item)
    if "direction" in changes:
        changes["direction"] = edges.reverse_of(decision.item)
        if changes["direction"] in graph:
            raise ReviewError(f"{short(changes['direction'], graph.names)} runs that way already; reject this edge")
    return decision._replace(
        item=changes.get("direction", decision.item),
        correction=_in_words(request),
        changes=changes,
        kept=tuple(kept),
        nodes=vouched.nodes_of(kept),
    )


def on_link(decision: Decision, request: Request, graph: Triples, index: Index) -> Decision:
    _check(request._replace(link=""), "a link", ("to",))
    mention, links = decision.item, _links_meant(graph, decision.item, request.link, index)
    target: Target | None = None
    if "to" in request.fields:
        target = find_target(request.fields["to"], index, _family(links[0][0]) if links else None)
        predicate, was = _link_to_correct(graph, mention, links, target, is_named=bool(request.link))
    elif not links:
        raise ReviewError(f"{short(mention, graph.names)} is linked to nothing; correct it, to give it a link")
    else:
        predicate, was = _one_of(links, graph, index)
        if request.verdict == "accept":
            target = find_target(was, index)
        elif predicate == CRM.P2_has_type:  # in CRM every thing has a type, if only its own words
            target = new_target(graph.words(mention, SQ.concept), "term", index)
    before = label_of(was, index) if was else "nothing"
    decision = decision._replace(changes={"predicate": predicate, "was": was})
    after = f" -> {request.fields['to']}" if "to" in request.fields else ""
    decision = decision._replace(correction=before + after)
    return with_target(decision, target, graph, index) if target else decision


def _links_meant(graph: Triples, mention: str, link: str, index: Index) -> list[tuple[str, str]]:
    links = reading.links_of(graph, mention)
    if not link or link.lower() == NOTHING:
        return [] if link else links
    iri = as_iri(link, graph.names.prefixes) if is_iri(link, graph.names.prefixes) else None
    if found := [each for each in links if each[1] == iri or label_of(each[1], index).lower() == link.lower()]:
        return found
    has = " and ".join(short(target, graph.names) for _, target in links) or "nothing"
    raise ReviewError(f"{short(mention, graph.names)} is not linked to {link!r}, but to {has}; check the link")


def _link_to_correct(
    graph: Triples, mention: str, links: list[tuple[str, str]], target: Target, *, is_named: bool
) -> tuple[str, str | None]:
    """The one of its links that leads to such a thing, or else a new one."""
    family, name = "entity" if target.family == "site" else target.family, short(mention, graph.names)
    fitting = [each for each in links if _family(each[0]) == family]
    if target.family == "site" and target.iri != graph.site:
        raise ReviewError("a mention can be linked to no site but its record's own; give an entity, a place or a term")
    if graph.kind(target.iri) == "term" and not graph.site:
        raise ReviewError("a mention in the news can have only a thesaurus's term; add one with `sequela ontology add`")
    if len(fitting) == 1 or (fitting and fitting[0][0] != fitting[1][0]):
        return fitting[0]
    if fitting or (is_named and links):
        raise ReviewError(f"it is not clear which link of {name} should lead to that {family}; name it with --link")
    if family == "term" and graph.site:
        raise ReviewError(f"{name} has no type; only a thing in a record's event that happened can be given a term")
    if family == "entity" and any(graph.kind(each) in ("event", "time") for each in graph.values(mention, SQ.denotes)):
        raise ReviewError(f"{name} stands for an event or a time; correct the slot that it fills instead")
    return _PREDICATES[family], None


def _one_of(links: list[tuple[str, str]], graph: Triples, index: Index) -> tuple[str, str]:
    """What a mention is goes before what it names."""
    if len(links) == 1 or links[0][0] in (SQ.denotes, *reading.TERM_LINKS) or links[1][0] == SQ.kind:
        return links[0]
    choices = " or ".join(f"{short(target, graph.names)} ({label_of(target, index)})" for _, target in links)
    raise ReviewError(f"the mention has {len(links)} links; give --link {choices}")


def _family(predicate: str) -> str:
    return _FAMILIES.get(predicate, "entity")


def _check(request: Request, what: str, fields: tuple[str, ...], *, has_slots: bool = False) -> None:
    given = [*request.fields, *(["slots"] if request.slots else ())]
    allowed = [*fields, *(["slots"] if has_slots else ())]
    if wrong := next((name for name in [*given, *(["link"] if request.link else ())] if name not in allowed), None):
        raise ReviewError(f"{wrong!r} does not apply to {what}; correct its {', '.join(allowed)}")
    if request.verdict == "split" and "to" not in allowed:
        raise ReviewError(f"{what} cannot be split off; give a mention or a document")
    if request.verdict in ("correct", "split") and not given:
        raise ReviewError(f"nothing is given to correct; for {what}, give any of {', '.join(allowed)}")
    if request.verdict in ("accept", "reject") and given:
        raise ReviewError(f"to {request.verdict} takes no {given[0]!r}; leave that out, or correct it instead")


def _in_words(request: Request) -> str:
    slots = {name: " | ".join(words) or NOTHING for name, words in request.slots.items()}
    return "; ".join(f"{name}: {value}" for name, value in {**request.fields, **slots}.items())
