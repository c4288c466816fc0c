import pytest

from sequela.extractors.grounding.names import NameLinker, known
from sequela.extractors.grounding.spelling import name_key, normalise_name
from sequela.extractors.news import NewsExtractor
from sequela.extractors.passage import Passage
from sequela.extractors.records import ENTITY_KINDS, Document, Referent
from sequela.extractors.tagger.network import Tagged
from sequela.extractors.tagger.words import blank_pipeline, sentences, words_of
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.vocabulary import BODY
from support import grows_linearly


def entities(news, text):
    return news.extract([Document("test", "1", text, None, None, {})])[0].entities


def referents(news, text):
    return {" ".join(each.span.of(text).split()): each.referent for each in entities(news, text) if each.referent}


@pytest.fixture(scope="module")
def linked():
    """Links names that are marked in the text, as in "[Ada Quill|PERSON] left", whatever the tagger would say."""
    linker, nlp = NameLinker(Lexicon.load().facts), blank_pipeline()

    def link(marked):
        text, names = "", []
        for piece in marked.split("["):
            name, is_marked, rest = piece.partition("]")
            if is_marked:
                name, label = name.split("|")
                names.append((len(text), len(text) + len(name), label))
            text += name + rest
        words = words_of(nlp.tokenizer(text), text)
        first, last = ({offset: word for word, offset in enumerate(each)} for each in (words.starts, words.ends))
        count = len(words.texts)
        tagged = Tagged(
            words,
            list(sentences(words, text)),
            ["NN"] * count,
            ["dep"] * count,
            list(range(count)),
            [(first[start], last[end] + 1, label) for start, end, label in names],
            [],
        )
        passage = Passage(text, tagged)
        linker.link(passage)
        return [entity.referent for _, _, entity in passage.entities()]

    return link


def person(name, **more):
    return Referent("Person", name, **more)


def body(name, **more):
    return Referent("Organisation", name, **more)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("[Ada Quillon|PERSON] spoke. Ms [Quillon|PERSON] left, and [Quillon's|PERSON] aide stayed.", "Ada Quillon"),
        ("[QUILLON|PERSON] RESIGNS\n\n[President Ada Quillon|PERSON] resigned. [Ada|PERSON] wept.", "Ada Quillon"),
        ("[Tariq al-Nasseri|PERSON] won. [Nasseri|ORG] and [Al-Nasseri|GPE] are one.", "Tariq al-Nasseri"),
        ("[Zhou Lanqing|PERSON] arrived. [Zhou|PERSON] waved.", "Zhou Lanqing"),
        ("[Ruben T. Voskuil|PERSON], or [Ruben Voskuil|PERSON], or [R. Voskuil|PERSON].", "Ruben T. Voskuil"),
        ("[Piet van Oorschot|PERSON] spoke. [Van Oorschot|PERSON] left.", "Piet van Oorschot"),
        ("[Obama|PERSON] and [Barack Hussein Obama|PERSON].", "Barack Obama"),
    ],
)
def test_the_forms_of_a_name_meet(linked, text, name):
    assert set(linked(text)) == {person(name)}


def test_two_bearers_leave_a_surname_unsure_unless_a_title_settles_it(linked):
    text = "Senator [Hugo Brandvold|PERSON] met [Mary Brandvold|PERSON]. Then {} [Brandvold|PERSON] spoke."
    assert linked(text.format(""))[-1] == person("Brandvold", local=True)
    assert linked(text.format("Senator"))[-1] == person("Hugo Brandvold")
    assert linked(text.format("Mrs."))[-1] == person("Mary Brandvold")


def test_a_title_or_capitals_mend_a_label(linked):
    assert linked("They met Mayor [Zentrix|ORG] there")[0].kind == "Person"
    assert linked("They wrote to [FIZE|PERSON] there") == [body("FIZE", local=True)]


def test_relatives_stay_apart(linked):
    assert linked("[Peter Brandvold|PERSON] and Mrs [Brandvold|PERSON]")[-1] == person("Mrs Brandvold", local=True)
    assert len(set(linked("[Hugo Brandvold Jr.|PERSON] and [Hugo Brandvold|PERSON]"))) == 2
    assert linked("[Michelle Obama|PERSON] and President [Obama|PERSON]")[-1] == person("Barack Obama")
    assert linked("Mrs [Obama|PERSON] spoke")[0].local


@pytest.mark.parametrize(
    ("label", "spellings"),
    [
        ("PERSON", ["Inés Córdoba", "INES CORDOBA", "Ines\nCordoba"]),
        ("PERSON", ["Ruben T. McVay", "RUBEN T MCVAY"]),
        ("PERSON", ["J. R. Voskuil Senna", "J.R. Voskuil Senna", "JR Voskuil Senna"]),
        ("PERSON", ["Tariq al-Nasseri", "Tariq Al Nasseri", "TARIQ AL - NASSERI"]),
        ("PERSON", ["Park Min-seo", "PARK MIN-SEO"]),
        ("PERSON", ["Muammar Gaddafi", "Moammar Gadhafi", "Qaddafi"]),
        ("ORG", ["Zentrix Corp.", "Zentrix, Inc", "ZENTRIX LTD", "ZENTRIX", "Zentrix Group"]),
        ("ORG", ["Voskuil & Senna", "Voskuil and Senna Co."]),
        ("ORG", ["ISIS", "Islamic State", "Daesh"]),
        ("ORG", ["Supreme Court of Pakistan", "Pakistani Supreme Court", "Pakistan's Supreme Court"]),
        ("ORG", ["French Defence Ministry", "French Ministry of Defense"]),
        ("NORP", ["Muslims", "Muslim", "MUSLIMS"]),
        ("NORP", ["Kurds", "Kurdish"]),
    ],
)
def test_documents_share_a_distinctive_name_however_spelled(linked, label, spellings):
    [referent] = {linked(f"We saw [{spelling}|{label}] today")[0] for spelling in spellings}
    assert not referent.local


@pytest.mark.parametrize(
    "name",
    [
        *(f"{each}|PERSON" for each in ("Brandvold", "Clinton", "Kim", "John Smith", "Wang Wei", "J. Voskuil")),
        *(
            f"{each}|ORG"
            for each in ("Senate", "Supreme Court", "Foreign Ministry", "Social Democratic Party", "Air Force")
        ),
        *("PDP|ORG", "ICC|ORG", "AU|ORG", "Chicago|ORG", "Zorbel|GPE", "Central Station|FAC"),
    ],
)
def test_a_name_that_many_bear_is_local(linked, name):
    assert linked(f"We saw [{name}] today")[0].local


def test_acronyms_take_the_name_that_the_text_gives(linked):
    party = body("Zorbel Workers Front")
    assert set(linked("The [Zorbel Workers Front|ORG] ([FTZ|ORG]) won. The [FTZ|GPE] cheered.")) == {party}
    assert set(linked("[ZWF|ORG] wins\n\nThe [Zorbel Workers Front|ORG] won.")) == {party}
    assert linked("[Zorbel Workers Front|ORG], [Zorbel Wine Fair|ORG], [ZWF|ORG]")[-1] == body("ZWF", local=True)
    assert set(linked("[Zorbel Centre|ORG] for [Quiet Roads|ORG] (ZCQR)")) == {body("Zorbel Centre for Quiet Roads")}


def test_an_explanation_outranks_a_known_acronym_but_initials_do_not(linked):
    assert linked("[Ulmer Nautik|ORG] ([UN|ORG]) grew. [UN|ORG] hired.")[-1] == body("Ulmer Nautik")
    assert linked("[Ulmer Nautik|ORG] wrote to the [UN|ORG].")[-1].name == "United Nations"


def test_short_names_of_organisations(linked):
    assert set(linked("[Zentrix Marine Corp|ORG] grew. [Zentrix|PERSON] hired.")) == {body("Zentrix Marine")}
    assert linked("[Zentrix Marine Corp|ORG], [Zentrix Air Inc|ORG], [Zentrix|ORG]")[-1] == body("Zentrix")
    assert len(set(linked("The [Kenyan Supreme Court|ORG] met. The [Supreme Court|ORG] ruled."))) == 1


def test_international_bodies(linked):
    [who] = linked("Officials who met the WHO left")
    assert (who.name, who.iri in BODY) == ("World Health Organization", True)
    assert linked("THE MAN [WHO|ORG] SOLD THE BRIDGE") == []
    assert linked("THE [WHO|ORG] WARNS OF FLU") == [who]
    assert linked("[AU|ORG] peacekeepers leave")[0].name == "African Union"
    assert [each.name for each in linked("the [U.N.|ORG] [Security Council|ORG]")] == [
        "United Nations Security Council"
    ]


def test_a_country_beside_a_generic_name_qualifies_it(news):
    for text in ("Pakistan's Supreme Court freed him.", "The Supreme Court of Pakistan freed him."):
        assert body("Supreme Court of Pakistan") in referents(news, text).values()
    assert body("Security Council of Russia") in referents(news, "Russia's Security Council met on Friday.").values()


def test_a_surname_that_is_also_a_place(news):
    text = "Michael Jordan scored forty points. Jordan said he was tired. He will rest in Jordan next week."
    assert [each.referent.kind for each in entities(news, text) if "Jordan" in each.span.of(text)] == [
        "Person",
        "Person",
        "Place",
    ]


def test_every_name_has_a_referent_of_its_kind(news):
    found = entities(news, "Mr Karzai told NATO that Muslims in Kabul had read of Hamid Karzai in the Daily Bugle.")
    names = [each for each in found if each.label in ENTITY_KINDS]
    assert len(names) >= 5
    assert all(each.referent.kind == ENTITY_KINDS[each.label] for each in names)


def test_a_curator_names_people_and_organisations(tmp_path):
    (path := tmp_path / "ours.ttl").write_text("""
        @prefix sq: <https://w3id.org/sequela/core#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        <urn:x:ana> a sq:Person ; rdfs:label "Ana Córdoba" ; skos:altLabel "Anita Cordoba", "Twin Name" .
        <urn:x:front> a sq:Organisation ; rdfs:label "Zorbel Workers Front" ; skos:altLabel "ZWF", "Twin Name" .
    """)
    news = NewsExtractor(Lexicon.load(path))
    found = referents(news, "Anita Cordoba joined the ZWF on Monday. Mrs Cordoba said that she was glad.")
    assert found["Anita Cordoba"] == found["Cordoba"] == person("Ana Córdoba", iri="urn:x:ana")
    assert found["ZWF"] == body("Zorbel Workers Front", iri="urn:x:front")
    assert known.KnownNames(Lexicon.load(path).facts).find("Twin Name") is None


def test_every_shipped_alias_leads_to_its_name():
    names = known.KnownNames(Lexicon.load().facts)
    for referent, aliases in known.listed():
        assert [alias for alias in aliases if names.find(normalise_name(alias, referent.kind)) != referent] == []
    assert "ISIS" in known.other_names(body("Islamic State"))


def test_keys_ignore_spelling():
    assert name_key("Hugo Chávez") == name_key("HUGO CHAVEZ") == "hugo chavez"
    assert name_key("Al-Zentrix Corp.") == name_key("al Zentrix") == "al zentrix"


def test_thousands_of_namesakes_take_linear_time(linked):
    def link(count):
        given = ("".join(chr(97 + int(digit)) for digit in str(number)).title() for number in range(100, 100 + count))
        text = " ".join(f"[{each} Voskuil|PERSON] of [Zentrix {each} Inc|ORG] met [Voskuil|PERSON]." for each in given)
        assert linked(text)[-1].local

    assert grows_linearly(link, 2000)
