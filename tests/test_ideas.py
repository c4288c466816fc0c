"""Relations between ideas: the arithmetic against an obvious version, then planted corpora through files and stores."""

import gzip
import json
import random
from collections import Counter
from itertools import combinations, permutations
from math import log, prod, sqrt
from statistics import correlation, mean

import networkx as nx
import numpy as np
import pyoxigraph
import pytest
from click.testing import CliRunner
from scipy.sparse import csc_array

import sequela
from sequela.commands.ideas import ideas as command
from sequela.extractors.records import Referent
from sequela.graph.ideas.balance import measure_balance
from sequela.graph.ideas.keywords import english, log_odds
from sequela.graph.ideas.lists import read_list
from sequela.graph.ideas.periods import divide
from sequela.graph.ideas.scores import RELATIONS, score
from sequela.ontology.files import FOLDER
from sequela.ontology.vocabulary import SQ
from support import Story, column, exported, run, write, write_lines

PLANTED = {
    ("vaccine", "clinic"): "friendship",
    ("telegraph", "railway"): "tryst",
    ("vaccine", "satellite"): "arms-race",
    ("vaccine", "whaling"): "head-to-head",
}
WORDS = sorted({word for pair in PLANTED for word in pair})


def planted(each_year=200):
    chance = random.Random(1)
    for year in range(12):
        late = year / 11
        for number in range(each_year):
            rates = {"vaccine": 0.05 + 0.3 * late, "satellite": 0.05 + 0.3 * late, "whaling": 0.3 - 0.27 * late}
            words = chance.choices([*rates, "weather"], [*rates.values(), 1 - sum(rates.values())])
            words += ["clinic"] if words == ["vaccine"] and chance.random() < 0.7 else []
            if (draw := chance.random()) < 0.15:
                words += ["telegraph", "railway"]
            elif draw < 0.45:
                words += ["railway" if chance.random() < late else "telegraph"]
            yield {"id": f"{year}-{number}", "date": f"{2000 + year}-06-01", "text": "On the " + " and a ".join(words)}


RECORDS = list(planted())


def yearly(*texts, times=6):
    """Each text is in a share of the documents that changes from year to year."""
    for year in range(6):
        for kind, text in enumerate(texts):
            for number in range(times + (year * (kind + 1)) % 7):
                yield {"id": f"{year}-{kind}-{number}", "date": str(2000 + year), "text": text}


@pytest.fixture(scope="module")
def found():
    return sequela.ideas(RECORDS, own=WORDS)


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    return write_lines(tmp_path_factory.mktemp("news") / "news.jsonl", RECORDS)


def printed(*arguments):
    done = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def test_the_scores_are_those_of_the_published_formulas():
    chance = np.random.default_rng(0)
    periods = np.sort(chance.integers(9, size=400))
    present = chance.random((400, 25)) < np.linspace(0.01, 0.6, 25) * chance.random((9, 25))[periods]
    scores = score(csc_array(present, dtype=np.int32), periods)
    documents = [{at for at in range(400) if present[at, idea]} for idea in range(25)]
    series = [[mean(at in own for at in range(400) if periods[at] == t) for t in range(9)] for own in documents]
    met = set()
    for x, y in combinations(range(25), 2):
        pmi = log(len(documents[x] & documents[y]) + 1) + log(401) - log(len(documents[x]) + 1)
        pmi -= log(len(documents[y]) + 1)
        r = correlation(series[x], series[y])
        relation = ("friendship" if r > 0 else "tryst") if pmi > 0 else ("arms-race" if r > 0 else "head-to-head")
        ours = scores.pmi[x, y], scores.correlation[x, y], scores.strength(x, y)
        assert ours == pytest.approx((pmi, r, abs(pmi * r)), abs=1e-9)
        assert RELATIONS[scores.relation(x, y)] == relation
        met.add(relation)
    assert len(met) == 4


def test_unrelated_ideas_that_drift_are_seldom_thought_sure():
    chance = np.random.default_rng(0)
    periods = np.repeat(np.arange(30), 100)
    rates = 0.15 * np.exp(np.cumsum(chance.normal(0, 0.15, (30, 80)), axis=0))
    scores = score(csc_array(chance.random((3000, 80)) < rates[periods], dtype=np.int32), periods)
    first, second = np.triu_indices(80, 1)
    assert (np.abs(scores.correlation[first, second]) > 0.361).mean() > 0.2  # what a plain t-test would pass at 5%
    assert (scores.confidence(first, second) >= 0.95).mean() < 0.06


def test_planted_relations_are_found_and_sure(found):
    for (first, second), relation in PLANTED.items():
        pair = found.pair(first, second)
        assert (pair.relation, pair.doubt) == (relation, None) and pair.confidence > 0.8
    assert [pair.second for pair in found.strongest(1, about="Vaccines", relation="friendship")] == ["clinic"]
    assert [pair.strength for pair in found.pairs] == sorted((pair.strength for pair in found.pairs), reverse=True)


def test_rare_ideas_that_never_meet_are_not_friends():
    rare = [{"id": word, "date": "2003", "text": word} for word in ("quokka", "narwhal")]
    found = sequela.ideas([*RECORDS, *rare], own=["quokka", "narwhal"], min_support=0)
    pair = found.pair("quokka", "narwhal")
    assert pair.pmi > 0 and pair.correlation == pytest.approx(1) and pair.relation is None and found.pairs == []


def test_keywords_are_whole_phrases_and_no_friends_of_their_own_words():
    texts = (
        "Ada Voss spoke of human rights and the harbour.",
        "The rights of a human are few, and so it has been with all of them, as it is with us and with you.",
        "The Bank of Tarn sold wheat futures to the harbour.",
        "Human rights are for all.",
        "Wheat is dear, and so is barley.",
        "Floods came to the sheep.",
        "A flood is bad for barley.",
    )
    found = sequela.ideas(yearly(*texts), min_support=1)
    labels = {idea.label for idea in found.ideas}
    assert {"wheat", "barley", "harbour", "human rights", "rights"} <= labels
    assert not {"ada", "voss", "the", "tarn"} & labels and len({"flood", "floods"} & labels) == 1
    assert found.pair("rights", "human rights").relation is None
    assert not any(set(pair.first.split()) & set(pair.second.split()) - {"of"} for pair in found.pairs)
    assert found.pair("wheat", "barley").relation


def test_a_phrase_is_no_friend_of_its_initials():
    texts = "Carbon capture (CC) helps.", "Wheat is dear.", "CC, or carbon capture, and wheat."
    found = sequela.ideas(yearly(*texts), own={each: each for each in ("carbon capture", "CC", "wheat")}, min_support=1)
    assert found.pair("carbon capture", "CC").relation is None and found.pair("CC", "wheat").relation


def test_a_background_takes_its_own_words_out_of_the_keywords():
    background = [{"id": number, "text": "On the vaccine. A vaccine."} for number in range(300)]
    assert "vaccine" in {idea.label for idea in sequela.ideas(RECORDS).ideas}
    labels = {idea.label for idea in sequela.ideas(RECORDS, background=background).ideas}
    assert "vaccine" not in labels and "whaling" in labels


def test_keyness_is_the_z_score_of_monroe_colaresi_and_quinn():
    prior = 1000 * 50 / 3000
    odds = (40 + prior) / (2000 - 40 - prior), (10 + prior) / (3000 - 10 - prior)
    z = log(odds[0] / odds[1]) / sqrt(1 / (40 + prior) + 1 / (10 + prior))
    assert log_odds(np.array([40.0]), 1000, np.array([10.0]), 2000) == pytest.approx([z])


def test_general_english_is_in_order_of_frequency():
    shares, rarest = english()
    assert shares["the"] > shares["house"] > shares["harbour"] > shares["thyroid"] > rarest


def test_topics_recover_planted_themes_and_are_named_by_them():
    themes = [words.split() for words in ("wheat barley plough farm", "mast sail keel deck", "judge jury court oath")]
    chance = random.Random(0)
    records = [
        {"id": at, "date": str(2000 + at % 6), "text": ", ".join(chance.choices(chance.choice(themes), k=4))}
        for at in range(240)
    ]
    records += [{"id": "empty", "date": "2000", "text": "So it is."}]
    found = sequela.ideas(records, kinds="topics", count=3)
    assert sorted(sorted(idea.terms[:4]) for idea in found.ideas) == sorted(map(sorted, themes))
    assert sum(idea.documents for idea in found.ideas) == 240 and all(pair.pmi < 0 for pair in found.pairs)
    assert set(found.idea("keel").label.split(", ")) < set(themes[1])


def test_own_ideas_match_phrases_plurals_synonyms_and_beginnings():
    texts = "Oil-prices rose.", "Crude fell.", "Oil. Price", "Migrants left.", "Migration slowed in the US."
    own = {"oil": ["oil price", "crude"], "migration": "migra*", "America": "U.S.", "unicorn": "unicorn"}
    records = list(yearly(*texts))
    counts = Counter(record["text"] for record in records)
    found = sequela.ideas(records, own=own)
    assert {idea.label: idea.documents for idea in found.ideas} == {
        "oil": counts[texts[0]] + counts[texts[1]],
        "migration": counts[texts[3]] + counts[texts[4]],
        "America": counts[texts[4]],
    }
    assert "Ideas that no document has: unicorn." in found.notices


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeff# mine\r\noil: crude, oil price\r\n\r\nwheat\r\n".encode()),
        ("a.txt", "oil: crude | oil price\nwheat\nWheat".encode("utf-16")),
        ("a.csv", b'My ideas\n\nIDEA;Terms\noil;"crude, oil price"\n;\nwheat;\n'),
        ("a.tsv.gz", gzip.compress(b"label\tterm\noil\tcrude\noil\toil price\nwheat\twheat\n")),
    ],
)
def test_lists_are_read_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    oil, wheat = read_list(tmp_path / name)
    assert oil == ("oil", ("crude", "oil price")) and wheat.label == wheat.terms[0] == "wheat"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"oil\n???\n", r"a.txt:2: '\?\?\?' has no word"),
        ("a.txt", b"*ism\n", "a.txt:1: a star"),
        ("a.txt", b"\n", "no ideas in it"),
        ("a.txt", b"Wa\xb3\xeasa\n", "not UTF-8"),
        ("a.csv", b"oil\nwheat\n", "no column holds the idea"),
        ("a.csv", b"idea,terms\noil,crude,tar\n", "a.csv:2: the row has 3 cells"),
        ("a.csv", b'idea\n"oil\n', "a.csv:2: the row is not valid CSV"),
        ("a.csv", b"idea,terms\n,crude\n", "a.csv:2: the row has no idea"),
        ("a.csv.gz", gzip.compress(b"idea\noil\n")[:-9], "stops short"),
    ],
)
def test_a_bad_list_is_refused_with_its_line(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(sequela.SequelaError, match=message):
        read_list(tmp_path / name)


@pytest.mark.parametrize(
    ("years", "months", "unit"), [(1, 12, "month"), (3, 12, "quarter"), (12, 12, "year"), (5, 1, "year")]
)
def test_the_period_is_chosen_from_the_dates(years, months, unit):
    dates = [f"{2000 + year}-{month + 1:02}-01" for year in range(years) for month in range(months)]
    assert divide(dates).unit == unit


def test_whatever_is_left_out_is_reported():
    odd = [
        {"id": 1, "text": "vaccine"},
        {"id": 2, "date": "1950-01", "text": "x"},
        {"id": 3, "date": "2005", "text": "x"},
    ]
    found = sequela.ideas([*RECORDS, *odd], own=[*WORDS, "on"], period="month")
    assert found.documents == len(RECORDS) and found.notices == [
        "Documents left out for having no date: 1.",
        "Documents left out for not being dated to a month: 1.",
        "Periods left out for having under 20 documents: 1950-01 (1).",
        "Ideas whose prevalence never changes, so that they have no relations: on.",
    ]
    flat = found.pair("on", "vaccine")
    assert (flat.relation, flat.correlation, flat.strength, flat.confidence) == (None, None, 0, 0)


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        (RECORDS, {"until": 2002}, r"too few periods: the documents fill 3 years \(2000, 2001, 2002\)"),
        ([{"date": f"2010-0{m}", "text": "x"} for m in range(1, 7)], {"period": "year"}, "give --period month"),
        ([{"text": "x"}], {}, "none of the 1 documents has a date"),
        (RECORDS[:9], {"since": 2050}, "there are no documents"),
        (RECORDS[:9], {"titles": True}, "leave --titles out"),
        (RECORDS, {"own": ["vaccine", "unicorn"]}, "needs two ideas.*none has unicorn"),
        (list(yearly("...")), {}, "needs two ideas"),
        (RECORDS, {"kinds": "topics"}, "too few for 50 topics"),
        ([], {"kinds": "entities"}, "run `sequela ingest`"),
        ([], {"name": "mine"}, "give --store"),
        ([], {"kinds": "themes"}, "not a kind of idea"),
        ([], {"min_confidence": float("nan")}, "from 0 to 1"),
    ],
)
def test_faults_name_their_cause(records, options, message):
    with pytest.raises(sequela.IdeasError, match=message):
        sequela.ideas(records, **options)


def test_balance_agrees_with_counting_every_triangle():
    graph = nx.Graph()
    for (one, other), sign in zip(nx.wheel_graph(4).edges, (1, -2, 3, -1, -1, 2), strict=True):
        graph.add_edge(one, other, pmi=sign)

    def balanced(signs):
        side = dict(zip(map(frozenset, graph.edges), signs, strict=True))
        return sum(prod(side[frozenset(two)] for two in combinations(three, 2)) > 0 for three in combinations(graph, 3))

    signs = [sign for *_, sign in graph.edges(data="pmi")]
    by_chance = mean(map(balanced, permutations(signs))) / 4
    assert measure_balance(graph, "pmi") == ("pmi", 4, balanced(signs), balanced(signs) / 4, pytest.approx(by_chance))


def test_triangles_are_all_listed_strongest_first(found):
    triangles, (by_pmi, _) = found.triangles(None), found.balance()
    assert len(triangles) == by_pmi.triangles == sum(nx.triangles(found.graph).values()) / 3 > 0
    assert sum(each.balanced_pmi for each in triangles) == by_pmi.balanced
    assert all(each.strength == min(side.strength for side in each.sides) for each in triangles)
    assert found.triangles(None, about="clinic") == [each for each in triangles if "clinic" in each.ideas]


def test_a_run_on_files_is_stored_on_request_with_what_a_page_needs(tmp_path):
    store = sequela.Store(tmp_path)
    found = sequela.ideas(RECORDS, own=[*WORDS, '<"odd">: weather'], store=tmp_path)
    rows = list(store.query("idea-relations", limit="all"))
    assert [(row["relation"], row["first"], row["second"]) for row in rows] == [pair[:3] for pair in found.pairs]
    assert [row["strength"] for row in rows] == pytest.approx([pair.strength for pair in found.pairs], abs=1e-12)
    assert column(store, "idea-relations", "first", about="CLINIC", relation="friendship", limit=1) == ["vaccine"]
    assert store.query('ASK { ?a rdfs:label "clinic" ; sq:friendOf ?b . ?b rdfs:label "vaccine" ; sq:friendOf ?a }')
    shares = [point.share for point in found.prevalence("whaling")]
    assert column(store, "idea-prevalence", "share", idea="whaling") == pytest.approx(shares)
    texts = column(store, "idea-examples", "text", idea="clinic", **{"with": "vaccine"})
    assert len(texts) == 3 and all("clinic" in text and "vaccine" in text for text in texts)
    assert column(store, "idea-balance", "triangles") == [each.triangles for each in found.balance()]

    quads = list(pyoxigraph.parse(exported(tmp_path), pyoxigraph.RdfFormat.N_QUADS))
    ours = [quad for quad in quads if quad.graph_name.value == found.saved_as]
    assert len({quad.triple for quad in quads}) == len(quads)
    defined = "".join(file.read_text("utf-8") for file in FOLDER.glob("*.ttl"))
    used = {term.value for quad in ours for term in (quad.predicate, quad.object) if term.value in SQ}
    assert [iri for iri in used if f"\nsq:{SQ.local_name(iri)} a " not in defined] == []

    sequela.ideas(RECORDS, own=["vaccine", "clinic"], store=tmp_path)
    assert column(store, "ideas") == ["vaccine", "clinic"] and len(store.analyses()) == 1


def test_entities_and_classes_come_from_the_store(tmp_path):
    places = {"Kabul": 1138958, "Afghanistan": 1149361, "Peru": 3932488}
    names = {name: ("GPE", Referent("Place", name, f"https://sws.geonames.org/{id}/")) for name, id in places.items()}

    def story(record):
        text = record["text"]
        built = Story(record["id"], record["date"], text, names={name: names[name] for name in names if name in text})
        word, status = text.split()[0], "denied" if "denied" in text else "happened"
        fillers = [built.filler("location", name) for name in names if name in text]
        return built.event(word, word.lower(), *fillers, of=(None, word), status=status)

    texts = "Earthquake in Peru", "Flood in Kabul, Afghanistan", "Killing in Kabul", "Earthquake denied"
    records = list(yearly(*texts, times=2))
    counts = Counter(record["text"] for record in records)
    store = write(tmp_path, map(story, records))
    found = store.ideas(kinds=["entities", "classes"])
    assert found.idea("Earthquake").documents == counts[texts[0]]
    assert found.idea("Natural hazard").documents == counts[texts[0]] + counts[texts[1]]
    assert found.pair("Peru", "Earthquake").relation == "friendship"
    assert found.pair("Kabul", "Afghanistan").relation is found.pair("Flood", "Natural hazard").relation is None
    assert found.idea("Peru").iri in column(store, "ideas", "stands_for")
    assert set(column(store, "idea-examples", "text", idea="Peru")) == {texts[0]}
    assert [(each.name, each.is_stale) for each in store.analyses()] == [("entities-classes", False)]
    from_files = sequela.ideas(sequela.Reader(records, collection="wire"), own=["Peru", "Kabul"])
    assert from_files.examples("Peru") == found.examples("Peru")
    store.remove(records[0]["id"])
    assert store.analyses()[0].is_stale


def test_the_command_reads_files_draws_and_leaves_no_store(tmp_path, news):
    bad = write_lines(tmp_path / "bad.jsonl", [{"id": 1}])
    done = run("ideas", news, bad, "--plot", "all.svg", "--format", "jsonl", cwd=tmp_path, status=3)
    rows = map(json.loads, done.stdout.splitlines())
    relations = {frozenset((row["first"], row["second"])): row["relation"] for row in rows}
    assert {pair: relations[frozenset(pair)] for pair in PLANTED} == PLANTED
    assert "bad.jsonl:1" in done.stderr and "vaccine &amp; clinic" in (tmp_path / "all.svg").read_text("utf-8")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["all.svg", "bad.jsonl"]


def test_the_command_shows_a_pair_whatever_its_rank(tmp_path, news):
    plot = tmp_path / "pair.svg"
    pair = json.loads(printed(news, "--count", 1, "--pair", "clinic", "whaling", "--format", "json", "--plot", plot))
    assert (pair["relation"], pair["together"], len(pair["prevalence"])) == ("head-to-head", 0, 12)
    assert {example["has"] for example in pair["examples"]} == {"only clinic", "only whaling"}
    assert "clinic &amp; whaling: head-to-head" in plot.read_text("utf-8")


@pytest.mark.parametrize("show", ["relations", "ideas", "prevalence", "examples", "triangles"])
def test_each_listing_can_be_about_one_idea(news, show):
    _, _, *rows = printed(news, "--about", "vaccine", "--show", show).splitlines()
    assert rows and all("vaccine" in row for row in rows)


def test_labels_stay_text_in_plots_and_spreadsheets(tmp_path, news):
    own = "--idea", "=$a_$: vaccine", "--idea", "_b: clinic"
    assert "'=$a_$" in printed(news, *own, "--format", "csv", "--pair", "=$a_$", "_b", "--plot", tmp_path / "a.svg")
    assert {">=$a_$<", ">_b<"} <= {f">{part.split('<')[0]}<" for part in (tmp_path / "a.svg").read_text().split(">")}


def test_a_plot_s_name_is_checked_before_any_work():
    with pytest.raises(sequela.SequelaError, match="does not end in"):
        printed("missing.jsonl", "--plot", "plot.doc")
