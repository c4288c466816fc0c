import random
import re
from collections import Counter

import pytest

from sequela.extractors.archaeology.terms import TermLinker
from sequela.extractors.archaeology.terms.countries import ABROAD, ENGLAND, IRELAND, SCOTLAND, WALES, country_at
from sequela.extractors.archaeology.terms.index import TERM_CLASSES, built_in
from sequela.extractors.records import Entity, Site, Span
from sequela.ontology.thesaurus import label_key
from sequela.ontology.vocabulary import HERITAGE

BUILT_IN = TermLinker(())
FIFE, KENT, KERRY = Site("1", lat=56.25, lon=-3.05), Site("2", lat=51.2, lon=0.8), Site("3", lat=52.17, lon=-10.2)
PREFIXES = """
@prefix : <http://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix dcterms: <http://purl.org/dc/terms/> . @prefix sq: <https://w3id.org/sequela/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix geo: <http://www.opengis.net/ont/geosparql#> .
@prefix wgs84: <http://www.w3.org/2003/01/geo/wgs84_pos#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix time: <http://www.w3.org/2006/time#> .
"""


def link(marked, site=None, linker=BUILT_IN):
    """The entities are marked like {this|LABEL}."""
    text, entities = "", []
    for before, words, label in re.findall(r"([^{]*)\{(.*?)\|(\w+)\}", marked):
        start = len(text + before)
        text += before + words
        entities.append(Entity(Span(start, len(text)), label))
    return linker.link(text + marked.rpartition("}")[2], entities, site)


def terms(marked, site=None, linker=BUILT_IN):
    return [entity.term and entity.term.iri.rpartition("/")[2] for entity in link(marked, site, linker)]


def points(marked, site=None, linker=BUILT_IN):
    return [(it := each.referent) and (round(it.lat), round(it.lon)) for each in link(marked, site, linker)]


@pytest.fixture
def adding(tmp_path):
    def linker(turtle):
        (tmp_path / "own.ttl").write_text(PREFIXES + turtle, "utf-8")
        return TermLinker((tmp_path / "own.ttl",))

    return linker


def scheme(name, title, **labels):
    concepts = (
        f':{iri} a skos:Concept ; skos:inScheme :{name} ; skos:prefLabel "{it}"@en .' for iri, it in labels.items()
    )
    return f':{name} a skos:ConceptScheme ; dcterms:title "{title}" . {" ".join(concepts)}'


def test_the_built_in_scheme_is_a_sound_hierarchy():
    index = built_in()
    tops = {HERITAGE[name] for name in ("site-type", "object-type", "period", "event-type")}
    assert [iri for iri in index.concepts if len(index.ancestors(iri) & tops) != 1] == []
    assert [iri for iri, it in index.concepts.items() if any(iri in index.ancestors(up) for up in it.broader)] == []
    assert {up for it in index.concepts.values() for up in it.broader} <= index.concepts.keys()
    keys = Counter(
        (it.scheme, key) for it in index.concepts.values() for key in set(map(label_key, it.preferred + it.others))
    )
    assert [key for key, count in keys.items() if count > 1] == []
    assert {each for each in TERM_CLASSES for _, key in keys if index.entries(each, key)} == set(TERM_CLASSES)
    periods = [it for it in index.concepts.values() if it.scheme == HERITAGE.periods and it.broader]
    assert [it.iri for it in periods if None not in dict(it.years)] == []


@pytest.mark.parametrize(
    ("words", "label", "concept"),
    [
        ("steatite dish", "ARTEFACT", "dish"),
        ("bone pins", "ARTEFACT", "pin"),
        ("Spear-Heads", "ARTEFACT", "spearhead"),
        ("socketed bronze axes", "ARTEFACT", "socketed-axe"),
        ("flint knives", "ARTEFACT", "knife"),
        ("sword fragments", "ARTEFACT", "sword"),
        ("piece of a quern", "ARTEFACT", "quern"),
        ("hoard of coins", "ARTEFACT", "hoard"),
        ("ogham stone", "ARTEFACT", "ogham-stone"),
        ("bone widget", "ARTEFACT", None),
        ("ditch", "ARTEFACT", None),
        ("HILL FORTS", "SITETYPE", "hillfort"),
        ("heel-shaped chambered cairn", "SITETYPE", "chambered-cairn"),
        ("cillín", "SITETYPE", "childrens-burial-ground"),
        ("timber house", "SITETYPE", "house"),
        ("boiler house", "SITETYPE", None),
        ("bank and ditch", "SITETYPE", None),
        ("re-excavated", "EVENT", "excavation"),
        ("found", "EVENT", None),
        ("cairn", "PERSNAME", None),
        ("?", "SITETYPE", None),
    ],
)
def test_phrases(words, label, concept):
    assert terms(f"{{{words}|{label}}}") == [concept]


@pytest.mark.parametrize(
    ("words", "label"),
    [
        ("DUN (IRON AGE)", "dun"),
        ("BROCH (IRON AGE)(POSSIBLE)", "broch"),
        ("Cairn: chambered", "chambered cairn"),
        ("Ringfort - rath", "rath"),
        ("Fort (Roman)", "Roman fort"),
        ("Souterrain?", "souterrain"),
        ("Unassigned", None),
        ("", None),
    ],
)
def test_columns_of_site_types(words, label):
    term = BUILT_IN.classify(words)
    assert (term and term.label) == label


@pytest.mark.parametrize(
    ("words", "years", "label"),
    [
        ("Romano-British", (43, 410), "Roman"),
        ("later Bronze Age", (-1199, -699), "Late Bronze Age"),
        ("mid-late Bronze Age", (-1599, -699), "Bronze Age"),
        ("late Victorian", (1879, 1901), "Victorian"),
        ("Late Neolithic/Early Bronze Age", (-2899, -1599), None),
        ("Roman-medieval", (43, 1540), None),
        ("post-medieval", (1540, 1901), "post-medieval"),
        ("late 3rd to early 4th century", (266, 333), None),
        ("mid to late 2nd century AD", (133, 199), None),
        ("second quarter of the 4th century", (325, 349), None),
        ("5th-4th centuries B.C.", (-499, -300), None),
        ("1st century BC to 1st century AD", (-99, 99), None),
        ("C18-19", (1700, 1899), None),
        ("12/13th cent.", (1100, 1299), None),
        ("seventeenth-century", (1600, 1699), None),
        ("third millennium BC", (-2999, -2000), None),
        ("1500-1150 cal BC", (-1499, -1149), None),
        ("first millennium", None, None),
        ("pre-Roman", None, None),
        ("Roman or later", None, None),
        ("13th century or later", None, None),
        ("before the 12th century", None, None),
    ],
)
def test_periods(words, years, label):
    (entity,) = link(f"{{{words}|PERIOD}}")
    assert (entity.time and (entity.time.earliest // 10000, entity.time.latest // 10000)) == years
    assert (entity.term and entity.term.label) == label


def test_any_jumble_of_period_words_gives_ordered_years_or_none():
    words = "- / , ( ) to or mid late early of the last quarter half c C19 0th 3rd 99th century millennium BC AD 0 43"
    pieces, chance = [*words.split(), "Roman", "Iron Age", "", " "], random.Random(1)
    phrases = [chance.choice(" -").join(chance.choices(pieces, k=chance.randint(1, 6))) for _ in range(3000)]
    times = [time for phrase in phrases if (time := BUILT_IN.period(phrase).time)]
    assert times and all(time.earliest <= time.latest for time in times)


def test_a_periods_years_are_those_of_the_records_country():
    ends = [BUILT_IN.period("Iron Age", site).time.latest // 10000 for site in (KENT, FIFE, KERRY)]
    assert ends == [43, 800, 400]
    assert link("{Iron Age|PERIOD} pottery from {Orkney|PLACE}")[0].time.latest // 10000 == 800
    in_crete = BUILT_IN.period("Bronze Age", Site("4", lat=35.3, lon=25.2))
    assert in_crete.term.label == "Bronze Age" and in_crete.time is None


def test_countries():
    towns = {
        (54.89, -2.94): ENGLAND, (55.77, -2.01): ENGLAND, (53.19, -2.89): ENGLAND, (50.07, -5.7): ENGLAND,
        (54.99, -3.26): SCOTLAND, (60.8, -0.85): SCOTLAND, (55.32, -5.64): SCOTLAND, (53.05, -2.99): WALES,
        (51.48, -3.18): WALES, (54.6, -5.93): IRELAND, (51.77, -10.54): IRELAND, (50.95, 1.86): ABROAD,
    }  # fmt: skip
    assert {point: country_at(*point) for point in towns} == towns


def test_a_farm_is_not_the_town_of_its_name():
    assert points("at {Boston|PLACE}", FIFE) == points("at {Boston|PLACE}", KENT) == [None]
    assert points("at {Boston|PLACE}, {Fife|PLACE}") == [None, (56, -3)]
    assert points("at {Boston|PLACE}, {Lincs.|PLACE}") == [(53, 0), (53, 0)]
    assert points("at {Holland|PLACE}, {Orkney|PLACE}")[0] is None


def test_namesakes_are_told_apart_by_the_site_or_left_open():
    assert points("near {Dingle|PLACE}", KERRY) == [(52, -10)]
    assert points("near {Dingle|PLACE}") == points("{Newton|PLACE}") == [None]
    assert points("{Perth|PLACE}") == [(56, -3)]


def test_counties_and_islands():
    found = [link(f"{{{name}|PLACE}}")[0] for name in ("Unst", "Berkshire", "Co. Cork", "Co Down")]
    assert [each.referent.name for each in found] == ["Unst", "Berkshire", "Cork", "County Down"]


def test_a_town_in_a_bodys_name_does_not_place_the_record():
    text = "Iron Age comb, now in Inverness Museum"
    entities = [Entity(Span(0, 8), "PERIOD"), Entity(Span(22, 38), "ORG"), Entity(Span(22, 31), "PLACE")]
    period, _, town = BUILT_IN.link(text, entities, None)
    assert town.referent.name == "Inverness" and period.time.latest // 10000 == 43


def test_grid_references_but_not_roads_or_postcodes():
    assert points("{NO 39 12|ADDRESS} {B9022|ADDRESS} {SE10|ADDRESS} {3 Kirk Wynd|ADDRESS}") == [(56, -3), *[None] * 3]


def test_an_added_scheme_wins_for_its_class(adding):
    linker = adding(scheme("m", "Monument types", a="CAIRN", b="HOLE", c="BANK (EARTHWORK)", d="PIN", e="TUMULUS"))
    marked = "{cairns|SITETYPE} {chambered cairn|SITETYPE} {post hole|SITETYPE} {bank|SITETYPE} {barrow|SITETYPE}"
    assert terms(marked + " {pin|ARTEFACT}", linker=linker) == ["a", "a", "post-hole", "c", "e", "pin"]


def test_ties_are_settled_in_context_or_left_open(adding):
    linker = adding(
        scheme("o", "Objects", a="WEDGE (MINING)", b="WEDGE (CARPENTRY)", c="KIBBLE", d="DIGGING", e="SPOKESHAVE")
        + ":a skos:broader :d . :d skos:narrower :c ."
    )
    assert terms("a {wedge|ARTEFACT}", linker=linker) == [None]
    assert terms("a {wedge|ARTEFACT} as used in carpentry", linker=linker) == ["b"]
    assert terms("a {wedge|ARTEFACT} and a {kibble|ARTEFACT}", linker=linker) == ["a", "c"]
    assert terms("a {wedge|ARTEFACT}", Site("1", types=("Mining camp",)), linker) == ["a"]


def test_the_sites_country_chooses_among_national_thesauri(adding):
    linker = adding(scheme("s", "Monuments (Scotland)", a="FORT") + scheme("e", "Monuments of England", b="FORT"))
    assert [terms("{fort|SITETYPE}", site, linker) for site in (FIFE, KENT, None)] == [["a"], ["b"], ["fort"]]
    assert linker.classify("Fort", FIFE).label == "FORT"


def test_languages_extended_labels_and_deprecation(adding):
    linker = adding("""
        :a a skos:Concept ; xl:prefLabel [ xl:literalForm "Sheep stance"@en-GB ] ; skos:prefLabel "pit"@gd .
        :b a skos:Concept ; skos:prefLabel "Ditch" ; owl:deprecated true .
        :c a skos:Concept ; skos:prefLabel "Hafod"@cy .
    """)
    marked = "{sheep-stances|SITETYPE} {pit|SITETYPE} {ditch|SITETYPE} {hafod|SITETYPE}"
    assert terms(marked, linker=linker) == ["a", "pit", "ditch", "c"]


def test_added_periods_have_their_own_years_or_ours(adding):
    linker = adding(
        scheme("p", "Periods", a="ROMAN", b="Minoan", c="Neolithic")
        + """:b sq:firstYear -3099 ; sq:lastYear -1099 .
        :c time:intervalStartedBy [ time:hasDateTimeDescription [ time:year "-3900" ] ] ;
           time:intervalFinishedBy [ time:hasDateTimeDescription [ time:year "-2500" ] ] ."""
    )
    found = [linker.period(words) for words in ("Romano-British", "Minoan", "Neolithic")]
    assert [(term.label, time.value) for term, time in found] == [
        ("ROMAN", "0043/0410"), ("Minoan", "-3099/-1099"), ("Neolithic", "-3900/-2500"),
    ]  # fmt: skip


def test_an_added_gazetteer(adding):
    linker = adding("""
        :a skos:prefLabel "Boston" ; wgs84:lat 56.2 ; wgs84:long -3.1 .
        :b skos:prefLabel "Mains"@en , "Am Mànas"@gd ; geo:hasGeometry [ geo:asWKT "POINT(-3.0 56.3)" ] .
        :c skos:prefLabel "Mains" ; wgs84:lat 57.9 ; wgs84:long -4.2 .
        :d a sq:Place ; skos:prefLabel "Nowhere Farm" .
    """)
    assert points("{Boston|PLACE} {Mains|PLACE} {Am Manas|PLACE}", FIFE, linker) == [(56, -3)] * 3
    assert points("{Mains|PLACE}", None, linker) == points("{Am Manas|PLACE}", KENT, linker) == [None]
    assert link("{Nowhere Farm|PLACE}", FIFE, linker)[0].referent.iri == "http://example.org/d"
    assert terms("{Mains|SITETYPE}", linker=linker) == [None]
