"""The profile in CIDOC CRM alone, with CRMarchaeo and CRMsci. Its only other terms are rdf:type and rdfs:label.

Records are stored in CRM already. News is put into it here, so far as CRM has words for it.
"""

from collections.abc import Iterable, Iterator

from sequela.extractors.records import Time
from sequela.graph.archaeology.nodes import time_span_facts
from sequela.graph.export.triples import Facts, Lookup, Triple
from sequela.graph.export.vocabulary import CRM, CRM_FAMILY, DCTERMS, GEO, GN, RDF, RDFS, SKOS, SQ, TYPE, VN, Terms
from sequela.graph.names import Names
from sequela.graph.terms import string
from sequela.ontology import vocabulary

_TIME_SPAN = CRM["P4_has_time-span"]
_EDGES = {SQ.causes: Terms(vocabulary.CRMSCI).O13_triggered, SQ.precedes: CRM.P176_starts_before_the_start_of}
_CLASSES = {
    SQ.Person: (CRM.E21_Person, CRM.E39_Actor),
    SQ.Organisation: (CRM.E74_Group, CRM.E39_Actor),
    SQ.Group: (CRM.E74_Group, CRM.E39_Actor),
    SQ.Place: (CRM.E53_Place,),
}


def in_crm(triples: Iterable[Triple]) -> Iterator[Triple]:
    for triple in triples:
        _, predicate, value = triple
        if (value if predicate == RDF.type else predicate).startswith(CRM_FAMILY) or predicate == RDFS.label:
            yield triple


class Crm:
    def __init__(self, lookup: Lookup, names: Names) -> None:
        self._lookup, self._names = lookup, names

    def document(self, iri: str, triples: list[Triple]) -> list[Triple]:
        facts, document = Facts(triples), f"<{iri}>"
        made = self._of_any_document(document, facts)
        if not facts.all(document, CRM.P129_is_about):
            made += self._of_news(document, facts)
        kept = set(in_crm([*triples, *made]))
        # A mention is in CRM only if it stands for a thing there.
        typed = {subject for subject, predicate, _ in kept if predicate == RDF.type}
        return sorted(each for each in kept if each[0] in typed)

    def shared(self, nodes: set[str]) -> Iterator[Triple]:
        """What is said of these, and of the wider places and types that they lead to."""
        met, waiting = set(nodes), nodes
        while waiting:
            batch, waiting = sorted(waiting), set()
            for triple in (each for node in batch for each in sorted(self._of_shared(node))):
                yield triple
                if triple[1] != RDF.type and triple[2][0] == "<" and triple[2] not in met:
                    met.add(triple[2])
                    waiting.add(triple[2])

    def _of_any_document(self, document: str, facts: Facts) -> list[Triple]:
        made = [(document, RDFS.label, title) for title in facts.all(document, DCTERMS.title)]
        made += [(document, CRM.P3_has_note, text) for text in facts.all(document, SQ.text)]
        if date := facts.one(document, SQ.date):
            creation = self._part("creation", document)
            made += [(document, CRM.P94i_was_created_by, creation), (creation, RDF.type, CRM.E65_Creation)]
            made += self._timed(creation, self._part("creation-time", document), date)
        for event in _events(facts):
            made += [(event, RDFS.label, action) for action in facts.all(event, SQ.action)]
            sentences = (text for each in facts.all(event, SQ.sentence) for text in facts.all(each, SQ.text))
            made += [(event, CRM.P3_has_note, text) for text in sentences]
        return made

    def _of_news(self, document: str, facts: Facts) -> Iterator[Triple]:
        identifier = self._part("record-id", document)
        yield document, RDF.type, CRM.E31_Document
        yield document, CRM.P1_is_identified_by, identifier
        yield identifier, RDF.type, CRM.E42_Identifier
        yield from ((identifier, CRM.P190_has_symbolic_content, id) for id in facts.all(document, DCTERMS.identifier))
        for event in _events(facts):
            yield document, CRM.P70_documents, event
            yield event, RDF.type, CRM.E5_Event
            yield from ((event, CRM.P2_has_type, each) for each in facts.all(event, RDF.type) if _is_type(each))
            yield from ((event, edge, effect) for ours, edge in _EDGES.items() for effect in facts.all(event, ours))
            frame = facts.one(event, SQ.timeFrame)
            if frame and frame != facts.one(document, SQ.date):
                yield from self._timed(event, self._part("time-span", event, "event"), frame)
            yield from self._involved(event, facts)

    def _involved(self, event: str, facts: Facts) -> Iterator[Triple]:
        """Only named people and bodies: "troops" may be actors, but "the blast" is none."""
        ends = [(CRM.P7_took_place_at, place) for place in facts.all(event, SQ.place)]
        for slot, predicate in ((SQ.actor, CRM.P14_carried_out_by), (SQ.object, CRM.P11_had_participant)):
            ends += [(predicate, each) for mention in facts.all(event, slot) for each in facts.all(mention, SQ.denotes)]
        for predicate, node in ends:
            classes = self._classes(node)
            if (CRM.E53_Place if predicate == CRM.P7_took_place_at else CRM.E39_Actor) in classes:
                yield event, predicate, node
                if predicate == CRM.P14_carried_out_by:
                    yield event, RDF.type, CRM.E7_Activity
                if node in facts.about:
                    yield from ((node, RDF.type, each) for each in classes)

    def _timed(self, node: str, span: str, frame: str) -> list[Triple]:
        label, first, last = (self._lookup.text(frame, each) for each in (RDFS.label, SQ.earliest, SQ.latest))
        time = Time(label or "", int(first) if first else None, int(last) if last else None)
        return [(node, _TIME_SPAN, span), *((span, f"<{name}>", value) for name, value in time_span_facts(time))]

    def _of_shared(self, node: str) -> set[Triple]:
        lookup = self._lookup
        classes = self._classes(node) or {each for each in lookup.all(node, RDF.type) if each in CRM} or {CRM.E55_Type}
        said = [(RDF.type, each) for each in classes]
        if label := lookup.label(node):
            said.append((RDFS.label, string(label)))
        if CRM.E55_Type in classes:
            wider = [*lookup.all(node, SKOS.broader), *filter(_is_type, lookup.all(node, RDFS.subClassOf))]
            said += [(CRM.P127_has_broader_term, each) for each in wider]
        elif CRM.E53_Place in classes:
            points = (point for each in lookup.all(node, GEO.hasGeometry) for point in lookup.all(each, GEO.asWKT))
            said += [(CRM.P168_place_is_defined_by, point) for point in points]
            said += [(CRM.P89_falls_within, each) for each in lookup.all(node, GN.parentFeature)]
        elif node.startswith(f"<{self._names.base}period/"):
            said += [(CRM.P2_has_type, each) for each in lookup.all(node, SQ["term"])]
            for predicate in (_TIME_SPAN, CRM.P82a_begin_of_the_begin, CRM.P82b_end_of_the_end):
                said += [(predicate, each) for each in lookup.all(node, predicate)]
        return {(node, predicate, value) for predicate, value in said}

    def _classes(self, node: str) -> set[str]:
        """Of a person, body or place. A gazetteer's place may have no class of ours."""
        ours = self._lookup.all(node, RDF.type)
        is_place = self._lookup.all(node, GN.parentFeature) or GN.Feature in ours
        return {CRM.E53_Place} if is_place else {each for kind in ours for each in _CLASSES.get(kind, ())}

    def _part(self, kind: str, node: str, of: str = "document") -> str:
        return node.replace(self._names.prefixes[of], f"{self._names.base}{kind}/", 1)


def _events(facts: Facts) -> Iterator[str]:
    return (each for each in facts.having(SQ.action) if SQ.Event in facts.all(each, RDF.type))


def _is_type(node: str) -> bool:
    return node in TYPE or node in VN
