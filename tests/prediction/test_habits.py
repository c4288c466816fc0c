import numpy as np
import pytest

import sequela
from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.queries.prediction.habits import LEAST_SEQUELS, learn_habits, with_habits
from sequela.queries.prediction.precedents import gather
from sequela.queries.prediction.sequels import Sequel

HABITS = {"a scandal": "resign", "the floods": "flee", "weak sales": "close"}
ACTIONS = {"kill": 0, "resign": 1, "flee": 2, "close": 3}
EVEN = np.full(4, 0.25, np.float32)
MEANING = np.zeros(8, np.float32)


def learned(count):
    sequels = [Sequel(None, action, f"{words} in 19{at}") for at in range(count) for words, action in HABITS.items()]
    return learn_habits(sequels, np.tile(MEANING, (len(sequels), 1)), ACTIONS)


@pytest.mark.parametrize("words", HABITS)
def test_the_verb_that_writers_use_after_a_cause_comes_first(words):
    probabilities = with_habits(EVEN, learned(500), words.upper(), MEANING)
    assert probabilities[ACTIONS[HABITS[words]]] > 0.5
    assert probabilities.sum() == pytest.approx(1)


def test_unknown_words_favour_no_habit():
    probabilities = with_habits(EVEN, learned(500), "地震", MEANING)
    assert probabilities.max() < 0.4


def test_a_verb_that_came_into_use_lately_gains():
    old, new = Sequel(None, "kill", "a crash"), Sequel(None, "close", "a crash")
    rising, falling = [old] * 1800 + [new] * 200, [new] * 200 + [old] * 1800
    first, second = (learn_habits(each, np.tile(MEANING, (2000, 1)), ACTIONS) for each in (rising, falling))
    assert with_habits(EVEN, first, "a crash", MEANING)[3] > 2 * with_habits(EVEN, second, "a crash", MEANING)[3]


def test_too_few_sentences_change_nothing():
    assert with_habits(EVEN, learned(LEAST_SEQUELS // 3 - 1), "a scandal", MEANING) is EVEN


def test_a_sentence_gives_its_leading_verb_and_all_that_follows_after(tmp_path):
    text = "The mayor resigned and left the city after auditors found a second set of accounts. Nobody replaced him."
    sequela.Store(tmp_path).ingest([{"id": "1", "date": "2010-03-12", "text": text}])
    snapshot = Snapshot(StoreFolder(tmp_path))
    assert gather(snapshot).sequels == [Sequel(20100312, "resign", "auditors found a second set of accounts.")]
    assert gather(snapshot, until=20100311).sequels == []
