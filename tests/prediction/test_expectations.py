"""Common sense: the shipped network, and learning one from lessons."""

import numpy as np
import pytest

import sequela
from sequela.extractors.meaning import Encoder
from sequela.queries.prediction import expectations, teaching, vectors
from sequela.queries.prediction.calibration import fit_trends

VERBS = ["kill", "resign", "recall", "evacuate", "never-taught"]
EVEN = np.full(len(VERBS), 1 / len(VERBS))


def likeliest(sense, cause, verbs=VERBS, shares=EVEN, by="reported"):
    odds = getattr(expectations.ArchiveSense(sense, verbs, shares), by)(Encoder().encode([cause])[0])
    assert np.isclose(odds.sum(), 1) and odds.min() > 0
    return verbs[odds.argmax()]


@pytest.mark.parametrize("by", ["reported", "expected"])
def test_each_cause_has_its_own_likeliest_verb(by):
    causes = ["a coach rolls down a gorge", "a minister's expenses scandal", "a carmaker finds faulty airbags"]
    assert [likeliest(expectations.shipped(), each, by=by) for each in causes] == ["kill", "resign", "recall"]


def test_an_archive_decides_between_synonyms():
    sense, verbs = expectations.shipped(), ["quit", "resign"]
    assert likeliest(sense, "an election defeat", verbs, np.array([0.98, 0.02])) == "quit"
    assert likeliest(sense, "an election defeat", verbs, np.array([0.02, 0.98])) == "resign"


def test_lessons_are_learned(tmp_path):
    verbs = [f"verb{at}" for at in range(expectations.AXES + 2)]
    lines = [f"storm number {at}\tmop {verbs[at % len(verbs)]}" for at in range(400)]
    lines += [f"bribery case {at}\tblush {verbs[at % len(verbs)]}" for at in range(400)]
    (tmp_path / "verbs.tsv").write_text("\n".join(lines))
    (tmp_path / "effects.tsv").write_text("\n".join(["a storm\tblush:face", "a bribe\tmop:floor"] * 200))
    teaching.teach(tmp_path, tmp_path / "sense.npz")
    sense, even = expectations.Expectations(tmp_path / "sense.npz"), np.array([0.5, 0.5])
    assert [likeliest(sense, each, ["mop", "blush"], even) for each in ("a gale", "corruption")] == ["mop", "blush"]
    assert likeliest(sense, "a storm", ["mop", "blush"], even, "expected") == "blush"


def test_a_kept_vector_gives_its_meaning_back():
    meanings = Encoder().encode(["a flood", "a coup"])
    kept, basis = vectors.reduced(meanings)
    assert np.allclose((vectors.restored(kept, basis) * meanings).sum(1), 1, atol=0.02)


def test_what_is_recalled_fits_the_cause():
    causes = ("Listeria is found in cheese", "A carmaker finds a steering fault")
    food, cars = (" ".join(each.text for each in sequela.predict(cause).predictions) for cause in causes)
    assert "recalls vehicles" in cars and "vehicles" not in food


def test_an_action_that_has_become_commoner_counts_for_more():
    trends = fit_trends(np.full((200, 3), 1 / 3), np.repeat([0, 1], [133, 67]))
    assert trends[0] > 1.5 and np.isclose(trends[1], 1, atol=0.01) and trends[2] < 0.2


def test_the_dead_are_where_the_attack_lands():
    first = sequela.predict("Turkey shells Syrian villages").predictions[0]
    assert (first.action, first.place.text) == ("kill", "Syria")


def test_a_peaceful_cause_does_not_predict_deaths_or_itself():
    for cause in ("Nurses go on strike in Portugal", "Students protest against fees in Peru"):
        forecast = sequela.predict(cause)
        assert forecast.predictions[0].action not in ("kill", "die", forecast.event.action)
