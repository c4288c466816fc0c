import subprocess
import sys

import pytest

from sequela.ontology.facts import OntologyError
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.vocabulary import PREFIXES


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon.load()


@pytest.fixture
def addition(tmp_path):
    def write(turtle):
        path = tmp_path / "mine.ttl"
        path.write_text("".join(f"@prefix {name}: <{iri}> . " for name, iri in PREFIXES.items()) + "\n" + turtle)
        return path

    return write


def test_a_subclass_knows_its_top_and_inherits_roles(lexicon):
    kill = lexicon.classes["murder-42.1-1"]
    assert (kill.top, kill.parent, kill.roles) == ("murder-42.1", "murder-42.1", ("Agent", "Patient", "Instrument"))
    assert "levin-42" not in lexicon.classes


def test_an_extension_class_is_its_own_top_and_has_propbank_labels(lexicon):
    convict = lexicon.classes["convict-33.4"]
    assert (convict.top, convict.parent, convict.roles) == ("convict-33.4", None, ("Agent", "Patient", "Attribute"))
    assert convict.propbank == {"ARG0": "Agent", "ARG1": "Patient", "ARG2": "Attribute"}


def test_news_senses_come_first_and_minor_ones_last(lexicon):
    assert lexicon.classes_of_verb("attack") == ("attack-60.1", "judgment-33.1-1")
    assert lexicon.classes_of_verb("kill")[0] == "murder-42.1-1"
    assert lexicon.classes_of_verb("claim")[-1] == "murder-42.1"
    assert lexicon.classes_of_verb("zorb") == ()
    assert "step_down" in lexicon.verbs


@pytest.mark.parametrize(
    ("variant", "listed"),
    [("legalise", "legalize"), ("honour", "honor"), ("re-elect", "reelect"), ("instal", "install")],
)
def test_other_spellings_are_found(lexicon, variant, listed):
    assert lexicon.classes_of_verb(variant) == lexicon.classes_of_verb(listed) != ()


@pytest.mark.parametrize(
    ("unlisted", "near"),
    [("exaggerate", "overstate-37.12"), ("re-bomb", "attack-60.1"), ("deport_back", "banish-10.2")],
)
def test_near_classes(lexicon, unlisted, near):
    assert lexicon.classes_of_verb(unlisted) == ()
    assert lexicon.near_classes(unlisted)[0] == near


def test_nothing_is_near_nonsense(lexicon):
    assert lexicon.near_classes("zorb") == lexicon.near_classes("zorb_up") == lexicon.near_classes("") == ()


def test_verbs_of_nouns(lexicon):
    verbs = {"killing": "kill", "explosion": "explode", "death": "die", "dead": "die", "arrival": "arrive"}
    verbs |= {"sale": "sell", "stabbing": "stab", "crackdown": "crack_down", "denuclearization": "denuclearize"}
    assert {noun: lexicon.verb_of_noun(noun) for noun in verbs} == verbs
    for noun in ("earthquake", "war", "storm", "fire", "accident", "killer", "zorb", ""):
        assert lexicon.verb_of_noun(noun) is None


def test_classes_of_nouns(lexicon):
    assert lexicon.classes_of_noun("death") == ("die-42.4-1",)
    assert lexicon.classes_of_noun("storm") == ("weather-57",)
    assert lexicon.classes_of_noun("arrival") == lexicon.classes_of_verb("arrive")
    assert lexicon.classes_of_noun("table") == ()
    assert lexicon.is_event_noun("ceasefire") and not lexicon.is_event_noun("table")


@pytest.mark.parametrize(
    ("lemma", "nominal", "verb_class", "context", "expected"),
    [
        ("kill", False, "murder-42.1-1", "", "Killing"),
        ("claim", False, "murder-42.1", "life", "Killing"),
        ("claim", False, "say-37.7", "", None),
        ("assassinate", False, "murder-42.1", "", "Assassination"),
        ("execute", False, "act-114", "", None),
        ("extermination", True, "murder-42.1", "", "Killing"),
        ("shoot", False, "poison-42.2", "", "Shooting"),
        ("shoot", False, "poison-42.2", "man dead", "Killing"),
        ("shoot_down", False, None, "", "Shootdown"),
        ("attack", False, "attack-60.1", "", "Attack"),
        ("attack", False, "judgment-33.1", "", None),
        ("attack", True, "attack-60.1", "heart", "HealthEvent"),
        ("attack", True, "attack-60.1", "car bomb", "Bombing"),
        ("strike", False, "strike-71.3", "", "Strike"),
        ("strike", False, "hit-18.1", "car pilot", None),
        ("strike", True, "attack-60.1", "", "Attack"),
        ("strike", True, "strike-71.3", "", "Strike"),
        ("strike", True, None, "drone", "Airstrike"),
        ("strike", True, "strike-71.3", "air traffic controller", "Strike"),
        ("crash", True, None, "", "Accident"),
        ("crash", True, None, "plane", "AviationAccident"),
        ("crash", False, "bump-18.4", "train bus", "RailAccident"),
        ("crash", False, "bump-18.4", "bus market", "RoadAccident"),
        ("crash", True, None, "stock market", "MarketCrash"),
        ("sink", False, None, "ferry", "MaritimeAccident"),
        ("sink", False, None, "hope", None),
        ("earthquake", True, None, "", "Earthquake"),
        ("hospitalise", False, None, "", "Hospitalization"),
        ("zorb", False, None, "", None),
    ],
)
def test_event_types(lexicon, lemma, nominal, verb_class, context, expected):
    assert lexicon.event_type(lemma, nominal=nominal, verb_class=verb_class, context=context.split()) == expected


def test_a_curators_file_takes_effect(lexicon, addition):
    path = addition("""
        vn:dox-37.90 rdfs:subClassOf vn:levin-37 ; lex:arg0 role:Agent ; lex:member "dox", "Call out", "attack" .
        vn:murder-42.1-90 rdfs:subClassOf vn:murder-42.1 ; lex:role role:Location ; lex:member "defenestrate" .
        type:Doxing rdfs:subClassOf type:Crime ; lex:wholeClass vn:dox-37.90 ; lex:noun "exposé" .
        type:Doxing lex:nounClass vn:dox-37.90 .
        <urn:war> a lex:Noun ; rdfs:label "war" ; lex:baseVerb "fight" .
        <urn:death> a lex:Noun ; rdfs:label "death" .
    """)
    mine = Lexicon.load(path)
    assert mine.version != lexicon.version == Lexicon.load().version
    assert mine.classes_of_verb("call_out")[0] == mine.classes_of_verb("attack")[0] == "dox-37.90"
    assert mine.classes_of_noun("exposé") == ("dox-37.90",)
    assert mine.classes["murder-42.1-90"].roles == ("Agent", "Patient", "Instrument", "Location")
    assert mine.event_type("dox", nominal=False, verb_class=None, context=()) == "Doxing"
    assert mine.event_type("defenestrate", nominal=False, verb_class=None, context=()) == "Killing"
    assert (mine.verb_of_noun("war"), mine.verb_of_noun("death")) == ("fight", None)


@pytest.mark.parametrize(
    ("turtle", "message"),
    [
        ("vn:murder-42.1 lex:member", "not valid Turtle.*line 2"),
        ('vn:murder-42.9 lex:member "zorb" .', "murder-42.9> is not a verb class"),
        ("vn:zorb-1 rdfs:subClassOf vn:murder-42.9 .", "murder-42.9>, which is not defined"),
        ("vn:murder-42.1 rdfs:subClassOf vn:murder-42.1-1 .", "its own subclass"),
        ("type:Killing rdfs:subClassOf type:Massacre .", "its own subclass"),
        ("type:Zorbing rdfs:subClassOf type:Sport .", "Sport>, which is not defined"),
        ('type:Zorbing lex:noun "zorb" .', "Zorbing> is not an event type"),
        ('type:Killing lex:priority "high" .', "whole number"),
        ('vn:murder-42.1 lex:arg0 "Agent" .', "use a role: term"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(addition, turtle, message):
    with pytest.raises(OntologyError, match=f"mine.ttl: .*{message}"):
        Lexicon.load(addition(turtle))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(OntologyError, match=r"absent\.ttl: cannot be read"):
        Lexicon.load(tmp_path / "absent.ttl")


def test_loading_does_not_import_rdflib():
    code = "import sys; from sequela.ontology.lexicon import Lexicon; Lexicon.load(); sys.exit('rdflib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
