"""Most texts are marked up with the entities that a tagger gives, right or wrong: "[Paris|GPE]", or "[Paris]"."""

import re

import pytest

from sequela.extractors.grounding.places import PlaceLinker
from sequela.extractors.passage import Passage
from sequela.extractors.records import Document, Referent
from sequela.extractors.tagger.network import Tagged
from sequela.extractors.tagger.words import blank_pipeline, sentences, words_of
from sequela.ontology.facts import OntologyError
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.world import gazetteer
from support import grows_linearly

MARK = re.compile(r"\[([^]|]+)\|?(\w*)]")
TOKENIZER = blank_pipeline().tokenizer


@pytest.fixture(scope="module")
def linker():
    return PlaceLinker(Lexicon.load().facts)


def passage_of(marked):
    text = MARK.sub(r"\1", marked)
    words = words_of(TOKENIZER(text), text)
    first, last = ({offset: at for at, offset in enumerate(side)} for side in (words.starts, words.ends))
    entities, removed = [], 0
    for mark in MARK.finditer(marked):
        start = mark.start() - removed
        entities.append((first[start], last[start + len(mark[1])] + 1, mark[2] or "GPE"))
        removed += len(mark[0]) - len(mark[1])
    count = len(words.texts)
    tags = ["NNP" if word[0].isupper() else "NN" for word in words.texts]
    parts = (words, list(sentences(words, text)), tags, ["obj"] * count, list(range(count)), entities, [])
    return Passage(text, Tagged(*parts))


def describe(referent):
    """A country by its code, and anything in one by its kind, its code and, in America, its state."""
    if referent.iri is None:
        return "unsure"
    place = above = gazetteer.place(referent.iri)
    if place.country is None:
        return place.name
    code = gazetteer.country(place.country).code
    while code == "US" and above.parent and above.kind != "region":
        above = gazetteer.place(above.parent)
    state = f" {above.name}" if code == "US" and above.kind == "region" else ""
    return code if place.kind == "country" else f"{place.kind} {code}{state}"


def links(linker, marked):
    passage = passage_of(marked)
    linker.link(passage)
    return {each.span.of(passage.text): describe(each.referent) for *_, each in passage.entities() if each.referent}


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("Crowds filled [Paris].", "Paris", "city FR"),
        ("Hail fell on [Paris], [Texas].", "Paris", "city US Texas"),
        ("Hail fell on [Paris , Texas] .", "Paris", "city US Texas"),
        ("Hail fell on [Paris] in [Texas].", "Paris", "city US Texas"),
        ("The governor of [Texas] flew to [Paris].", "Paris", "city FR"),
        ("Hail fell on [London] ([Ontario]).", "London", "city CA"),
        ("Hail fell on [Lebanon], [Ohio].", "Lebanon", "city US Ohio"),
        ("Hail fell on [Nevada], [Missouri] and [Iowa].", "Nevada", "region US Nevada"),
        ("Hail fell on [Louisville], Ky., at noon.", "Ky.", "region US Kentucky"),
        ("Hail fell on [Tours], [Kansas].", "Tours", "unsure"),
        ("Hail fell on [Springfield].", "Springfield", "unsure"),
        ("Hail fell on [Georgia].", "Georgia", "unsure"),
        ("[Russian|NORP] tanks left [Georgia].", "Georgia", "GE"),
        ("[Georgia] mourns as [Atlanta] floods.", "Georgia", "region US Georgia"),
        ("Hail fell on the state of [Georgia].", "Georgia", "region US Georgia"),
        ("Rebels took [Tripoli].", "Tripoli", "city LY"),
        ("The [Lebanese|NORP] army took [Tripoli].", "Tripoli", "city LB"),
        ("Rain fell on [Pakistan]'s [Hyderabad].", "Hyderabad", "city PK"),
        ("[Washington] warned [Iran].", "Washington", "city US District of Columbia"),
        ("Fires spread in [Washington] and [Oregon].", "Washington", "region US Washington"),
        ("Hail fell on [Kandahar].", "Kandahar", "city AF"),
        ("Hail fell on [Kandahar] province.", "Kandahar", "region AF"),
        ("Hail fell on [Cook County], [Illinois].", "Cook County", "district US Illinois"),
        ("Hail fell on [Oklahoma].", "Oklahoma", "region US Oklahoma"),
        ("Hail fell on [southern Lebanon|LOC].", "Lebanon", "LB"),
        ("A barge sank in the [Mississippi].", "Mississippi", "feature US"),
        ("Prices rose in [the Middle East|LOC].", "Middle East", "Middle East"),
        ("[N.Korea] tests a rocket", "N.Korea", "KP"),
        ("hail fell on [baghdad].", "baghdad", "city IQ"),
        ("A storm hit the [Haitian|NORP] coast.", "Haitian", "HT"),
        ("Two [Scots|NORP] won.", "Scots", "region GB"),
        ("An [anti-American|NORP] crowd met.", "American", "US"),
        ("A [Franco-German|NORP] plan failed.", "Franco", "FR"),
        ("A U.S.-led force landed.", "U.S.", "US"),
        ("A Tokyo-based bank failed.", "Tokyo", "city JP"),
        ("Talks with [Syria|ORG] failed.", "Syria", "SY"),
        ("Hail fell on South [Sudan].", "South Sudan", "SS"),
        ("[Edmonton police|ORG] shut a road.", "Edmonton", "city CA"),
        ("EXPORTS TO BRAZIL FALL", "BRAZIL", "BR"),
    ],
)
def test_links(linker, text, name, expected):
    assert links(linker, text).get(name) == expected


@pytest.mark.parametrize(
    "text",
    [
        "[Muslim|NORP] and [Kurdish|NORP] leaders met a [Republican|NORP].",
        "She speaks [French|NORP] at an [English|NORP]-language school.",
        "A [Native American|NORP] leader spoke.",
        "[Michael Jordan|PERSON] told the [New York Times|ORG] that [Jordan] would retire.",
        "[Michael|PERSON] Jordan retired.",
        "[Jordan] [Smith|PERSON] joined [Manchester] City.",
        "They gave us [turkey]. Nice weather followed. Reading is fun.",
        "TELL [US] WHY CAR SALES FELL",
        "The [White House] blamed the [West|LOC].",
        "A shop on [Boston] Street burned.",
        "Hail fell on [Qwertyville].",
        "",
    ],
)
def test_no_link(linker, text):
    assert links(linker, text) == {}


def test_one_sense_a_document(linker):
    passage = passage_of("[Paris] shuts its schools. Hail fell on [Paris], [Texas].")
    linker.link(passage)
    first, second, _ = (entity.referent for *_, entity in passage.entities())
    assert first == second
    assert describe(first) == "city US Texas"


def test_an_ambiguous_name_is_not_shared_between_documents(linker):
    passage = passage_of("Hail fell on [SPRINGFIELD].")
    linker.link(passage)
    assert passage.entities()[0][2].referent == Referent("Place", "Springfield", local=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("KABUL (Reuters) - Snow closed the airport.", "city AF"),
        ("ATHENS, Ga. — Snow closed the airport.", "city US Georgia"),
        ("Snow closes airport\n\nOSLO, March 3 - Flights were halted.", "city NO"),
        ("Monday, May 4, 2020\n\nLima — Flights were halted.", "city PE"),
        ("TOKYO/SEOUL (AP) -- Talks failed.", "city JP"),
        ("Monday, May 4, 2020\n\nFlights were halted.", None),
        ("Iraq: Talks fail", None),
        ("JAPAN - TALKS FAIL", None),
        ("Paris (France) is calm.", None),
    ],
)
def test_datelines(linker, text, expected):
    dateline = linker.link(passage_of(text))
    assert (dateline and describe(dateline)) == expected


def curated(tmp_path, turtle):
    (tmp_path / "places.ttl").write_text(
        "@prefix sq: <https://w3id.org/sequela/core#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix gn: <https://www.geonames.org/ontology#> ."
        "@prefix wgs84: <http://www.w3.org/2003/01/geo/wgs84_pos#> . @prefix : <https://example.org/> ." + turtle
    )
    return PlaceLinker(Lexicon.load(tmp_path / "places.ttl").facts)


def test_curators_add_aliases_and_places(tmp_path):
    linker = curated(
        tmp_path,
        """<https://sws.geonames.org/1138958/> skos:altLabel "Caubul" .
        :paris a sq:Place ; rdfs:label "Paris" ; wgs84:lat 1.5 ; wgs84:long -2 ; gn:parentFeature :camp .
        :camp a sq:Place ; rdfs:label "Camp Larkspur" ; gn:parentFeature :paris .""",
    )
    passage = passage_of("Trucks left Caubul for [Paris] and [Camp Larkspur|ORG].")
    linker.link(passage)
    kabul, paris, camp = (entity.referent for *_, entity in passage.entities())
    assert (kabul.name, kabul.geonames) == ("Kabul", 1138958)
    assert paris == Referent("Place", "Paris", "https://example.org/paris", lat=1.5, lon=-2)
    assert camp == Referent("Place", "Camp Larkspur", "https://example.org/camp")
    assert links(linker, "Hail fell on [Paris], [Texas].")["Paris"] == "city US Texas"


@pytest.mark.parametrize("latitude", ['"north"', "91", '"NaN"'])
def test_a_bad_coordinate_names_its_file(tmp_path, latitude):
    with pytest.raises(OntologyError, match=r"places\.ttl.*degrees"):
        curated(tmp_path, f':camp a sq:Place ; rdfs:label "Camp" ; wgs84:lat {latitude} ; wgs84:long 0 .')


def test_a_long_list_takes_linear_time(linker):
    piece = "[Springfield], [Paris], [Georgia], Ky., New New "
    assert grows_linearly(lambda count: linker.link(passage_of(piece * count)), 500)


def test_with_the_tagger(news):
    text = "KABUL (Reuters) - A bomb killed two German soldiers in Herat on Monday."
    (found,) = news.extract([Document("test", "1", text, None, None, {})])
    entities = {entity.span.of(text): entity for entity in found.entities}
    assert found.dateline.geonames == 1138958
    assert entities["German"].is_nationality
    assert [describe(entities[name].referent) for name in ("German", "Herat")] == ["DE", "city AF"]
