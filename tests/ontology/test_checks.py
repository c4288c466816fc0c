"""The checks that need no Java. thorough/ has HermiT's, and compares the shapes' results with pySHACL's."""

import json

import pytest
from click.testing import CliRunner
from curated import HEAD, LOOSE, addition

from sequela.commands.ontology_checks import check
from sequela.graph.folder import StoreFolder
from sequela.graph.writer import open_writer
from sequela.ontology.checks import check_ontology
from sequela.ontology.errors import SequelaError
from support import NEWS, write

# A mistake, with the check that finds it, the term that it names, and words of the finding.
MISTAKES = [
    ('type:Earthqake lex:noun "shake"', "dangling terms", "type:Earthqake", "write type:Earthquake"),
    ("type:Flood lex:verbClass vn:fill-9", "dangling terms", "vn:fill-9", "write vn:fill-9.8"),
    ("type:Fire rdfs:subclassOf type:Crime", "dangling terms", "rdfs:subclassOf", "write rdfs:subClassOf"),
    (
        'type:War <http://w3id.org/sequela/lexicon#noun> "x"',
        "dangling terms",
        "<http://w3id.org/sequela/lexicon#noun>",
        "write lex:noun",
    ),
    (
        "type:Storm rdfs:subClassOf type:Tornado",
        "cycles",
        "type:Storm",
        "remove type:Storm rdfs:subClassOf type:Tornado",
    ),
    ("role:Actor rdfs:subPropertyOf role:Co-Agent", "cycles", "role:Actor", "role:Co-Agent → role:Agent → role:Actor"),
    ("heritage:cottage skos:narrower heritage:house", "cycles", "heritage:house", "heritage:cottage"),
    ("type:Veto rdfs:subClassOf type:Veto", "cycles", "type:Veto", "type:Veto → type:Veto"),
    ("rule:amid lex:ruleConfidence 1.5", "ontology shapes", "rule:amid", "from 0 to 1"),
    ('vn:hit-18.1 lex:member "biff, bop"', "ontology shapes", "vn:hit-18.1", "quotes of its own"),
    ("vn:cut-21.1 lex:arg0 type:Crime", "ontology shapes", "vn:cut-21.1", "not a role"),
    ('ex:Loose lex:noun "gale"', "ontology shapes", "<https://example.org/Loose>", "beneath sq:Event"),
    ("ex:age sq:firstYear 400 ; sq:lastYear 43", "ontology shapes", "<https://example.org/age>", "its sq:lastYear"),
    ('heritage:axe skos:broader "tool"', "OWL 2 DL", "heritage:axe", "without quotes"),
    ("sq:action a owl:ObjectProperty", "OWL 2 DL", "sq:action", "declared both"),
    ("type:Breach rdfs:subClassOf type:Flood , type:Bombing", "disjoint classes", "type:Breach", "(by type:Bombing)"),
    ("ex:jordan a sq:Person , sq:City", "disjoint classes", "<https://example.org/jordan>", "both a sq:Person"),
    (
        "ex:ana a sq:Person ; sq:capital ex:lima",
        "disjoint classes",
        "<https://example.org/ana>",
        "domain of sq:capital",
    ),
    (
        "role:Victim rdfs:subPropertyOf role:Patient ; rdfs:range sq:Person",
        "disjoint classes",
        "role:Victim",
        "sq:Mention",
    ),
]


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    turtle = "".join(f"{each[0]} .\n" for each in MISTAKES) + "type:Leak rdfs:subClassOf type:Breach ."
    file = addition(tmp_path_factory.mktemp("faulty"), turtle)
    return check_ontology([file], shown_as={file: "draft"})


@pytest.mark.parametrize(("turtle", "name", "term", "words"), MISTAKES)
def test_a_finding_names_the_term_and_the_fix(faulty, turtle, name, term, words):
    (found,) = [each for each in faulty.errors if (each.check, each.term) == (name, term)]
    assert words in str(found) and found.fix and found.file == "draft"


def test_one_mistake_is_not_told_again_by_its_consequences(faulty):
    assert {"type:Leak", "type:Flood", "type:Earthquake"}.isdisjoint(each.term for each in faulty.errors)
    assert [each.status for each in faulty.checks] == [*["failed"] * 5, "not run"]
    with pytest.raises(SequelaError, match=r"^draft: .* \(and \d+ more"):
        faulty.raise_if_failed()


def run_check(*arguments):
    result = CliRunner().invoke(check, list(map(str, arguments)))
    assert result.exception is None or isinstance(result.exception, SequelaError), result.exception
    return result


def test_without_a_store_or_java_it_passes_and_says_what_did_not_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("JAVA_HOME", raising=False)
    result = run_check(addition(tmp_path, LOOSE).name)
    assert result.exit_code == 0 and "error" not in result.stdout
    skipped = [line for line in result.stdout.splitlines() if line.startswith("not run")]
    assert "HermiT needs Java" in skipped[0] and "there is no store" in skipped[1]
    assert "warning: mine.ttl: role:Victim is not labelled\n  fix: give it an rdfs:label" in result.stdout
    assert [each.name for each in tmp_path.iterdir()] == ["mine.ttl"]


def test_faults_of_the_data_and_of_extraction_fail_the_check_and_change_nothing(tmp_path):
    store = write(tmp_path / "store", NEWS)
    event = next(iter(store.query("SELECT ?event { ?event sq:action 'murder' }")))["event"]
    (tmp_path / "notes.ttl").write_text(f"{HEAD}<{event}> sq:confidence 7 ; a type:Muder .")
    store.import_rdf(tmp_path / "notes.ttl")
    with open_writer(StoreFolder(tmp_path / "store")) as writer:
        writer.note(["https://example.org/sequela/document/wire/quake"])
        where = "GRAPH <https://example.org/sequela/document/wire/quake> { ?document sq:fingerprint ?value }"
        writer.store.update(f"DELETE WHERE {{ {where} }}", prefixes=writer.names.prefixes)
    before = list(store.changes())
    file = addition(tmp_path, 'rule:mine lex:pattern "CAUSE, [spark] EFFECT" ; lex:ruleConfidence 0.5 .')
    result = run_check(file, "--store", tmp_path / "store", "--no-reasoner", "--format", "json")
    report = json.loads(result.stdout)
    assert result.exit_code == 1 and not report["passed"]
    found = [(each["check"], each["term"], each["fix"].split()[0]) for each in report["findings"]]
    assert found == [
        ("extraction", "Extraction", "write"),
        ("data shapes", "<https://example.org/sequela/document/wire/quake>", "remove"),
        *[("data shapes", f"<{event}>", "mend")] * 2,
        ("data terms", "type:Muder", "add"),
    ]
    assert f"all {store.status().quads:,} quads" in report["checks"][-2]["scope"]
    assert list(store.changes()) == before and not store.ontology.list()


def test_a_store_that_is_named_must_be_there(tmp_path):
    assert "no store" in str(run_check("--store", tmp_path / "absent").exception)
