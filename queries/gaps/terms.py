"""The site types, artefacts and periods of site records that no thesaurus has."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, cast

from pyoxigraph import NamedNode

from sequela.extractors.archaeology.terms.index import Entry
from sequela.extractors.archaeology.terms.sources import read_vocabularies
from sequela.ontology.thesaurus import label_key, label_words
from sequela.ontology.vocabulary import HERITAGE, RDF, RDFS, SQ
from sequela.ontology.world import kinds
from sequela.queries.gaps.evidence import Evidence, Likeness
from sequela.queries.gaps.records import Gap, Suggestion

_CLASSES = {"SITETYPE": "site type", "ARTEFACT": "artefact", "PERIOD": "period"}
_LEAST_COSINE = 0.55
_HYPERNYM_STEPS = 3
_FEW_SENSES = 2


class _Use(NamedTuple):
    entity_class: str
    documents: list[str]


def term_gaps(evidence: Evidence) -> Iterator[Gap]:
    uses = _by_head(_written_types(evidence)) | _periods(evidence)
    if not uses:
        return
    folder = evidence.snapshot.folder
    thesauri = read_vocabularies([*folder.addition_files(), *folder.thesaurus_files()]).thesauri
    labels = {each: thesauri.preferred(each) for each in _CLASSES}
    likeness = cache(lambda entity_class: Likeness(evidence, labels[entity_class]))
    for word, (entity_class, documents) in sorted(uses.items(), key=lambda each: (-len(each[1].documents), each[0])):
        if thesauri.candidates(entity_class, word).sure:  # The documents wait for `apply`.
            continue
        found: list[tuple[Entry | None, str, bool]] = []
        for other, name in _CLASSES.items():
            if "PERIOD" not in (other, entity_class):
                found.append(
                    (
                        thesauri.candidates(other, word).sure,
                        f"listed, but as {'an' if name[0] == 'a' else 'a'} {name}",
                        False,
                    )
                )
        alike = {label: cosine for label, cosine in likeness(entity_class).nearest(word, 3) if cosine > _LEAST_COSINE}
        near = {labels[entity_class][label].concept.iri for label in alike}
        for above in _hypernyms(word) if entity_class != "PERIOD" else ():
            is_plain = len(kinds.kinds_of(above)) <= _FEW_SENSES  # A ship is a vessel, but not the thesaurus's.
            entry = thesauri.listed(entity_class, label_key(above)).sure
            found.append(
                (entry, f'WordNet has it under "{above}"', is_plain and entry is not None and entry.concept.iri in near)
            )
        found += [(labels[entity_class][label], "close in meaning", False) for label in alike]
        yield Gap("term", word, len(documents), _merged(found), evidence.quotations(documents, word), entity_class)


def _by_head(uses: dict[str, _Use]) -> dict[str, _Use]:
    """One term "costrel" would link "narrow costrel" and "wide costrel", but "block" has too many senses."""
    groups = defaultdict[tuple[str, str], list[str]](list)
    for phrase, use in uses.items():
        head = label_words(phrase)[-1]
        is_telling = len(kinds.kinds_of(head)) <= _FEW_SENSES and " of " not in phrase
        groups[head if is_telling else phrase, use.entity_class].append(phrase)
    merged: dict[str, _Use] = {}
    for (head, entity_class), phrases in sorted(groups.items()):
        use = _Use(entity_class, sorted({each for phrase in phrases for each in uses[phrase].documents}))
        word = head if phrases[1:] else phrases[0]
        if len(word) > 2 and len(use.documents) > len(merged[word].documents if word in merged else ()):
            merged[word] = use
    return merged


def _merged(found: list[tuple[Entry | None, str, bool]]) -> list[Suggestion]:
    merged: dict[str, Suggestion] = {}
    for entry, reason, is_sure in found:
        if entry and (known := merged.get(iri := entry.concept.iri)):
            if reason.partition('"')[0] not in known.reason:
                merged[iri] = known._replace(reason=f"{known.reason}; {reason}")
        elif entry:
            iri = entry.concept.iri
            label = f"heritage:{HERITAGE.local_name(iri)}" if iri in HERITAGE else entry.term.label
            merged[iri] = Suggestion(iri, label, reason, "under", is_sure)
    return sorted(merged.values(), key=lambda each: not each.is_sure)[:3]


def _hypernyms(phrase: str) -> list[str]:
    senses = kinds.kinds_of(phrase) or kinds.kinds_of(label_words(phrase)[-1])
    above = (each for sense in senses[:2] for each in (sense, *kinds.ancestors(sense)[:_HYPERNYM_STEPS]))
    return list(dict.fromkeys(filter(None, map(kinds.label, above))))


def _written_types(evidence: Evidence) -> dict[str, _Use]:
    """Roles and kinds of event are written types too, but no thesaurus is consulted for them."""
    index, uses = evidence.index, {}
    for node in index.subjects(RDF.type, SQ.WrittenType):
        classes, documents = Counter[str](), set[str]()
        for subject, predicate, graph in _pointers(evidence, node):
            if graph.startswith(index.names.prefixes["document"]):
                is_site = predicate == SQ.siteType or index.is_a(subject, SQ.Site)
                if (label := "SITETYPE" if is_site else index.value(subject, SQ.entityLabel)) in _CLASSES:
                    classes[label] += 1
                    documents.add(graph)
        if documents and label_words(word := index.value(node, RDFS.label) or ""):
            uses[word] = _Use(max(sorted(classes), key=classes.__getitem__), sorted(documents))
    return uses


def _periods(evidence: Evidence) -> dict[str, _Use]:
    """Those with neither a concept nor years."""
    index, uses = evidence.index, {}
    for node in index.subjects(RDF.type, SQ.Period):
        if (facts := index.facts(node)).keys() == {RDF.type, RDFS.label} and facts[RDFS.label].replace(
            " ", ""
        ).isalpha():
            uses[facts[RDFS.label]] = _Use("PERIOD", sorted({graph for _, _, graph in _pointers(evidence, node)}))
    return uses


def _pointers(evidence: Evidence, node: str) -> Iterator[tuple[str, str, str]]:
    for quad in evidence.snapshot.store.quads_for_pattern(None, None, NamedNode(node)):
        yield cast(NamedNode, quad.subject).value, quad.predicate.value, cast(NamedNode, quad.graph_name).value
