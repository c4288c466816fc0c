import re

import pytest
from click.testing import CliRunner

import sequela
from sequela.commands.main import cli
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.vocabulary import HERITAGE, KIND, VN

NEWS = [
    "The club inducted two players.",
    "The academy inducted a singer.",
    "The bank launched a cryptocurrency.",
    "A jury found the driver guilty.\nThe cryptocurrency fell against the currency.",
    *(f"Police in Lima arrested {count} men in Zorbel Square." for count in range(2, 7)),
]
RECORDS = [
    {"id": at, "text": f"Visited in 197{at}.", "site_type": "Carriageway", "lat": 56.1, "lon": -3.2} for at in range(2)
]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gaps")
    store = sequela.Store(folder / "store")
    store.ingest([{"text": text} for text in NEWS])
    store.ingest(RECORDS, domain="archaeology")
    return folder, {gap.word: gap for gap in store.ontology.gaps(output=folder / "start.ttl")}


def test_each_kind_has_counts_examples_and_suggestions(found):
    _, gaps = found
    assert {word: (gap.kind, gap.count, gap.suggestions[0].iri) for word, gap in gaps.items()} == {
        "induct": ("verb", 2, VN["appoint-29.1"]),
        "cryptocurrency": ("noun", 2, KIND["currency-01"]),
        "carriageway": ("term", 2, HERITAGE.road),
        "Zorbel Square": ("place", 5, "https://sws.geonames.org/3936456/"),
    }
    assert sorted(gaps["induct"].examples) == sorted(NEWS[:2])


def test_the_starter_file_states_what_is_sure_and_is_not_overwritten(found):
    folder, _ = found
    lexicon = Lexicon.load(folder / "start.ttl")
    assert lexicon.classes_of_verb("induct") == ("appoint-29.1",)
    assert lexicon.world.noun("cryptocurrency") is None
    (folder / "all.ttl").write_text(re.sub(r"(?m)^# (?=<|vn:)", "", (folder / "start.ttl").read_text()))
    assert Lexicon.load(folder / "all.ttl").world.noun("cryptocurrencies").kind == KIND["currency-01"]
    with pytest.raises(sequela.SequelaError, match="exists already"):
        sequela.Store(folder / "store").ontology.gaps(output=folder / "start.ttl")


def test_the_command(found):
    arguments = ["ontology", "gaps", "--kind", "place", "--store", str(found[0] / "store")]
    assert "      5  Zorbel Square\n         → in Lima (city" in CliRunner().invoke(cli, arguments).stdout
