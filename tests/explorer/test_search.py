"""The search index: what it finds, and how it keeps up with the store."""

import os
import shutil

import pytest
from explored import HOSTILE, STORIES, quake, shooting, view_of
from hypothesis import given
from hypothesis import strategies as st

from sequela.explorer.rendering import Visit
from sequela.explorer.search import keeping, tables
from sequela.explorer.search.findings import find
from sequela.extractors.records import Time
from sequela.graph.folder import StoreFolder
from sequela.graph.outlets import outlets_of
from served import wait_until
from support import Story, column, write


def search(view, **fields):
    return find(view, Visit("", tuple(fields.items())), 1000)[0]


def events(view, **fields):
    return [report.iri for passage in search(view, **fields).passages for report in passage.reports]


def ids(view, **fields):
    return list(dict.fromkeys(passage.reports[0].source.id for passage in search(view, **fields).passages))


@pytest.fixture(scope="module")
def view(explored_path):
    return view_of(explored_path)


@pytest.mark.parametrize(
    ("fields", "query", "values"),
    [
        ({}, "events", {}),
        ({"since": "2011", "until": "2015-09-16"}, "events", {"since": "2011", "until": "2015-09-16"}),
        ({"until": "2010-03"}, "events", {"until": "2010-03"}),
        ({"class": "Casualty"}, "events-of-class", {"class": "Casualty"}),
        ({"class": "murder-42.1"}, "events-of-class", {"class": "murder-42.1"}),
        ({"entity": "voss"}, "events-of-entity", {"name": "voss"}),
        ({"place": "Asia"}, "events-in", {"place": "Asia"}),
    ],
)
def test_filters_find_what_the_named_queries_do(view, fields, query, values):
    expected = column(view, query, "event", limit="all", **values)
    assert expected and sorted(events(view, **fields)) == sorted(expected)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"q": "KILLS kabul"}, ["shooting", "blast"]),
        ({"q": "kabul -gunmen"}, ["plot", "blast"]),
        ({"q": '"ada voss in" murd*'}, ["plot"]),
        ({"q": '"voss ada"'}, []),
        ({"q": "?!"}, []),
        ({"outlet": "daily wire"}, ["quake-again", "quake"]),
        ({"outlet": "post.example"}, ["shooting"]),
        ({"outlet": HOSTILE}, [HOSTILE]),
        ({"status": "denied"}, ["denied"]),
        ({"class": "say"}, ["blast"]),
        ({"class": "Killing", "place": "Afghanistan", "since": "2013"}, ["shooting"]),
    ],
)
def test_words_outlets_and_statuses(view, fields, expected):
    assert ids(view, **fields) == expected


@given(st.text(alphabet='ak "*-():^\0NEAR', max_size=12))
def test_no_words_are_taken_for_syntax(view, words):
    assert search(view, q=words, until="2012").search.faults == []


def test_a_value_that_cannot_be_used_is_named(view):
    assert "did you mean 'Afghanistan'" in search(view, place="Afghanstan").search.faults[0]
    assert "swap them" in search(view, since="2012", until="2010").search.faults[0]
    assert "no status 'x'" in search(view, status="x").search.faults[0]


def test_counts_are_of_incidents_and_each_bar_leads_to_its_own(view):
    found = search(view, **{"class": "Earthquake", "since": "2015"})
    assert (found.events, found.incidents) == (2, 1)
    assert {each.label: each.incidents for each in found.facets[-1].values} == {"Daily Wire": 1, "The Post": 1}
    for fields in ({}, {"since": "2016"}, {"since": "2016-03", "until": "2016-03"}):
        timeline = search(view, **fields).timeline
        steps = [step for step in timeline.steps if step.incidents][:3]
        assert [search(view, since=step.since, until=step.until).incidents for step in steps] == [
            step.incidents for step in steps
        ]
    assert timeline.unit == "day"


def test_a_timeline_spans_the_eras(tmp_path):
    times = {"-0043": Time("-0043", -429899, -428769), "0079": Time("0079", 790101, 791231)}
    stories = (Story(id, None, "A wall fell.").event("fell", "fall", time=time) for id, time in times.items())
    write(tmp_path, stories)
    view = view_of(tmp_path)
    steps = [step for step in search(view).timeline.steps if step.incidents]
    assert [step.label for step in steps] == ["44 BCE", "79"]
    assert [ids(view, since=step.since, until=step.until) for step in steps] == [["-0043"], ["0079"]]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ('{"Source": {"name": " The  Post "}, "url": "https://a.example/"}', ["The Post"]),
        ('{"sources": [], "url": "HTTP://WWW.A.example:80/x"}', ["a.example"]),
        ('{"url": "javascript:x", "outlet": 7}', ["wire"]),
    ],
)
def test_outlets(fields, expected):
    assert outlets_of(fields, "wire") == expected


def test_it_follows_additions_replacements_and_removals(tmp_path):
    store = write(tmp_path, [shooting("a", "2013-05-02", ", by the zeppelin."), quake("b", "2015-09-16")])
    assert ids(view_of(tmp_path)) == ["b", "a"]
    write(tmp_path, [quake("c", "2015-09-17"), shooting("a", "2017-01-01", ", by the barge.")])
    assert ids(view := view_of(tmp_path)) == ["a", "c", "b"]
    assert (ids(view, q="zeppelin"), ids(view, q="barge")) == ([], ["a"])
    assert search(view, **{"class": "Earthquake"}).incidents == 1
    store.remove("a")
    assert ids(view_of(tmp_path)) == ["c", "b"]
    kept = b"".join(file.read_bytes() for file in (tmp_path / "explorer").iterdir())
    assert [word for word in (b"zeppelin", b"barge", b"Voss") if word in kept] == []


def test_it_is_made_again_if_deleted_damaged_or_of_another_store(tmp_path):
    write(first := tmp_path / "first", [quake("b", "2015-09-16")])
    assert ids(view := view_of(first)) == ["b"]
    shutil.rmtree(first / "explorer")
    assert ids(view) == ["b"]
    (first / "explorer" / tables.FILE).write_bytes(b"nonsense" * 1000)
    assert ids(view) == ["b"]
    write(second := tmp_path / "second", [shooting("other", "2013-05-02")])
    shutil.copytree(first / "explorer", second / "explorer")
    assert ids(view_of(second)) == ["other"]


def test_a_store_that_cannot_be_written_is_indexed_in_the_cache(tmp_path, monkeypatch):
    write(path := tmp_path / "store", [quake("b", "2015-09-16")])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not stop root
    assert ids(view_of(path)) == ["b"]
    assert not (path / "explorer").exists() and tables.index_folder(StoreFolder(path)).is_relative_to(
        tmp_path / "cache"
    )
    monkeypatch.setenv("XDG_CACHE_HOME", str(path / "store.json"))
    found, standing = find(view_of(path), Visit(""), 10)
    assert found is None and "cannot be written" in standing.fault


def test_a_larger_store_is_indexed_in_the_background(tmp_path, monkeypatch):
    monkeypatch.setattr(keeping, "FEW_DOCUMENTS", 1)
    write(tmp_path, STORIES[:3])
    found, standing = find(view := view_of(tmp_path), Visit(""), 10)
    assert found is None and not standing.is_current
    wait_until(lambda: find(view, Visit(""), 10)[1].is_current)
    before = ids(view)
    write(tmp_path, [quake("new", "2020-01-01")])
    found, standing = find(view := view_of(tmp_path), Visit(""), 10)
    assert not standing.is_current and len(found.passages) == len(before)
    wait_until(lambda: find(view, Visit(""), 10)[1].is_current)
    assert ids(view) == ["new", *before]
