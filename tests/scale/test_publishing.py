"""`publish`, to a small SPARQL server in this process."""

import base64
import shutil
from types import SimpleNamespace

import pytest
import stores
from pyoxigraph import CanonicalizationAlgorithm, Dataset, NamedNode, Quad, RdfFormat, parse

import sequela
from sequela.graph.names import DEFAULT_BASE
from sequela.graph.remote.client import Client
from sequela.ontology import files
from sequela.queries.remote.copies import PROBE
from support import NEWS, Story, run, visit, write

MARKER, ONTOLOGY = (NamedNode(f"{DEFAULT_BASE}graph/{name}") for name in ("publication", "ontology"))
LOGIN = {"SEQUELA_ENDPOINT_USER": "ada", "SEQUELA_ENDPOINT_PASSWORD": "pässw0rd"}


@pytest.fixture(autouse=True)
def small_ontology(monkeypatch):
    """The real one is most of a small store. The tests on real stores send it."""
    turtle = f"<urn:a> <urn:p> [ <urn:q> ( 1 2 3 ) ] . {PROBE} ."

    def read_quads(sources, graph):
        return [Quad(*quad.triple, graph) for quad in parse(turtle, RdfFormat.TURTLE)]

    monkeypatch.setattr("sequela.graph.writer.files", SimpleNamespace(**vars(files) | {"read_quads": read_quads}))


@pytest.fixture
def target():
    with stores.target() as server:
        yield server


@pytest.fixture
def path(tmp_path):
    write(tmp_path / "store", NEWS)
    return tmp_path / "store"


def publish(path, target, **options):
    return sequela.Store(path).publish(target.url, **options)


def canonical(quads):
    dataset = Dataset(quad for quad in quads if quad.graph_name != MARKER and "/sequela/" in quad.graph_name.value)
    dataset.canonicalize(CanonicalizationAlgorithm.UNSTABLE)
    return sorted(map(str, dataset))


def in_step(path, target):
    return canonical(target.store) == canonical(sequela.Store(path)._current().store)


def test_changes_and_removals_are_sent_and_nothing_else_is_touched(path, target):
    target.store.update("INSERT DATA { <urn:s> <urn:p> 1 . GRAPH <urn:theirs> { <urn:s> <urn:p> 2 } }")
    theirs = set(target.store)
    first = publish(path, target)
    assert (first.from_version, first.version, first.quads) == (0, 1, len(target.store) - 3)
    assert (publish(path, target).requests, theirs <= set(target.store)) == (0, True)

    hostile = Story("quake", None, 'A "quake" } } ; DROP ALL # \\u0022 \\ é😀\nstruck.')
    write(path, [visit("new", "Ada Voss"), hostile]).remove("plot")
    target.requests.clear()
    report = publish(path, target)
    assert (report.from_version, report.version, report.removed, report.repaired) == (1, 3, 1, 0)
    sent = "".join(text for _, text in target.requests)
    assert '"Lima"' in sent and '"Kabul"' not in sent, "of the shared graph, only what is new"
    assert theirs <= set(target.store)
    target.store.update("DROP DEFAULT")
    assert in_step(path, target)


@pytest.mark.parametrize("is_applied", [False, True])
def test_a_run_that_fails_anywhere_is_resumed_though_the_store_has_moved_on(path, target, is_applied):
    sent = []

    def fail_every_fifth(headers, text):
        if text.startswith(("INSERT", "DELETE", "DROP")):
            sent.append(text)
            if len(sent) % 5 == 0:
                target.store.update(text if is_applied else "")
                return 503, {}, b"gone away"

    target.intercept = fail_every_fifth
    for attempt in range(100):
        try:
            report = publish(path, target, batch_size=60)
            break
        except sequela.EndpointError as error:
            assert "gone away" in str(error)
        if attempt == 1:
            with pytest.raises(sequela.EndpointError, match="only part of a version"):
                sequela.Remote(target.url).query("events")
            write(path, [visit("blast", "Orin Tal")]).remove("quake")
    assert attempt > 2 and report.repaired == 0 and in_step(path, target)


def test_requests_shrink_to_what_the_target_takes(path, target):
    target.intercept = lambda headers, text: (413, {}, b"") if len(text) > 5000 else None
    publish(path, target)
    write(path, [visit(story.document.id, "Ada Voss") for story in NEWS])
    assert publish(path, target).repaired == 0 and in_step(path, target)


def test_an_emptied_or_damaged_target_is_filled_again(path, target):
    whole = publish(path, target).quads
    target.store.clear()
    assert publish(path, target).quads == whole
    target.store.update(f"DROP GRAPH <{DEFAULT_BASE}document/wire/plot> ; DROP GRAPH {ONTOLOGY}")
    assert publish(path, target).repaired == 2
    target.store.update('DELETE WHERE { GRAPH ?g { ?s ?p "murder" } }')
    assert publish(path, target, verify=True).repaired == 1 and in_step(path, target)


def test_another_stores_copy_is_kept_unless_it_is_to_be_replaced(path, target, tmp_path):
    publish(path, target)
    fork, other = shutil.copytree(path, tmp_path / "fork"), tmp_path / "other"
    write(fork, [visit("a", "Ada Voss")])
    write(other, [visit("b", "Orin Tal")])
    publish(fork, target)
    for store, cause in ((path, "another copy of this store"), (other, "that this store did not send")):
        with pytest.raises(sequela.EndpointError, match=f"{cause}.*--replace"):
            publish(store, target)
    target.store.remove_graph(MARKER)
    with pytest.raises(sequela.EndpointError, match="did not send"):
        publish(fork, target)
    assert in_step(fork, target)
    publish(other, target, replace=True)
    assert in_step(other, target)


def test_what_is_erased_leaves_the_target_and_the_ledger(path, target):
    publish(path, target)
    sequela.Store(path).remove("plot", erase=True)
    assert not any(b"voss" in file.read_bytes().lower() for file in (path / "publications").iterdir())
    publish(path, target)
    assert in_step(path, target) and "voss" not in str(target.store).lower()


def test_a_lost_log_costs_only_time(path, target):
    publish(path, target)
    sequela.Store(path).remove("plot")
    (path / "changes/2.txt").unlink()
    assert publish(path, target).removed == 1 and in_step(path, target)


def test_the_public_profile_replaces_the_whole_and_is_not_left_by_a_slip(path, target):
    write(
        path, [Story("memo", "2020", "Talks began. The rest is private.", editor="Mira Holt").event("began", "begin")]
    )
    publish(path, target)
    assert "Mira Holt" in str(target.store)
    publish(path, target, profile="public")
    write(path, [Story("more", "2021", "Talks ended.", editor="Mira Holt").event("ended", "end")]).remove("plot")
    with pytest.raises(sequela.EndpointError, match="holds the public profile"):
        publish(path, target)
    publish(path, target, profile="public")
    assert "Mira Holt" not in str(target.store) and in_step(path / "public", target)
    assert {"begin", "end"} <= {row["action"] for row in sequela.Remote(target.url).query("events")}


def test_a_login_goes_only_where_it_is_asked_for_and_is_never_shown(path, target, monkeypatch):
    secret = base64.b64encode("ada:pässw0rd".encode()).decode()
    challenge = 401, {"WWW-Authenticate": 'Basic realm="x"'}, b""
    target.intercept = lambda headers, text: challenge if headers["Authorization"] != f"Basic {secret}" else None
    with pytest.raises(sequela.EndpointError, match="wants a login; set SEQUELA_ENDPOINT_USER"):
        publish(path, target)
    for name, value in LOGIN.items():
        monkeypatch.setenv(name, value)
    publish(path, target)
    assert not any(b"ssw0rd" in file.read_bytes() for file in path.rglob("*") if file.is_file())

    monkeypatch.setattr("sequela.graph.remote.client._THIS_MACHINE", ())
    with pytest.raises(sequela.EndpointError, match="wants the password unencrypted"):
        publish(path, target)
    monkeypatch.setenv("SEQUELA_ENDPOINT_AUTH", "basic")
    with stores.target() as elsewhere:
        target.intercept = lambda headers, text: (307, {"Location": elsewhere.url}, b"")
        with pytest.raises(sequela.EndpointError, match=f"has moved to {elsewhere.url}"):
            publish(path, target)
        assert elsewhere.requests == []

    target.intercept = lambda headers, text: (500, {}, f"{headers['Authorization']} is pässw0rd".encode())
    (message,) = run("publish", f"{target.url}?key=k3y", "--store", path, status=1).stderr.splitlines()
    assert "HTTP 500" in message and not any(word in message for word in (secret, "ssw0rd", "k3y"))


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("http://ada:s3cret@127.0.0.1:1/a b", "with no login in it"),
        ("http://ada:s3cret?@127.0.0.1:1/", "with no login in it"),
        ("localhost:8890", "give an http or https address"),
        ("http://127.0.0.1:{}/sparql?key=s3cret", "cannot be reached"),
    ],
)
def test_a_bad_address_is_refused_without_its_secrets(address, message):
    with pytest.raises(sequela.EndpointError, match=message) as caught:
        Client(address.format(stores.free_port())).select("SELECT * {}")
    assert "s3cret" not in str(caught.value)


def test_updates_may_have_an_address_of_their_own_which_must_be_the_same_stores(path, target):
    with stores.target() as second:
        with pytest.raises(sequela.EndpointError, match="does not show it"):
            publish(path, target, update_endpoint=second.url)
        second.store = target.store
        publish(path, target, update_endpoint=second.url)
    assert in_step(path, target) and not any(text.startswith("INSERT") for _, text in target.requests)
