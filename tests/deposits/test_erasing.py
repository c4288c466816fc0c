"""Erasing leaves none of a document's words in any byte of the store's folder, or says where they remain."""

import pytest
from deposited import SECRETS, files_with, keep, secret_story

import sequela
from sequela.explorer.search import building
from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot


def test_nothing_is_left_once_the_last_reader_has_gone(path, tmp_path):
    store, folder = sequela.Store(path), StoreFolder(path)
    building.update(folder, path / "explorer")
    keep(path, "files", f"headline: {secret_story().document.text}", None)
    (path / "notes.txt").write_text("mine")
    reader, before = Snapshot(folder), store.status()
    assert {name.split("/")[0] for name in files_with(path, *SECRETS)} >= {"database", "snapshots", "explorer"}

    with pytest.raises(sequela.ErasureError, match=r"text may remain in .*snapshots.*reader") as raised:
        store.erase("secret", wait=0)
    dropped = ["the analysis topics files", "the analysis topics late"]
    assert raised.value.report == (1, 1, dropped, [], [str(path / "notes.txt")])
    assert len(reader.store) == before.quads
    assert {name.rpartition("/")[0] for name in files_with(path, *SECRETS)} == {f"snapshots/{before.version}"}

    del reader, raised
    assert store.erase("secret")[:3] == (0, 1, [])
    assert files_with(path, *SECRETS) == []
    assert (store.status().documents, [each.name for each in store.analyses()]) == (before.documents - 1, ["early"])
    assert [change.removed for change in store.changes(before.version) if "secret" in change.graph] == [True]
    with pytest.raises(sequela.StoreError, match="erased after `topics` read"):
        keep(path, "slow", SECRETS[0], before.version)


def test_an_unknown_document_erases_nothing(original):
    store = sequela.Store(original)
    before = store.status()
    with pytest.raises(sequela.NotFoundError, match="'nobody'"):
        store.remove(["secret", "nobody"], erase=True)
    assert store.status() == before
