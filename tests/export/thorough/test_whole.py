"""Whole stores, the ontology included, through the command and the server."""

import gzip
import re
import shutil
import signal
import subprocess
from html import unescape

import bagit
import pytest
import rdflib
from exportable import BASE, HOARD, STORIES, bombing, secrets_in, written

import sequela
from served import serving, wait_until
from support import COMMAND, run, write


def read(file):
    """The triples without blank nodes, and the number of the rest."""
    dataset = rdflib.Dataset()
    dataset.parse(file)
    triples = {quad[:3] for quad in dataset.quads() if not quad[1].endswith("field/2020")}
    named = {each for each in triples if not any(isinstance(term, rdflib.BNode) for term in each)}
    return (
        named,
        len(triples - named),
        len({term for each in triples for term in each if isinstance(term, rdflib.BNode)}),
    )


def test_rdflib_reads_every_format_to_the_same_triples(tmp_path, archive):
    archive.export(tmp_path / "a.nq")
    wanted = read(tmp_path / "a.nq")
    assert len(wanted[0]) + wanted[1] == archive.status().quads - 1
    for suffix in ("trig", "nt", "ttl", "rdf", "jsonld"):
        archive.export(file := tmp_path / f"a.{suffix}")
        assert read(file) == wanted, suffix


def test_export_import_export_gives_the_same_bytes(tmp_path, archive_path):
    done = run("export", "--store", archive_path, "-o", tmp_path / "a.nq.gz")
    assert re.fullmatch(r"Exported [\d,]+ triples from version 2\.\n", done.stderr)
    run("import", tmp_path / "a.nq.gz", "--store", tmp_path / "restored")
    run("export", "--store", tmp_path / "restored", "-o", tmp_path / "b.nq.gz")
    assert (tmp_path / "a.nq.gz").read_bytes() == (tmp_path / "b.nq.gz").read_bytes()


@pytest.mark.parametrize("options", ["--format=rdfxml", "--format=csv --since=1880", "--format=trig --profile=public"])
def test_the_same_documents_give_the_same_bytes_in_any_order_and_process(tmp_path, monkeypatch, options):
    outputs = []
    for seed, stories in enumerate((STORIES, STORIES[::-1])):
        write(tmp_path / str(seed), stories)
        monkeypatch.setenv("PYTHONHASHSEED", str(seed))
        outputs.append(run("export", "--store", tmp_path / str(seed), "-o", "-", *options.split()).stdout)
    assert outputs[0] == outputs[1] != ""


def test_an_interrupted_export_keeps_the_older_file_and_leaves_no_other(tmp_path, archive_path):
    (file := tmp_path / "a.rdf.xz").write_text("older")
    with subprocess.Popen([*COMMAND, "export", "--store", archive_path, "-o", file], stderr=subprocess.PIPE) as process:
        wait_until(lambda: len(list(tmp_path.iterdir())) > 1)
        process.send_signal(signal.SIGTERM)
        assert process.stderr.read() == b"sequela: interrupted\n"
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [(file.name, "older")]


def test_a_public_bag_is_valid_and_has_no_secret_in_any_file(tmp_path, archive):
    archive.export(tmp_path / "bag", bag=True, profile="public", compression="gzip", title="Finds", licence="CC0")
    bagit.Bag(str(tmp_path / "bag")).validate()
    data = gzip.decompress((tmp_path / "bag/data/graph.nq.gz").read_bytes())
    assert data == written(archive, profile="public")
    assert (
        secrets_in("".join((tmp_path / f"bag/data/{name}.ttl").read_text() for name in ("description", "provenance")))
        == []
    )


def pages(server):
    """Those of every document and event, all that they link to within the store, and the whole graph."""
    iris = server.query(f"SELECT DISTINCT ?s {{ ?s a ?c FILTER STRSTARTS(STR(?s), '{BASE}') }}").values()
    replies = [server.get("/resource", {"iri": iri}, accept="text/html") for iri in iris]
    replies += [server.get(path, accept="text/html") for path in ("/", "/sites", "/entities", "/?q=find")]
    replies += [server.get("/sparql", {"named": name}) for name in ("finds", "documents", "causes", "sites")]
    replies.append(server.query("SELECT * { GRAPH ?g { ?s ?p ?o } FILTER (?g != graph:ontology) }"))
    assert {reply.status for reply in replies} == {200}
    return unescape("".join(reply.text for reply in replies))


def test_a_public_server_shows_no_secret_and_follows_the_store(tmp_path, archive_path):
    store = sequela.Store(path := shutil.copytree(archive_path, tmp_path / "store"))

    def shows(id):
        reply = server.query(f"ASK {{ ?document dcterms:identifier '{id}' }}")
        return reply.status == 200 and reply.json()["boolean"]

    with serving(path, "--profile", "public") as server:
        text = pages(server)
        assert secrets_in(text) == [] and "torc" in text and "Ada Voss" in text
        assert server.get("/resource", {"iri": f"{BASE}entity/person/Osric_Pellingbrook"}).status == 404
        assert "hoard" in server.get("/", {"q": "torc"}, accept="text/html").text
        assert "hoard" not in server.get("/", {"q": "Pellingbrook"}, accept="text/html").text
        write(path, [bombing("third", "2014-01-01", "late")])
        wait_until(lambda: shows("third"))
        assert server.query("ASK {}").headers["Sequela-Version"] == str(store.status().version)
        store.remove(HOARD.document.id, erase=True)
        wait_until(lambda: not shows("hoard") and shows("third"))
        assert "document/finds/hoard" not in pages(server)
