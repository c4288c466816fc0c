"""Checks on the shipped Turtle, read as the one graph that a store makes of it."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pyoxigraph
import pytest

from sequela.ontology import lexicon as lexicon_module
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.vocabulary import LEX, OWL, PREFIXES, RDF, RDFS, ROLE, SKOS, SQ, TYPE, VN

FOLDER = Path(lexicon_module.__file__).parent
FILES = ("lexical-schema", "verbnet", "verbnet-frames", "news", "event-types", "nouns")
MANUAL = Path(__file__).parents[2] / "docs" / "ontology.md"


@pytest.fixture(scope="module")
def triples():
    return [quad.triple for name in FILES for quad in pyoxigraph.parse(path=FOLDER / f"{name}.ttl")]


@pytest.fixture(scope="module")
def values(triples):
    """Objects, by predicate and then subject."""
    table = defaultdict(dict)
    for subject, predicate, value in triples:
        table[predicate.value].setdefault(subject.value, set()).add(value.value)
    return table


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon.load()


def test_compact_and_free_of_blank_nodes(triples):
    assert len(triples) < 60_000
    assert not any(isinstance(term, pyoxigraph.BlankNode) for triple in triples for term in triple)


def test_every_term_is_declared_and_has_one_label(triples, values):
    iris = {term.value for triple in triples for term in triple if isinstance(term, pyoxigraph.NamedNode)}
    ours = {iri for iri in iris if iri.startswith("https://w3id.org/sequela/")} - {SQ.Event, SQ.participant}
    assert {iri for iri in ours if len(values[RDF.type].get(iri, ())) != 1} == set()
    assert {iri for iri in ours if len(values[RDFS.label].get(iri, ())) != 1} == set()


def test_our_own_terms_are_defined(values):
    own = {iri for iri in values[RDF.type] if iri in LEX or iri in TYPE or iri in ROLE} | set(values[RDFS.isDefinedBy])
    assert own - values[SKOS.definition].keys() == set()


def test_classes_and_roles_are_only_annotated(triples, values):
    """Anything else would use a class or a property as an individual."""
    kinds = values[RDF.type]
    schema = {iri for iri in kinds if kinds[iri] & {OWL.Class, OWL.ObjectProperty}}
    used = {p.value for s, p, o in triples if p.value in LEX and (s.value in schema or o.value in schema)}
    assert {predicate for predicate in used if kinds[predicate] != {OWL.AnnotationProperty}} == set()


@pytest.mark.parametrize(
    ("kind", "link", "root"),
    [(OWL.Class, RDFS.subClassOf, SQ.Event), (OWL.ObjectProperty, RDFS.subPropertyOf, SQ.participant)],
)
def test_hierarchies_have_one_root_and_no_cycle(values, kind, link, root):
    terms = [iri for iri, kinds in values[RDF.type].items() if kind in kinds and iri not in LEX]
    order = TopologicalSorter({iri: values[link].get(iri, ()) for iri in terms}).static_order()
    assert [iri for iri in order if iri not in values[link]] == [root]


def test_extension_classes_have_numbers_of_their_own_and_labelled_roles(values, lexicon):
    added = {VN.local_name(iri) for iri in values[RDFS.isDefinedBy]} & lexicon.classes.keys()
    numbers = [class_id.split("-")[1] for class_id, each in lexicon.classes.items() if each.parent is None]
    for class_id in added:
        number = class_id.split("-")[1]
        assert numbers.count(number) == 1
        assert values[RDFS.subClassOf][VN[class_id]] == {VN[f"levin-{number.split('.')[0]}"]}
        assert "ARG1" in lexicon.classes[class_id].propbank


def test_every_type_is_tied_to_classes_that_its_verbs_are_in(values, lexicon):
    for iri in filter(TYPE.__contains__, values[RDF.type]):
        tied = {VN.local_name(verb_class) for verb_class in values[LEX.verbClass][iri]}
        for verb in values[LEX.verb].get(iri, set()) | values[LEX.verbInClass].get(iri, set()):
            assert tied & {lexicon.classes[each].top for each in lexicon.classes_of_verb(verb)}, (iri, verb)


def test_every_trigger_noun_has_a_class(values, lexicon):
    nouns = set().union(*values[LEX.noun].values(), *values[LEX.cuedNoun].values())
    assert {noun for noun in nouns if not lexicon.classes_of_noun(noun)} == set()


def test_cues_and_cued_triggers_go_together(values):
    assert values[LEX.cue].keys() == values[LEX.cuedNoun].keys() | values[LEX.cuedVerb].keys()


def test_killings_are_under_one_type(values):
    for name in ("Assassination", "Execution", "Massacre", "Murder"):
        assert TYPE.Killing in values[RDFS.subClassOf][TYPE[name]]


def test_the_manuals_examples_work(triples, tmp_path):
    manual = MANUAL.read_text(encoding="utf-8")
    addition = tmp_path / "mine.ttl"
    addition.write_text("".join(re.findall(r"```turtle\n(.*?)```", manual, re.DOTALL)), encoding="utf-8")
    mine = Lexicon.load(addition)
    assert mine.event_type("leak", nominal=True, verb_class=None, context=["address"]) == "Doxing"

    store = pyoxigraph.Store()
    store.bulk_extend(pyoxigraph.Quad(*triple) for triple in triples)
    queries = re.findall(r"```sparql\n(.*?)```", manual, re.DOTALL)
    assert queries and all(list(store.query(query, prefixes=PREFIXES)) for query in queries)
