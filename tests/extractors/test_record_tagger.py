"""The record tagger: its words and sentences, its decoding, and the shipped model."""

import shutil

import pytest

from sequela.extractors.archaeology.tagging import SHIPPED, RecordTagger, TaggerError
from sequela.extractors.tagger import files
from sequela.extractors.tagger.nesting import Guess, nested
from sequela.extractors.tagger.record_words import split
from support import grows_linearly

NOTES = [
    "The following were found in Yell by Mrs B R Isbister: a stone lamp, three bronze rings.",
    "Visited by OS (AKM) 9 June 1971",
    "England,Kent,Sturry\nPloughed up in 1904 with a palstave.",
    "The cairn was excavated in 1931 by Durham University. No pottery was found.",
    "",
]


@pytest.fixture(scope="module")
def tagger():
    return RecordTagger()


def sentences_of(text):
    words, sentences = split(text)
    return [" ".join(words.texts[start:end]) for start, end in sentences]


def events_of(tagger, text):
    (marked,) = tagger.tag([text])
    return [
        (event.kind, event.status, {(link.slot, marked.entities[link.mark].span.of(text)) for link in event.links})
        for event in marked.events
    ]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Dug by Mr. J. K. Orr, c.1850. Now lost.", ["Dug by Mr . J . K . Orr , c . 1850 .", "Now lost ."]),
        ("It lies to the N. The ditch is 2.5m wide", ["It lies to the N .", "The ditch is 2.5m wide"]),
        ("Orr's card of 29.1.26 (c1926)", ["Orr 's card of 29 . 1 . 26 ( c 1926 )"]),
        ("Wales,Powys,Caersws.\r\nFound. Lost.", ["Wales , Powys , Caersws . ¶ Found . Lost ."]),
        ("Finds:\n- a pin\n- a comb.\nBoth lost", ["Finds : ¶ - a pin ¶ - a comb .", "Both lost"]),
        ("Finds: 1. A pin; 2. A comb", ["Finds : 1 . A pin ; 2 . A comb"]),
        ("Dun Beag\n\nvisited 1921\nSurveyed 1960", ["Dun Beag", "visited 1921", "Surveyed 1960"]),
        ("a wall of the\nlater church", ["a wall of the later church"]),
        (" \n ", []),
    ],
)
def test_words_and_sentences(text, sentences):
    assert sentences_of(text) == sentences


@pytest.mark.parametrize("unit", ["a,", "\n ", "1.", ". A", "a", ":\n"])
def test_splitting_takes_linear_time(unit):
    assert grows_linearly(lambda count: split("x" + unit * count), 20_000)


def test_marks_nest_but_do_not_cross():
    library, university, town = Guess(0.9, 0, 3, 0), Guess(0.8, 0, 2, 0), Guess(0.95, 0, 1, 1)
    assert nested([town, Guess(0.6, 2, 5, 1), university, library], 2) == [library, university, town]


def test_a_mark_takes_over_the_belief_in_near_misses():
    assert nested([Guess(0.5, 0, 2, 0), Guess(0.25, 1, 2, 0), Guess(0.2, 0, 2, 1)], 2) == [Guess(0.75, 0, 2, 0)]


def test_a_list_of_finds(tagger):
    fillers = {("place", "Yell"), ("agent", "Mrs B R Isbister"), ("patient", "stone lamp"), ("patient", "bronze rings")}
    assert events_of(tagger, NOTES[0]) == [("FIND", "happened", fillers)]


def test_a_verbless_visit_and_an_index_card(tagger):
    visit = {("agent", "OS"), ("agent", "AKM"), ("date", "9 June 1971")}
    assert events_of(tagger, NOTES[1]) == [("VISIT", "happened", visit)]
    find = {("place", "England"), ("place", "Kent"), ("place", "Sturry"), ("date", "1904"), ("patient", "palstave")}
    assert events_of(tagger, NOTES[2]) == [("FIND", "happened", find)]


def test_a_town_inside_a_name_is_marked_but_not_linked(tagger):
    (marked,) = tagger.tag([NOTES[3]])
    names = {(mark.span.of(NOTES[3]), mark.label) for mark in marked.entities}
    assert names >= {("Durham University", "ORG"), ("Durham", "PLACE")}
    dig, find = events_of(tagger, NOTES[3])
    assert dig == ("EXCAVATION", "happened", {("patient", "cairn"), ("date", "1931"), ("agent", "Durham University")})
    assert find[:2] == ("FIND", "denied")


def test_results_do_not_depend_on_the_batch(tagger):
    assert tagger.tag(NOTES * 3) == [tagger.tag([note])[0] for note in NOTES] * 3


def test_an_endless_sentence_is_read_in_windows(tagger):
    assert len(events_of(tagger, "a quern was found at Ness in 1902 by Mr Orr, and " * 30)) == 30


def test_a_higher_threshold_keeps_only_the_surer(tagger):
    text = "Possibly noted near the old yards, Kildonan, with slag; Orr's men later robbed the lot."
    low, high = (RecordTagger(threshold=threshold).tag([text])[0] for threshold in (0.0, 0.99))
    assert {mark for mark in low.entities if mark.confidence >= 0.99} == set(high.entities) != set(low.entities)


def test_bad_models_and_thresholds_are_refused(tmp_path):
    with pytest.raises(TaggerError, match="no probability"):
        RecordTagger(threshold=float("nan"))
    with pytest.raises(TaggerError, match="is no model"):
        RecordTagger(tmp_path)
    with pytest.raises(TaggerError, match="model for records"):
        RecordTagger(files.SHIPPED)
    for name in (files.LABELS, files.PIECES):
        shutil.copyfile(SHIPPED / name, tmp_path / name)
    (tmp_path / files.NETWORK).write_bytes(b"cut short")
    with pytest.raises(TaggerError, match="damaged"):
        RecordTagger(tmp_path)
