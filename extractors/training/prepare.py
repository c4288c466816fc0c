"""Gathers all that training needs into the work folder."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import get_args

from sequela.extractors.records import Status
from sequela.extractors.tagger import files
from sequela.extractors.tagger.labels import NO_LABEL, Labels
from sequela.extractors.training import corpora, examples, texts
from sequela.extractors.training.examples import Example
from sequela.extractors.training.propbank import PropBankLinks
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.morphology import is_verb, noun_lemma, verb_lemma

LONGEST_SENTENCE = 128


def prepare(data: Path, nltk_data: Path, own_labels: Path, entities: Path, work: Path) -> None:
    lexicon = Lexicon.load()
    links = PropBankLinks(data, lexicon)
    labellable = texts.labellable_texts(data)
    training: list[Example] = []
    held_out: list[Example] = []
    for key, example in chain(
        corpora.web_treebank(data, links),
        corpora.gum(data),
        corpora.named_entities(entities),
        corpora.causal_news(data),
        corpora.own_labels(own_labels, labellable),
    ):
        if len(example.words) <= LONGEST_SENTENCE:
            (held_out if texts.is_held_out(key) else training).append(example)
    examples.write_examples(work / examples.TRAINING, training)
    examples.write_examples(work / examples.HELD_OUT, held_out)

    unseen = {" ".join(example.words) for example in held_out if example.corpus != "entities"}
    unlabelled = {
        "summaries": _sentences(labellable["current-events"].values()),
        "articles": _sentences([*labellable["qanom"].values(), *labellable["cnc"].values()]),
        "general": _sentences(texts.general_texts(data, nltk_data)),
        "web": [" ".join(example.words) for example in training if example.corpus == "ewt"],
        "written": [" ".join(example.words) for example in training if example.corpus in ("written", "gum")],
    }
    unlabelled = {kind: [line for line in lines if line not in unseen] for kind, lines in unlabelled.items()}
    examples.write_json(work / examples.UNLABELLED, unlabelled)

    words = {word for lines in unlabelled.values() for line in lines for word in line.lower().split()}
    words.update(word.lower() for example in training + held_out for word in example.words)
    examples.write_json(work / examples.WORD_FACTS, _word_facts(words, lexicon, links))
    _labels(training + held_out, data, lexicon, links).write(work / files.LABELS)


def _sentences(paragraphs: Iterable[str]) -> list[str]:
    found = (words for text in paragraphs for words in texts.split(text))
    return list(dict.fromkeys(" ".join(words) for words in found if 3 <= len(words) <= LONGEST_SENTENCE))


def _word_facts(words: set[str], lexicon: Lexicon, links: PropBankLinks) -> dict[str, object]:
    """Each word's lemma as a verb, and the classes that it could have, which keep the teacher's guesses in bounds."""
    listed: dict[str, set[str]] = defaultdict(set)
    for lemma, classes in links.classes_of_lemma.items():
        listed[lemma.partition("_")[0]] |= classes
    for lemma in lexicon.verbs:
        listed[lemma.partition("_")[0]] |= {lexicon.classes[name].top for name in lexicon.classes_of_verb(lemma)}
    lemmas, classes_of_word = {}, {}
    for word in sorted(words):
        if re.fullmatch(r"[a-z'’-]+", word):
            verbs = {verb_lemma(word, tag) for tag in ("VB", "VBD", "VBZ", "VBG", "VBN")}
            noun = noun_lemma(word, "NNS")
            named = [*lexicon.classes_of_noun(noun), *lexicon.classes_of_noun(word)]
            found = {lexicon.classes[name].top for name in named}.union(
                *(listed.get(lemma, ()) for lemma in {*verbs, noun})
            )
            if found:
                classes_of_word[word] = sorted(found)
            tag = "VBZ" if word.endswith("s") else "VBG" if word.endswith("ing") else "VBD"
            if is_verb(lemma := verb_lemma(word, tag)):
                lemmas[word] = lemma
    return {"lemmas": lemmas, "classes": classes_of_word}


def _labels(labelled: list[Example], data: Path, lexicon: Lexicon, links: PropBankLinks) -> Labels:
    rows = texts.json_lines(data / "roles/ewt/train.jsonl.gz")
    uses = Counter(prop["roleset"] for row in rows if not texts.is_held_out(row["doc"]) for prop in row["props"])
    predicates = [predicate for each in labelled for predicate in each.predicates]
    arguments = {label for each in predicates for label, _, _ in each.arguments or ()}
    return Labels(
        tags=sorted({tag for each in labelled for tag in each.tags or ()}),
        relations=sorted({name for each in labelled for name in each.relations or ()}),
        entities=[NO_LABEL, *sorted({label for each in labelled for label in each.entities or ()} - {NO_LABEL})],
        arguments=[NO_LABEL, *sorted(arguments)],
        statuses=list(get_args(Status)),
        links=[NO_LABEL, *sorted({kind for each in predicates for kind, _ in each.links or ()})],
        classes=sorted({each.top for each in lexicon.classes.values()}),
        roles=links.usual_roles(uses),
    )
