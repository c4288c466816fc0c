"""Gathers the ideas of each kind that was asked for, and notes which are parts of one another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from sequela.graph.corpus import Text
from sequela.graph.ideas import entities
from sequela.graph.ideas.forms import plain_form, singular, stem
from sequela.graph.ideas.keywords import rank_keywords
from sequela.graph.ideas.lda import find_topics
from sequela.graph.ideas.matching import Concordance, Places, Words, documents_joined, parts_of
from sequela.graph.ideas.phrases import Vocabulary, find_vocabulary
from sequela.graph.ideas.records import Flags, Found, Idea, Integers, Kind, Settings
from sequela.graph.snapshots import Snapshot
from sequela.graph.words import Tokens, tokenise

USUAL_COUNT, USUAL_TOPICS = 200, 50
_FEWEST_DOCUMENTS = 3


class Gathering:
    def __init__(
        self, texts: Sequence[Text], settings: Settings, background: Sequence[str] | None, snapshot: Snapshot | None
    ) -> None:
        self._texts, self._settings, self._background, self._snapshot = texts, settings, background, snapshot
        self.found: list[Found] = []
        self.absent: list[str] = []
        """The user's ideas that no document has."""
        self._places: dict[int, Places] = {}
        self._labels: set[str] = set()
        # The user's own come first, and so keep their labels.
        for kind in sorted(settings.kinds, key=lambda kind: kind != "list"):
            self._gather(kind)

    def kin(self, together: Integers) -> Flags:
        """Which ideas go together by their wording or definition, so that it tells nothing of the documents."""
        ideas = [each.idea for each in self.found]
        kin = np.eye(len(ideas), dtype=bool)
        for one, other in (*self._within(ideas), *(entities.nested(self._snapshot, ideas) if self._snapshot else ())):
            kin[one, other] = kin[other, one] = True
        keywords = [at for at in self._places if ideas[at].kind == "keywords"]
        # Side by side, two keywords are one longer name. The user's own ideas are meant to be two.
        for members, or_adjacent in ((list(self._places), False), (keywords, True)):
            if members:
                places, block = [self._places[at] for at in members], np.ix_(members, members)
                joined = documents_joined(places, self._written.texts(), or_adjacent=or_adjacent)
                kin[block] |= 2 * joined > together[block]
        return kin

    def _gather(self, kind: Kind) -> None:
        settings = self._settings
        if kind == "list":
            self._gather_listed()
        elif kind == "keywords":
            self._gather_keywords()
        elif kind == "topics":
            count = settings.limit or USUAL_TOPICS
            for found in find_topics(self._vocabulary, self._plain, count, settings.threshold, settings.seed):
                self._add(found)
        else:
            assert self._snapshot
            positions = {text.iri: at for at, text in enumerate(self._texts)}
            for found in entities.find_in_graph(self._snapshot, kind, positions, settings.limit or USUAL_COUNT):
                self._add(found)

    def _gather_listed(self) -> None:
        concordance = Concordance(self._written, singular)
        for label, terms in self._settings.listed:
            places = concordance.find(dict.fromkeys(map(concordance.words_of, terms)))
            if len(documents := concordance.documents(places)):
                self._add(Found(Idea(label, "list", len(documents), terms), documents), places)
            else:
                self.absent.append(label)

    def _gather_keywords(self) -> None:
        concordance = self._plain
        listed = {concordance.words_of(term) for each in self._settings.listed for term in each.terms}
        keyness = dict(rank_keywords(self._vocabulary, self._background))
        chosen = list(keyness)[: self._settings.limit or USUAL_COUNT]
        # Beside other kinds, a name in focus may be that of a topic or an entity, which a keyword would hide.
        if {"keywords", "list"}.issuperset(self._settings.kinds):
            chosen += [
                concordance.words_of(name) for name in self._settings.focus if name.casefold() not in self._labels
            ]
        for words in dict.fromkeys(chosen):
            if words and words not in listed and len((places := concordance.find([words])).starts):
                documents = concordance.documents(places)
                idea = Idea(concordance.spelling(words), "keywords", len(documents), keyness=keyness.get(words))
                self._add(Found(idea, documents), places)

    def _add(self, found: Found, places: Places | None = None) -> None:
        label, number = found.idea.label, 1
        while label.casefold() in self._labels:
            number += 1
            label = f"{found.idea.label} ({number})"
        self._labels.add(label.casefold())
        if places is not None:
            self._places[len(self.found)] = places
        idea = found.idea._replace(label=label, terms=found.idea.terms or (found.idea.label,))
        self.found.append(Found(idea, found.documents))

    def _within(self, ideas: Sequence[Idea]) -> Iterator[tuple[int, int]]:
        """A phrase and its initials or words, in whatever form. Sudan and South Sudan, as entities, are two."""
        wordings = [[_stems(term) for term in idea.terms] for idea in ideas]
        bearers: defaultdict[Words, list[int]] = defaultdict(list)
        for at, terms in enumerate(wordings):
            for words in terms:
                bearers[words].append(at)
        for at, terms in enumerate(wordings):
            for words in terms:
                initials = [("".join(word[0] for word in words),)] if len(words) > 1 else []
                for part in (*parts_of(words), *initials):
                    for other in bearers.get(part, ()):
                        if {ideas[at].kind, ideas[other].kind} & {"keywords", "list"}:
                            yield at, other

    @cached_property
    def _written(self) -> Tokens:
        return tokenise(text.text for text in self._texts)

    @cached_property
    def _plain(self) -> Concordance:
        return Concordance(self._written, plain_form)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return find_vocabulary(self._plain, max(_FEWEST_DOCUMENTS, min(self._settings.min_support, 5)))


def _stems(term: str) -> Words:
    words, stream, _ = tokenise([term])
    return tuple(stem(singular(words[number])) for number in stream[:-1])
