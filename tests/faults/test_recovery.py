import shutil
import subprocess
import sys

import pyoxigraph
import pytest

import sequela
from sequela.graph import snapshots
from sequela.graph.atomic import replacing
from sequela.graph.folder import StoreFolder
from sequela.graph.incidents import upkeep
from sequela.graph.writer import Writer, open_writer
from sequela.ontology.scratch import scratch_folder
from support import visit, write

ABANDON = """
import os, pathlib, sys
from sequela.graph.atomic import replacing
from sequela.ontology.scratch import scratch_folder
with scratch_folder(pathlib.Path(sys.argv[1])), replacing(pathlib.Path(sys.argv[1], "[a].nq")):
    os._exit(0)
"""


@pytest.fixture
def path(news_path, tmp_path):
    return shutil.copytree(news_path, tmp_path / "store")


def test_abandoned_drafts_go_and_those_in_use_stay(tmp_path):
    (own := tmp_path / ".[a].nq.notes.part").touch()
    with scratch_folder(tmp_path) as folder, replacing(tmp_path / "[a].nq") as stream:
        subprocess.run([sys.executable, "-c", ABANDON, tmp_path], check=True)
        assert len(list(tmp_path.iterdir())) == 5
        with scratch_folder(tmp_path), replacing(tmp_path / "[a].nq"):
            assert len(list(tmp_path.iterdir())) == 5 and folder.is_dir()
        stream.write(b"last")
    assert sorted(tmp_path.iterdir()) == [own, tmp_path / "[a].nq"]
    assert (tmp_path / "[a].nq").read_bytes() == b"last"


def test_any_writer_clears_up_after_any_other(path):
    before = sorted(path.glob("*")), sorted(path.glob("snapshots/*"))
    for name in ".learning-x/model", ".swap", ".database-spent", "snapshots/2.tmp":
        (path / name).mkdir(parents=True)
    (path / ".store.json.0123abcd.part").touch()
    with scratch_folder(path, ".learning-") as learning:
        write(path, [])
        assert learning.is_dir()
    assert (sorted(path.glob("*")), sorted(path.glob("snapshots/*"))) == before


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left on device"), sequela.StoreError)],
)
def test_a_fault_that_a_notebook_keeps_does_not_keep_the_store_locked(path, monkeypatch, fault, raised):
    def fail(*_):
        raise fault

    with monkeypatch.context() as patch, pytest.raises(raised) as kept:
        patch.setattr(upkeep, "regroup", fail)
        write(path, [visit("a", "Ada")])
    assert write(path, []).status().documents == 8 and kept.tb


def test_an_interrupted_change_of_ontology_is_not_published_in_half(path, monkeypatch):
    classes = "SELECT ?c { ?c a owl:Class }"
    before = len(list(sequela.Store(path).query(classes)))
    (addition := path.with_name("ours.ttl")).write_text("<urn:x:Arson> a <http://www.w3.org/2002/07/owl#Class> .")
    with pytest.raises(KeyboardInterrupt), open_writer(StoreFolder(path)) as writer:
        shutil.copy(addition, path / "additions")
        writer.note([writer.names.ontology_graph])
        writer.store.clear_graph(pyoxigraph.NamedNode(writer.names.ontology_graph))
        raise KeyboardInterrupt
    assert len(list(sequela.Store(path).query(classes))) == before + 1


def test_a_database_that_another_program_has_open_is_not_called_damaged(path):
    database = pyoxigraph.Store(str(path / "database"))
    with pytest.raises(sequela.StoreError, match="close the program"):
        write(path, [])
    del database


def cut_off_before_publishing(monkeypatch, call):
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(snapshots, "publish", lambda *_: sys.exit())
        call()


def test_an_undo_that_is_run_again_takes_no_second_decision(path, monkeypatch):
    review = sequela.Store(path).review
    review.reject([each.iri for each in review.queue("event", limit=2)], by="curator")
    cut_off_before_publishing(monkeypatch, review.undo)
    assert len(review.decisions()) == 2
    assert [each.number for each in review.undo()] == [2]
    assert [each.number for each in review.decisions()] == [1]


def test_a_removal_that_is_run_again_finds_what_readers_still_see(path, monkeypatch):
    store = sequela.Store(path)
    cut_off_before_publishing(monkeypatch, lambda: store.remove("blast"))
    assert (store.remove(["blast", "plot"]), store.status().documents) == (2, 5)


def test_ctrl_c_leaves_no_list_of_documents_half_removed(path, monkeypatch):
    replace = Writer.replace

    def interrupted(*arguments):
        monkeypatch.undo()
        replace(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(Writer, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        sequela.Store(path).remove(["blast", "plot"])
    assert sequela.Store(path).status().documents == 5
