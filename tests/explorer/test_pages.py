"""The pages, from a real server under a public path."""

from urllib.parse import parse_qs, quote, urlencode, urlsplit

import pytest
from explored import HOSTILE, Page, view_of

from sequela import explorer
from sequela.explorer.answers import Question, answer
from sequela.explorer.dates import in_words
from sequela.explorer.marking import Mark, pieces
from sequela.explorer.rendering import Visit
from sequela.explorer.routing import in_worker
from sequela.explorer.samples import named_paths
from sequela.extractors.records import Span
from sequela.queries.library import parse_query
from served import FORM, serving
from support import write

BASE = "https://example.org/sequela/"
NEEDS_MODEL = ("prediction", "extracted text")


@pytest.fixture(scope="module")
def server(explored_path):
    with serving(explored_path, "--workers", "1", "--public-url", "http://news.example/news/") as running:
        yield running


@pytest.fixture(scope="module")
def paths(explored_path):
    return named_paths(view_of(explored_path))


def visit(server, path, status=200):
    reply = server.get(path, accept="text/html")
    assert reply.status == status, reply.text
    return Page(reply.text)


def page_of(server, iri):
    return visit(server, "/resource?iri=" + quote(BASE + iri, safe=""))


def run(server, status, **fields):
    reply = server.request("POST", "/query", urlencode(fields), content_type=FORM)
    assert reply.status == status, reply.text
    return Page(reply.text)


def test_every_page_keeps_text_as_text_and_links_under_the_root(server, paths):
    document = quote(f"{BASE}document/wire/{quote(HOSTILE, safe='')}", safe="")
    hostile = visit(server, f"/resource?iri={document}")
    assert HOSTILE in hostile.text and "\u202e" not in hostile.text
    onward = [link.removeprefix("/news") for link in hostile.links if "/event/" in link or "outlet=" in link]
    onward += [f"/{path}{quote(HOSTILE)}" for path in ("?q=", "entities?q=", "topics?q=", "classes?show=verbs&q=")]
    assert {"burst", "memories", "pair of ideas", "event", "person's page"} <= paths.keys()
    for path in [*dict.fromkeys(onward), *(path for name, path in paths.items() if name not in NEEDS_MODEL)]:
        page = visit(server, path)
        assert [tag for tag, _ in page.elements].count("h1") == 1, path
        for tag, attributes in page.elements:
            assert not any(name.startswith("on") or name == "style" for name in attributes), path
            assert tag != "script" or "src" in attributes, path
            addresses = [attributes[name] for name in ("href", "src", "action") if name in attributes]
            assert all(each.startswith(("/news/", "#", "https://www.post.example/")) for each in addresses), path


def test_an_event_has_its_roles_other_reports_and_effects(server):
    killing = page_of(server, "event/wire/shooting/7-13")
    marks = [attributes["class"] for tag, attributes in killing.elements if tag == "mark"]
    assert marks[:3] == ["actor", "trigger", "object"]
    assert "Gunmen Agent killed Ada Voss Patient in Kabul" in killing.text
    quake = page_of(server, "event/wire/quake/3-13")
    assert f"/news/resource?iri={BASE}event/wire/quake-again/3-13" in quake.links
    assert "Brought back tremor (Chile)" in quake.text
    boxes = [attributes for tag, attributes in quake.elements if tag == "a" and "aria-label" in attributes]
    (effect,) = (box["href"] for box in boxes if box["aria-label"].startswith("tsunami"))
    assert "TypeTsunami" in visit(server, effect.removeprefix("/news")).text
    assert "denied" in page_of(server, "event/wire/denied/28-32").text


def test_a_link_has_its_sentence_and_leads_to_both_ends(server):
    link = page_of(server, "link/wire/quake/3-13/44-51")
    assert "An earthquake cause struck Santiago and set off a tsunami effect" in link.text
    assert {f"/news/resource?iri={BASE}event/wire/quake/{end}" for end in ("3-13", "44-51")} <= set(link.links)


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("2010-03-12T10:00/2010-03-12T11:00", "2010-03-12"),
        ("1993/1996", "1993 to 1996"),
        ("198X", "1980s"),
        ("20XX", "21st century"),
        ("-04XX", "5th century BCE"),
        ("-2XXX", "3rd millennium BCE"),
        ("-004X", "50 to 41 BCE"),
        ("-0043-03-15/0079", "15 March 44 BCE to 79 CE"),
        ("0000", "1 BCE"),
        ("XXXX-03-05", "XXXX-03-05"),
    ],
)
def test_a_time_is_put_into_words(value, words):
    assert in_words(value) == words


def test_analyses_lead_to_their_documents(server, paths):
    assert "worst since the 1985" in visit(server, paths["memories"]).text
    for name in ("burst", "topic", "idea", "pair of ideas"):
        assert any("document/gazette/" in link for link in visit(server, paths[name]).links), name
    assert any("/burst/" in link for link in visit(server, "/topics").links)
    assert any("/pair/" in link for link in visit(server, "/ideas").links)
    (later,) = (link for link in visit(server, paths["topic"]).links if "page=2" in link)
    assert "Page 2 of 2" in visit(server, later.removeprefix("/news")).text


def test_filters_add_up_and_come_off(server):
    page = visit(server, "/?place=Afghanistan&class=Killing")
    (removal,) = (each["href"] for _, each in page.elements if each.get("aria-label") == "Remove Afghanistan")
    assert parse_qs(urlsplit(removal).query) == {"class": ["Killing"]}
    assert "did you mean 'Chile'" in visit(server, "/?place=Chilee", 400).text
    assert server.get("/suggestions?field=entity&q=vo").json() == ["Ada Voss"]


def test_the_editor_answers_and_shows_where_a_query_is_wrong(server):
    assert "Ada Voss" in visit(server, "/query?named=killings").text
    assert "Give $place" in visit(server, "/query?named=events-in").text
    assert "no named query" in visit(server, "/query?named=nothing", 404).text
    page = run(server, 400, query="SELECT * {\r\n  ?a ?b ?c . ?a ?b }\r\n# </textarea>")
    assert "Line 2, column 20: “}” is not expected" in page.text and "# </textarea>" in page.text
    assert "The first 200 rows" in run(server, 200, query="SELECT * { ?a ?b ?c }").text


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("SELECT * ¦WHER {\n ?a ?b ?c }", "“WHER” is not"),
        ("SELECT * { ?a ?b 'é}'@en\n ¦?d ?e ?f }", "“?d” is not"),
        ("SELECT * { ?a ¦foo:b ?c } LIMIT 1", "prefix of “foo:b”"),
        ("# $n (number = 123456789)\nSELECT * { FILTER (1 <= $n) ¦) }", "“)” is not"),
        ("SELECT * { ?a ?b ?c¦\n\n", "ends too soon"),
        ("SELECT ?b { ?a ?b ?c } GROUP BY ?a¦", "unbound"),
    ],
)
def test_a_mistake_is_placed_exactly(empty, marked, message):
    found = answer(empty, Question(parse_query("it", marked.replace("¦", "")), {})).mistake
    lines = marked.partition("¦")[0].split("\n")
    assert (found.line, found.column) == (len(lines), len(lines[-1]) + 1) and message in found.message


@pytest.mark.parametrize(
    ("page", "command"),
    [
        ("search.search", "sequela ingest news.jsonl"),
        ("entities.directory", "sequela ingest news.jsonl"),
        ("sites.directory", "--domain archaeology"),
        ("remembering.directory", "sequela remember"),
        ("ideas.quadrants", "sequela ideas"),
        ("topics.timelines", "sequela topics"),
        ("predict.predict", "sequela learn"),
    ],
)
def test_an_empty_page_names_the_command_that_fills_it(empty, page, command):
    assert command in Page(in_worker(empty, page, Visit("")).html).text


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    write(path := tmp_path_factory.mktemp("empty") / "store", [])
    return view_of(path)


def test_what_the_store_lacks_has_no_page(empty):
    for iri in ("not an IRI", *(BASE + path for path in ("event/a/b/1-2", "event/x", "incident/x", "document/a/b"))):
        assert explorer.page_for(empty, iri, "") is None
    assert HOSTILE in Page(explorer.error_page(404, HOSTILE, "")).text


def test_the_shorter_of_two_marks_shows_and_no_text_is_lost():
    whole, part = Mark(Span(-3, 11), "actor", "Agent"), Mark(Span(4, 7), "trigger")
    assert pieces("The big dog ran", [part, whole, Mark(Span(40, 50), "time")]) == [
        ("The ", whole, False),
        ("big", part, True),
        (" dog", whole, True),
        (" ran", None, True),
    ]
