"""The rules that follow the record tagger, on marks that are written by hand."""

import re

import pytest

from sequela.extractors.archaeology.extractor import Interpreter
from sequela.extractors.archaeology.marks import Mark, Marked, MarkedEvent, MarkedLink
from sequela.extractors.records import Document, Span
from sequela.ontology.lexicon import Lexicon
from support import grows_linearly

KINDS = ("SURVEY", "EXCAVATION", "FIND", "VISIT", "DESCRIPTION", "CREATION", "ALTERATION")


@pytest.fixture(scope="module")
def read():
    interpreter = Interpreter(Lexicon.load())

    def read(marked_up, date=None, **fields):
        """Marks are [words|LABEL] or [words|LABEL slot]. The text is one sentence, and slots are its first event's."""
        text, marks, triggers, links = "", [], [], []
        for plain, words, label, slot in re.findall(r"([^\[]*)(?:\[(.*?)\|(\w+) ?(\w*)\])?", marked_up):
            text += plain + words
            span = Span(len(text) - len(words), len(text))
            if label in KINDS:
                triggers.append((span, label))
            elif label:
                links += [MarkedLink(slot, len(marks), 0.9)] if slot else []
                marks.append(Mark(span, label, 0.9))
        events = [
            MarkedEvent(span, Span(0, len(text)), kind, "happened", 0.9, () if at else tuple(links))
            for at, (span, kind) in enumerate(triggers)
        ]
        return interpreter.interpret(Document("c", "1", text, None, date, fields), Marked(tuple(marks), tuple(events)))

    return read


def filling(found, slot):
    return [each.span.of(found.document.text) for each in found.events[0].arguments if each.slot == slot]


def labelled(found, label):
    return [entity for entity in found.entities if entity.label == label]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("27 April 1960", "1960-04-27"),
        ("3/4/1960", "1960-04-03"),
        ("24.vi.1916", "1916-06-24"),
        ("Jany. 1859", "1859-01"),
        ("6/1972", "1972-06"),
        ("2004-03-05", "2004-03-05"),
        ("2004-03", "2004-03"),
        ("1904-06", "1904/1906"),
        ("1968-9", "1968/1969"),
        ("1899-01", "1899/1901"),
        ("1997/8", "1997/1998"),
        ("5-9 July 1993", "1993-07-05/1993-07-09"),
        ("1920s", "192X"),
        ("c.1850", "1850~"),
        ("1100 - 800BC", "-1099/-0799"),
        ("640 and 570 BC", "-0639/-0569"),
        ("29.1.26", "XX26-01-29"),
        ("Nov. 83", "XX83-11"),
        ("7 Sept 26", "XX26-09-07"),
        ("'26", "XX26"),
        ("31.2.1950", None),
        ("4/27/1960", None),
        ("2490 +/- 50 BP", None),
        ("last year", None),
    ],
)
def test_dates_are_read_as_records_write_them(read, written, value):
    (date,) = labelled(read(f"On [{written}|DATE].", date="2026-06-01"), "DATE")
    assert (date.time and date.time.value) == value


@pytest.mark.parametrize(
    ("context", "value"),
    [
        ("", None),
        ("bought [1931|DATE]", "1926-01-29"),
        ("bought [1831|DATE]", "1826-01-29"),
        ("cleaned in [2015|DATE]", None),
        ("card transcribed [2027|DATE]", None),
        ("bought [1831|DATE] and sold [1931|DATE]", None),
    ],
)
def test_a_short_year_takes_its_century_from_the_text_or_stays_open(read, context, value):
    (event,) = read(f"[Found|FIND] [29.1.26|DATE date], {context}", date="2026-06-01").events
    assert (event.time and event.time.value) == value


def test_an_event_runs_from_its_first_date_to_its_last(read):
    assert (
        read("[Dug|EXCAVATION] in [May|DATE date] and [June 1971|DATE date]").events[0].time.value == "1971-05/1971-06"
    )
    assert read("[Dug|EXCAVATION] from [1901|DATE date] until [1904|DATE date]").events[0].time.value == "1901/1904"


@pytest.mark.parametrize("text", ["[Found|FIND] before [1974|DATE date]", "[Visited|VISIT] by [OS|ORG agent]"])
def test_neither_a_limit_nor_the_records_date_is_an_events_time(read, text):
    assert read(text, date="1990-01-01").events[0].time is None


@pytest.mark.parametrize(
    "text",
    [
        "A [Roman|PERIOD date] [brooch|ARTEFACT patient] was [found|FIND]",
        "A [brooch|ARTEFACT patient] of the [17th century|PERIOD date] was [found|FIND]",
        "A [brooch|ARTEFACT patient], probably dating from the [Iron Age|PERIOD date], was [found|FIND]",
    ],
)
def test_the_age_of_a_thing_is_not_the_date_of_its_finding(read, text):
    found = read(text)
    assert filling(found, "date") == [] and found.events[0].time is None
    assert labelled(found, "ARTEFACT")[0].periods == tuple(labelled(found, "PERIOD"))


def test_a_period_can_date_a_building_and_a_century_a_find(read):
    assert filling(read("[Built|CREATION] in the [Iron Age|PERIOD date]"), "date") == ["Iron Age"]
    assert read("[Found|FIND] in the [19th century|PERIOD date]").events[0].time.earliest // 10000 in (1800, 1801)


@pytest.mark.parametrize(
    ("phrase", "count"),
    [
        ("two [bone pins|ARTEFACT patient]", (2, "exactly")),
        ("at least twenty-one small [beads|ARTEFACT patient]", (21, "at least")),
        ("14 sherds of [Roman|PERIOD] [pottery|ARTEFACT patient]", (14, "exactly")),
        ("[flints|ARTEFACT patient] (3)", (3, "exactly")),
        ("several hundred [beads|ARTEFACT patient]", (None, None)),
        ("two or three [urns|ARTEFACT patient]", (None, None)),
        ("in [1902|DATE] [urns|ARTEFACT patient]", None),
        ("in trench 4 [pits|SITETYPE patient]", None),
        ("a 2 m [ditch|SITETYPE patient] (12)", None),
    ],
)
def test_things_are_counted(read, phrase, count):
    quantity = read(f"They [found|FIND] {phrase}").events[0].arguments[0].quantity
    assert (quantity and quantity[1:]) == count


@pytest.mark.parametrize(
    "items",
    [
        " a [steatite dish|ARTEFACT], two [bone pins|ARTEFACT].",
        " a [steatite dish|ARTEFACT patient] from the [hearth|SITETYPE]; and two bone pins.",
        "\n1. A [steatite dish|ARTEFACT]\n2. Two [bone pins|ARTEFACT]\nThe [cairn|SITETYPE] is turfed over.",
    ],
)
def test_each_item_after_a_colon_is_a_patient(read, items):
    found = read(f"The following were [found|FIND] in [Unst|PLACE place]:{items}")
    assert filling(found, "patient") == ["steatite dish", "bone pins"]
    assert filling(found, "place") == ["Unst"]


def test_a_colon_in_brackets_opens_no_list(read):
    assert filling(read("[Found|FIND] in a field (ref: 12) by the [church|SITETYPE]"), "patient") == []


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("No finds were [recovered|FIND].", "denied"),
        ("Nothing [found|FIND].", "denied"),
        ("Watching brief (May 2009) No pits, walls or finds were [seen|FIND]", "denied"),
        ("The trench [revealed|FIND] no features.", "denied"),
        ("The mound has never been [opened|EXCAVATION].", "denied"),
        ("[Excavation|EXCAVATION] is proposed.", "planned"),
        ("The ditch will be [surveyed|SURVEY] next.", "planned"),
        ("It was not [found|FIND] until the spring.", "happened"),
        ("No fewer than six were [found|FIND].", "happened"),
        ("No. 4 was [found|FIND] here.", "happened"),
        ("No wall survives, though a quern was [found|FIND].", "happened"),
    ],
)
def test_what_did_not_happen_says_so(read, text, status):
    assert read(text).events[0].status == status


def test_a_citation_is_nothing(read):
    found = read("A [cist|SITETYPE patient] was [found|FIND] ([RCAHMS|ORG agent] [1914|DATE date], 122).")
    assert [entity.label for entity in found.entities] == ["SITETYPE", "EVENT"]
    assert filling(found, "patient") == ["cist"] and found.events[0].time is None
    assert filling(read("[Watching brief|EXCAVATION] ([CFA|ORG agent], [1995|DATE date])"), "agent") == ["CFA"]


def test_the_forms_of_a_name_are_one_person_whom_records_share(read):
    forms = ("Cluness", "Mr A T Cluness", "A.T. Cluness, Esq.", "A T CLUNESS", "A. Cluness", "ATC")
    people = labelled(read("; ".join(f"[{form}|PERSNAME]" for form in forms)), "PERSNAME")
    assert {person.referent for person in people} == {read("[AT Cluness|PERSNAME]").entities[0].referent}
    assert (people[0].referent.name, people[0].referent.local) == ("A. T. Cluness", False)


def test_namesakes_stay_apart(read):
    forms = ("Mr J Orr", "Mrs Orr", "Mr K Orr", "Orr")
    people = labelled(read("; ".join(f"[{form}|PERSNAME]" for form in forms)), "PERSNAME")
    assert len({person.referent for person in people}) == 4 and people[3].referent.local


def test_initials_belong_with_their_body(read):
    body, person = read("[OS|ORG] ([J L D|PERSNAME])").entities
    assert person.body == body.referent and not person.referent.local
    assert person.referent == read("[Ordnance Survey|ORG] ([JLD|PERSNAME])").entities[1].referent
    assert person.referent != read("[RCAHMS|ORG] ([JLD|PERSNAME])").entities[1].referent
    assert read("[JLD|PERSNAME]").entities[0].referent.local


def test_a_role_says_whose_it_is(read):
    found = read("[Found|FIND] by [A Orr|PERSNAME agent] and the [farmer|ROLE role], [B Reid|PERSNAME agent]")
    (role,) = (each for each in found.events[0].arguments if each.slot == "role")
    assert role.role_of.of(found.document.text) == "B Reid"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The site was [surveyed|SURVEY].", ("The site", "patient")),
        ("The site was [discovered|FIND].", ("The site", "patient")),
        ("The site [yielded|FIND] little.", ("The site", "place")),
        ("A [comb|ARTEFACT patient] was [found|FIND] here.", ("here", "place")),
        ("[Visited|VISIT] by [OS|ORG agent].", ("Visited", "patient")),
        ("A [comb|ARTEFACT patient] was [found|FIND] in [Yell|PLACE place].", ("found", "place")),
        ("A [comb|ARTEFACT patient] was [found|FIND] in [Fife|PLACE place].", None),
        ("A similar [comb|ARTEFACT patient] was [found|FIND].", None),
        ("A [comb|ARTEFACT patient] was [found|FIND] near the site.", None),
        ("The floor was [relaid|ALTERATION].", None),
    ],
)
def test_the_site_is_the_records_own(read, text, expected):
    found = read(text, parish="Yell")
    uses = [(each.span.of(found.document.text), each.site_as) for each in found.events[0].arguments if each.site_as]
    assert uses == ([expected] if expected else [])


def test_the_site_is_the_patient_of_the_verbs_that_it_is_the_subject_of(read):
    found = read("The site was [dug|EXCAVATION] and later [levelled|ALTERATION], and the bones [noted|DESCRIPTION].")
    assert [[each.site_as for each in event.arguments] for event in found.events] == [["patient"], ["patient"], []]


@pytest.mark.parametrize(
    ("phrase", "is_own"),
    [
        ("the [broch|SITETYPE patient]", True),
        ("[Broch of Aithsetter|SITENAME patient]", True),
        ("a [broch|SITETYPE patient]", False),
        ("the [broch|SITETYPE patient] at [Burra|PLACE]", False),
        ("the [cairn|SITETYPE patient]", False),
        ("[Dun Beag|SITENAME patient]", False),
    ],
)
def test_an_entity_may_be_the_site(read, phrase, is_own):
    found = read(f"He [dug|EXCAVATION] {phrase}", name="YELL, AITHSETTER", site_type="BROCH (IRON AGE), MIDDEN")
    assert found.events[0].arguments[0].entity.own_site == is_own


@pytest.mark.parametrize(
    ("trigger", "sense"),
    [
        ("[found|FIND]", ("find", "discover-84", "Find")),
        ("[founded|CREATION]", ("found", "establish-55.5", "Creation")),
        ("[ploughed up|FIND]", ("plough", "discover-84", "Find")),
        ("[trial excavations|EXCAVATION]", ("excavate", "search-35.2", "Excavation")),
        ("[demolished|ALTERATION]", ("demolish", "destroy-44", "Alteration")),
        ("[planned|SURVEY]", ("plan", "investigate-35.4", "Survey")),
    ],
)
def test_the_kind_settles_the_sense(read, trigger, sense):
    (event,) = read(trigger).events
    assert (event.action, event.verb_class, event.event_type) == sense


@pytest.mark.parametrize(
    "piece", ["[found|FIND]: a [pin|ARTEFACT], ", "([A Orr|PERSNAME] ", "[Roman|PERIOD] or ", "[1.1.26|DATE] ", "(Aa "]
)
def test_odd_text_takes_linear_time(read, piece):
    assert grows_linearly(lambda count: read(piece * count), 600)
