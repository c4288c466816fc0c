"""What earlier releases wrote opens whole, and what a later one writes is refused."""

import json
import lzma
import tarfile
from pathlib import Path

import pytest

import sequela
from support import column, exported, visit, write

RELEASES = sorted(file.name.removesuffix(".tar.xz") for file in Path(__file__).parent.glob("*.tar.xz"))


def sample(release, suffix):
    return Path(__file__).with_name(release + suffix)


def unpacked(release, folder):
    with tarfile.open(sample(release, ".tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder / "store"


def check_whole(path, release):
    store, counts = sequela.Store(path), json.loads(sample(release, ".json").read_bytes())
    assert {name: getattr(store.status(), name) for name in counts} == counts
    written = lzma.decompress(sample(release, ".nq.xz").read_bytes()).splitlines()
    assert sorted(exported(path).splitlines()) == sorted(line for line in written if not line.startswith(b"#"))
    assert store.status().additions == ["local.ttl"]
    assert [(each.verdict, each.by) for each in store.review.decisions()] == [("reject", "a curator")]


@pytest.mark.parametrize("release", RELEASES)
def test_a_store_opens_whole_and_takes_writes(release, tmp_path):
    check_whole(path := unpacked(release, tmp_path), release)
    store = write(path, [visit("trip", "Orin Tal")])
    store.review.undo()
    actions = column(store, "SELECT ?action { ?event sq:action ?action ; sq:incident ?incident }")
    assert {"arrest", "evacuate", "find", "say", "visit"} <= set(actions)
    assert column(store, "SELECT ?label { <http://example.org/Raid> rdfs:label ?label }") == ["raid"]


@pytest.mark.parametrize("release", RELEASES)
def test_an_export_is_restored_whole(release, tmp_path):
    sequela.Store(tmp_path).restore(sample(release, ".nq.xz"))
    check_whole(tmp_path, release)


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    path = unpacked(RELEASES[-1], tmp_path)
    (path / "store.json").write_text('{"format": 2, "layout": "not yet known"}')

    def contents():
        return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}

    store, before = sequela.Store(path), contents()
    for use in (store.status, store.erase, store.learn, lambda: write(path, []), lambda: store.export(tmp_path / "x")):
        with pytest.raises(sequela.StoreError, match="has format 2, and this release reads format 1; upgrade Sequela"):
            use()
    assert contents() == before
