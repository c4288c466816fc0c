"""Which stored documents a change of the ontology can touch. It may name too many, and never too few."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from pyoxigraph import Literal, NamedNode, Store

from sequela.extractors.archaeology.terms.sources import read_vocabularies
from sequela.extractors.grounding.names.known import KnownNames
from sequela.extractors.grounding.places.curated import curated_senses
from sequela.graph.additions.spelling import Keys, forms_in, lemmas_of
from sequela.graph.additions.stored import document_value
from sequela.ontology.causal_rules import Wording, read_wordings
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.vocabulary import LEX, RDF, RDFS, SKOS, SQ, TYPE, VN
from sequela.ontology.world.gazetteer_file import place_key

_Key = TypeVar("_Key")
_Vocabularies = tuple[Sequence[Path], Sequence[Path]]


class Reach:
    """`vocabularies` are the old and the new files of concepts and places, for site records. News has none."""

    def __init__(self, old: Lexicon, new: Lexicon, vocabularies: _Vocabularies | None = None) -> None:
        self._old, self._new = old, new
        listed = old.listed_words() | new.listed_words() if old.version != new.version else set()
        self._differs = cache(lambda word: old.outline(word) != new.outline(word))
        self._words = set(filter(self._differs, listed))
        self._classes = {VN[name] for name in _differing(_class_outlines(old), _class_outlines(new))}
        self._is_total = False
        keys = [word for word in self._words if not word.isalpha()]
        keys += _differing(KnownNames(old.facts).outline(), KnownNames(new.facts).outline())
        if vocabularies:
            keys += [key for _, key in _differing(*map(_term_outlines, vocabularies))]
        else:
            keys += _differing(curated_senses(old.facts), curated_senses(new.facts))
            keys += _differing(old.world.nouns, new.world.nouns)
            keys += self._keys_of_rules()
        self._keys = Keys(keys)
        self._has_words = bool(keys or self._words)
        self._reads_fields = vocabularies is not None
        self._seen: set[str] = set()
        self._changed: set[str] = set()
        self._pieces: dict[str, frozenset[str]] = {}

    def documents(self, store: Store, documents: Sequence[str]) -> Iterator[bool]:
        """For each, whether it must be extracted again."""
        by_events = set() if self._is_total else self._by_events(store)
        for iri in documents:
            yield self._is_total or iri in by_events or (self._has_words and self._is_in(self._text(store, iri)))

    def _text(self, store: Store, iri: str) -> str:
        fields = document_value(store, iri, SQ.fields) if self._reads_fields else None
        # Read, since in JSON a line break would put its letter before the next word.
        words = " ".join(map(_words_of, json.loads(fields).values())) if fields else ""
        return f"{document_value(store, iri, SQ.text)} {words}"

    def _is_in(self, text: str) -> bool:
        forms = forms_in(text)
        for form in forms - self._seen:
            self._seen.add(form)
            lemmas = lemmas_of(form)
            # An unlisted word may lean on a listed one: as its noun, its synonym or another spelling.
            if self._words and any(map(self._differs, lemmas)):
                self._changed.add(form)
            elif pieces := self._keys.pieces_of(form, lemmas):
                self._pieces[form] = pieces
        if not self._changed.isdisjoint(forms):
            return True
        found = [self._pieces[form] for form in self._pieces.keys() & forms]
        return bool(found) and self._keys.are_spelt_by(frozenset().union(*found))

    def _by_events(self, store: Store) -> set[str]:
        patterns: list[tuple[str, NamedNode | Literal]] = [(SQ.action, Literal(word)) for word in self._words]
        patterns += [(each, NamedNode(iri)) for iri in self._classes for each in (RDF.type, SQ.wouldBe)]
        quads = (quad for each, value in patterns for quad in store.quads_for_pattern(None, NamedNode(each), value))
        # A review may have hidden an event or its class, and undoing that must give it as it would now be extracted.
        amended = store.quads_for_pattern(None, NamedNode(SQ.amends), None) if patterns else ()
        return {cast(NamedNode, node).value for node in (*(q.graph_name for q in quads), *(q.object for q in amended))}

    def _keys_of_rules(self) -> Iterator[str]:
        """Also notes the types and actions whose links or places may change."""
        moved = moved_classes(self._old, self._new)
        self._classes |= {iri for iri in moved if iri in TYPE}
        # Events of a new or moved type are touched anyway, so a rule that takes in one more is still the same.
        ignored = set(map(TYPE.local_name, moved))
        old, new = (_wordings(lexicon, ignored) for lexicon in (self._old, self._new))
        changed = old.keys() ^ new.keys()
        if [each for each in old if each not in changed] != [each for each in new if each not in changed]:
            changed |= {each for each in new if each.rule.is_curated}  # Of two that fit, the first is taken.
        for wording in changed:
            # The tokeniser parts "didn't" otherwise than we do, and knows marks.
            if words := [word for word in (wording.verb, *wording.words) if word and word.isalpha()]:
                yield "".join(words)
            elif effects := wording.rule.effects:
                self._words |= effects
                self._classes |= {TYPE[name] for name in effects if name[:1].isupper()}
            else:
                self._is_total = True


def moved_classes(old: Lexicon, new: Lexicon) -> list[str]:
    """The IRIs of the verb classes and types that fall under other ones than they did, or are new, or have gone."""
    return _differing(_ancestors(old), _ancestors(new))


def _ancestors(lexicon: Lexicon) -> dict[str, set[str]]:
    parents = lexicon.facts.table(RDFS.subClassOf)
    found = {iri: set(above) for iri, above in parents.items() if iri in VN or iri in TYPE}
    for above in found.values():
        while more := {parent for each in above for parent in parents.get(each, ())} - above:
            above |= more
    return found


def _wordings(lexicon: Lexicon, ignored: set[str]) -> dict[Wording, None]:
    wordings = read_wordings(lexicon.facts)
    return {each._replace(rule=each.rule._replace(effects=each.rule.effects - ignored)): None for each in wordings}


def _class_outlines(lexicon: Lexicon) -> dict[str, object]:
    stated = {iri for predicate in (LEX.arg0, LEX.arg1) for iri, _ in lexicon.facts.curated(predicate)}
    return {name: (each, lexicon.type_of_class(name), VN[name] in stated) for name, each in lexicon.classes.items()}


def _term_outlines(paths: Sequence[Path]) -> dict[tuple[str, str], object]:
    sources, thesauri = read_vocabularies(paths)
    points = {point.iri: point for source in sources for point in source.points}
    places: dict[tuple[str, str], list[object]] = {}
    for point in points.values():
        chain = [point]
        while (above := points.get(chain[-1].parent or "")) and above not in chain:
            chain.append(above)
        for name in point.names:
            places.setdefault(("PLACE", place_key(name)), []).append(chain)
    for source in sources:
        for iri in sorted(source.subjects(SKOS.altLabel) - points.keys() - source.instances(SKOS.Concept)):
            for name in source.values(iri, SKOS.altLabel):
                places.setdefault(("PLACE", place_key(name)), []).append(iri)
    return {**thesauri.outline(), **places}


def _words_of(value: object) -> str:
    return " ".join(map(str, value)) if isinstance(value, list) else str(value)


def _differing(old: Mapping[_Key, object], new: Mapping[_Key, object]) -> list[_Key]:
    return [key for key in old.keys() | new.keys() if old.get(key) != new.get(key)]
