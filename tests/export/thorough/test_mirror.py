import shutil

from exportable import bombing, quads, secrets_in
from marked_records import Note

import sequela
from sequela.graph.export.mirror import update_mirror
from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.ontology.vocabulary import SQ
from support import write


def test_the_servers_copy_follows_the_store_to_just_what_a_new_one_would_hold(tmp_path, archive_path):
    folder, copy = StoreFolder(shutil.copytree(archive_path, tmp_path / "store")), StoreFolder(tmp_path / "copy")
    update_mirror(Snapshot(folder), copy, "1")
    store = write(folder.path, [bombing("third", "2013-06-02", "late"), Note("dig", "Nothing.", site_id="12")])
    store.remove(["first", "ides/北京"])
    (marker := copy.path / "not made again").touch()
    update_mirror(Snapshot(folder), copy, "1")
    shown = quads(sequela.Store(copy.path))
    text = "\n".join(map(str, shown))
    assert marker.exists() and copy.read_manifest() == folder.read_manifest()
    assert {quad for quad in shown if quad.predicate.value != SQ.text} == quads(store, profile="public")
    assert secrets_in(text) == [] and "3936456" not in text  # Lima
    assert [" ".join(row["sentence"].split()) for row in sequela.Store(copy.path).query("killings", limit=1)] == [
        "· bomb·explode · Kabul · kill · pilgrims ·"
    ]
