"""Times in sentences written for these tests. Unless a test says otherwise, they are dated Friday 12 March 2010."""

import random

import pytest

from sequela.extractors.grounding.times import find_times
from sequela.extractors.grounding.times.periods import Period, holding, time_of
from sequela.extractors.grounding.times.pieces import pieces_of
from sequela.extractors.grounding.times.ranges import expressions_in
from sequela.extractors.grounding.times.resolution import resolve, time_for
from sequela.extractors.passage import Passage
from sequela.extractors.records import Document, Time
from sequela.extractors.tagger.network import Tagged
from sequela.extractors.tagger.words import blank_pipeline, words_of
from support import grows_linearly

FRIDAY = "2010-03-12"


def extracted(news, text, date):
    return news.extract([Document("tests", "1", text, None, date, {})])[0]


def values(news, text, date=FRIDAY):
    return [entity.time.value for entity in extracted(news, text, date).entities if entity.time]


def dated(news, text, date=FRIDAY):
    return {event.action: event.time and event.time.value for event in extracted(news, text, date).events}


def normalised(text):
    """With no tagger and no document."""
    return [time_for(each, resolve(each, None)) for each in expressions_in(pieces_of(text, 0, len(text)))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("January 5, 1987", "1987-01-05"),
        ("5th of Jan. 1987", "1987-01-05"),
        ("MONDAY, JAN . 5 , 1987", "1987-01-05"),
        ("5-Jan-1987", "1987-01-05"),
        ("1987-01-05", "1987-01-05"),
        ("25/01/1987", "1987-01-25"),
        ("1.25.1987", "1987-01-25"),
        ("January of 1987", "1987-01"),
        ("the third quarter of 1987", "1987-Q3"),
        ("December seventh, nineteen forty-one", "1941-12-07"),
        ("summer 1987", "1987-SU"),
        ("the winter of 1941-42", "1941-WI"),
        ("the 1980's", "198X"),
        ("the mid-1990s", "1993/1996"),
        ("the nineteenth century", "18XX"),
        ("the second half of the 19th century", "1850/1899"),
        ("the 3rd millennium BCE", "-2XXX"),
        ("c. 1200", "1200~"),
        ("1 BCE", "0000"),
        ("15 March 44 B.C.", "-0043-03-15"),
        ("A.D. 79", "0079"),
        ("12,000 BC", "Y-11999"),
        ("the 480s BC", "-0488/-0479"),
        ("1914–18", "1914 1918"),
        ("1999-00", "1999 2000"),
        ("from 499 to 449 BC", "-0498 -0448"),
        ("the 5th-4th centuries BC", "-04XX -03XX"),
        ("AD 43-410", "0043 0410"),
        ("between 3 and 5 May 1942", "1942-05-03 1942-05-05"),
        ("March 3-5, 1942", "1942-03-03 1942-03-05"),
        ("December to February 1942", "1941-12 1942-02"),
        ("March 5", "XXXX-03-05"),
        ("two years", "P2Y"),
        ("two and a half hours", "PT2.5H"),
        ("twenty-five days", "P25D"),
        ("12:30am", "T00:30"),
        ("5 p.m. EST", "T17:00-05:00"),
        ("0800 GMT", "T08:00Z"),
        ("14:30 UTC+5:30", "T14:30+05:30"),
        ("from 11 to 2 pm", "T11:00 T14:00"),
    ],
)
def test_the_grammar_needs_no_tagger(text, expected):
    assert [each.value for each in normalised(text)] == expected.split()


@pytest.mark.parametrize(
    ("text", "earliest", "latest"),
    [
        ("February 2000", 20000201, 20000229),
        ("the 1980s", 19800101, 19891231),
        ("the 1st century AD", 10101, 991231),
        ("the 1st century BC", -990000 + 101, 1231),
        ("the 5th century BC", -4990000 + 101, -4000000 + 1231),
        ("the first half of 1987", 19870101, 19870630),
    ],
)
def test_bounds(text, earliest, latest):
    assert [each[1:] for each in normalised(text)] == [(earliest, latest)]


def test_one_value_has_one_pair_of_bounds():
    days = random.Random(1).sample(range(-800_000, 800_000), 300) + list(range(-800, 800, 3))
    units = ("day", "week", "month", "season", "quarter", "half", "year", "decade", "century", "millennium")
    seen = {}
    for day in days:
        inside = time_of(Period("day", day)).earliest
        for unit in units:
            found = time_of(holding(day, unit))
            assert found.earliest <= inside <= found.latest
            assert seen.setdefault(found.value, found) == found


@pytest.mark.parametrize(
    "text",
    ["30 February 2010", "03/04/2020", "2010-13-45", "0 BC", "25:61", "9" * 5000 + " years ago", "a few days ago"],
)
def test_impossible_and_unclear_times_have_no_value(text):
    assert not any(normalised(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The minister resigned yesterday.", "2010-03-11"),
        ("The minister resigned last night.", "2010-03-11TNI"),
        ("The minister resigned on Tuesday.", "2010-03-09"),
        ("The minister resigned on Friday.", "2010-03-12"),
        ("The minister will resign on Tuesday.", "2010-03-16"),
        ("The minister resigned last Friday.", "2010-03-05"),
        ("The minister resigned in November.", "2009-11"),
        ("The minister will resign in November.", "2010-11"),
        ("The minister resigned last March.", "2009-03"),
        ("The minister resigned on Oct . 19 .", "2009-10-19"),
        ("The minister resigned earlier this month.", "2010-03"),
        ("The minister resigned this week.", "2010-W10"),
        ("The minister resigned two years ago.", "2008"),
        ("The minister resigned over the weekend.", "2010-03-06/2010-03-07"),
        ("The minister resigned in March of last year.", "2009-03"),
        ("The minister will resign in three weeks.", "2010-W13"),
        ("They built the bridge in three weeks.", "P3W"),
        ("The bomb exploded at 5:30 p.m. EST on Tuesday.", "2010-03-09T17:30-05:00 2010-03-09"),
        ("Sales rose in the fourth quarter of 2009 from a year earlier.", "2009-Q4 2008-Q4"),
        ("He was jailed in 1985. Police said today that he escaped in January.", "1985 2010-03-12 2010-01"),
        ("In January 1942 the army invaded. The city fell in March.", "1942-01 1942-03"),
        ("On 3 May 1942 the fleet sailed. Two days later it sank.", "1942-05-03 1942-05-05"),
    ],
)
def test_relative_times(news, text, expected):
    assert values(news, text) == expected.split()


@pytest.mark.parametrize(
    "text",
    [
        "Theresa May said that they may march on the capital.",
        "About 1500 troops boarded Flight 1549.",
        "The council passed Resolution 1973.",
        "USA Today interviewed a 45-year-old man and his brother, aged 45.",
        "Prices recently began to fall, and the Sunday Times is now cheaper.",
        "It costs $2010 at example.org/2009/shop.",
    ],
)
def test_other_things_are_not_times(news, text):
    assert values(news, text) == []


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        ("2010-03-12T23:30:00-08:00", ["2010-03-11", "2010-02", "2009"]),
        ("2010-03", ["2010-02", "2009"]),
        ("2010", ["2009"]),
        (None, []),
    ],
)
def test_no_time_is_finer_than_the_documents_date(news, date, expected):
    assert values(news, "It rained yesterday. It snowed last month. It flooded last year.", date) == expected


def test_an_undated_document_gives_no_bounds(news):
    found = extracted(news, "The minister resigned on March 5.", None)
    assert [entity.time for entity in found.entities if entity.time] == [Time("XXXX-03-05")]
    assert [event.time for event in found.events] == [None]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Police arrested two men on Tuesday.", {"arrest": "2010-03-09"}),
        ("The bomb exploded at 5 pm on Tuesday.", {"explode": "2010-03-09T17:00"}),
        ("He ruled the country from 1914 to 1918.", {"rule": "1914/1918"}),
        ("A bomb exploded on Tuesday, killing five people.", {"explode": "2010-03-09", "kill": "2010-03-09"}),
        ("On Monday, rebels seized the town and burned the school.", {"seize": "2010-03-08", "burn": "2010-03-08"}),
        ("Five people were killed in Tuesday's attack.", {"kill": "2010-03-09", "attack": "2010-03-09"}),
        ("He condemned the September 11 attacks.", {"condemn": None, "attack": "2001-09-11"}),
        ("They remember the 2004 Sumatra earthquake.", {"remember": None, "earthquake": "2004"}),
        ("Police said on Monday that the man had robbed a bank.", {"say": "2010-03-08", "rob": None}),
        ("Rebels have killed 500 people since 2004.", {"kill": "2004/2010-03-12"}),
        ("Rebels killed ten people in the past five days.", {"kill": "2010-03-07/2010-03-12"}),
        ("The company will close the plant by 2030.", {"close": None}),
        ("They will guard the bridge until May.", {"guard": None}),
        ("They built the bridge before the 1990s.", {"build": None}),
        ("They guarded the bridge for two years.", {"guard": None}),
    ],
)
def test_events_are_dated(news, text, expected):
    found = dated(news, text)
    assert {action: found[action] for action in expected} == expected


def test_nothing_has_happened_after_its_report(news):
    events = extracted(news, "Officials praised the 2014 election and England's 2018 bid.", FRIDAY).events
    assert "2014" in [event.time.value for event in events if event.time]
    assert not [event for event in events if event.status == "happened" and event.time]


def untagged(text):
    """A passage of one sentence, in which every word is a date to the tagger."""
    words = words_of(NLP.tokenizer(text), text)
    count = len(words.texts)
    entities = [(at, at + 1, "DATE") for at in range(count)]
    return Passage(text, Tagged(words, [(0, count)], ["NN"] * count, ["dep"] * count, list(range(count)), entities, []))


NLP = blank_pipeline()


def test_odd_text_raises_nothing_and_gives_sound_times():
    parts = [
        "the",
        "of",
        "in",
        "on",
        "at",
        "to",
        "and",
        "-",
        "–",
        "/",
        ",",
        ".",
        "'",
        "'s",
        "(",
        ")",
        "last",
        "next",
        "this",
        "that",
        "early",
        "mid",
        "end",
        "circa",
        "c.",
        "fiscal",
        "first",
        "3rd",
        "half",
        "quarter",
        "century",
        "year",
        "years",
        "days",
        "ago",
        "later",
        "a",
        "two",
        "million",
        "0",
        "5",
        "31",
        "99",
        "1914",
        "9999",
        "1980s",
        "00s",
        "999999999",
        "1.5",
        "12:30",
        "24:00",
        "pm",
        "GMT",
        "+",
        "BC",
        "AD",
        "BP",
        "May",
        "Feb.",
        "Tuesday",
        "night",
        "today",
        "weekend",
        "winter",
        "Q",
        "1/2/03",
        "2010-02-30",
        "T",
        "٣",
        "²",
        "İ",
        "noon",
        "o'clock",
    ]
    rng, bounds = random.Random(2), {}
    for _ in range(1500):
        text = "".join(rng.choice(parts) + rng.choice([" ", " ", " ", ""]) for _ in range(rng.randint(1, 12)))
        passage = untagged(text)
        find_times(passage, rng.choice([FRIDAY, "2010-03", "0001-01-01", "9999-12-31", "-0043", None]))
        for _, _, entity in passage.entities():
            if entity.time:
                assert bounds.setdefault(entity.time.value, entity.time) == entity.time
                assert entity.time.earliest is None or entity.time.earliest <= entity.time.latest
    assert len(bounds) > 50


@pytest.mark.parametrize(
    "piece", ["early ", "the first half of ", "5 May, ", "5 pm ", "1914-", "night of the ", "two "]
)
def test_repetition_takes_linear_time(piece):
    assert grows_linearly(lambda count: find_times(untagged(" ".join([piece] * count)), FRIDAY), 500)
