import random

import pytest
from pyoxigraph import RdfFormat, parse

import sequela
from sequela.graph.names import Names
from sequela.graph.shared import extractor_node
from sequela.graph.statements import document_graph
from sequela.ontology.vocabulary import GN, SQ
from sequela.ontology.world import gazetteer, kinds
from sequela.queries.prediction.frames import DocumentView
from sequela.queries.prediction.inflection import participle, present, with_article
from sequela.queries.prediction.projection import projections, starts, template_of, values_of
from sequela.queries.prediction.pruning import Plausibility, same_effect
from sequela.queries.prediction.records import Filler, Frame, Precedent, Projection
from sequela.queries.prediction.rules import derive_rules
from sequela.queries.prediction.sentences import frame_of, is_vague, phrase, realise
from support import PROVENANCE


def place(name):
    return next(each.iri for each in gazetteer.candidates(name) if each.kind not in ("region", "district"))


def noun(words, of=None, **more):
    kind = next(iter(kinds.kinds_of(words) or kinds.kinds_of(words.split()[-1])), None)
    concept = "person" if words == "people" else words.removesuffix("s")
    return Filler(words, concept, kind, country=of and place(of), **more)


def land(name, **more):
    return Filler(name, entity=place(name), entity_kind="Place", **more)


def named(name, kind="Person", **more):
    return Filler(name, entity=f"https://example.org/entity/{name.replace(' ', '_')}", entity_kind=kind, **more)


def quake(where=None):
    return Frame("earthquake", None, "Earthquake", "earthquake", place=where and place(where))


def says(cause, effect, new):
    template = template_of(cause, effect)
    return realise(template, new, values_of(template, new)).text


def precedent(cause, effect):
    return Precedent(cause, effect, "cause", "after", 20100101, None, "cause", "effect", ())


def test_kabul_and_afghan_troops_give_iraqi_troops_for_baghdad():
    effect = Frame("deploy", object=noun("troops", "Afghanistan", attributes=("Afghan",), number=500.0))
    assert template_of(quake("Kabul"), effect).object.attribute == Projection("place", (SQ.country, SQ.demonym))
    assert says(quake("Kabul"), effect, quake("Baghdad")) == "Iraqi troops are deployed."
    assert says(quake("Kabul"), effect, quake()) == "Troops are deployed."


def test_paths_lead_to_a_capital_and_to_the_region_above():
    summons = Frame("meet", actor=noun("ministers"), place=place("Paris"))
    assert template_of(quake("Lyon"), summons).place == Projection("place", (SQ.country, SQ.capital))
    assert says(quake("Lyon"), summons, quake("Osaka")) == "Ministers meet in Tokyo."
    region = gazetteer.place(place("Lyon")).parent
    assert template_of(quake("Lyon"), summons._replace(place=region)).place == Projection("place", (GN.parentFeature,))


def test_a_cause_with_no_country_is_taken_to_be_in_its_effects():
    closure = Frame("close", actor=land("Japan"), object=noun("plant"))
    assert says(quake(), closure, quake("Santiago")) == "Chile closes a plant."
    assert says(quake("Peru"), closure, quake("Santiago")) == "Another country closes a plant."


def test_two_countries_keep_their_sides():
    def raid(by, on):
        return Frame("bomb", actor=noun("jets", by), object=land(on))

    warning = Frame("warn", actor=land("Syria"), object=land("Israel"))
    assert says(raid("Israel", "Syria"), warning, raid("India", "Pakistan")) == "Pakistan warns India."
    assert says(raid("Israel", "Syria"), warning, raid("India", "India")) == "India warns another country."
    assert "actor country" not in starts(Frame("sanction", object=land("Iran")))


def test_the_causes_own_filler_is_definite():
    def sinking(what):
        return Frame("sink", object=what, voice="active")

    cause, effect = sinking(noun("ferry")), Frame("raise", object=noun("ferry"), voice="passive")
    assert template_of(cause, effect).object.filler == Projection("object")
    assert says(cause, effect, sinking(noun("trawlers"))) == "The trawlers are raised."
    assert says(cause, effect, sinking(named("Estonia Star", "Thing"))) == "Estonia Star is raised."
    assert says(cause, effect, sinking(None)) == "A ferry is raised."


def test_the_cause_itself_is_worded_afresh():
    crash = Frame("crash", noun="crash")
    probe = Frame("investigate", actor=noun("police"), object=noun("crash", action="crash"))
    assert says(crash, probe, Frame("explode", noun="blast")) == "Police investigate the blast."
    deaths = Frame("kill", actor=noun("crash", action="crash"), object=Filler("12", "12", number=12.0))
    assert says(crash, deaths, quake("Chile")) == "People are killed in Chile."


@pytest.mark.parametrize(
    "filler",
    [
        named("Zorblat Kahn", attributes=("Zorblat",), country=place("Ghana")),
        named("Zorblat Holdings", "Organisation"),
        named("Zorblat", "Thing"),
        land("Ghana"),
        Filler("zorblat", "zorblat"),
        Filler("ghanaians", "Ghanaian", country=place("Ghana")),
        noun("zorblat officials"),
        noun("ghana troops"),
        noun("state", tail="of Zorblat"),
        noun("troops", "Ghana", attributes=("Ghanaian", "Zorblat"), number=77.0),
        noun("bush", is_capitalised=True),
        noun("turkey"),
        noun("monday"),
        Filler("77", "77", number=77.0),
        Filler("she", "she"),
        Filler("to visit Ghana", preposition="to", tail="ghana", action="visit", is_clause=True),
    ],
    ids=lambda filler: filler.words,
)
def test_no_name_number_date_or_pronoun_survives(filler):
    effect = Frame(
        "send", actor=filler, object=filler, instrument=filler, place=place("Accra"), complement="to zorblat"
    )
    template = template_of(quake("Peru"), effect)
    written = f"{template} {realise(template, quake('Chile'), values_of(template, quake('Chile')))}".lower()
    assert [
        word for word in ("zorblat", "ghana", "accra", "bush", "turkey", "monday", "77", "'she") if word in written
    ] == []


@pytest.mark.parametrize(
    ("effect", "sentence"),
    [
        (Frame("issue", object=noun("tsunami warning")), "A tsunami warning is issued for Chile."),
        (
            Frame("declare", actor=land("Haiti"), object=noun("state", tail="of emergency")),
            "Chile declares a state of emergency.",
        ),
        (Frame("protest", noun="protests"), "Protests take place in Chile."),
        (Frame("shortage", noun="shortages"), "There are shortages in Chile."),
        (Frame("die", noun="dead", object=Filler("dozens", "dozens")), "People die in Chile."),
        (Frame("miss", noun="missing", object=noun("miners")), "Miners are missing in Chile."),
        (Frame("arrest", noun="arrest", object=noun("looters", preposition="of")), "Looters are arrested in Chile."),
        (Frame("collapse", object=noun("bridge"), voice="unclear"), "A bridge collapses in Chile."),
        (Frame("rise", object=noun("death toll")), "The death toll rises in Chile."),
        (Frame("shut", particle="down", object=noun("airport")), "An airport is shut down in Chile."),
        (Frame("call", actor=land("Haiti"), object=noun("aid", preposition="for")), "Chile calls for aid."),
        (Frame("warn", actor=noun("experts"), object=noun("floods")), "Experts warn of floods in Chile."),
        (Frame("close", actor=land("Haiti"), object=noun("border")), "Chile closes its border."),
        (Frame("go", actor=noun("doctors"), complement="on strike"), "Doctors go on strike in Chile."),
        (Frame("sentence", object=noun("death", preposition="to")), "People are sentenced to death in Chile."),
        (
            Frame(
                "refuse",
                actor=named("Jo Vance", country=place("Haiti")),
                object=Filler("to resign", preposition="to", action="resign", is_clause=True),
            ),
            "A Chilean official refuses to resign.",
        ),
    ],
)
def test_sentences(effect, sentence):
    assert says(quake("Haiti"), effect, quake("Chile")) == sentence


def test_word_forms():
    verbs = ["ban", "open", "withdraw", "re-elect", "deny", "kidnap", "overthrow", "expel", "limit", "relay", "need"]
    forms = "banned opened withdrawn re-elected denied kidnapped overthrown expelled limited relayed needed"
    assert " ".join(map(participle, verbs)) == forms
    assert [present(verb, plural=False) for verb in ("go", "deny", "have", "clash")] == [
        "goes",
        "denies",
        "has",
        "clashes",
    ]
    assert [with_article("a", word) for word in ("union", "uprising", "hour")] == ["a union", "an uprising", "an hour"]
    assert (
        says(quake("Haiti"), Frame("riot", noun="riots"), quake("Chicago")) == "Riots break out in the United States."
    )


def test_an_effect_that_lost_its_point_is_vague():
    urging = Frame("urge", actor=named("Jo Vance"))
    assert is_vague(template_of(quake(), urging))
    assert not is_vague(template_of(quake(), urging._replace(object=noun("calm"))))
    assert not is_vague(template_of(quake(), urging._replace(action="resign")))


def test_rules_of_leaves_and_inner_nodes():
    def declaring(what, **more):
        return Frame("declare", actor=land("Haiti"), object=noun(what, **more))

    emergency = declaring("state", tail="of emergency")
    effects = [
        (2, emergency),
        (2, emergency._replace(actor=noun("mayor"))),
        (2, declaring("war")),
        (3, emergency),
        *[(3, Frame("kill", object=noun(who))) for who in ("skiers", "miners", "tourists")],
        (4, emergency),
    ]
    rules = derive_rules(
        [-1, 0, 1, 1, 0], [leaf for leaf, _ in effects], [precedent(quake("Haiti"), effect) for _, effect in effects]
    )
    worded = [realise(rule.template, quake("Peru"), values_of(rule.template, quake("Peru"))).text for rule in rules]
    assert [(rule.node, rule.precedents, text) for rule, text in zip(rules, worded, strict=True)] == [
        (1, (0, 1, 3), "Peru declares a state of emergency."),
        (2, (0, 1), "Peru declares a state of emergency."),
        (2, (2,), "Peru declares war."),
        (3, (3,), "Peru declares a state of emergency."),
        (3, (4, 5, 6), "People are killed in Peru."),
        (4, (7,), "Peru declares a state of emergency."),
    ]
    assert derive_rules([-1], [], []) == []


def test_any_mix_of_slots_gives_one_rule_and_a_sentence():
    generator = random.Random(4)
    fillers = [None, noun("police"), noun("homes", preposition="of"), land("Peru"), named("Jo Vance"), Filler("")]

    def frame():
        actor, thing, instrument = generator.choices(fillers, k=3)
        action, word = generator.choice([("go", None), ("kill", None), ("urge", None), ("riot", "riots"), ("x", "")])
        return Frame(action, noun=word, actor=actor, object=thing, instrument=instrument)

    precedents = [precedent(frame(), frame()) for _ in range(400)]
    rules = derive_rules([-1, 0, 1, 1], [2 + number % 2 for number in range(400)], precedents)
    assert sorted(number for rule in rules if rule.node > 1 for number in rule.precedents) == list(range(400))
    for rule in rules:
        cause = frame()
        values = values_of(rule.template, cause)
        effect = realise(rule.template, cause, values)
        assert set(values) <= set(projections(rule.template))
        assert effect.text[0].isupper() and effect.text.endswith(".") and "None" not in effect.text, effect
        assert phrase(frame_of(rule.template, effect, cause))


def test_lightning_that_kills_is_not_arrested():
    def killing(by):
        return Frame("kill", actor=noun(by), object=noun("people"))

    arrests = [precedent(killing(who), Frame("arrest", object=noun(who))) for who in ("gunman", "driver", "soldier")]
    damage = [precedent(killing(what), Frame("destroy", object=noun("homes"))) for what in ("storm", "fire", "wind")]
    plausibility = Plausibility.from_json(Plausibility.learn((arrests + damage) * 20).to_json())
    of_a_person = template_of(*arrests[0][:2])
    assert not Plausibility({}).allows(killing("lightning"), of_a_person), "what holds of people is not for things"
    template = of_a_person._replace(object=of_a_person.object._replace(kind=None))
    assert not plausibility.allows(killing("lightning"), template)
    assert plausibility.allows(killing("nurse"), template)
    assert plausibility.allows(Frame("kill"), template)
    assert Plausibility.learn(arrests + damage).allows(killing("lightning"), template), "too little evidence"


def test_the_dead_do_not_act():
    cause = Frame("wound", object=named("Jo Vance"))
    template = template_of(cause, Frame("resign", actor=named("Jo Vance")))
    assert Plausibility.learn([]).allows(cause, template)
    assert not Plausibility.learn([]).allows(cause._replace(action="kill"), template)


def test_same_effect():
    def effect(action, thing, verb_class=None, event_type=None):
        return template_of(quake(), Frame(action, verb_class, event_type, object=thing and noun(thing)))

    assert same_effect(effect("kill", "people", None, "Killing"), effect("die", "people", None, "Death"))
    assert same_effect(effect("arrest", "suspects", None, "Arrest"), effect("detain", "men", None, "Arrest"))
    assert not same_effect(effect("arrest", "men", "prosecute-33.2"), effect("charge", "men", "prosecute-33.2"))
    assert not same_effect(effect("declare", "war"), effect("declare", "victory"))
    assert not same_effect(effect("close", "schools"), effect("close", "airport"))


def test_a_prediction_is_the_next_cause():
    template = template_of(quake("Kabul"), Frame("deploy", object=noun("troops", "Afghanistan")))
    cause = quake("Baghdad")
    frame = frame_of(template, realise(template, cause, values_of(template, cause)), cause)
    assert (frame.object.words, frame.object.country, frame.place) == ("troops", place("Iraq"), place("Iraq"))
    assert phrase(frame) == "Iraqi troops deployed"


def read(text, action):
    names = Names()
    graph = document_graph(sequela.extract_text(text), "0", names, extractor_node(names, PROVENANCE))
    view = DocumentView.of_quads(graph.iri, parse(graph.quads, RdfFormat.N_QUADS), names)
    return next(each for each in map(view.frame, view.events()) if each.action == action)


@pytest.mark.parametrize(
    ("text", "action", "evidence", "sentence"),
    [
        (
            "Haitian police arrested the looters.",
            "arrest",
            "Haitian police arrest looters",
            "Chilean police arrest looters.",
        ),
        ("The schools were closed.", "close", "schools closed", "Schools are closed in Chile."),
        ("The schools have reopened.", "reopen", "schools reopen", "Schools reopen in Chile."),
        ("Haiti has agreed to cut taxes.", "agree", "Haiti agrees to cut taxes", "Chile agrees to cut taxes."),
    ],
)
def test_from_text(text, action, evidence, sentence):
    effect = read(text, action)
    assert phrase(effect) == evidence
    assert says(quake("Haiti"), effect, quake("Chile")) == sentence


def test_an_organisation_belongs_to_the_country_in_its_name():
    vote = Frame("reject", actor=named("U.S. Senate", "Organisation"))
    assert starts(vote)["actor country"].text == "United States"
    meeting = Frame("meet", actor=named("Thai Cabinet", "Organisation"))
    assert says(quake("Bangkok"), meeting, quake("Lima")) == "The Peruvian cabinet meets."
