"""A server under a public address, on a store whose base is that address, while the store is written to."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from served import runaway, serving, wait_until
from support import visit, write

PUBLIC = "https://news.example/kg/"
EDITOR = "https://editor.example"
NAMES = "SELECT ?name { ?event sq:actor/rdfs:label ?name }"


def visits(who):
    return [visit(str(number), who) for number in range(5)]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("public") / "store"
    write(path, visits("Ada Voss"), base=PUBLIC)
    return path


@pytest.fixture(scope="module")
def public(path):
    options = ("--public-url", PUBLIC, "--allow-origin", f"{EDITOR}:443/", "--allow-host", "inner", "--timeout", "2")
    with serving(path, *options) as running:
        yield running


@pytest.mark.parametrize("root", ["/kg", ""])
def test_a_proxy_may_keep_or_strip_the_public_path(public, root):
    assert f"<{PUBLIC}sparql>" in public.get(f"{root}/sparql", host="news.example").text
    assert f"<{PUBLIC}document/wire/1>" in public.get(f"{root}/document/wire/1?format=nt", host="inner:80").text
    assert public.get(f"{root}/sparql", accept="text/html").headers["location"] == "/kg/query"
    assert public.get(f"{root}/api/openapi.json").json()["servers"] == [{"url": PUBLIC.rstrip("/")}]


def test_the_public_and_allowed_origins_may_read(public):
    assert public.query("ASK {}", origin="https://news.example").status == 200
    asking = {"access_control_request_method": "POST", "access_control_request_headers": "content-type"}
    for reply in (
        public.request("OPTIONS", "/sparql", origin=EDITOR, **asking),
        public.query("ASK {}", origin=EDITOR),
        public.query("ASK {", origin=EDITOR),
    ):
        assert reply.headers["access-control-allow-origin"] == EDITOR
    assert public.query("ASK {}", origin="https://other.example").status == 403


def test_the_deadline_gives_an_error_and_others_are_answered_meanwhile(public):
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(public.query, runaway())
        assert public.query("ASK {}").status == 200 and not slow.done()
        assert slow.result().status == 504 and "2 s" in slow.result().text


def test_answers_come_from_whole_versions_and_the_newest_is_taken_up(public, path):
    seen = {}

    def look():
        reply = public.query(NAMES)
        names = seen.setdefault(int(reply.headers["sequela-version"]), reply.values())
        assert reply.values() == names == [names[0]] * 5
        return names[0]

    for who in ("Orin Tal", "Mira Kesh"):
        with ThreadPoolExecutor() as threads:
            writing = threads.submit(write, path, visits(who))
            wait_until(lambda writing=writing: look() and writing.done())
            writing.result()
        assert look() == who
        assert who in public.get("/sparql?named=events").text  # whose answers are kept
    assert len(seen) == 3
