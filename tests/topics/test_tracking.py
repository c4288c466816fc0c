"""Topics and bursts in made-up streams, through the Python API."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from topic_streams import WORDS, drifting, in_other_zones, records, spoiled, steady, with_burst

import sequela
from sequela import TopicError, find_bursts, track_topics
from sequela.graph.intensity import state

RATES = {"flood": 0.6, "market": 1.5, "match": 1}
BURSTY = with_burst()
SPOILED = [
    pytest.param(documents, id=f"{name}, {len(rates)}")
    for rates in ({"flood": 2}, RATES)
    for name, documents in spoiled(0, rates)
]


def accuracy(found, documents, field="desk"):
    truth = {str(each["id"]): each[field] for each in documents}
    return np.mean([each.topic == truth[found.names.filed_as(each.document)[1]] for each in found.assignments()])


def everything(found):
    return found.bursts, list(found.intervals()), list(found.assignments())


@pytest.mark.parametrize("timed", [False, True])
def test_topics_and_the_burst_are_found_without_labels(timed):
    found = track_topics(with_burst(timed=timed))
    assert sorted(name for topic in found.topics for name in RATES if set(topic.words) <= set(WORDS[name].split())) == [
        *RATES
    ]
    (burst,) = found.bursts
    assert "2020-02-19T12" < burst.start < "2020-02-20T12" and burst.end[:10] == "2020-02-26" and 6 < burst.ratio < 18
    assert set(burst.words) <= set(WORDS["flood"].split()) and len(burst.iris) == burst.documents


def test_a_few_long_articles_do_not_fall_into_one_topic():
    random, documents = np.random.default_rng(0), []
    for number in range(60):
        words = [*(f"t{number % 6}w{at}" for at in random.integers(200, size=60)), *map("w{}".format, range(200))]
        documents.append({"date": f"2020-01-{1 + number // 3:02}", "text": " ".join(words)})
    assert [topic.documents for topic in track_topics(documents, topics=6).topics] == [10] * 6


@pytest.mark.parametrize("documents", SPOILED)
def test_the_way_of_collecting_makes_no_burst(documents):
    assert track_topics(documents, label_field="desk", inference="mean-field").bursts == []
    assert find_bursts(documents, keywords="flood").bursts == []


def test_a_plain_clock_takes_a_batch_at_face_value():
    documents = dict(spoiled(0, {"flood": 2}))["a batch with one time"]
    assert [burst.end for burst in track_topics(documents, topics=1, plain_clock=True).bursts] == [
        "2020-03-01T12:00:00Z"
    ]


def test_a_burst_is_still_found_beside_a_hole():
    found = track_topics(
        [each for each in BURSTY if not "2020-01-15" < each["date"] < "2020-02-18"], label_field="desk"
    )
    assert [(burst.topic, burst.start, burst.end) for burst in found.bursts] == [("flood", "2020-02-20", "2020-02-26")]
    assert not any(each.start < "2020-02-01" < each.end for each in found.intervals())


def test_order_and_time_zones_do_not_matter():
    random, documents = np.random.default_rng(0), with_burst(timed=True)
    mixed = list(random.permutation(in_other_zones(random, documents)))
    assert everything(track_topics(mixed)) == everything(track_topics(documents))


@pytest.mark.parametrize("inference", ["exact", "particle", "mean-field", "full", "kleinberg"])
def test_each_method_gives_rates_states_and_next_arrivals(inference):
    documents = [each for each in with_burst(timed=True) if each["date"] < "2020-02-26"]
    documents = [each for each in documents if each["desk"] != "match" or each["date"] < "2020-02"]
    flood, market, match = track_topics(documents, label_field="desk", inference=inference).topics
    assert [(each.name, each.state) for each in (flood, market, match)] == [
        ("flood", "bursting"),
        ("market", "live"),
        ("match", "quiet"),
    ]
    assert 7 < flood.rate < 20 and 1 < market.rate < 5 and flood.next_due < market.next_due < match.next_due
    wait = datetime.fromisoformat(market.next_due) - datetime.fromisoformat(documents[-1]["date"])
    assert wait / timedelta(days=1) == pytest.approx(np.log(2) / market.rate, rel=0.3)


def test_unlabelled_documents_teach_the_words_that_few_labels_lack():
    labels = {next(each["id"] for each in BURSTY if each["desk"] == topic): topic for topic in RATES}
    alone = accuracy(track_topics(BURSTY, labels=labels), BURSTY)
    assert alone < 0.97 < accuracy(track_topics(BURSTY, labels=labels, learning="semi-supervised"), BURSTY)


def test_topics_beyond_the_labels_are_found_too():
    labels = {each["id"]: "flood" for each in BURSTY[:40] if each["desk"] == "flood"}
    found = track_topics(BURSTY, labels=labels, topics=3)
    sizes = sorted(sum(each["desk"] == topic for each in BURSTY) for topic in RATES)
    assert sorted(topic.documents for topic in found.topics if topic.documents) == sizes
    assert [burst.topic for burst in found.bursts] == ["flood"]


def test_questions_go_to_the_topic_that_has_no_label_yet():
    random = np.random.default_rng(0)
    documents = records(random, steady(random, {"flood": 2, "market": 2, "vote": 0.2}))
    labels = {each["id"]: each["desk"] for each in documents[:60] if each["desk"] != "vote"}
    questions = track_topics(documents, labels=labels, ask=3).questions
    assert len({each.document for each in questions}) == 3 and questions[0].text.split()[0] in WORDS["vote"]


def test_drifting_topics_are_followed():
    documents = drifting(documents=600)
    fixed, moving = (track_topics(documents, label_field="desk", drift=drift) for drift in (False, True))
    assert accuracy(fixed, documents, "truth") < 0.8 and accuracy(moving, documents, "truth") > 0.95


@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize(
    "settings",
    [
        {"inference": "exact"},
        {"inference": "particle"},
        {"inference": "full"},
        {"inference": "mean-field", "drift": True},
    ],
    ids=str,
)
def test_continuing_in_parts_gives_what_one_run_filters(tmp_path, timed, settings):
    documents, one, parts = with_burst(timed=timed), tmp_path / "one", tmp_path / "parts"
    vague = [each | {"title": " ".join(each["title"].split()[3:])} for each in documents[250:]]
    track_topics(documents[:250], label_field="desk", state=one, hindsight=False, **settings)
    parts.write_bytes(one.read_bytes())
    whole = track_topics(vague, state=one, hindsight=False)
    late = vague.pop(195)
    for part in (vague[:201], [late, *vague[190:400]], vague[400:]):
        found = track_topics(part, state=parts, hindsight=False)
    assert everything(found)[1:] == everything(whole)[1:] and found.documents == len(documents) and not found.notices
    assert [burst[2:8] for burst in found.bursts] == [burst[2:8] for burst in whole.bursts] != []


@pytest.mark.parametrize("inference", ["exact", "particle", "mean-field"])
def test_continuing_equals_a_run_with_no_state(tmp_path, inference):
    documents = with_burst(timed=True)
    labels = {each["id"]: each["desk"] for each in documents[:200]}
    documents[200:] = [each | {"title": " ".join(each["title"].split()[3:])} for each in documents[200:]]
    fixed = {
        "levels": [0.5, 1, 3, 12],
        "transition": 0.01,
        "plain_clock": True,
        "inference": inference,
        "hindsight": False,
    }
    track_topics(documents[:300], labels=labels, state=tmp_path / "state", **fixed)
    continued = track_topics(documents[300:], state=tmp_path / "state", hindsight=False)
    assert everything(continued)[1:] == everything(track_topics(documents, labels=labels, **fixed))[1:]


def test_state_skips_what_it_has_seen_and_tells_of_what_is_too_late(tmp_path):
    first = track_topics(BURSTY, state=tmp_path / "state")
    again = track_topics([*BURSTY, BURSTY[0] | {"id": "late"}], state=tmp_path / "state")
    assert again.bursts == first.bursts and again.parameters["new_documents"] == 0
    assert [topic.name for topic in again.topics] == [topic.name for topic in first.topics]
    assert again.notices == ["Documents left out for coming before the days that the state keeps open: 1."]


def test_a_bad_state_is_refused_and_left_alone(tmp_path, monkeypatch):
    path = tmp_path / "state"
    track_topics(BURSTY, label_field="desk", state=path)
    saved = path.read_bytes()
    with pytest.raises(TopicError, match="another --drift"):
        track_topics(BURSTY, state=path, drift=True)
    with pytest.raises(TopicError, match="'vote' is none of the saved topics"):
        track_topics(BURSTY, state=path, labels={BURSTY[-1]["id"]: "vote"})
    with monkeypatch.context() as patch, pytest.raises(TopicError, match="has format 1"):
        patch.setattr(state, "FORMAT", 2)
        track_topics(BURSTY, state=path)
    assert path.read_bytes() == saved
    np.savez(tmp_path / "pickled.npz", sequela_topics=np.array([{}], dtype=object))
    for content in (b"", b"notes", saved[:-40], (tmp_path / "pickled.npz").read_bytes()):
        path.write_bytes(content)
        with pytest.raises(TopicError, match="is damaged, or is no state"):
            track_topics(BURSTY, state=path)
        assert path.read_bytes() == content


def test_keywords_match_whole_words_and_phrases():
    documents = [each | {"title": each["title"].replace("river", "River-Bank")} for each in BURSTY]
    found = find_bursts(documents, keywords=["river bank", "evac*", "goal"])
    assert sorted(burst.topic for burst in found.bursts) == ["evac*", "river bank"]
    with pytest.raises(TopicError, match="no dated document has 'evac'"):
        find_bursts(documents, keywords="evac")


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([], {}, "there are no documents"),
        ([{"text": "Rain."}], {}, "no document has a date"),
        ([each | {"date": "2020-01-01T09:00"} for each in BURSTY], {}, "are dated 2020-01-01T09:00:00Z.*several times"),
        (BURSTY, {"topics": 12, "inference": "exact"}, "12 topics are too many for exact"),
        (BURSTY, {"learning": "supervised"}, "needs labels"),
        (BURSTY, {"label_field": "desks"}, "no document has a single value in the field 'desks'"),
        (BURSTY, {"labels": {"x": "flood"}}, "'x' is no document's id"),
        (BURSTY, {"label_field": "desk", "topics": 2}, "name 3 topics, not 2"),
        (BURSTY, {"levels": [0, 1]}, "levels above 0"),
        (BURSTY, {"transition": float("nan")}, "transition probability"),
        ([{"text": "The", "date": f"2020-01-0{day}"} for day in (1, 2)], {}, "too few words"),
    ],
)
def test_what_cannot_be_tracked_gets_a_message(documents, options, message):
    with pytest.raises(sequela.SequelaError, match=message):
        track_topics(documents, **options)


@pytest.mark.parametrize("count", [2, 3, 12])
@pytest.mark.parametrize("options", [{}, {"drift": True}, {"topics": 2}, {"label_field": "desk", "ask": 50}], ids=str)
def test_a_handful_of_documents_is_enough(count, options):
    found = track_topics(BURSTY[::25][:count], **options)
    assert sum(topic.documents for topic in found.topics) == count and not found.bursts
