"""Each sort of addition in examples/curator.ttl, through the real taggers, against the same text without it."""

import pytest
from curating import EXAMPLE, NEWS, OURS, RECORDS, SETTINGS, put, turtle

import sequela
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.vocabulary import BODY, HERITAGE, RULE
from sequela.queries.prediction.generalisation import Generaliser
from sequela.queries.prediction.records import Frame

KABUL = "https://sws.geonames.org/1138958/"
MORE = """
vn:knife-1 a owl:Class ; rdfs:subClassOf vn:murder-42.1 ; lex:member "assassinate" ; lex:arg1 role:Maleficiary .
vn:rare-1 a owl:Class ; rdfs:subClassOf vn:levin-37 ; lex:minorMember "arrest" .
vn:invade-60.2 sq:retracts [ lex:member "invade" ] .
vn:beg-58.2 lex:member "fire" .
"""
OTHERS = {
    "subclass": "Gunmen assassinated the mayor.",
    "minor": "Police arrested two men.",
    "barred": "The army invaded the province.",
    "outright": "The board fired the director.",
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Each text's extraction without the additions, and with them."""
    folder = put(tmp_path_factory.mktemp("curated"), [EXAMPLE])
    turtle(folder / "additions" / "more.ttl", MORE)
    news = NEWS + [{"id": id, "text": text} for id, text in OTHERS.items()]
    found = {}
    for store in (None, folder):
        for each in (*sequela.extract(news, store=store), *sequela.extract(RECORDS, store=store, **SETTINGS)):
            found.setdefault(each.document.id, []).append(each)
    return found


def roles(event):
    return {argument.propbank: argument.role for argument in event.arguments}


def iris(extraction):
    return {entity.referent.iri for entity in extraction.entities if entity.referent}


@pytest.mark.parametrize(
    ("id", "verb_class"),
    [
        ("verb", "banish-10.2"),
        ("moved", "bully-59.5"),
        ("class", "dox-37.90"),
        ("subclass", "knife-1"),
        ("outright", "beg-58.2"),
    ],
)
def test_verbs_and_classes(read, id, verb_class):
    before, after = (each.events[0].verb_class for each in read[id])
    assert before != after == verb_class


def test_a_minor_member_yields_and_a_verb_taken_out_is_not_guessed_back(read):
    assert {each.events[0].verb_class for each in read["minor"]} == {"prosecute-33.2"}
    before, after = (each.events[0].verb_class for each in read["barred"])
    assert before == "invade-60.2" != after


def test_types(read):
    for id in ("class", "noun"):
        before, after = ({event.event_type for event in each.events} for each in read[id])
        assert "OnlineHarassment" in after - before
    assert read["subclass"][1].events[0].event_type == "Assassination"


def test_role_mappings(read):
    assert [roles(each.events[0])["ARG1"] for each in read["role"]] == ["Theme", "Patient"]
    assert roles(read["class"][1].events[0]) == roles(read["subclass"][1].events[0])
    assert roles(read["class"][1].events[0]) == {"ARG0": "Agent", "ARG1": "Maleficiary"}


def test_causal_patterns(read):
    before, after = read["pattern"]
    (link,) = after.links
    text = after.document.text
    assert (link.cause.of(text), link.effect.of(text), link.kind) == ("riots", "resigned", "cause")
    assert (link.rule, link.confidence) == (RULE["hard-on-the-heels-of"], 0.9)
    assert link not in before.links


@pytest.mark.parametrize(
    ("id", "iri"), [("name", OURS + "zwf"), ("body", BODY.NATO), ("alias", KABUL), ("place", OURS + "camp-larkspur")]
)
def test_aliases(read, id, iri):
    before, after = map(iris, read[id])
    assert iri in after - before


def test_thesauri(read):
    before, after = (each.events[0].arguments[-1] for each in read["thesaurus"])
    assert (before.kind, before.term) == (None, None)
    assert (after.kind, after.term.iri, after.term.label) == ("aircraft.n.01", OURS + "quadcopter", "quadcopter")
    for id, iri in (("fauld", HERITAGE.enclosure), ("stance", OURS + "sheep-stance")):
        before, after = ([term.iri for term in each.site.terms] for each in read[id])
        assert before != after == [iri]


def test_a_curators_place_generalises_to_those_that_it_lies_in():
    frame = Frame("arrive", place=OURS + "camp-larkspur")
    before, after = (set(Generaliser(Lexicon.load(*files)).features(frame)) for files in ((), (EXAMPLE,)))
    assert {f"place {KABUL}", "place https://sws.geonames.org/1149361/"} <= after - before


def test_the_rest_is_read_as_before(read):
    for id in ("quake", "camp", "cairn"):
        assert read[id][0] == read[id][1]
