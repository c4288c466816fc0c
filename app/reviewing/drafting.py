"""Checks requests against the store and turns them into decisions. Nothing is written until all have passed."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from sequela.graph import documents
from sequela.graph.imports.settling import is_named
from sequela.graph.review import replay, upkeep
from sequela.graph.review.decisions import Decision, last_number
from sequela.graph.review.triples import Triples
from sequela.graph.snapshots import Snapshot
from sequela.queries.index import Index
from sequela.queries.lookup import as_iri, is_iri
from sequela.reviewing import entities, parts, wording
from sequela.reviewing.requests import Request, ReviewError, home_of, part_named, short
from sequela.reviewing.targets import find_target

if TYPE_CHECKING:
    from sequela.reviewing.vocabulary import Vocabulary


class Drafts:
    def __init__(self, snapshot: Snapshot, *, is_sheet: bool = False) -> None:
        """A sheet may be applied again at any time, so a row that was ever recorded is a repeat."""
        self._store, self._names, self._is_sheet = snapshot.store, snapshot.names, is_sheet
        self._index, self._reviser = Index(snapshot), upkeep.Reviser(snapshot.store, snapshot.names)
        self._next = last_number(self._store, self._names) + 1
        self._now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._decisions: dict[str | None, list[Decision]] = {None: list(self._reviser.merges)}
        self._views: dict[str, tuple[Triples, Triples]] = {}
        self.made: list[Decision] = []
        self.repeats: list[Decision] = []

    def add(self, request: Request) -> None:
        is_entity = request.verdict == "merge" or bool(request.document)
        if decision := self._on_entity(request) if is_entity else self._on_part(request):
            self._check_not_merged(decision.target or "", decision.verdict)
            self.made.append(decision)
            self._in(decision.document).append(decision)
            self._next += 1
            if decision.document in self._views and not self._rejection_of(decision):
                replay.apply(self._views[decision.document][1], decision)
            else:
                self._views.clear()

    def _on_part(self, request: Request) -> Decision | None:
        iri, what, document = part_named(request.item, self._names)
        blank = self._blank(request)._replace(what=what, item=iri, document=document)
        earlier = [each for each in self._in(document) if replay.subject_of(each) == replay.subject_of(blank)]
        if self._is_repeat(request, earlier):
            return None
        # To accept or correct what was rejected takes the rejection back.
        vouched, graph = self._view(document, None if request.verdict == "reject" else self._rejection_of(blank))
        if iri not in graph:
            cause = (
                f"was rejected by decision {earlier[-1].number}" if self._rejection_of(blank) else "is not in the store"
            )
            raise ReviewError(f"{short(iri, self._names)} {cause}; `sequela review queue` lists what is open")
        if request.seen and not wording.is_same_sentence(request.seen, wording.marked_sentence(graph, iri)):
            raise ReviewError(
                f"the row's sentence is not that of {short(iri, self._names)}; either the text has changed, or rows "
                "were mixed up in sorting: write a new sheet"
            )
        sentence = wording.sentence_of(graph, iri)
        blank = blank._replace(quotation=sentence.of(graph.text), start=sentence.start)
        if what == "link":
            return parts.on_link(blank, request, graph, self._index)
        if what == "edge":
            return parts.on_edge(blank, request, graph, vouched)
        return parts.on_event(blank, request, graph, vouched, lambda: self._vocabulary)

    @cached_property
    def _vocabulary(self) -> "Vocabulary":
        from sequela.reviewing.vocabulary import Vocabulary  # slow to import, and only corrections need it

        return Vocabulary(self._index.snapshot)

    def _on_entity(self, request: Request) -> Decision | None:
        names = self._names
        document = request.document or (
            home_of(as_iri(request.item, names.prefixes), names) if is_iri(request.item, names.prefixes) else None
        )
        if self._is_repeat(request, [each for each in self._in(document) if each.request == request.digest(names)]):
            return None
        entity = find_target(request.item, self._index)
        document = document or home_of(entity.iri, names)
        blank = self._blank(request)._replace(item=entity.iri, document=document)
        self._check_not_merged(entity.iri, request.verdict)
        graph = self._view(document)[1] if document else None
        is_linked = graph.pointers(entity.iri) if graph else is_named(self._store, names, entity.iri)
        if not is_linked and not any(each.target == entity.iri for each in self.made):
            within = short(document, names) if document else "the store"
            raise ReviewError(f"nothing in {within} is linked to {short(entity.iri, names)}; check its IRI")
        return entities.on_entity(blank, entity, request, graph, self._index)

    def _blank(self, request: Request) -> Decision:
        digest = request.digest(self._names)
        return Decision(
            self._next, request.verdict, "entity", "", None, request.by, self._now, note=request.note, request=digest
        )

    def _is_repeat(self, request: Request, earlier: list[Decision]) -> bool:
        digest = request.digest(self._names)
        standing = earlier if self._is_sheet else [each for each in earlier[-1:] if each.state == "applied"]
        if found := next((each for each in reversed(standing) if each.request == digest), None):
            self.repeats.append(found)
        return found is not None

    def _check_not_merged(self, entity: str, verdict: str) -> None:
        merge = next((each for each in self._decisions[None] if each.item == entity), None)
        if merge and verdict == "merge":
            raise ReviewError(
                f"{short(entity, self._names)} was merged into {short(merge.target or '', self._names)} by decision "
                f"{merge.number}; use that one, or undo the merge"
            )

    def _in(self, document: str | None) -> list[Decision]:
        if document not in self._decisions:
            self._decisions[document] = self._reviser.decisions_in(document or "")
        return self._decisions[document]

    def _rejection_of(self, decision: Decision) -> Decision | None:
        """The one that stands against its event or edge."""
        same = (each for each in self._in(decision.document) if replay.subject_of(each) == replay.subject_of(decision))
        last = [each for each in same if each.number < decision.number and each.state != "lapsed"][-1:]
        return last[0] if last and last[0].verdict == "reject" and decision.what in ("event", "edge") else None

    def _view(self, document: str, without: Decision | None = None) -> tuple[Triples, Triples]:
        """The document with what curators vouched for put back, and then with all decisions applied."""
        if without or document not in self._views:
            if not documents.is_stored(self._store, document):
                raise ReviewError(
                    f"the store has no {short(document, self._names)}; `sequela query documents` lists them"
                )
            extracted = self._reviser.as_extracted(document)
            vouched, graph = extracted.copy(), extracted.copy()
            decisions = [*self._in(document)]
            if without:
                decisions.append(without._replace(number=self._next, verdict="accept"))
            replay.reinstate_all(vouched, decisions)
            replay.replay(graph, [*decisions, *self._merges(extracted, decisions)])
            self._views = {document: (vouched, graph)}
        return self._views[document]

    def _merges(self, graph: Triples, decisions: Iterable[Decision]) -> list[Decision]:
        named = [*(value for _, _, value in graph), *upkeep.targets_of(decisions)]
        return upkeep.merges_for(named, upkeep.by_entity(self._decisions[None]))
