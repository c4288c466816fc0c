"""Users' own RDF: reading it, and keeping each triple in one graph whatever is written before or after."""

import gzip
import json
import random
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from pyoxigraph import RdfFormat, parse, serialize

import sequela
from support import column, exported, run, visit, write

PREFIXES = """@prefix ex: <http://example.com/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix sq: <https://w3id.org/sequela/core#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix person: <https://example.org/sequela/entity/person/> .
"""
OFFICES = 'person:Ada_Voss ex:office [ rdfs:label "Ministère"@fr ; ex:since 2004 ] .'
ADA = 'person:Ada_Voss rdfs:label "Ada Voss" .'
IMPORT = "https://example.org/sequela/graph/import/"
RDF_XML = """<?xml version="1.0" encoding="ISO-8859-1"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="http://example.com/a"><rdf:value>café</rdf:value></rdf:Description>
</rdf:RDF>"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "store"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("imports") / "store"
    write(path, [visit(1, "Orin Tal")])
    return path


@pytest.fixture
def store(original, path):
    return sequela.Store(shutil.copytree(original, path))


@pytest.fixture
def turtle(tmp_path):
    def save(name, text):
        file = tmp_path / f"{name}.ttl"
        file.write_text(PREFIXES + text, "utf-8")
        return file

    return save


def holders(store, pattern):
    graphs = column(store, f"SELECT ?g {{ GRAPH ?g {{ {pattern} }} }}")
    return sorted(graph.removeprefix("https://example.org/sequela/") for graph in graphs)


def labels_of_ada(store):
    return holders(store, '?who rdfs:label "Ada Voss" FILTER STRSTARTS(STR(?who), STR(entity:))')


def triples(store, name):
    return {tuple(row.values()) for row in store.query(f"SELECT ?s ?p ?o {{ GRAPH <{IMPORT}{name}> {{ ?s ?p ?o }} }}")}


def test_every_format_and_wrapping_gives_the_same_graph(store, turtle, tmp_path):
    store.import_rdf(turtle("offices", OFFICES))
    expected = triples(store, "offices")
    blank = "https://example.org/sequela/import/offices/blank/1-1"
    assert len(expected) == 3 and (blank, "http://example.com/since", 2004) in expected
    version = store.status().version
    quads = list(parse(PREFIXES + OFFICES, RdfFormat.TURTLE))
    for suffix in ("nt", "nq", "trig", "rdf", "jsonld"):
        text = serialize(quads, format=RdfFormat.from_extension(suffix)).decode()
        text = text.replace(quads[0].subject.value, "b")  # RDF/XML allows no label that starts with a digit
        forms = {
            f"a.{suffix}": text.encode("utf-8-sig"),
            f"a.{suffix.upper()}.gz": gzip.compress(text.encode("utf-16")),
        }
        for name, data in (forms | {"a.owl": text.encode()}).items():
            (tmp_path / name).write_bytes(data)
            store.import_rdf(tmp_path / name, name="offices")
            assert triples(store, "offices") == expected, name
    assert store.status().version == version  # the same triples are no change


def test_xml_is_read_in_its_declared_encoding(store, tmp_path):
    (tmp_path / "a.rdf").write_bytes(RDF_XML.encode("latin-1"))
    store.import_rdf(tmp_path / "a.rdf")
    assert [value for _, _, value in triples(store, "a")] == ["café"]


def test_blank_nodes_of_two_files_stay_apart_whatever_their_order(store, turtle):
    files = [turtle("a", "_:x ex:p 1 ."), turtle("b", "_:x ex:p 2 .")]
    store.import_rdf(files, name="both")
    first = triples(store, "both")
    store.import_rdf(reversed(files), name="both")
    assert triples(store, "both") == first and len({subject for subject, _, _ in first}) == 2


def test_an_import_is_replaced_listed_and_removed(store, path, turtle):
    before = sorted(exported(path).splitlines())
    store.import_rdf([turtle("a b", "ex:a ex:p 1, 2 ."), turtle("c", "ex:c ex:p 1 .")])
    store.import_rdf(turtle("a b", "ex:a ex:p 2, 3, 4 ."))
    assert {value for _, _, value in triples(store, "a%20b")} == {2, 3, 4}
    assert [(entry.name, entry.triples) for entry in store.imports()] == [("a b", 3), ("c", 1)]
    with pytest.raises(sequela.NotFoundError, match="no import 'd'"):
        store.remove_imports(["c", "d"])
    version = store.status().version
    assert store.remove_imports(["c", "a b"]) == 2
    assert sorted(exported(path).splitlines()) == before and store.imports() == []
    assert {(change.graph, change.removed) for change in store.changes(version)} == {
        (IMPORT + "c", True),
        (IMPORT + "a%20b", True),
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.ttl", b"<a:a> <a:p> 1 .\n<a:a> <a:p> .\n", "x.ttl:2: .* read as Turtle"),
        ("x.ttl", b"<a:a> <a:p> 1 .\n<a:a> <a:p> '\xe9' .\n", "x.ttl:2: .*UTF-8"),
        ("x.ttl", b"\n\n<a:a> <a:p> <<( <a:a> <a:p> 1 )>> .\n\n", "x.ttl:3: triple terms"),
        ("x.ttl", b"# nothing\n", "no triples"),
        ("x.ttl.gz", gzip.compress(b"<a:a> <a:p> 1 .")[:-9], "gzip data"),
        ("x.rdf", RDF_XML.removesuffix("</rdf:RDF>").encode("latin-1"), "x.rdf:4: no element found"),
        ("x.rdf", RDF_XML.replace("rdf:value", "y:value").encode("latin-1"), "x.rdf:3: Unknown prefix"),
        ("x.jsonld", b'{"@context": "context.jsonld", "@id": "a:a", "p": 1}', "nothing is fetched"),
        ("x.nt", f'<{IMPORT}x> <http://purl.org/dc/terms/identifier> "1" .'.encode(), "x.nt:1: .*stored document"),
        ("missing.ttl", None, "No such file"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_imported(path, turtle, tmp_path, name, content, message):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(sequela.RdfError, match=message):
        sequela.Store(path).import_rdf([turtle("good", OFFICES), tmp_path / name])
    assert not path.exists()


def test_an_export_is_refused_whatever_its_base(news, path, tmp_path):
    news.export(tmp_path / "all.nq.gz")
    news.export(tmp_path / "part.nq", since=2011)
    for base in (None, "https://example.net/"):
        with pytest.raises(sequela.RdfError, match=r"all\.nq\.gz is a store's export; restore it"):
            sequela.Store(path, base=base).import_rdf(tmp_path / "all.nq.gz")
        with pytest.raises(sequela.RdfError, match=r"part\.nq:\d+: .*give a full export"):
            sequela.Store(path, base=base).import_rdf(tmp_path / "part.nq")


@pytest.mark.parametrize("filler", [0, 400])  # so that each side is once the smaller
def test_a_repeat_is_withheld_whichever_came_first_and_comes_back(store, path, turtle, filler):
    store.import_rdf(turtle("mine", ADA + "".join(f"ex:a ex:p {n} ." for n in range(filler))))
    assert labels_of_ada(store) == ["graph/import/mine"]
    write(path, [visit(2, "Ada Voss")])
    assert labels_of_ada(store) == ["graph/shared"] and store.imports()[0].withheld == 1
    store.import_rdf(turtle("also", ADA))
    assert labels_of_ada(store) == ["graph/shared"]
    store.remove("2")
    assert labels_of_ada(store) == ["graph/import/also"]
    store.remove_imports("also")
    assert labels_of_ada(store) == ["graph/import/mine"]


def test_repeats_of_the_ontology_and_of_a_document_are_found_however_they_are_spelled(store, turtle):
    (event,) = column(store, "SELECT ?event { ?event a sq:Event }")
    (done,) = store.import_rdf(turtle("mine", f"<{event}> sq:confidence 0.880, 0.88 . sq:Plan rdfs:label 'Plan'@EN ."))
    assert (done.triples, done.withheld) == (2, 2)
    store.remove("1")
    assert holders(store, f"<{event}> sq:confidence 0.88") == ["graph/import/mine"]


def test_pointing_to_an_entity_does_not_keep_what_a_removed_document_said(store, turtle):
    store.import_rdf(turtle("mine", "ex:a ex:knows person:Orin_Tal ."))
    store.remove("1")
    assert holders(store, '?who rdfs:label "Orin Tal"') == [] and len(triples(store, "mine")) == 1


def test_any_history_gives_the_graph_that_a_fresh_store_would(store, path, turtle, tmp_path):
    chance = random.Random(3)
    people = ["Ada Voss", "Bo Lind", "Cy Marsh"]
    pool = [f'person:{who.replace(" ", "_")} rdfs:label "{who}" .' for who in people] + ["ex:a ex:p 007 ."]
    stories, files = {1: visit(1, "Orin Tal")}, {}
    for _ in range(14):
        id, name = chance.randint(1, 2), chance.choice("ab")
        match chance.randrange(4):
            case 0 if id in stories:
                store.remove(str(id))
                del stories[id]
            case 1 if name in files:
                store.remove_imports(name)
                del files[name]
            case 0 | 2:
                stories[id] = visit(id, chance.choice(people))
                write(path, [stories[id]])
            case _:
                files[name] = turtle(name, "".join(chance.sample(pool, 3)))
                store.import_rdf(files[name])
        assert len(labels_of_ada(store)) <= 1
    write(tmp_path / "fresh", stories.values()).import_rdf(files.values())
    assert sorted(exported(path).splitlines()) == sorted(exported(tmp_path / "fresh").splitlines())
    assert max(Counter(quad.triple for quad in parse(exported(path), RdfFormat.N_QUADS)).values()) == 1


@pytest.mark.parametrize("step", ["settling._settle", "claims.Claims.unwatch"])  # before and after the triples move
def test_a_killed_writer_loses_nothing(store, path, turtle, step):
    script = f"""
import os, sys, sequela
from sequela.graph.imports import claims, settling
{step} = lambda *_: os._exit(9)
sequela.Store(sys.argv[1]).import_rdf(sys.argv[2])
"""
    write(path, [visit(2, "Ada Voss")])
    assert subprocess.run([sys.executable, "-c", script, path, turtle("mine", ADA + "ex:a ex:p 1 .")]).returncode == 9
    assert triples(store, "mine") == set()
    store.remove("2")
    assert len(triples(store, "mine")) == 2 and labels_of_ada(store) == ["graph/import/mine"]


def test_the_command(path, turtle):
    assert run("import", turtle("offices", OFFICES), "--store", path).stdout == "Imported 3 triples as offices.\n"
    run("import", "-", "--name", "piped", "--store", path, input=PREFIXES + ADA)
    assert "piped" in run("import", "--list", "--store", path).stdout
    run("import", "--remove", "offices", "--store", path)
    (listed,) = json.loads(run("import", "--list", "--store", path, "--format", "json").stdout)
    assert (listed["graph"], listed["triples"]) == (IMPORT + "piped", 1)
    assert "--list" in run("import", "--store", path, status=2).stderr
