"""What is left of a precedent's filler once its names, numbers and dates are gone."""

import re
from functools import cache, lru_cache

from sequela.extractors.grounding.spelling import word_set
from sequela.ontology.morphology import is_noun, is_verb, noun_lemma
from sequela.ontology.vocabulary import BODY
from sequela.ontology.world import gazetteer, kinds
from sequela.queries.prediction.inflection import head_of, is_plural, with_article
from sequela.queries.prediction.records import Filler, SlotTemplate

PEOPLE = SlotTemplate("people", "person.n.01")
THE_CAUSE = SlotTemplate("event", "event.n.01", article="the")
"""Stands for the cause itself, as in "police investigate the crash"."""
PRONOUNS = word_set(
    "he her him himself i it itself me she that them themselves these they this those us we what which who whom you"
)

_PERSON = frozenset({"person.n.01", "people.n.01"})
_ANIMATE = _PERSON | {"social_group.n.01"}
_NATIONAL = _ANIMATE | {"artifact.n.01", "location.n.01", "economy.n.01", "possession.n.02"}
_MASS_KINDS = frozenset(f"{word}.n.01" for word in word_set("substance material feeling fuel disease")) | {"food.n.02"}
_UNITS = frozenset({"unit_of_measurement.n.01", "time_unit.n.01"})
_AMOUNTS = word_set(
    """all another billion both couple dozen eight eleven few five four half hundred least lot many million more most
    nine none number one other rest score second seven several six some ten third thirty thousand three total twelve
    twenty two"""
)
_MOSTLY_VERBS = word_set("are have")
_TIMES = word_set(
    """april august day decade december evening february friday hour january july june minute monday month morning night
    november october pct percent quarter saturday september sunday thursday time today tomorrow tuesday wednesday week
    weekend year yesterday"""
)
_MASS = word_set(
    """access action advice aid airspace anger approval arson assistance asylum attention backing bail bankruptcy blame
    business calm cash caution chaos compensation concern confusion contact control cooperation corruption credit
    criticism custody damage danger death debt democracy dialogue doubt education equipment evidence fear fire food
    force fraud freedom ground growth harm havoc health help hope heat fury immigration inflation information
    infrastructure jail justice land life manslaughter mediation money murder news office oil opposition outrage
    output panic parliament peace permission power praise pressure prison production progress protection rain rape
    reform relief research restraint revenge safety scrutiny service snow speculation spending steam support surgery
    trade traffic transport travel treason treatment trouble turmoil unemployment unrest victory war water weather
    work imprisonment congress mourning fame landfall disruption destruction devastation pollution poverty hunger smoke
    ash debris electricity gas recognition attendance entry membership independence sovereignty resistance optimism"""
)
_MASS_ENDING = re.compile(r"(?:ism|ness|[^cr]ity|[aeu]rity|ence|ing)$")
_COUNTED = word_set(
    """beating bombing briefing building ceiling community conference crossing facility fence filing finding gathering
    hearing kidnapping killing king landing licence listing meeting offence offering opening rating residence ring
    ruling sentence shooting thing university warning wedding wing witness activity municipality"""
)
_UNIQUE = word_set(
    """army cabinet capital country economy euro government market military nation navy opposition pope presidency
    president public queen king senate situation state toll world zone dollar constitution"""
)
_OWNED = word_set(
    "airspace ambassador assessment border embassy envoy forecast grip job life outlook post rating seat stance title"
)
_CLASSIFYING = word_set(
    """armed central civil criminal diplomatic early economic emergency financial foreign general humanitarian legal
    medical military national nuclear parliamentary political presidential prime public"""
)
_TAKES_TAIL = word_set("abuse breach day days freedom lack loss round series state use vote wave")
_GENERIC = {
    "Organisation": SlotTemplate("organisation", "organization.n.01", article="a"),
    "Group": SlotTemplate("group", "social_group.n.01", article="a"),
    "Person": SlotTemplate("person", "person.n.01", article="a"),
}
MONEY = SlotTemplate("money", "money.n.01")
# The words that say what a name is of: "Thai Cabinet", "Hurricane Danielle".
_DESIGNATORS = {
    "Organisation": word_set(
        "agency airline army bank cabinet commission committee council court government military ministry navy "
        "parliament party police university"
    ),
    "Place": word_set("airport bridge dam embassy highway hospital hotel island mosque prison river square"),
    "Thing": word_set("award conference cyclone festival hurricane law medal prize storm summit treaty typhoon"),
}
_ABBREVIATIONS = {
    "ceo": SlotTemplate("chief executive", "executive.n.01", article="a"),
    "finmin": SlotTemplate("finance minister", "minister.n.02", article="the"),
    "govt": SlotTemplate("government", "government.n.01", article="the"),
    "mp": SlotTemplate("lawmaker", "legislator.n.01", article="a"),
    "mps": SlotTemplate("lawmakers", "legislator.n.01"),
    "pm": SlotTemplate("prime minister", "head_of_state.n.01", article="the"),
}
_INTERNATIONAL = SlotTemplate("international body", "organization.n.01", article="a")
_LEADER = SlotTemplate("leader", "leader.n.01", article="a")
_OFFICIAL = SlotTemplate("official", "official.n.01", article="a")


def is_person(kind: str | None) -> bool:
    return kind is not None and kinds.is_among(kind, _PERSON)


def is_animate(kind: str | None) -> bool:
    """People, singly or together."""
    return kind is not None and kinds.is_among(kind, _ANIMATE)


def takes_nationality(kind: str | None) -> bool:
    """Before other things a country is mostly the topic: "Syria talks"."""
    return kind is None or kinds.is_among(kind, _NATIONAL)


def lemma_of(words: str) -> str:
    head = head_of(words)
    return noun_lemma(head, "NNS") if is_plural(head) else head


def is_amount(filler: Filler) -> bool:
    """A bare count, as in "five die" and "dozens are hurt"."""
    if filler.entity or filler.is_clause or re.search(r"[$€£%]", filler.words):
        return False
    return lemma_of(filler.words) in _AMOUNTS or head_of(filler.words).replace(",", "").isdigit()


@lru_cache(maxsize=65_536)
def is_ordinary(word: str) -> bool:
    """Whether it is a common noun that is no country, nationality, number, time or pronoun."""
    lemma = lemma_of(word)
    if not (word.replace("-", "").isalpha() and word.islower() and len(word) > 2) or word in PRONOUNS:
        return False
    if lemma in _AMOUNTS or lemma in _TIMES or word in _MOSTLY_VERBS or not _national_words().isdisjoint((word, lemma)):
        return False
    return is_noun(lemma) or is_noun(word) or lemma in kinds.news_senses()


@cache
def _national_words() -> frozenset[str]:
    """Such as "turkey" and "pole", which the dictionary has in other senses."""
    listed = [names for names in gazetteer.listed_names().values() if names.demonyms]
    return frozenset(word.lower() for names in listed for word in (names.name, *names.demonyms))


def common_words(filler: Filler, *, is_actor: bool) -> SlotTemplate | None:
    """None if nothing can be said of it without a name."""
    if filler.is_clause:
        return _infinitive(filler)
    written = filler.words.lower()
    if written in PRONOUNS and not filler.entity:
        return PEOPLE if written in ("he", "her", "him", "she", "them", "they", "we", "who") else None
    if written.rpartition(" ")[2] in _ABBREVIATIONS and filler.entity_kind in (None, "Organisation", "Person"):
        return _ABBREVIATIONS[written.rpartition(" ")[2]]
    if filler.concept and not filler.is_capitalised and (found := _noun_phrase(filler)):
        return found
    if filler.entity:
        return _generic(filler, is_actor=is_actor)
    if re.search(r"[$€£]", filler.words):
        return MONEY
    is_people = is_person(filler.kind) or _is_nationals(filler)
    return PEOPLE if is_people else _GENERIC["Group"] if is_actor and filler.concept else None


def _is_nationals(filler: Filler) -> bool:
    """ "Syrians", "the Congolese"."""
    head = head_of(filler.words)
    return not _national_words().isdisjoint((head, head.removesuffix("s"))) or bool(filler.country and is_plural(head))


def _noun_phrase(filler: Filler) -> SlotTemplate | None:
    *before, head = filler.words.split() or [""]
    has_tail = head in _TAKES_TAIL and filler.tail.startswith("of ") and is_ordinary(filler.tail[3:])
    if not (is_ordinary(head) or has_tail) or (filler.kind and not has_tail and kinds.is_among(filler.kind, _UNITS)):
        return None
    words = head
    attribute = filler.attributes[-1] if filler.attributes else ""
    if before:
        # A plural before a noun is mostly a misreading: "cell plans attack".
        if is_ordinary(before[-1]) and (not is_plural(before[-1]) or before[-1] in ("arms", "rights", "sales")):
            words = f"{before[-1]} {head}"
    elif attribute in _CLASSIFYING or (attribute.islower() and _is_compound(attribute, head, filler.kind)):
        words = f"{attribute} {head}"
    if has_tail:
        words = f"{words} {filler.tail}"
    return SlotTemplate(words, filler.kind, article=article_of(words, filler.kind, filler.determiner))


def _is_compound(attribute: str, head: str, kind: str | None) -> bool:
    """As "tear gas" is."""
    is_plain = attribute.isalpha() and attribute not in _AMOUNTS and attribute not in _national_words()
    return is_plain and kind in kinds.wordnet_senses(f"{attribute}_{lemma_of(head)}")


def article_of(words: str, kind: str | None = None, determiner: str | None = None) -> str:
    """Headlines leave articles out, and a text's "the" points to what a prediction has not mentioned."""
    head = head_of(words)
    if is_plural(words):
        return "its" if determiner == "its" else ""
    if " of " in words:
        return "" if head in ("freedom", "abuse") else "the" if head in ("use", "loss") else "a"
    if head in _OWNED or (determiner == "its" and not is_person(kind)):
        return "its"
    if head in _UNIQUE or words in ("prime minister", "central bank"):
        return "the"
    if determiner == "a" or head in _COUNTED or (head != words and head in ("fire", "force", "war", "service")):
        return "a"
    is_mass = head in _MASS or _MASS_ENDING.search(head) or (kind and kinds.is_among(kind, _MASS_KINDS))
    return "" if is_mass else "a"


def _generic(filler: Filler, *, is_actor: bool) -> SlotTemplate | None:
    if filler.entity and filler.entity in BODY:
        return _INTERNATIONAL
    designators = _DESIGNATORS.get(filler.entity_kind or "", frozenset())
    if " " in filler.words and not gazetteer.place(filler.entity or ""):
        for word in reversed(filler.words.lower().split()):
            if word in designators:
                article = "" if word == "police" else article_of(word)
                return SlotTemplate(word, kinds.kinds_of(word)[0], article=article.replace("its", "a"))
    if filler.entity_kind == "Place":
        place = gazetteer.place(filler.entity or "")
        word = place.kind if place and place.kind in ("country", "city") else "area"
        if is_actor and word != "country":
            return SlotTemplate("authorities", "government.n.01")
        return SlotTemplate(word, {"country": "country.n.02"}.get(word, f"{word}.n.01"), article="a")
    for attribute in reversed(filler.attributes):  # "drug company Pfizer", "President Karzai"
        word = attribute.rpartition(" ")[2]
        if filler.entity_kind == "Person" and word.lower() in ("president", "minister", "senator", "governor", "judge"):
            word = word.lower()
        kind = next(iter(kinds.kinds_of(word)), None) if is_ordinary(word) and not is_plural(word) else None
        fits = {"Person": is_person(kind), "Thing": not is_animate(kind)}
        if kind and fits.get(filler.entity_kind or "", is_animate(kind) and not is_person(kind)) and word != "chief":
            if word == "president":
                return SlotTemplate(word, kind, article="the") if is_actor else _LEADER
            return SlotTemplate(word, kind, article="a")
    return _OFFICIAL if filler.entity_kind == "Person" and is_actor else _GENERIC.get(filler.entity_kind or "")


def _infinitive(clause: Filler) -> SlotTemplate | None:
    """ "to resign", "to cut jobs". Other clauses would need a subject, and are left out."""
    if not (clause.preposition == "to" and clause.action and is_verb(clause.action)) or clause.action == "be":
        return None
    thing = noun_with_article(clause.tail) if clause.tail else None
    return SlotTemplate(f"{clause.action} {thing}" if thing else clause.action, None, "to")


def noun_with_article(words: str) -> str | None:
    """For the last of some words, if it is ordinary."""
    head = words.rpartition(" ")[2]
    if not is_ordinary(head) or head in _TAKES_TAIL - {"vote"}:
        return None
    article = article_of(head, next(iter(kinds.kinds_of(head)), None))
    return with_article("the" if article == "its" else article, head)
