"""Each sort of addition changes what is learned from the same stored news, and so what is predicted."""

from datetime import date, timedelta

import pytest
from curating import EXAMPLE, ingested, turtle

CITIES = ["Nairobi", "Lima", "Ankara", "Cairo", "Jakarta", "Athens"]
PATTERNS = [
    "The senator fled after trolls doxed her in {city}.",
    "Activists rioted after the company {ousted} the extremists in {city}.",
    "Investors panicked hard on the heels of the devaluation in {city}.",
    "Pilots protested after soldiers seized the {aircraft} in {city}.",
    "Doctors complained after soldiers seized a gizmo in {city}.",
    "Miners cheered after the ZWF rejected the offer in {city}.",
    "Traders wept after the Quell Syndicate rejected the offer in {city}.",
    "Tourists fainted after the bridge collapsed in {city}.",
]
MORE = """
:league a sq:Organisation ; rdfs:label "Vasko League" ; sq:fallsUnder kind:union-01 .
vn:give_way-45.90 a owl:Class ; rdfs:subClassOf vn:levin-45 ; lex:member "collapse" ; lex:arg1 role:Agent .
"""
CASES = {
    "class": ("Trolls swatted the senator in Manila.", "flee", "an online harassment"),
    "verb": ("The company deported the extremists in Manila.", "riot", "banish-10.2 by a company"),
    "role": ("The bridge collapsed in Manila.", "faint", "by a bridge"),
    "thesaurus": ("Soldiers seized a quadcopter in Manila.", "protest", '"uncrewed aircraft"'),
    "alias": ("The Zorbel Workers Front rejected the offer in Manila.", "cheer", "by a union"),
    "falls under": ("The Vasko League rejected the offer in Manila.", "cheer", "by a union"),
    "pattern": ("The bank devalued the peso in Manila.", "panic", "after a cause"),
}
"""An event, its effect, and what the rule that predicts it says only with the additions."""


@pytest.fixture(scope="module")
def forecasts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learned")
    words = zip(CITIES, ["deplatformed", "banished"] * 3, ["quadrotor", "octocopter"] * 3, strict=True)
    texts = [each.format(city=city, ousted=verb, aircraft=noun) for city, verb, noun in words for each in PATTERNS]
    news = [{"date": str(date(2010, 1, 4) + timedelta(weeks=5 * at)), "text": text} for at, text in enumerate(texts)]
    store = ingested(folder / "store", news=news, records=())

    def predictions():
        store.learn(workers=1)
        return {name: store.predict(text, builtin=False).predictions for name, (text, *_) in CASES.items()}

    before = predictions()
    assert store.ontology.add([EXAMPLE, turtle(folder / "more.ttl", MORE)], reasoner=False).rules_stale
    after = predictions()
    assert not store.rules().is_stale
    return before, after


@pytest.mark.parametrize("name", CASES)
def test_the_rule_that_predicts_the_effect_rests_on_the_addition(forecasts, name):
    _, effect, words = CASES[name]
    before, after = (
        "".join(f"{p.generalisation}, after a {p.evidence[0].relation}" for p in found[name] if p.action == effect)
        for found in forecasts
    )
    assert words in after and words not in before, (before, after)
