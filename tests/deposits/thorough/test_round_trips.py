"""Restoring and erasing with the real extractor, learned rules, a server and an endpoint."""

import gc
import shutil
import time

import bagit
import pytest
from deposited import BASE, SECRETS, files_with, secret_story

import sequela
from sequela.graph.enrichment.cache import cache_file, open_cache
from sequela.graph.enrichment.construct import LINKED_DATA, Construct
from sequela.graph.enrichment.endpoint import read_address
from sequela.graph.folder import StoreFolder
from served import serving
from support import Story, column, run, write

QUAKE = "An earthquake struck Santiago, Chile."
WHO = " ".join(SECRETS[:2])
RECORDS = [
    {
        "id": at,
        "date": f"2010-0{at + 1}-04",
        "text": f"Officials evacuated residents after an earthquake struck {city}.",
    }
    for at, city in enumerate(("Lima", "Ankara", "Manila", "Tehran", "Athens"))
] + [
    {"id": "secret", "date": "2010-08-01", "text": f"Police arrested {WHO} after rebels bombed a {SECRETS[2]} depot."},
    {"id": "weather", "date": "2010-09-01", "text": "The harvest is good."},
]


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    store = sequela.Store(path := tmp_path_factory.mktemp("learned") / "store")
    store.ingest(sequela.Reader(RECORDS, collection="wire"))
    store.learn()
    store.switch_rules(store.predict(QUAKE, builtin=False).predictions[-1].rule, on=False)
    store.predict("Rebels bombed a depot.", builtin=False, save="own")
    store.predict(QUAKE, save="mixed", top=20)
    return path


@pytest.mark.parametrize(("name", "options"), [("bag", {"bag": True}), ("graph.trig.xz", {})])
def test_a_restored_store_predicts_ingests_and_serves_as_before(learned, tmp_path, name, options):
    old, new = sequela.Store(learned), sequela.Store(tmp_path / "new")
    old.export(tmp_path / name, **options)
    assert "Restored 7 documents" in run("import", tmp_path / name, "--store", tmp_path / "new").stdout
    for store, file in ((old, "old.nq"), (new, "new.nq")):
        store.export(tmp_path / file)
    assert (tmp_path / "new.nq").read_bytes() == (tmp_path / "old.nq").read_bytes()
    assert new.rules() == old.rules() and not new.rules().is_stale
    assert new.predict(QUAKE, builtin=False) == old.predict(QUAKE, builtin=False)

    report = new.ingest(sequela.Reader([*RECORDS, {**RECORDS[0], "id": "again", "outlet": "b"}], collection="wire"))
    assert (report.unchanged, report.added) == (len(RECORDS), 1)
    assert new.rules().is_stale and new.status().incidents == old.status().incidents
    if options:
        with serving(tmp_path / "new") as server:
            assert "Ankara" in server.get("/", {"q": "earthquake"}, accept="text/html").text


def test_files_keep_their_collections_and_field_maps(tmp_path):
    files = [tmp_path / year / "wire" / "notes.csv" for year in ("2019", "2020")]
    old, new = sequela.Store(tmp_path / "old"), sequela.Store(tmp_path / "new")
    options = {"domain": "archaeology", "field_map": {"name": "steading"}}
    for file in files:
        file.parent.mkdir(parents=True)
        file.write_text(f"id,steading,text\n1,Skelvoe,A bone pin was found in {file.parts[-3]}.\n")
        old.ingest(file, **options)
    old.export(tmp_path / "old.nq")
    new.restore(tmp_path / "old.nq")
    new.export(tmp_path / "new.nq")
    assert (tmp_path / "new.nq").read_bytes() == (tmp_path / "old.nq").read_bytes()
    assert files_with(tmp_path / "new" / "settings", "steading")
    assert new.ingest(files[1], **options).unchanged == 1 and new.status().collections == old.status().collections
    assert old.erase().not_searched == []  # so a new part of the store's folder is not overlooked


def test_rules_and_predictions_go_only_with_their_precedents(learned, tmp_path):
    store = sequela.Store(path := shutil.copytree(learned, tmp_path / "store"))
    rules = store.rules().rules
    assert store.erase("weather").dropped == [] and store.rules().rules == rules
    store.predict(QUAKE, builtin=False, as_of="2010-03-31")
    assert any(path.glob("as-of/*/model.npz")) and files_with(path, *SECRETS)

    store.remove("secret")
    store = sequela.Store(path)
    gc.collect()  # the earlier one's forecaster is a reader
    assert files_with(path, *SECRETS)
    done = run("remove", "--erase", "--store", path)
    assert "2 documents removed before" in done.stdout and "the learned rules" in done.stderr
    assert files_with(path, *SECRETS) == [] and not any(path.rglob("*.npz"))
    by = column(store, "SELECT ?rule { ?prediction sq:predictedBy ?rule }")
    assert by and all("/built-in/" in rule for rule in by)
    assert store.learn().rules


def test_erasing_under_a_public_server(path):
    with serving(path, "--profile", "public") as server:
        named = f'ASK {{ ?who ?p "{WHO}" }}'
        assert server.query(named).json()["boolean"] and files_with(path / "public", *SECRETS)
        sequela.Store(path).erase("secret")
        while (reply := server.query(named)).status == 503:
            time.sleep(0.1)
        assert not reply.json()["boolean"] and files_with(path, *SECRETS) == []


def test_erasing_under_a_server(path):
    with serving(path) as server:
        assert SECRETS[0] in server.get("/", {"q": "ledger"}, accept="text/html").text
        assert sequela.Store(path).remove("secret", erase=True) == 1
        assert SECRETS[0] not in server.get("/", {"q": "ledger"}, accept="text/html").text
        assert "Kabul" in server.get("/", {"q": "blast"}, accept="text/html").text
        assert files_with(path, *SECRETS) == []


def test_decisions_travel_and_are_erased(path, tmp_path):
    old, new = sequela.Store(path), sequela.Store(tmp_path / "new")
    hid, said = (column(old, f'SELECT ?event {{ ?event sq:action "{verb}" }}')[0] for verb in ("hide", "say"))
    old.review.reject(said, by="a curator")
    old.review.accept(hid, by="a curator", note=f"the {SECRETS[2]} is real")
    old.review.merge(f"{BASE}entity/person/{WHO.replace(' ', '_')}", f"{BASE}entity/person/Orin_Tal", by="a curator")
    old.export(tmp_path / "full.nq")
    new.restore(tmp_path / "full.nq")
    assert new.review.decisions() == old.review.decisions()
    assert "the merge that was decision 3" in new.erase("secret").dropped
    assert files_with(tmp_path / "new", *SECRETS) == []
    assert [each.item for each in new.review.undo()] == [said]
    assert column(new, 'SELECT ?event { ?event sq:action "say" }') == [said]


def test_what_is_the_users_own_is_named_and_kept(path, tmp_path):
    text = secret_story().document.text
    write(path, [Story("copy", "2014", text, collection="other")])
    (tmp_path / "notes.nt").write_text(f'<http://example.org/a> <http://example.org/b> "She wrote: {text}" .')
    store = sequela.Store(path)
    store.import_rdf(tmp_path / "notes.nt")
    assert store.erase(collection="wire").quoted_in == ["the document copy in other", "the import notes"]
    store.remove_imports("notes")
    assert store.erase("copy").quoted_in == [] and files_with(path, *SECRETS) == []


def test_an_endpoints_answers_travel_and_are_erased(path, tmp_path):
    folder, address = StoreFolder(path), read_address("http://127.0.0.1:1/sparql")  # never asked
    recipe = Construct("query", LINKED_DATA, "urn:blank:")
    people = [f"{BASE}entity/person/{name}" for name in ("Orin_Tal", WHO.replace(" ", "_"))]
    with open_cache(folder, address) as cache:
        cache.keep(recipe, {iri: [f'<{iri}> <http://example.org/born> "1961"'] for iri in people})
    assert sequela.Store(path).enrich(address.url, dialect="generic", limit=0).triples == 4
    sequela.Store(path).export(tmp_path / "full.nq")
    new = sequela.Store(tmp_path / "new")
    new.restore(tmp_path / "full.nq")
    assert new.enrich(address.url, dialect="generic", limit=0).triples == 4
    assert cache_file(folder, address).name in "".join(files_with(tmp_path / "new", *SECRETS))
    new.erase("secret")
    assert files_with(tmp_path / "new", *SECRETS) == []
    assert column(new, "SELECT ?who { ?who <http://example.org/born> ?year }") == people[:1]


def test_bags_repeat_and_tell_no_more_than_their_data(original, tmp_path):
    store, bag = sequela.Store(original), tmp_path / "bag"
    store.export(bag, bag=True, compression="gzip")
    manifest = (bag / "manifest-sha256.txt").read_text()
    run("export", "--bag", "--compression", "gzip", "--output", bag, "--store", original)
    assert (bag / "manifest-sha256.txt").read_text() == manifest

    store.export(bag, bag=True, format="turtle", profile="public", domain="archaeology", base="https://pub.example/")
    assert bagit.Bag(str(bag)).validate() and [each.name for each in tmp_path.iterdir()] == ["bag"]
    assert files_with(bag, *SECRETS, "Cluness", "wire/odd", "archive.example", "The news model") == []
    assert "https://pub.example/document/notes/pin" in (bag / "data/description.ttl").read_text()
    with pytest.raises(sequela.SequelaError, match="holds no full export"):
        sequela.Store(tmp_path / "new").restore(bag)

    store.export(bag, bag=True, profile="crm")
    assert 'Skelvoe\\" Trust' in (bag / "data/description.ttl").read_text("utf-8")
