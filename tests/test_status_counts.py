import pytest

from sequela.graph import summary
from support import visit, write


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(summary, "_FEWEST_QUADS_KEPT", 0)
    return write(tmp_path, [visit("a", "Ana Ruiz")])


def test_a_version_is_counted_once(store, monkeypatch):
    first = store.status()
    monkeypatch.setattr(summary, "_count", None)
    assert store.status() == first
    assert first.collections == {"wire": 1}


def test_the_next_version_is_counted_afresh(store, tmp_path):
    store.status()
    write(tmp_path, [visit("b", "Ben Oke")])
    assert store.status().documents == 2


@pytest.mark.parametrize("damage", ["", '{"documents": 7', '{"documents": 7}', "[]"])
def test_damaged_counts_are_made_again(store, tmp_path, damage):
    first = store.status()
    (kept,) = tmp_path.glob("snapshots/*/counts-*.json")
    kept.write_text(damage)
    assert store.status() == first
