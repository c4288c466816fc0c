"""kill -9 before each move or deletion of a file: the store always opens, and running again finishes."""

import shutil
from itertools import count

import bagit
import pytest
from deposited import SECRETS, files_with, killed_at

import sequela
from sequela.graph.deposit.folders import replacing_folder
from support import write


def test_erasing(original, tmp_path):
    for step in count():
        store = sequela.Store(path := shutil.copytree(original, tmp_path / str(step)))
        if not killed_at(step, "store.erase('secret')", path):
            break
        assert store.status().documents in (9, 10)
        if step % 2:
            write(path, [])
        store.erase("secret")
        assert files_with(path, *SECRETS) == []
        assert (store.status().documents, [each.name for each in store.analyses()]) == (9, ["early"])
        shutil.rmtree(path)
    assert step > 6


@pytest.mark.parametrize("step", [0, 2, 6])
def test_restoring(original, full_export, tmp_path, step):
    store = sequela.Store(tmp_path / "new")
    assert killed_at(step, "store.restore(*arguments)", tmp_path / "new", full_export)
    with pytest.raises(sequela.StoreError, match="there is no store"):
        store.status()
    store.restore(full_export)
    assert store.status() == sequela.Store(original).status()
    assert not any((tmp_path / "new").glob(".*"))


def test_swapping_bags(original, tmp_path):
    bag, swap = tmp_path / "bag", "store.export(*arguments, bag=True, format='csv', title='Newer')"
    sequela.Store(original).export(bag, bag=True, format="csv", title="Older")
    # After the data file, each file's move into data/, that folder's own, and the older bag's.
    assert killed_at(len(list((bag / "data").iterdir())) + 3, swap, original, bag) and not bag.exists()
    with pytest.raises(ZeroDivisionError), replacing_folder(bag):
        _ = 1 / 0
    assert bagit.Bag(str(bag)).validate() and bagit.Bag(str(bag)).info["External-Description"] == "Older"
    assert list(tmp_path.iterdir()) == [bag]
