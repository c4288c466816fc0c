"""Runs of analyses: replaced whole, kept apart, and reported as stale."""

import json

import pytest

import sequela
from sequela.graph.analyses import Run, keep_analysis, statements
from sequela.graph.folder import StoreFolder
from support import NEWS, column, run, write

VALUE = "https://example.org/value"


def keep(path, name, values, version=None):
    made = Run("ideas", name, {"top": 3}, version)
    decimals = [f'"{value}.50"^^<http://www.w3.org/2001/XMLSchema#decimal>' for value in values]
    return keep_analysis(StoreFolder(path), made, lambda names: statements(made.node(names), {VALUE: decimals}))


def values(path):
    return sorted(column(sequela.Store(path), f"SELECT ?value {{ ?node <{VALUE}> ?value }}"))


@pytest.mark.parametrize("size", [3, 12], ids=["in one transaction", "by the journal"])
def test_a_run_replaces_only_its_namesake(tmp_path, monkeypatch, size):
    monkeypatch.setattr("sequela.graph.analyses._TRANSACTION_LINES", 10)
    monkeypatch.setattr("sequela.graph.analyses._LINES_SPELLED_AT_ONCE", 7)
    keep(tmp_path, "other", [100])
    keep(tmp_path, "one", range(size))
    keep(tmp_path, "one", range(1, size + 1))
    assert values(tmp_path) == [value + 0.5 for value in (*range(1, size + 1), 100)]
    store = sequela.Store(tmp_path)
    assert [(each.name, each.parameters) for each in store.analyses()] == [("one", {"top": 3}), ("other", {"top": 3})]

    with pytest.raises(ZeroDivisionError):
        keep_analysis(StoreFolder(tmp_path), Run("ideas", "other", {}, None), lambda names: [str(1 / 0)])
    assert store.remove_analyses("ideas", "one") == 1
    assert values(tmp_path) == [100.5]
    with pytest.raises(sequela.NotFoundError, match="ideas one"):
        store.remove_analyses("ideas", "one")


def test_status_tells_which_are_stale(tmp_path):
    write(tmp_path, NEWS[:1])
    keep(tmp_path, "early", [1], version=1)
    keep(tmp_path, "files", [2])
    assert [each.is_stale for each in sequela.Store(tmp_path).analyses()] == [False, False]
    write(tmp_path, NEWS[1:2])
    keep(tmp_path, "late", [3], version=sequela.Store(tmp_path).status().version)
    listed = json.loads(run("status", "--store", tmp_path, "--format", "json").stdout)["analyses"]
    assert {each["name"]: each["stale"] for each in listed} == {"early": True, "files": False, "late": False}
    assert ["ideas", "early", "stale"] in [
        row.split()[:3] for row in run("status", "--store", tmp_path).stdout.split("\n")
    ]
