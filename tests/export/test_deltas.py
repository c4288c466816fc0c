import gzip
import shutil

import pytest
import rdflib
from exportable import AWKWARD, bombing, secrets_in, written
from pyoxigraph import BlankNode, Literal, RdfFormat, Store

import sequela
from sequela.graph.export.delta import Step
from sequela.graph.export.update import write_update
from support import visit, write

SELECTIONS = {
    "whole": {},
    "public": {"profile": "public", "base": "https://open.example/"},
    "filtered": {"since": 2013, "profile": "crm"},
}


@pytest.fixture(scope="module")
def changed(tmp_path_factory, archive_path):
    """The earlier exports lie beside the store."""
    folder = tmp_path_factory.mktemp("deltas")
    store = sequela.Store(shutil.copytree(archive_path, folder / "store"))
    for name, options in SELECTIONS.items():
        assert store.export(folder / f"{name}.nq.gz", **options).version == 2
    write(folder / "store", [visit("new", "Ben Ode"), bombing("second", "2009-01-01", "late")])
    store.remove(["first", "hoard", "visit"])
    return folder


def loaded(data):
    store = Store()
    store.load(data, RdfFormat.N_QUADS)
    return store


def named(store):
    return {
        quad for quad in store if not isinstance(quad.subject, BlankNode) and not isinstance(quad.object, BlankNode)
    }, len(store)


@pytest.mark.parametrize("name, by_file", [("whole", True), ("whole", False), ("public", False), ("filtered", True)])
def test_an_earlier_export_and_the_delta_make_the_present_one(changed, name, by_file):
    store, options, earlier = sequela.Store(changed / "store"), SELECTIONS[name], changed / f"{name}.nq.gz"
    copy, present = loaded(gzip.decompress(earlier.read_bytes())), written(store, **options)
    delta = written(store, changed_since=earlier if by_file else 2, **options)
    copy.update(delta.decode())
    assert named(copy) == named(loaded(present))
    assert b"wire/blast>" not in delta and b"Pellingbrook of" not in delta
    assert name != "public" or (secrets_in(delta.decode()) == [] and b"graph/import" not in delta)


def test_no_change_is_an_update_that_does_nothing(tmp_path, changed):
    store = sequela.Store(changed / "store")
    version = store.export(tmp_path / "now.trig", profile="crm").version
    for earlier in (version, tmp_path / "now.trig"):
        assert store.export(tmp_path / "a.ru", changed_since=earlier, profile="crm") == (version, "update", 0, 0, 0, 0)
        Store().update((tmp_path / "a.ru").read_text())


@pytest.mark.parametrize("content", [b"<a:s> <a:p> <a:o> .\n", b"<a:s> <a:p> <a:o> <a:g"])
def test_an_earlier_file_without_graphs_or_cut_short_is_refused(tmp_path, archive, content):
    (tmp_path / "a.nq").write_bytes(content)
    with pytest.raises(sequela.SequelaError, match="give --changed-since an"):
        archive.export(tmp_path / "a.ru", changed_since=tmp_path / "a.nq")


def test_oxigraph_and_rdflib_read_the_same_text_from_an_update(tmp_path):
    text = AWKWARD + "\x01beef \\\\u0041 \\U0001F600"
    with (tmp_path / "a.ru").open("wb") as stream:
        write_update([Step("insert", "a:g", [f"<a:s> <a:p> {Literal(text)} <a:g> .".encode()])], stream, "", "title")
    update, ours, theirs = (tmp_path / "a.ru").read_bytes().decode(), Store(), rdflib.Dataset()
    ours.update(update)
    theirs.update(update)
    assert [quad.object.value for quad in ours] == [str(quad[2]) for quad in theirs.quads()] == [text]
