"""From precedents to a model: the tree, its rules, and the weights that rank them."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from sequela.extractors.meaning import Encoder
from sequela.extractors.tagger.decoding import Array
from sequela.ontology.lexicon import Lexicon
from sequela.queries.prediction import habits, network
from sequela.queries.prediction.calibration import fit_blend, fit_trends
from sequela.queries.prediction.frames import span_of
from sequela.queries.prediction.generalisation import Generaliser
from sequela.queries.prediction.model import FORMAT, Model, as_array, pack, packed_rows, write_model
from sequela.queries.prediction.placeless import without_countries
from sequela.queries.prediction.precedents import Example
from sequela.queries.prediction.pruning import Plausibility
from sequela.queries.prediction.ranking import SIGNALS, Blend, Ranker, network_inputs
from sequela.queries.prediction.records import Precedent, Rule, Template
from sequela.queries.prediction.rules import derive_rules, gist_of, wording_of
from sequela.queries.prediction.sequels import Sequel
from sequela.queries.prediction.tree import Descent, Tree, build_tree
from sequela.queries.prediction.vectors import LEVELS, reduced, restored

FEATURES = 700
MOST_ACTIONS = 700
MOST_FEATURES_EACH = 32
EPOCHS = 3
LEAST_FOR_NETWORK = 2000
LEAST_FOR_BLEND = 500
MOST_HELD_OUT = 1500

_ASKED = ("after", "following")
_LOOSE_WEIGHT = 0.1
_LOOSE_FOR_NETWORK = 2
"""It is told each precedent's signal, so it can make more of the loose ones."""

_NOUN_WEIGHT = 0.3
_LATER_WEIGHT = 0.15

Progress = Callable[[str], object]


def learn(
    examples: Sequence[Example],
    folder: Path,
    lexicon: Lexicon,
    *,
    sequels: Sequence[Sequel] = (),
    threads: int = 1,
    on_progress: Progress = len,
    **settings: Any,
) -> None:
    """Both are in order of date. `settings` are recorded; `classes=False` and `world=False` are for ablation."""
    on_progress(f"reading the causes of {len(examples):,} precedents")
    precedents = [example.precedent for example in examples]
    # `--as-of` takes a model to know nothing later than its last precedent.
    last = precedents[-1].date or 0
    sequels = [each for each in sequels if (each.date or 0) <= last][-habits.MOST_SEQUELS :]
    texts = [each.words for each in examples] + [each.words for each in sequels]
    meanings = Encoder().encode(list(map(without_countries, texts)), threads)
    learned = habits.learn_habits(sequels, meanings[len(examples) :], _actions(precedents))
    fit(precedents, *reduced(meanings[: len(examples)]), folder, lexicon, on_progress, settings, learned)


def learn_earlier(model: Model, until: int, folder: Path, lexicon: Lexicon, on_progress: Progress = len) -> None:
    """Learn again from those of a model's precedents that are dated no later than a day such as 20100312."""
    kept = [(at, each) for at, each in enumerate(model.precedents()) if each.date is not None and each.date <= until]
    vectors = model.arrays["vectors"][[at for at, _ in kept]]
    settings = model.settings | {"until": until}
    fit([each for _, each in kept], vectors, model.arrays["basis"], folder, lexicon, on_progress, settings, {})


def fit(
    precedents: Sequence[Precedent],
    vectors: Array,
    basis: Array,
    folder: Path,
    lexicon: Lexicon,
    on_progress: Progress,
    settings: dict[str, Any],
    more_arrays: dict[str, Array],
) -> None:
    generaliser = Generaliser(lexicon, classes=settings.get("classes", True), world=settings.get("world", True))
    on_progress("building the abstraction tree")
    tree, leaves = build_tree([each.cause for each in precedents], generaliser)
    on_progress("deriving rules")
    rules = derive_rules(tree.parents, leaves, precedents)
    actions = _actions(precedents)
    arrays = more_arrays | {
        "vectors": vectors,
        "basis": basis,
        "leaves": np.array(leaves, np.int32),
        "actions": np.array([actions[each.effect.action or ""] for each in precedents], np.int32),
        "weights": weights_of(precedents),
        "delays": np.array([-1 if each.delay is None else each.delay for each in precedents], np.int32),
    }
    on_progress("learning to rank them")
    start = Blend(*settings.get("blend", ()))
    features, blend = fit_ranking(precedents, arrays, list(actions), tree, generaliser, start)
    recorded = {
        "format": FORMAT,
        "last_date": max((each.date for each in precedents if each.date is not None), default=None),
        "blend": blend,
    }
    described = {
        "settings": settings | recorded,
        "tree": tree,
        "action_names": list(actions),
        "feature_names": features,
    }
    arrays |= {name: as_array(pack(value)) for name, value in described.items()}
    arrays["plausibility"] = as_array(Plausibility.learn(precedents).to_json())
    write_model(folder, arrays | packed_rows("precedent", precedents) | _rule_arrays(rules, arrays["actions"]))


def fit_ranking(
    precedents: Sequence[Precedent],
    arrays: dict[str, Array],
    actions: list[str],
    tree: Tree,
    generaliser: Generaliser,
    start: Blend,
) -> tuple[list[str], Blend]:
    """Adds the network and trends to `arrays`, and gives its features and the blend, fitted on the last tenth."""
    count = len(precedents)
    if count < LEAST_FOR_BLEND:
        return [], start
    found = [generaliser.features(each.cause) for each in precedents]
    names = _commonest(Counter(chain.from_iterable(found)), FEATURES)
    features = {name: at for at, name in enumerate(dict.fromkeys([*SIGNALS, *names]))}
    columns = np.full((count, MOST_FEATURES_EACH), -1, np.int16)
    for row, precedent, own in zip(columns, precedents, found, strict=True):
        known = [features[name] for name in (*_signals(precedent), *own) if name in features][:MOST_FEATURES_EACH]
        row[: len(known)] = known

    def inputs(numbers: Array) -> Array:
        return network_inputs(arrays["vectors"][numbers] / np.float32(LEVELS), columns[numbers], len(features))

    split, chance = count - count // 10, np.random.default_rng(0)
    targets = np.minimum(arrays["actions"], min(MOST_ACTIONS, int(arrays["actions"].max())))
    is_asked = np.array([each.signal in _ASKED for each in precedents])
    weights = np.where(is_asked, arrays["weights"], arrays["weights"] * _LOOSE_FOR_NETWORK)
    weights /= weights.mean()
    learner = None
    if count >= LEAST_FOR_NETWORK:
        learner = network.untrained(inputs(np.arange(1)).shape[1], np.bincount(targets, weights), chance)
        order = np.concatenate([chance.permutation(split) for _ in range(EPOCHS)])
        network.train(learner, inputs, targets, weights, order, chance)
        arrays |= learner._asdict()

    ranker, descent = Ranker(arrays, actions, tree.parents, split), Descent(tree, generaliser)
    asked = [at for at in range(split, count) if is_asked[at]]
    held_out = np.array(asked if len(asked) >= LEAST_FOR_BLEND // 5 else range(split, count))[-MOST_HELD_OUT:]
    vectors = arrays["vectors"][held_out]
    cases = zip(
        held_out, inputs(held_out), vectors / np.float32(LEVELS), restored(vectors, arrays["basis"]), strict=True
    )
    opinions = [
        ranker.opinions(row, meaning, ranker.similarities(vector), descent.path(precedents[at].cause))
        for at, row, vector, meaning in cases
    ]
    heard, answers = np.array(opinions), arrays["actions"][held_out]
    blend = fit_blend(heard, answers, start)
    if not blend.reader:  # What a reader expects has no trends.
        is_news = arrays["weights"][held_out] == 1
        arrays["trends"] = fit_trends(blend.of(heard[is_news]), answers[is_news])
    if learner is not None:
        latest = np.tile(np.arange(split, count), 3)
        order = chance.permutation(np.concatenate([latest, chance.choice(split, len(latest), replace=False)]))
        network.train(learner, inputs, targets, weights, order, chance, network.RATE / 3)
        arrays |= {name: part.astype(np.float16) for name, part in learner._asdict().items()}
    return list(features), blend


def _signals(precedent: Precedent) -> tuple[str, ...]:
    if precedent.relation == "follow-up":
        return ("follow-up",)
    is_loose = precedent.relation == "setting" and precedent.signal not in _ASKED
    return (precedent.signal, "setting") if is_loose else (precedent.signal,)


def weights_of(precedents: Sequence[Precedent]) -> Array:
    """Of "killed and injured", the news is the first."""
    weights = np.array(list(map(_weight, precedents)), np.float32)
    first: dict[tuple[str, str], int] = {}
    for at in sorted(range(len(precedents)), key=lambda at: span_of(precedents[at].effect_iri)):
        if first.setdefault((precedents[at].cause_iri, precedents[at].signal), at) != at:
            weights[at] *= _LATER_WEIGHT
    return weights


def _weight(precedent: Precedent) -> float:
    """What a text says came "after" is just what is asked for. The other ties are looser evidence of it."""
    weight = 1.0 if precedent.signal in _ASKED else _LOOSE_WEIGHT
    return weight * (_NOUN_WEIGHT if precedent.effect.noun else 1)


def _actions(precedents: Sequence[Precedent]) -> dict[str, int]:
    return _commonest(Counter(each.effect.action or "" for each in precedents))


def _commonest(counts: Counter[str], most: int | None = None) -> dict[str, int]:
    """Numbers them, the commonest first."""
    return {name: at for at, name in enumerate(sorted(counts, key=lambda name: (-counts[name], name))[:most])}


def _rule_arrays(rules: Sequence[Rule], actions: Array) -> dict[str, Array]:
    wordings: dict[Hashable, int] = {}
    worded = [wordings.setdefault(wording_of(rule.template), len(wordings)) for rule in rules]
    gists = {number: gist_of(rule.template) for number, rule in zip(worded, rules, strict=True)}
    templates: dict[Template, int] = {}
    numbers = [templates.setdefault(rule.template, len(templates)) for rule in rules]
    return {
        "rule_nodes": np.array([rule.node for rule in rules], np.int32),
        "rule_actions": actions[[rule.precedents[0] for rule in rules]],
        "rule_wordings": np.array(worded, np.int32),
        "gists": as_array(pack(list(gists.values()))),
        "rule_templates": np.array(numbers, np.int32),
        "members": np.fromiter(chain.from_iterable(rule.precedents for rule in rules), np.int32),
        "member_ends": np.cumsum([0, *(len(rule.precedents) for rule in rules)], dtype=np.int32),
    } | packed_rows("template", list(templates))
