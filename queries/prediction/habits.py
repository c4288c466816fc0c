"""An archive's habits: a linear model from a cause's words and meaning to the verb that a report of it leads with."""

import re
import zlib
from collections.abc import Mapping, Sequence

import numpy as np

from sequela.extractors.tagger.decoding import Array
from sequela.queries.prediction.calibration import fit_trends
from sequela.queries.prediction.network import softmax
from sequela.queries.prediction.sequels import Sequel

LEAST_SEQUELS = 1000
MOST_SEQUELS = 100_000
"""The latest are taken."""

_MOST_ACTIONS = 400
_MOST_WORDS, _LEAST_USES, _WORDS_READ = 20_000, 3, 30
_EPOCHS, _BATCH, _RATE, _BIAS_RATE = 4, 256, 0.7, 0.02
_MEANING_GAIN = 2
_MOST_SAY, _SEQUELS_FOR_HALF_OF_IT = 0.55, 1500
_WORD, _NUMBER = re.compile(r"[a-z]+|0"), re.compile(r"\d[\d,.]*")


def learn_habits(sequels: Sequence[Sequel], meanings: Array, actions: Mapping[str, int]) -> dict[str, Array]:
    """By AdaGrad, leaning to the verbs of late. `actions` come commonest first, and the rare ones share a column."""
    from scipy.sparse import csr_array  # slow to import, and predicting does without

    known = [at for at, each in enumerate(sequels) if each.action in actions]
    if len(known) < LEAST_SEQUELS:
        return {}
    answers = np.array([actions[sequels[at].action] for at in known])
    targets, shares = np.minimum(answers, _MOST_ACTIONS), np.bincount(answers, minlength=len(actions)) + 0.01
    keys = [_keys(sequels[at].words) for at in known]
    distinct, uses = np.unique(np.concatenate(keys), return_counts=True)
    vocabulary = np.sort(distinct[np.argsort(-uses, kind="stable")[: min(_MOST_WORDS, (uses >= _LEAST_USES).sum())]])
    rows = [_rows(vocabulary, each) for each in keys]
    sizes = np.array(list(map(len, rows)))
    values = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes).astype(np.float32)
    words = csr_array((values, np.concatenate(rows), np.cumsum([0, *sizes])), shape=(len(rows), len(vocabulary)))
    centre = meanings[known].mean(0)
    meanings = (meanings[known] - centre) * _MEANING_GAIN

    bias = np.log(np.bincount(targets, minlength=min(_MOST_ACTIONS + 1, len(actions))) + 0.05).astype(np.float32)
    by_word, by_meaning = (np.zeros((size, len(bias)), np.float32) for size in (len(vocabulary), len(centre)))
    word_squares, meaning_squares = (np.full(size, 0.3, np.float32) for size in (len(vocabulary), len(bias)))

    def probabilities(batch: Array) -> Array:
        return softmax(words[batch] @ by_word + meanings[batch] @ by_meaning + bias)

    chance = np.random.default_rng(0)
    for _ in range(_EPOCHS):
        for batch in np.array_split(chance.permutation(len(known)), len(known) // _BATCH):
            used, error = np.unique(words[batch].indices), probabilities(batch)
            error[np.arange(len(batch)), targets[batch]] -= 1
            gradient = words[batch][:, used].T @ error
            word_squares[used] += (gradient * gradient).sum(1)
            by_word[used] -= _RATE * gradient / np.sqrt(word_squares[used, None])
            gradient = meanings[batch].T @ error
            meaning_squares += (gradient * gradient).sum(0)
            by_meaning -= _RATE * gradient / np.sqrt(meaning_squares)
            bias -= _BIAS_RATE * error.sum(0)
    latest = np.arange(len(known) - len(known) // 10, len(known))
    bias += np.log(fit_trends(probabilities(latest), targets[latest]))
    return {
        "habit_vocabulary": vocabulary,
        "habit_by_word": by_word.astype(np.float16),
        "habit_by_meaning": by_meaning * _MEANING_GAIN,
        "habit_bias": bias - centre @ by_meaning * _MEANING_GAIN,
        "habit_counts": shares.astype(np.float32),
    }


def with_habits(probabilities: Array, arrays: Mapping[str, Array], words: str, meaning: Array) -> Array:
    """A geometric mean with what the model's habits give, if it has any. More sequels have more say."""
    if "habit_counts" not in arrays:
        return probabilities
    counts, rows = arrays["habit_counts"], _rows(arrays["habit_vocabulary"], _keys(words))
    by_words = arrays["habit_by_word"][rows].sum(0, np.float32) / max(len(rows), 1) ** 0.5
    habits = softmax(by_words + meaning @ arrays["habit_by_meaning"] + arrays["habit_bias"])
    rare = counts[len(habits) - 1 :]
    habits = np.concatenate([habits[:-1], habits[-1] * rare / rare.sum()])
    say = _MOST_SAY * counts.sum() / (counts.sum() + _SEQUELS_FOR_HALF_OF_IT)
    return softmax((1 - say) * np.log(probabilities + 1e-5) + say * np.log(habits + 1e-5))


def _keys(text: str) -> Array:
    """Hashes, so that a model keeps no words. The first word counts twice: it often tells the kind of cause."""
    words = _WORD.findall(_NUMBER.sub("0", text.lower()))[:_WORDS_READ]
    return np.array(sorted({zlib.crc32(word.encode()) for word in (*words, "^" + "".join(words[:1]))}), np.uint32)


def _rows(vocabulary: Array, keys: Array) -> Array:
    rows = vocabulary.searchsorted(keys)
    return rows[vocabulary.take(rows, mode="clip") == keys] if len(vocabulary) else rows[:0]
