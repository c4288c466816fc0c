"""The classes, roles and terms that a correction may use."""

from difflib import get_close_matches
from functools import cached_property

from sequela.extractors.archaeology.senses import Senses
from sequela.extractors.archaeology.terms import TermLinker
from sequela.graph.snapshots import Snapshot
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.verb_classes import as_lemma
from sequela.ontology.vocabulary import VN, Namespace
from sequela.queries.classes import class_named, class_names
from sequela.reviewing.requests import NOTHING, ReviewError


class Vocabulary:
    """The store's classes and terms, each loaded when first wanted."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.load(*self.snapshot.folder.addition_files())

    @cached_property
    def senses(self) -> Senses:
        return Senses(self.lexicon)

    @cached_property
    def terms(self) -> TermLinker:
        return TermLinker(self.snapshot.folder.thesaurus_files())

    @cached_property
    def _classes(self) -> dict[str, str]:
        return class_names(self.snapshot)

    def find(self, name: str, space: Namespace, action: str) -> str | None:
        bare = name.removeprefix(space.iri).removeprefix("vn:" if space is VN else "type:")
        known = {each: iri for each, iri in self._classes.items() if iri in space and not each.startswith("levin-")}
        if (found := class_named(bare, known)) or name.lower() == NOTHING:
            return found
        near = [*self.lexicon.classes_of_verb(as_lemma(bare)), *self.lexicon.classes_of_verb(action)]
        choices = [*dict.fromkeys([*(near if space is VN else ()), *get_close_matches(bare, known)])][:6]
        what, example = ("verb class", "murder-42.1") if space is VN else ("event type", "Killing")
        raise ReviewError(f"{name!r} is no {what}; give one such as {', '.join(choices) or example}")
