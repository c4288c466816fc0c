"""Generalises an event slot by slot: its action along types and verb classes, and the rest along world knowledge."""

from functools import lru_cache
from typing import NamedTuple

from sequela.extractors.records import EntityKind
from sequela.graph.world import kind_iri
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.vocabulary import BODY, KIND, RDFS, TYPE, VN
from sequela.ontology.world import gazetteer
from sequela.queries.prediction.concepts import (
    NOTHING,
    Concept,
    Steps,
    broader,
    classes_of_name,
    further,
    nearest,
    ties,
)
from sequela.queries.prediction.distance import Slots, event_distance
from sequela.queries.prediction.records import Filler, Frame, Pattern

_CACHE_SIZE = 100_000
_NATIONALITY = 2
"""The length of the edge to a filler's country, which does little to make a soldier like a bank."""
_FILLER_SLOTS = Pattern._fields[2:]

_Paths = list[tuple[str, int]]


class Action(NamedTuple):
    """What a frame's verb, class and type generalise to."""

    concept: Concept
    lineage: tuple[str, ...]
    """Its place in the tree: its type, or else its verb class, after the first superclass of each."""
    classes: tuple[str, ...]
    """The lineage, and then all its other types and classes."""
    features: tuple[str, ...]


class Generaliser:
    """Without `classes` an action is only its verb, and without `world` a filler is only itself."""

    def __init__(self, lexicon: Lexicon, *, classes: bool = True, world: bool = True) -> None:
        self._lexicon, self._uses_classes, self._uses_world = lexicon, classes, world
        self._superclasses = {
            iri: [parent for parent in parents if parent in TYPE or parent in VN]
            for iri, parents in lexicon.facts.table(RDFS.subClassOf).items()
        }
        self._has_subclasses = {parent for parents in self._superclasses.values() for parent in parents}
        self._action = lru_cache(_CACHE_SIZE)(self._find_action)
        self._thing = lru_cache(_CACHE_SIZE)(self._find_thing)
        self._place = lru_cache(_CACHE_SIZE)(self._find_place)
        self._labelled = lru_cache(_CACHE_SIZE)(_labelled)

    def features(self, frame: Frame) -> tuple[str, ...]:
        """All that a frame generalises to, as "action VERB" or "SLOT IRI", where SLOT is a field of Pattern."""
        found = self.action(frame).features
        for slot, concept in zip(_FILLER_SLOTS, self.slots(frame), strict=True):
            if concept.above:
                found += self._labelled(slot, concept)
        return found

    def distance(self, a: Frame, b: Frame) -> float:
        """Pundit's event distance, from 0 to 1."""
        return event_distance((self.action(a).concept, *self.slots(a)), (self.action(b).concept, *self.slots(b)))

    def action(self, frame: Frame) -> Action:
        return self._action(frame.action, frame.verb_class, frame.event_type, frame.noun)

    def slots(self, frame: Frame) -> Slots:
        """The concepts of its actor, object, instrument and place."""
        place = self._place(frame.place) if frame.place else NOTHING
        return self._filler(frame.actor), self._filler(frame.object), self._filler(frame.instrument), place

    def is_narrow_type(self, iri: str) -> bool:
        """Whether its words are as good as synonyms: "quake" and "tremor"."""
        return iri in TYPE and iri not in self._has_subclasses

    def is_verb_subclass(self, iri: str) -> bool:
        verb_class = self._lexicon.classes.get(VN.local_name(iri))
        return verb_class is not None and verb_class.parent is not None

    def _find_action(
        self, verb: str | None, verb_class: str | None, event_type: str | None, noun: str | None
    ) -> Action:
        if verb is None:
            return Action(NOTHING, (), (), ())
        if not self._uses_classes:
            return Action(Concept({}, {verb: 0}), (), (), (f"action {verb}",))
        verb_class = verb_class or self._likeliest_class(verb, noun)
        starts = [namespace[name] for namespace, name in ((TYPE, event_type), (VN, verb_class)) if name]
        # A type says more than the verb class beside it, which floods share with fillings.
        classes = nearest(each for at, iri in enumerate(starts) for each in further(self._classes(iri), 1 + 2 * at))
        lineage = starts[:1]
        while lineage and (parents := self._superclasses.get(lineage[0])) and parents[0] not in lineage:
            lineage.insert(0, parents[0])
        # Workers and armies both "strike", so the verb alone is no nearer than a superclass.
        concept = Concept({}, classes | {verb: 2, " ".join([verb, *starts[:1]]): 0})
        features = (f"action {verb}", *(f"event_class {iri}" for iri in classes))
        return Action(concept, tuple(lineage), tuple(dict.fromkeys([*lineage, *classes])), features)

    def _likeliest_class(self, verb: str, noun: str | None) -> str | None:
        lexicon = self._lexicon
        found = lexicon.classes_of_noun(noun) if noun else lexicon.classes_of_verb(verb) or lexicon.near_classes(verb)
        return found[0] if found else None

    def _classes(self, iri: str) -> Steps:
        found, queue = {iri: 0}, [iri]
        for each in queue:
            for parent in self._superclasses.get(each, ()):
                if parent not in found:
                    found[parent] = found[each] + 1
                    queue.append(parent)
        return found

    def _find_place(self, iri: str) -> Concept:
        if not self._uses_world:
            return Concept({iri: 0})
        return self._with_curated(iri, list(broader(iri).items()), list(ties(iri).items()))

    def _with_curated(self, iri: str | None, above: _Paths, beside: _Paths) -> Concept:
        """With what curators have put a concept, a name or a place under, and what that falls under in turn."""
        world = self._lexicon.world
        if iri is None or not world.knows(iri):
            return Concept(nearest(above), nearest(beside))
        steps = {iri: 0} | world.above(iri)
        for each, length in steps.items():
            above += further(broader(each), length)
            beside += further(ties(each), length)
        own = [each for each in steps if not (each in KIND or each in BODY or gazetteer.place(each))]
        return Concept(nearest(above), nearest(beside), sorted(own, key=lambda each: -len(world.above(each))))

    def _filler(self, filler: Filler | None) -> Concept:
        if filler is None:
            return NOTHING
        if filler.entity:
            return self._thing(
                filler.words, None, filler.entity, filler.entity_kind, filler.country, None, filler.entity
            )
        noun = self._lexicon.world.noun(filler.concept, filler.attributes) if filler.concept else None
        term = noun.iri if noun and noun.iri not in KIND else None
        if filler.kind or term:
            return self._thing("", filler.kind, None, None, filler.country, None, term)
        words = filler.action or filler.concept or filler.words
        return self._thing(words.lower(), None, None, None, filler.country, filler.action, None)

    def _find_thing(
        self,
        words: str,
        kind: str | None,
        entity: str | None,
        entity_kind: EntityKind | None,
        country: str | None,
        action: str | None,
        curated: str | None,
    ) -> Concept:
        """`curated` is its IRI, if curators may have said more of it."""
        own = entity or (kind_iri(kind) if kind else curated or f"words {words}")
        # A store's own names mean nothing in another store, so no pattern has them.
        is_known = own in BODY or (own in broader(own) if kind else gazetteer.place(own) is not None)
        above, beside = [(own, 0)] if is_known else [], [(own, 0)]
        if action and self._uses_classes and (verb_class := self._likeliest_class(action, None)):
            top = self._lexicon.classes[verb_class].top
            above.append((VN[top], 1))
        if self._uses_world:
            if entity:
                above += classes_of_name(entity, entity_kind, words).items()
                beside += ties(entity).items()
            if kind or is_known:
                above += broader(own).items()
            if country:
                above.append((country, _NATIONALITY))
                beside += further(broader(country) | ties(country), _NATIONALITY)
        if curated and not entity and kind:  # The kind is not the concept itself, but lies above it.
            steps = self._lexicon.world.above(curated).get(own, 1)
            above, beside = ([(iri, length + steps) for iri, length in paths] for paths in (above, beside))
        return self._with_curated(curated if self._uses_world else None, above, beside)


def _labelled(slot: str, concept: Concept) -> tuple[str, ...]:
    return tuple(f"{slot} {iri}" for iri in concept.above)
