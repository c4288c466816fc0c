"""`remember` from tables, from a local API and from an archive, and what it leaves in the store."""

import json
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

import numpy as np
import pytest

import sequela
from support import column, exported, run

DAYS = np.arange("2020-01-01", "2020-04-01", dtype="datetime64[D]")
NEW, ONSET = "New_quake/50%?", 60
# Date, country, town, and by how much the new event lifts it.
EVENTS = {
    NEW: ("2020-03-01", "Peru", "Lima", 0),
    "Lima_quake": ("1974-10-03", "Peru", "Lima", 40),
    "Pisco_quake": ("2007-08-15", "Peru", "Pisco", 15),
    "Chile_quake": ("2010", "Chile", "", 5),
    "Guyana_quake": ("1990-01-01", "Guyana", "", 0),
    "=Kobe_$quake$": ("1995-01-17", "Japan", "Kobe", 0),
    "Flat_quake": ("", "", "", 0),
    "Later_quake": ("2020-03-20", "Peru", "", 9),
}


def counts(title):
    burst = np.where(np.arange(len(DAYS)) >= ONSET, 0.6 ** (np.arange(len(DAYS)) - ONSET), 0)
    if title == NEW:
        return np.round(9000 * burst).astype(int)
    means = 200 * (1 + EVENTS[title][3] * burst)
    return np.full(len(DAYS), 20) if title == "Flat_quake" else np.random.default_rng(len(title)).poisson(means)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{title},quake,{date},{country},{town}\n" for title, (date, country, town, _) in EVENTS.items()]
    (tmp_path / "events.csv").write_text(
        "".join(["article,category,date,country,city\n", *rows, "Unseen,quake,1900,,"])
    )
    rows = [f"{title},{day},{n}\n" for title in EVENTS for day, n in zip(DAYS, counts(title), strict=True)]
    (tmp_path / "views.csv").write_text("".join(["article,date,views\n", *rows]))
    return {"views": "views.csv", "events": "events.csv"}


def revived(found):
    return [memory.past.article or memory.past.date for memory in found.memories if memory.is_revived]


def test_the_command_needs_no_store_and_leaves_none(files, tmp_path):
    done = run("remember", NEW, "--views", "views.csv", "--events", "events.csv", "--format", "json", "--plot", "a.svg")
    rows = json.loads(done.stdout, parse_constant=pytest.fail)
    assert [row["past"] for row in rows[:3]] == ["Lima quake", "Pisco quake", "Chile quake"]
    places = {"Lima": 4, "Pisco": 2, "Chile": 1.5, "Guyana": 1, "=Kobe": 0, "Flat": None}
    assert {row["past"].split()[0]: row["place"] for row in rows} == places
    assert rows[0]["years_apart"] == pytest.approx(45.4, abs=0.1) and rows[0]["kilometres"] == 0
    assert rows[1]["time_decay"] == pytest.approx(0.5 ** (rows[1]["years_apart"] / 5), abs=1e-3)
    assert "no views: 1 (Unseen)" in done.stderr and "scores 0: 1 (Flat quake)" in done.stderr
    assert "=Kobe $quake$" in (tmp_path / "a.svg").read_text()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.svg", "events.csv", "views.csv"]


def test_series_alone_are_dated_by_their_first_peak(files):
    found = sequela.remember("new quake/50%?", views="views.csv")
    assert found.event.date == "2020-03-01" and revived(found)[0] == "Lima_quake"
    assert [event.article for event in sequela.remember(views="views.csv").new_events] == [NEW]


def test_the_reports(files, tmp_path):
    found = sequela.remember(**files)
    place = next(each for each in sequela.remember(NEW, **files).triggers if each.trigger == "place")
    assert place.spearman_low < 0.5 < place.spearman and place.pairs == 5
    spread = {(each.by, each.value): each.events for each in found.spread}
    assert (spread["country", "Peru"], spread["continent", "South America"], spread["period", "2020"]) == (4, 6, 2)
    steps = sequela.remember(**files, place="Peru").series
    assert [(step.brings_back, step.brought_back) for step in steps] == [(None, 1), (None, 1), (2, 0), (0, 0)]
    for report in ("triggers", "spread", "series"):
        found.plot(tmp_path / "report.svg", report)
        assert "quake" in (tmp_path / "report.svg").read_text()


@pytest.mark.parametrize(
    ("event", "options", "cause"),
    [
        ("Lima_qauke", {}, "did you mean 'Lima_quake'"),
        ("Lima_quake", {}, "under two days of attention from the onset on, 1974-10-03"),
        ("Flat_quake", {}, "give --date"),
        ("Flat_quake", {"date": "2020-03-01"}, "a flat series"),
        ("Unseen", {"date": "2020-03-01"}, "no views of Unseen"),
        (NEW, {"category": "quakes"}, "did you mean 'quake'"),
        (NEW, {"place": "Nowhere at all"}, "no one place"),
        (NEW, {"views": ()}, "give --views"),
        (NEW, {"views": (), "events": None}, "there is no store"),
    ],
)
def test_faults_name_the_cause(files, event, options, cause):
    with pytest.raises(sequela.SequelaError, match=cause):
        sequela.remember(event, **files | options)


def test_a_run_replaces_only_its_own_event(files):
    store = sequela.Store("store")
    store.remember("Later_quake", **files)
    store.remember(**files)
    edges = "SELECT ?past { ?new sq:bringsBack ?past }"
    assert len(column(store, edges)) == 3
    store.remember("Later_quake", **files, top=2)
    store.remember(NEW, **files, top=1, weights=(1, 1, 0))
    assert column(store, edges) == ["https://example.org/sequela/article/Lima_quake"]
    assert column(store, "memories", "past", event=NEW) == column(store, "most-remembered") == ["Lima quake"]
    assert len(column(store, "memories", event="later")) == 2
    assert [(each.parameters["weights"], each.is_stale) for each in store.analyses()][1] == ([1, 1, 0], False)
    triples = Counter(line.rpartition(b" <")[0] for line in exported("store").splitlines() if b"/remember/" in line)
    assert set(triples.values()) == {1}


class Api(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers["User-Agent"]))
        *_, title, _, first, last = self.path.split("/")
        title, status = unquote(title), self.server.statuses.pop() if self.server.statuses else 200
        body = {"detail": "The date(s) you used are valid, but we either do not have data for those date(s)"}
        if status == 200 and title in EVENTS:
            stamps = zip((str(day).replace("-", "") for day in DAYS), counts(title).tolist(), strict=True)
            items = [
                {"article": title, "timestamp": f"{s}00", "views": n} for s, n in stamps if n and first <= s <= last
            ]
            body = {"items": items}
        self.send_response(404 if status == 200 and title not in EVENTS else status)
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps(body if status == 200 else {}).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def api(files, monkeypatch):
    monkeypatch.setattr("urllib3.util.Retry.get_backoff_time", lambda self: 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        server.asked, server.statuses = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        options = {"api": f"http://127.0.0.1:{server.server_port}", "cache": "cache", "contact": "ada@example.org"}
        server.remember = lambda **more: sequela.remember(NEW, events="events.csv", fetch=True, **options | more)
        yield server
        server.shutdown()


def test_fetched_views_score_as_files_do_and_are_cached(api, files):
    api.statuses = [429]
    found = api.remember()
    assert found.memories == sequela.remember(NEW, **files).memories
    assert ("events left out for having no views", 1, ("Unseen",)) in found.notices
    paths, agents = zip(*api.asked, strict=True)
    assert (
        "/metrics/pageviews/per-article/en.wikipedia/all-access/user/New_quake%2F50%25%3F/daily/20200126/20200311"
        in paths
    )
    assert len(paths) == len(set(paths)) + 1 and agents[0].startswith(
        f"Sequela/{sequela.__version__} (ada@example.org) "
    )
    assert api.remember(window=5).memories and len(api.asked) == len(paths)


@pytest.mark.parametrize(
    ("statuses", "options", "cause"),
    [
        ([429] * 5, {}, "throttling"),
        ([404], {}, "HTTP 404"),
        ([302], {}, "HTTP 302"),
        ([], {"contact": None}, "--contact"),
    ],
)
def test_a_refusal_is_an_error_and_is_not_cached(api, statuses, options, cause):
    api.statuses = list(statuses)
    with pytest.raises(sequela.ViewsError, match=cause):
        api.remember(**options)
    assert len(api.asked) == len(statuses) and len(revived(api.remember())) == 3
