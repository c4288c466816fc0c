import gzip
import json
from collections import Counter

import pytest
from pyoxigraph import RdfFormat, parse, serialize

import sequela
from sequela.extractors.archaeology.terms import TermLinker
from sequela.graph.folder import StoreFolder
from support import NEWS, exported, run, write

PREFIXES = """
@prefix : <http://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix lex: <https://w3id.org/sequela/lexicon#> .
@prefix vn: <https://w3id.org/sequela/verbnet/> . @prefix wgs84: <http://www.w3.org/2003/01/geo/wgs84_pos#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
MONUMENTS = f"""{PREFIXES}
:scheme a skos:ConceptScheme ; rdfs:label "Monuments of the parish" .
:tower a skos:Concept ; skos:prefLabel "TOWER"@en ; skos:narrower :broch .
:broch a skos:Concept ; xl:prefLabel [ xl:literalForm "BROCH"@en ] .
"""
UNDER_TOWER = (
    """SELECT ?label { ?it skos:broader* <http://example.org/tower> ; skos:prefLabel ?label } ORDER BY ?label"""
)


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("additions") / "store"
    write(folder, NEWS[:1])
    return folder


@pytest.fixture
def store(path):
    store = sequela.Store(path)
    yield store
    if names := [each.name for each in store.ontology.list()]:
        store.ontology.remove(names, later=True)


def linker(path):
    return TermLinker(StoreFolder(path).thesaurus_files())


def test_a_thesaurus_is_linked_to_and_queried_and_can_be_taken_back(store, path, saved):
    before = sorted(exported(path).splitlines())
    xml = serialize(parse(MONUMENTS, RdfFormat.TURTLE), format=RdfFormat.RDF_XML)
    change = store.ontology.add(saved("parish.rdf.gz", gzip.compress(xml)))
    assert change[:3] == ([("parish", "thesaurus", 2, 0, ["SITETYPE"], ["Monuments of the parish"])], 0, 0)
    assert linker(path).classify("Brochs") == ("http://example.org/broch", "BROCH", "http://example.org/scheme")
    assert [row["label"] for row in store.query(UNDER_TOWER)] == ["BROCH", "TOWER"]
    assert store.imports() == [] and StoreFolder(path).addition_files() == ()
    store.ontology.remove("parish")
    assert sorted(exported(path).splitlines()) == before


def test_each_triple_stays_in_one_graph(store, path, saved):
    kabul = '<https://sws.geonames.org/1138958/> a skos:Concept ; rdfs:label "Kabul" ; wgs84:lat 34.5 ; wgs84:long 69 .'
    store.ontology.add([saved("one.ttl", MONUMENTS + kabul), saved("two.ttl", MONUMENTS)])
    quads = list(parse(exported(path), RdfFormat.N_QUADS))
    assert max(Counter(quad.triple for quad in quads).values()) == 1
    store.ontology.remove("one")
    assert len(list(store.query(UNDER_TOWER))) == 2


def test_tables(store, path, saved):
    terms = "\ufeffOur terms\r\nID;Term;Alt labels;Broader\r\n1;Sheep stance;fauld|bucht;Pen\r\n\r\n2;Pen;;\r\n"
    periods = 'name,start,end\nMinoan,"3,100 BC",-1100\n'
    farms = "Name\tLatitude\tLongitude\nBalgove\t56.34\t-2.83\nMill\t\t\n"
    files = [
        saved("pens.csv", terms),
        saved("periods.csv", periods),
        saved("farms.tsv.gz", gzip.compress(farms.encode())),
    ]
    added = {each.name: each for each in store.ontology.add(files).additions}
    assert (added["pens"].concepts, added["periods"].classes, added["farms"].places) == (2, ["PERIOD"], 2)
    assert linker(path).classify("buchts").label == "Sheep stance"
    assert linker(path).period("Minoan").time.value == "-3099/-1099"
    assert list(store.query('SELECT ?up { ?it skos:prefLabel "Sheep stance" ; skos:broader/skos:prefLabel ?up }')) == [
        {"up": "Pen"}
    ]
    assert list(store.query('SELECT ?lat { ?it a sq:Place ; rdfs:label "Balgove" ; wgs84:lat ?lat }')) == [
        {"lat": 56.34}
    ]


def test_a_curators_file_is_kept_as_written_and_outdates_news(store, path, saved):
    turtle = f'{PREFIXES}\n# Ours\nvn:banish-10.2 lex:member "deplatform" .\n'
    file = saved("verbs.ttl", turtle)
    assert store.ontology.add(file, later=True, reasoner=False).outdated == 1
    assert (path / "additions" / "verbs.ttl").read_text() == turtle
    assert len(list(store.query('SELECT ?class { ?class lex:member "deplatform" }'))) == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.ttl", MONUMENTS + ":a skos:prefLabel", r"cut\.ttl:\d+:"),
        ("bare.ttl", PREFIXES + ":a a skos:Concept .", "none of its concepts has a label"),
        ("far.ttl", PREFIXES + ':a rdfs:label "A" ; wgs84:lat 560 ; wgs84:long 3 .', "give degrees"),
        ("verbs.ttl", PREFIXES + 'vn:no-such-1 lex:member "x" .', r"verbs\.ttl: .*no-such-1"),
        ("a.csv", "colour,size\nred,3\n", "no column holds the labels"),
        ("b.csv", "label,broader\nPen,Fold\n", r"b\.csv:2: the broader term 'Fold'"),
        ("c.csv", "label,start,end\nEarly,long ago,5\n", r"c\.csv:2: 'long ago' is not a year"),
        ("d.csv", "label,start,end\nBackward,800,700\n", "ends before it begins"),
        ("f.csv", "label\n", "no rows"),
    ],
)
def test_a_bad_file_is_refused_with_the_good_ones(tmp_path, saved, name, content, message):
    with pytest.raises(sequela.SequelaError, match=message):
        sequela.Store(tmp_path / "new").ontology.add([saved("good.ttl", MONUMENTS), saved(name, content)])
    assert not (tmp_path / "new").exists()


def test_the_commands(store, path, saved):
    file = saved("My terms.ttl", MONUMENTS)
    added = run("ontology", "add", file, "--for", "artefact", "--store", path)
    assert added.stdout == "Added My-terms: 2 concepts, for ARTEFACT.\n"
    (listed,) = json.loads(run("ontology", "list", "--store", path, "--format", "json").stdout)
    assert (listed["name"], listed["classes"]) == ("My-terms", ["ARTEFACT"])
    assert "no addition 'other'" in run("ontology", "remove", "My-terms", "other", "--store", path, status=1).stderr
    assert run("ontology", "remove", file.name, "--store", path).stdout.startswith("Removed My-terms")


def test_a_thesaurus_updates_records_and_leaves_news_alone(tmp_path, saved):
    store = sequela.Store(tmp_path / "mixed")
    news, notes = [{"id": 1, "text": "Police arrested two men."}], [{"id": 2, "text": "Visited.", "site_type": "Broch"}]
    store.ingest(news)
    store.ingest(notes, domain="archaeology")
    assert store.ontology.add(saved("parish.ttl", MONUMENTS)).extracted == 1
    assert store.ingest(news).unchanged == 1
    assert store.ingest(notes, domain="archaeology").unchanged == 1
    assert len(list(store.query("SELECT ?site { ?site crm:P2_has_type <http://example.org/broch> }"))) == 1
