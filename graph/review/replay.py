"""Turns a document's extracted triples into its reviewed ones, by applying its decisions in the order made."""

from collections.abc import Iterable, Iterator

from sequela.graph.review import edges, events, keeping, links, reading
from sequela.graph.review.decisions import Decision, State
from sequela.graph.review.syntax import overlap, span_of
from sequela.graph.review.triples import Triples
from sequela.ontology.vocabulary import CRM


def replay(graph: Triples, decisions: Iterable[Decision]) -> list[Decision]:
    """Changes the graph. Returns the decisions, each with its present offsets and state."""
    found, lapsed = reinstate_all(graph, decisions)
    confirmed = {subject_of(each): each.number for each in found if each.verdict != "reject"}
    states: dict[int, State] = {}
    for decision in found:
        is_taken_back = decision.verdict == "reject" and confirmed.get(subject_of(decision), 0) > decision.number
        if is_taken_back and decision.what != "link":
            states[decision.number] = "overruled"
        else:
            states[decision.number] = "applied" if apply(graph, decision) else "lapsed"
    for decision in found:
        if decision.verdict != "reject" and _is_gone(graph, decision) and states[decision.number] == "applied":
            states[decision.number] = "overruled"
    return [*(each._replace(state=states[each.number]) for each in found), *lapsed]


def reinstate_all(graph: Triples, decisions: Iterable[Decision]) -> tuple[list[Decision], list[Decision]]:
    """Puts back what curators have vouched for. Returns the decisions that still fit the text, and the others."""
    found, lapsed = [], []
    for decision in sorted(decisions, key=lambda decision: decision.number):
        if moved := keeping.located(graph, decision):
            found.append(moved)
            graph.learn(moved.nodes)
        else:
            lapsed.append(decision._replace(state="lapsed"))
    for what in ("event", "edge"):
        vouched = (each for each in reversed(found) if each.what == what and each.verdict != "reject")
        for decision in {subject_of(each): each for each in vouched}.values():
            keeping.reinstate(graph, decision)
            graph.tidy()
    return found, lapsed


def subject_of(decision: Decision) -> str:
    """The same for all decisions on one thing, whichever way an edge runs."""
    return min(decision.item, edges.reverse_of(decision.item)) if decision.what == "edge" else decision.item


def apply(graph: Triples, decision: Decision) -> bool:
    """False if the graph has nothing to apply it to. A rejection always holds: what is not there stays out."""
    graph.learn(decision.nodes)
    done = _APPLY[decision.what](graph, decision)
    graph.tidy()
    return done


def _to_event(graph: Triples, decision: Decision) -> bool:
    if decision.verdict == "reject":
        if event := keeping.find_part(graph, decision.item):
            events.withdraw_event(graph, event)
        return True
    if decision.item not in graph:
        return False
    changes = {name: value for name, value in decision.changes.items() if name not in ("is_record", "mentions")}
    mentions = (mention for mentions in changes.get("slots", {}).values() for mention in mentions)
    keeping.supply(graph, decision.changes.get("mentions", ()), mentions)
    events.confirm_event(graph, decision.item, changes)
    return True


def _to_edge(graph: Triples, decision: Decision) -> bool:
    if decision.verdict == "reject":
        as_extracted = (subject for subject, _, _ in decision.kept if graph.kind(subject) == "link")
        if edge := next(
            (each for each in (decision.item, *as_extracted, *_alike(graph, decision)) if each in graph), None
        ):
            edges.withdraw_edge(graph, edge)
        return True
    # A reversal names the edge as it is to be.
    start = edges.reverse_of(decision.item) if "direction" in decision.changes else decision.item
    if edge := edges.find_edge(graph, start):
        edges.confirm_edge(graph, edge, decision.changes)
    return edge is not None


def _alike(graph: Triples, decision: Decision) -> Iterator[str]:
    cause, effect = edges.spans_of(decision.item)
    for edge in graph.parts("link"):
        if all(map(overlap, edges.spans_of(edge), (cause, effect))):
            yield edge


def _to_link(graph: Triples, decision: Decision) -> bool:
    predicate, old, new = decision.changes["predicate"], decision.changes["was"], decision.target
    mention = decision.item
    if mention not in graph:  # another model may draw the phrase wider or narrower
        linked = (each for target in filter(None, (old, new)) for each in graph.subjects(predicate, target))
        near = (each for each in linked if graph.kind(each) == "mention" and overlap(span_of(each), span_of(mention)))
        mention = next(near, mention)
    present = [target for each, target in reading.links_of(graph, mention) if each == predicate]
    if decision.verdict == "reject" and old not in present:
        return True
    if mention not in graph or (predicate == CRM.P2_has_type and not present):
        return False
    if old not in present:
        old = next(iter(present), None) if predicate in links.ONE_TARGET else None
    keeping.supply(graph, decision.kept, [new or ""])
    links.relink(graph, mention, predicate, old, new)
    return True


def _to_entity(graph: Triples, decision: Decision) -> bool:
    if not graph.pointers(decision.item):
        return False
    keeping.supply(graph, decision.kept, [decision.target or ""])
    links.substitute(graph, decision.item, decision.target or "")
    return True


def _is_gone(graph: Triples, decision: Decision) -> bool:
    if decision.what == "edge":
        return edges.find_edge(graph, decision.item) is None
    return decision.what == "event" and decision.item not in graph


_APPLY = {"event": _to_event, "edge": _to_edge, "link": _to_link, "entity": _to_entity}
