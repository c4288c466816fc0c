"""Rules as triples: keeping them in a store, matching them with SPARQL, switching them off and saving predictions."""

import shutil
import tempfile
from collections import Counter
from pathlib import Path

import pytest
import rdflib
from linked_stories import AFGHANISTAN, KABUL, LINKED
from pyoxigraph import NamedNode

import sequela
from sequela.graph import swapping
from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.graph.writer import open_writer
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.vocabulary import GN, PREFIXES, SQ
from sequela.ontology.world import gazetteer
from sequela.queries.library import named_queries
from sequela.queries.prediction.forecasts import Prediction
from sequela.queries.prediction.keeping import COUNTRIES, is_stale, keep, stored_model, switch_rules
from sequela.queries.prediction.learning import learn
from sequela.queries.prediction.matching import RuleGraph, built_in_store
from sequela.queries.prediction.model import Model
from sequela.queries.prediction.precedents import gather
from sequela.queries.prediction.projection import values_of
from sequela.queries.prediction.records import Effect, Filler, Frame, Projection, Rule, SlotTemplate, Template, Value
from sequela.queries.prediction.saving import save
from support import column, exported, visit, write

BOMBING = Frame("bomb", None, "Bombing", "bombing", place=KABUL.iri, named=(KABUL.iri,))
TROOPS = Filler("troops", "troop", "military_personnel.n.01", country=AFGHANISTAN.iri)
DEMONYM = Projection("place", (SQ.country, SQ.demonym))
STEPS = [
    (),
    (SQ.country,),
    (SQ.country, SQ.capital),
    (GN.parentFeature,),
    (SQ.country, GN.parentFeature),
    (SQ.demonym,),
]
AWKWARD = 'A$AP "x" } # \\u0022 $limit\nSELECT'


def iri_of(name):
    return gazetteer.candidates(name)[0].iri


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    """A store with no rules, and two models of it. In the second, bombings also make Afghan troops withdraw."""
    home = tmp_path_factory.mktemp("learned")
    write(home / "store", LINKED)
    examples, lexicon = gather(Snapshot(StoreFolder(home / "store"))).examples, Lexicon.load()
    first = examples[0]
    more = [
        first._replace(precedent=first.precedent._replace(cause=BOMBING, effect=effect, relation=tie, delay=3))
        for tie in ("setting", "follow-up")
        for effect in [Frame("withdraw", actor=TROOPS)]
    ]
    for at, example in enumerate(examples[:6]):  # like causes, so that one rule subsumes others
        cause = Frame(*[("riot", None, "Riot"), ("bomb", None, "Bombing"), ("shoot", None, "Shooting")][at % 3])
        precedent = example.precedent._replace(cause=cause, effect=Frame("flee"), relation="follow-up")
        more += [example._replace(precedent=precedent)] if at else []
    more.append(first._replace(precedent=precedent._replace(relation="setting")))
    learn(examples[1:], home / "fewer", lexicon, input_version=1)
    learn([*examples, *more], home / "more", lexicon, input_version=1)
    shutil.copytree(home / "store", home / "kept")
    keep_copy(StoreFolder(home / "kept"), home / "more")
    return home


def keep_copy(folder, model):
    keep(folder, shutil.copytree(model, Path(tempfile.mkdtemp(dir=folder.path)), dirs_exist_ok=True))


@pytest.fixture
def folder(learned, tmp_path):
    return StoreFolder(shutil.copytree(learned / "kept", tmp_path / "store"))


@pytest.fixture
def store(folder):
    return sequela.Store(folder.path)


@pytest.fixture(scope="module")
def model(learned):
    return Model(learned / "more")


def graphs(folder):
    snapshot = Snapshot(folder)
    model = stored_model(snapshot)
    return RuleGraph.of_store(snapshot, model), RuleGraph.built_in(model, snapshot)


def rule_for(model, action):
    return max(at for at, rule in enumerate(model.rules()) if rule.template.action == action)


def match(graph, model, number, cause=BOMBING):
    return graph.match(number, cause, graph.names.lineage(model.rule(number).node)[::-1])


def rule_triples(folder):
    snapshot = Snapshot(folder)
    quads = snapshot.store.quads_for_pattern(None, None, None, NamedNode(snapshot.names.of("graph", "rules")))
    return {str(quad.triple) for quad in quads if quad.predicate.value != SQ.modelFolder}


def test_kabul_and_afghan_troops_give_iraqi_troops_for_a_town_that_the_store_has_never_met(folder, store, model):
    number, cause = rule_for(model, "withdraw"), BOMBING._replace(place=iri_of("Fallujah"), named=())
    own, built_in = (match(graph, model, number, cause) for graph in graphs(folder))
    assert own.values[DEMONYM] == built_in.values[DEMONYM] == Value("Iraqi")
    assert "sq:country/sq:demonym" in own.sparql and "$" not in own.sparql
    assert built_in.rule.startswith("https://w3id.org/sequela/built-in/")

    (row,) = store.query(own.sparql)
    assert (row["rule"], row["support"], row["effectActorAttribute"]) == (own.rule, 2, "Iraqi")
    whole = built_in_store(model)
    (row,) = whole.query(built_in.sparql, use_default_graph_as_union=True)
    assert (row["rule"].value, row["effectActorAttribute"].value) == (built_in.rule, "Iraqi")
    listing = named_queries()["precedents"].sparql.replace("$rule", f"<{built_in.rule}>").replace("$limit", "9")
    rows = whole.query(listing, prefixes=PREFIXES, use_default_graph_as_union=True)
    assert [(row["cause"].value, row["effect"].value) for row in rows] == [("bomb", "withdraw")] * 2
    elsewhere = rdflib.Graph().parse(data="".join(f"{quad.triple} .\n" for quad in whole), format="nt")
    assert [str(row.effectActorAttribute) for row in elsewhere.query(built_in.sparql)] == ["Iraqi"]


@pytest.mark.parametrize("name", ["Kabul", "Fallujah", "Mongolia", "Ulan Bator", "Bavaria", "Africa", None])
def test_paths_lead_where_the_gazetteer_does_and_the_query_runs_as_shown(learned, monkeypatch, name):
    snapshot = Snapshot(StoreFolder(learned / "kept"))
    model = stored_model(snapshot)
    cause = BOMBING._replace(place=name and iri_of(name), named=(), actor=Filler(AWKWARD))
    for steps in STEPS:
        path, named = Projection("place", steps), SlotTemplate(filler=Projection("actor"))
        template = Template("leave", actor=named, object=SlotTemplate(AWKWARD, attribute=DEMONYM), place=path)
        monkeypatch.setattr(model, "rule", lambda number, template=template: Rule(1, template, (0,)))
        graph = RuleGraph.built_in(model, None)
        found = graph.match(0, cause, [1])
        assert found.values == values_of(template, cause) and found.values[Projection("actor")].text == AWKWARD
        assert list(sequela.Store(learned / "kept").query(found.sparql)) == []  # it parses, and the rule is not there


def test_a_rule_matches_only_at_its_own_node(folder, model):
    number = rule_for(model, "withdraw")
    others = [node for node in range(len(model.tree.parents)) if node != model.rule(number).node]
    assert [graph.match(number, BOMBING, others) for graph in graphs(folder)] == [None, None]


def test_a_path_leads_from_each_rule_to_just_its_precedents(folder, store, model):
    names = graphs(folder)[0].names
    assert store.query("ASK { [] sq:subsumes [] }")
    for rule in model.rules():
        found = column(store, f"SELECT ?p {{ <{names.rule(rule)}> sq:subsumes*/sq:precedent ?p }}")
        assert sorted(found) == sorted(names.precedent(model.precedent(at)) for at in rule.precedents)


def test_named_queries_show_the_tree_its_rules_and_their_precedents(store, model):
    tree = list(store.query("tree", limit="all"))
    assert len(tree) == len(model.tree.parents) and (tree[0]["depth"], tree[0]["parent"]) == (0, None)
    assert sum(row["rules"] for row in tree) == model.rule_count == len(column(store, "rules", limit="all"))
    assert sum(row["children"] for row in tree) == len(tree) - 1
    rule = next(iter(store.query("rules", action="withdraw", cause="BOMB")))
    assert "{?place sq:country/sq:demonym} troops" in rule["effect"] and (rule["support"], rule["delay"]) == (2, 3)
    assert rule["rule"] in column(store, "rules", "rule", node=rule["node"])
    rule = next(iter(store.query("rules", action="evacuate")))
    (row,) = store.query("precedents", rule=rule["rule"])
    assert (row["date"], row["cause"], row["effect"]) == ("2010-02-28", "tsunami", "evacuate")
    assert row["source"] == "Police evacuated the port because of the tsunami in Chile."


def test_every_term_that_is_used_is_defined(folder, store, model):
    save(folder, "watch", "A bombing", None, [prediction(folder, model)])
    defined = set(column(store, "SELECT ?term { ?term skos:definition [] ; rdfs:label [] }"))
    used = {quad.predicate.value for each in (Snapshot(folder).store, built_in_store(model)) for quad in each}
    assert {term for term in used if term in SQ} <= defined


def test_countries_outlast_documents_and_no_triple_is_in_two_graphs(folder, store, model):
    def repeated():
        return [triple for triple, n in Counter(quad.triple for quad in Snapshot(folder).store).items() if n > 1]

    assert repeated() == [] and [each.name for each in store.imports()] == [COUNTRIES]
    assert all(map(graphs(folder)[0].is_current, model.precedents()))
    with open_writer(folder) as writer:
        for story in LINKED:
            writer.replace(story.graph(writer.names).iri, None)
    own, built_in = graphs(folder)
    found = match(own, model, rule_for(model, "withdraw"))
    assert found.values[DEMONYM] == Value("Afghan") and "gazetteer" not in found.sparql and repeated() == []
    assert not any(map(own.is_current, model.precedents())) and built_in.is_current(model.precedent(0))
    assert list(store.query("precedents", rule=found.rule)) == []


def test_only_documents_make_rules_stale(folder, model):
    switch_rules(folder, [graphs(folder)[0].names.node(1)], on=False)
    save(folder, "watch", "A bombing", None, [])
    assert not is_stale(Snapshot(folder), model)
    write(folder.path, [visit("new", "Ada Voss")])
    assert is_stale(Snapshot(folder), model)


@pytest.mark.parametrize("part", ["rule", "effect", "root"])
@pytest.mark.parametrize("source", [0, 1], ids=["store", "built-in"])
def test_a_switch_stops_a_rule_until_it_is_switched_on(folder, store, model, part, source):
    number, other = rule_for(model, "withdraw"), rule_for(model, "evacuate")
    names, rule = graphs(folder)[source].names, model.rule(number)
    iri = {"rule": names.rule(rule), "effect": names.effect(rule.template), "root": names.node(0)}[part]
    assert [switch_rules(folder, [iri, iri], on=False) for _ in range(2)] == [1, 0]
    now = graphs(folder)
    assert match(now[source], model, number) is None and match(now[1 - source], model, number)
    assert (match(now[source], model, other) is None) == (part == "root")
    assert (names.rule(rule) in column(store, "rules", "rule", status="off")) == (source == 0)
    assert switch_rules(folder, [iri], on=True) == 1 and match(graphs(folder)[source], model, number)


def test_a_switch_outlives_learning_and_one_wrong_name_stops_all(learned, folder, model):
    number = rule_for(model, "withdraw")
    iri = graphs(folder)[0].names.rule(model.rule(number))
    with pytest.raises(sequela.SequelaError, match="no rule, effect or node"):
        switch_rules(folder, [iri, "learned:nothing"], on=False)
    assert switch_rules(folder, ["learned:" + iri.rpartition("/")[2]], on=False) == 1
    for name in ("fewer", "more"):
        keep_copy(folder, learned / name)
    assert match(graphs(folder)[0], model, number) is None


@pytest.mark.parametrize("where", ["additions", "import"])
def test_a_curators_file_switches_rules_off(folder, store, model, tmp_path, where):
    number = rule_for(model, "withdraw")
    iri = graphs(folder)[0].names.rule(model.rule(number))
    file = (folder.additions if where == "additions" else tmp_path) / "off.ttl"
    file.write_text(f"<{iri}> <{SQ.switchedOff}> true .")
    if where == "import":
        store.import_rdf(file)
    with pytest.raises(sequela.SequelaError, match=f"switched off by .*{where}"):
        switch_rules(folder, [iri], on=True)
    assert match(graphs(folder)[0], model, number) is None


def test_learning_again_replaces_graph_and_model_while_a_reader_keeps_its_own(learned, folder, model, tmp_path):
    before, reader = rule_triples(folder), Snapshot(folder)
    keep_copy(folder, learned / "fewer")
    assert stored_model(reader).size == model.size > stored_model(Snapshot(folder)).size
    fresh = StoreFolder(shutil.copytree(learned / "store", tmp_path / "fresh"))
    assert stored_model(Snapshot(fresh)) is None
    keep_copy(fresh, learned / "fewer")
    assert rule_triples(folder) == rule_triples(fresh) != before
    del reader
    keep_copy(folder, learned / "more")
    assert rule_triples(folder) == before and len(list(Path(folder.path, "models").iterdir())) == 1


@pytest.mark.parametrize("stop", ["added", "deleted"])
def test_an_interrupted_run_leaves_rules_that_match_and_is_finished_later(learned, folder, monkeypatch, stop):
    before, batches = rule_triples(folder), swapping._batches

    def interrupted(path, size):
        yield from batches(path, size) if path.name == "added" else ()
        if path.name == stop:
            monkeypatch.undo()
            raise KeyboardInterrupt

    monkeypatch.setattr(swapping, "_batches", interrupted)
    with pytest.raises(KeyboardInterrupt):
        keep_copy(folder, learned / "fewer")
    model, graph = stored_model(Snapshot(folder)), graphs(folder)[0]
    assert all(match(graph, model, number) for number in range(model.rule_count))
    keep_copy(folder, learned / "more")
    assert rule_triples(folder) == before


def prediction(folder, model):
    found = match(graphs(folder)[0], model, rule_for(model, "kill"))
    effect = Effect(f"People are killed {AWKWARD}", object=Value("people"), place=Value("Kabul", KABUL.iri))
    template = Template("kill", "murder-42.1", "Killing")
    return Prediction(effect, template, 0.25, 2, 1.5, "store", found.rule, "a bombing", found.sparql, ())


def test_saved_predictions_are_listed_and_replaced_and_never_pass_for_what_happened(folder, store, model):
    given = {"class": "Killing", "name": "Kabul", "place": "Kabul", "kind": "person", "body": "NATO"}

    def what_happened():
        asked = {
            name: {each.name: given.get(each.name) for each in query.parameters if each.default is None}
            for name, query in named_queries().items()
            if name not in ("predictions", "fieldwork")
        }
        rows = {name: list(store.query(name, **values)) for name, values in asked.items() if all(values.values())}
        return rows, store.status()._replace(quads=0, version=0), store.causes("Kabul").edges

    before, quads, made = what_happened(), exported(folder.path), prediction(folder, model)
    graph = save(folder, "my watch", AWKWARD, "event:wire/bomb-1/2-9", [made, made])
    rows = list(store.query("predictions", name="my watch"))
    assert [(row["graph"], row["rank"], row["probability"]) for row in rows] == [(graph, 1, 0.25), (graph, 2, 0.25)]
    assert (rows[0]["cause"], rows[0]["effect"], rows[0]["rule"]) == (AWKWARD, made.text, made.rule)
    assert column(store, "SELECT DISTINCT ?at { [] sq:wouldBe type:Killing ; sq:placeSlot/sq:filledBy ?at }") == [
        KABUL.iri
    ]
    assert what_happened() == before
    save(folder, "my watch", "A bombing", None, [made])
    assert column(store, "predictions", "cause") == ["A bombing"]
    save(folder, "my watch", "A bombing", None, [])
    assert sorted(exported(folder.path).splitlines()) == sorted(quads.splitlines())
    with pytest.raises(sequela.SequelaError, match="needs a name"):
        save(folder, " ", "A bombing", None, [made])


def test_rules_learned_before_an_erasure_are_refused(learned, folder, store):
    store.erase(LINKED[0].document.id)
    before = store.rules()
    with pytest.raises(sequela.StoreError, match="erased after `learn` read"):
        keep_copy(folder, learned / "fewer")
    assert store.rules() == before
