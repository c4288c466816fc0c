"""The shapes on a store with news, records and every analysis. pySHACL is the judge of our own validator."""

import random

import pyoxigraph
import pyshacl
import pytest
import rdflib
from curated import LOOSE, addition
from explored import write_analysed
from linked_stories import LINKED
from marked_records import NOTES
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Triple

from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.ontology import files
from sequela.ontology.checks import validation
from sequela.ontology.checks.clashes import check_clashes
from sequela.ontology.checks.running import ONTOLOGY_SHAPES
from sequela.ontology.owl.index import TripleIndex
from sequela.ontology.owl.merging import stated_triples
from sequela.ontology.vocabulary import LEX, RDF, RDFS, SQ, XSD
from sequela.ontology_tools import check_ontology
from support import NEWS, write

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
BAD_VALUES = [Literal(-5), Literal(""), Literal("1815-02-30", datatype=NamedNode(XSD.date)), NamedNode("urn:nothing")]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("shapes") / "store"
    write(path, [*NEWS, *LINKED, *NOTES])
    store = write(write_analysed(path), [])
    store.topics(since="2016")
    store.learn(workers=1)
    store.predict("An earthquake hit Chile", save="chile")
    return path


@pytest.fixture(scope="module")
def snapshot(path):
    return Snapshot(StoreFolder(path))


def test_the_store_conforms(path, snapshot):
    report = check_ontology(store=path, reasoner=False)
    assert report.findings == [] and report.passed
    types = {quad.object.value for quad in snapshot.store.quads_for_pattern(None, NamedNode(RDF.type), None)}
    kept = "Memory IdeaPair Topic TopicAssignment Burst Rule Prediction Site"
    assert {SQ[name] for name in kept.split()} <= types


def test_the_data_keeps_to_the_disjointness_domains_and_ranges(snapshot):
    assert check_clashes(TripleIndex(quad.triple for quad in snapshot.store)).findings == []


def damaged(triples, seed, spared=()):
    """For each property, one use is dropped, one gets a second value, and one a bad value."""
    chance, by_property = random.Random(seed), {}
    for triple in sorted(triples, key=str):
        by_property.setdefault(triple.predicate, []).append(triple)
    result = set(triples)
    for predicate, uses in by_property.items():
        if predicate.value not in spared:
            dropped, doubled, spoilt = chance.choices(uses, k=3)
            result -= {dropped, spoilt}
            result.add(Triple(doubled.subject, predicate, chance.choice(uses).object))
            result.add(Triple(spoilt.subject, predicate, chance.choice(BAD_VALUES)))
    return result


def faults_by_both(triples, shape_files):
    """The nodes at fault, by our validator and by pySHACL."""
    store = pyoxigraph.Store()
    store.extend(Quad(*triple, NamedNode("urn:graph")) for triple in triples)
    ours = validation.validate(store, shape_files)
    data = rdflib.Graph().parse(data=pyoxigraph.serialize(triples, format=RdfFormat.N_TRIPLES), format="nt")
    shapes = rdflib.Graph().parse(data="".join(each.read_text("utf-8") for each in shape_files), format="turtle")
    _, report, _ = pyshacl.validate(data, shacl_graph=shapes)
    theirs = (report.value(each, rdflib.SH.focusNode) for each in report.objects(None, rdflib.SH.result))
    return {each.node.value for each in ours.violations}, set(map(str, theirs))


@pytest.mark.parametrize(("seed", "most_counted"), [(1, validation._MOST_COUNTED), (2, 3)])
def test_damaged_data_has_the_faults_that_pyshacl_finds(snapshot, monkeypatch, seed, most_counted):
    monkeypatch.setattr(validation, "MOST_FAULTS", 10_000)
    monkeypatch.setattr(validation, "_MOST_COUNTED", most_counted)
    ontology = NamedNode(snapshot.names.ontology_graph)
    data = [quad.triple for quad in snapshot.store if quad.graph_name != ontology]
    links = snapshot.store.quads_for_pattern(None, NamedNode(RDFS.subClassOf), None)
    tree = [quad.triple for quad in links if isinstance(quad.object, NamedNode)]
    ours, theirs = faults_by_both([*damaged(data, seed), *tree], files.SHAPES)
    assert ours == theirs and len(ours) > 100


def test_a_damaged_ontology_has_the_faults_that_pyshacl_finds(tmp_path):
    stated = stated_triples([addition(tmp_path, LOOSE)])
    named = [each for each in stated if "_:" not in str(each) and "/statement/" not in str(each)]
    ours, theirs = faults_by_both(list(damaged(named, 3, spared=(RDFS.subPropertyOf, LEX.frame))), [ONTOLOGY_SHAPES])
    assert ours == theirs and len(ours) > 20


def test_a_store_that_is_broken_throughout_is_cut_short_and_says_so():
    store = pyoxigraph.Store()
    store.extend(Quad(NamedNode(f"urn:{n}"), NamedNode(SQ.bound), Literal("x"), NamedNode("urn:g")) for n in range(500))
    done = validation.validate(store, files.SHAPES)
    assert len(done.violations) == 2 * validation.MOST_FAULTS and "only the first 100" in done.scope("all")


def test_a_constraint_that_cannot_be_checked_is_refused(tmp_path):
    turtle = "@prefix sh: <http://www.w3.org/ns/shacl#> . [] sh:targetClass sq:Event ; sh:closed true ."
    with pytest.raises(ValueError, match="sh:closed"):
        validation.validate(pyoxigraph.Store(), [addition(tmp_path, turtle)])
