"""The export and the reference pages. thorough/ reads them with the OWL API."""

import re

import pytest
from curated import LOOSE, MARKUP, addition
from explored import Page
from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, parse

from sequela.ontology.errors import SequelaError
from sequela.ontology.owl import ONTOLOGY_IRI, ontology_triples
from sequela.ontology.owl.index import OWN, RESERVED, TripleIndex
from sequela.ontology.owl.reference import reference_page
from sequela.ontology.owl.writing import serialised
from sequela.ontology.vocabulary import LEX, OWL, RDF, RDFS, ROLE, RULE, SKOS, TYPE
from sequela.ontology_tools import export_ontology


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return addition(tmp_path_factory.mktemp("curated") / "additions", LOOSE).parent.parent


@pytest.fixture(scope="module")
def triples(store):
    return ontology_triples([store / "additions" / "mine.ttl"])


@pytest.fixture(scope="module")
def index(triples):
    return TripleIndex(triples)


def test_there_is_one_header_and_no_import(index):
    assert [term.value for term, kind in index.pairs(RDF.type) if kind.value == OWL.Ontology] == [ONTOLOGY_IRI]
    assert OWL.imports not in index.uses and NamedNode("https://example.org/mine") not in index.about


def test_every_term_is_declared_and_labelled_and_ours_are_defined(index):
    logical = [name for name in index.uses if OWL.AnnotationProperty not in index.kinds(NamedNode(name))]
    values = {value for _, value in index.pairs(*set(logical) - {RDFS.seeAlso})}
    terms = {*index.about, *map(NamedNode, index.uses), *values} - {NamedNode(ONTOLOGY_IRI)}
    terms = [each for each in terms if isinstance(each, NamedNode) and not each.value.startswith(RESERVED)]
    assert [each for each in terms if not (index.kinds(each) and index.values(each, RDFS.label))] == []
    ours = [each for each in terms if each.value.startswith(OWN) and index.kinds(each) != [OWL.NamedIndividual]]
    assert len(ours) > 1000
    assert [each.value for each in ours if not index.values(each, SKOS.definition)] == [ROLE.Victim]


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Ship", OWL.Class),
        ("flag", OWL.ObjectProperty),
        ("tonnage", OWL.DatatypeProperty),
        ("checkedBy", OWL.AnnotationProperty),
        ("grams", RDFS.Datatype),
        ("heron", OWL.NamedIndividual),
    ],
)
def test_a_terms_kind_is_read_from_its_use(index, name, kind):
    assert index.kinds(NamedNode(f"https://example.org/{name}")) == [kind]


def test_only_what_is_in_force_is_exported(index):
    assert [each.value for each in index.values(NamedNode(RULE.over), LEX.ruleConfidence)] == ["0"]
    assert index.label(NamedNode("https://sws.geonames.org/1138958/")).value == "Kabul"


def test_the_file_holds_exactly_the_triples_and_is_the_same_each_time(store, triples, tmp_path):
    done = export_ontology(tmp_path / "a.OWL", store=store)
    assert (done.format, done.additions, done.outside_dl, done.triples) == ("rdfxml", ["mine"], [], len(triples))
    assert (tmp_path / "a.OWL").read_bytes() == serialised(triples, "rdfxml")
    assert [quad.triple for quad in parse(path=tmp_path / "a.OWL", format=RdfFormat.RDF_XML)] == triples
    assert [quad.triple for quad in parse(serialised(triples, "turtle"), RdfFormat.TURTLE)] == triples


@pytest.mark.parametrize(
    ("predicate", "value"), [(RDFS.label, Literal("page\fbreak")), ("https://example.org/123", BlankNode())]
)
def test_what_rdfxml_cannot_hold_is_refused(predicate, value):
    with pytest.raises(SequelaError, match=r"of type:Flood.*export Turtle"):
        serialised([Triple(NamedNode(TYPE.Flood), NamedNode(predicate), value)], "rdfxml")


def test_a_failed_export_keeps_the_older_file(store, tmp_path):
    (older := tmp_path / "a.ttl").write_text("older")
    addition(tmp_path / "broken" / "additions", "type:Flood rdfs:label")
    for output, options, message in (
        (older, {"store": tmp_path / "broken"}, "not valid Turtle"),
        (older, {"store": tmp_path / "absent"}, "no store"),
        (older, {"format": "pdf"}, "not a format"),
        (tmp_path / "a.jsonld", {}, "no suffix of a format"),
        (tmp_path, {}, "is a folder"),
        (store / "additions" / "all.ttl", {"store": store}, "inside the store"),
    ):
        with pytest.raises(SequelaError, match=message):
            export_ontology(output, **options)
    assert older.read_text() == "older" and sorted(each.name for each in tmp_path.iterdir()) == ["a.ttl", "broken"]


def test_the_pages_link_only_within_themselves_and_keep_text_as_text(triples):
    html = reference_page(triples).decode()
    page = Page(html)
    ids = [attributes["id"] for _, attributes in page.elements if "id" in attributes]
    links = {attributes.get("href") or attributes.get("src") for _, attributes in page.elements} - {None}
    assert len(ids) == len(set(ids)) and links <= {f"#{each}" for each in ids}
    assert {"type:Doxing", "vn:murder-42.1", "role:Agent", "sq:causes", "rule:because", "heritage:axe"} <= set(ids)
    assert " ".join(MARKUP.split()) in page.text
    assert [tag for tag, _ in page.elements if tag in ("script", "img")] == ["script"]
    murder = re.search(r'<article id="vn:murder-42.1">.*?</article>', html, re.DOTALL)[0]
    assert all(words in murder for words in ("assassinate", "Agent V Patient", "(animate)", 'href="#type:Murder"'))
    assert "[on property flag; some values from Country]" in html
