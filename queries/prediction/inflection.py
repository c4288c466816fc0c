"""English forms for wording an event: verbs' endings, articles and number. It reads no tables, so it starts at once."""

import re

from sequela.extractors.grounding.spelling import word_set

_PARTICIPLES = dict(
    pair.split(":")
    for pair in word_set(
        """arise:arisen be:been bear:borne beat:beaten become:become begin:begun bend:bent bet:bet bid:bid bind:bound
        bite:bitten bleed:bled blow:blown break:broken breed:bred bring:brought broadcast:broadcast build:built
        burst:burst buy:bought cast:cast catch:caught choose:chosen cling:clung come:come cost:cost creep:crept cut:cut
        deal:dealt dig:dug do:done draw:drawn drink:drunk drive:driven eat:eaten fall:fallen feed:fed feel:felt
        fight:fought find:found flee:fled fling:flung fly:flown forbid:forbidden forecast:forecast forget:forgotten
        forgive:forgiven forsake:forsaken freeze:frozen get:got give:given go:gone grind:ground grow:grown have:had
        hear:heard hide:hidden hit:hit hold:held hurt:hurt keep:kept know:known lay:laid lead:led leave:left lend:lent
        let:let light:lit lose:lost make:made mean:meant meet:met pay:paid prove:proved put:put quit:quit read:read
        rid:rid ride:ridden ring:rung rise:risen run:run say:said see:seen seek:sought sell:sold send:sent set:set
        shake:shaken shed:shed shine:shone shoot:shot show:shown shrink:shrunk shut:shut sing:sung sink:sunk sit:sat
        slay:slain sleep:slept slide:slid slit:slit sow:sown speak:spoken speed:sped spend:spent spin:spun split:split
        spread:spread spring:sprung stand:stood steal:stolen stick:stuck sting:stung strike:struck swear:sworn
        sweep:swept swim:swum swing:swung take:taken teach:taught tear:torn tell:told think:thought throw:thrown
        thrust:thrust wake:woken wear:worn weep:wept win:won wind:wound write:written panic:panicked
        traffic:trafficked relay:relayed summons:summoned"""
    )
)
_PREFIX = re.compile(r"^(?:.+-|re|under|un|out|over|mis|with|up|fore|off|be)(?=..)")
_DOUBLING = re.compile(
    r"(?:.+-|re|un|out|over)?(?:qu|[^aeiou])*[aeiou][^aeiouwxy]"
    r"|.*(?:[^i]mit|[^f]fer|cur|pel|trol|quit|quip|kidnap|gret|bel|deter|program|handicap|wiretap|debug)"
)
_PRESENT = {"be": ("is", "are"), "have": ("has", "have"), "summons": ("summons", "summon")}
_PLURALS = word_set("people police children cattle personnel media staff clergy data feet teeth poor needy crew")
_SINGULARS = word_set(
    "news gas series species politics economics measles rabies diabetes aids chaos bias lens corps abdomen specimen "
    "omen regimen"
)
_VOWEL_SOUND = re.compile(
    r"(?!uni[^mnd]|u[bgkrst][aeiour]|eu|one\b|u\.?[sk]\b)[aeiou]|hour|hono|hones|heir", re.IGNORECASE
)
_NAME_WITH_ARTICLE = re.compile(
    r"(?:United|Central African|Democratic|Northern Mariana) .*|.*\b(?:Republic|Islands|States|Emirates|Territories"
    r"|Sea|Ocean|Gulf|Strait|Channel|Peninsula|Strip|Heights|Mountains|River|Delta|Valley|Desert|Union|Army|Navy|Force"
    r"|Forces|Party|Council|Court|Commission|Committee|Agency|Department|Ministry|Organi[sz]ation|Association|Assembly"
    r"|Federation|League|Front|Movement|Brotherhood|Church|Fund|Reserve|Senate|House|Guard|Office|Authority|Police)\b.*"
    r"|(?:Bank|University) of .*|.*(?:Central|World|West) Bank|Netherlands|Philippines|Bahamas|Maldives|Seychelles"
    r"|Comoros|Gambia|Vatican|Middle East|Caribbean|Balkans|Arctic|Sahel|Sahara|Alps|Andes|Himalayas|Caucasus|Pacific"
    r"|Atlantic|Mediterranean|Horn of Africa|Taliban|Pentagon|Kremlin|Fed|U\.?[NSK]\.?|EU|IMF|FBI|CIA|ECB|SEC|WHO|WTO"
    r"|IAEA|FDA|BBC|ANC|ICC"
)


def present(verb: str, *, plural: bool) -> str:
    if verb in _PRESENT:
        return _PRESENT[verb][plural]
    if plural:
        return verb
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return verb + ("es" if re.search(r"(?:[sxz]|[cs]h|[^o]o)$", verb) else "s")


def participle(verb: str) -> str:
    if verb in _PARTICIPLES:
        return _PARTICIPLES[verb]
    if (prefix := _PREFIX.match(verb)) and verb[prefix.end() :] in _PARTICIPLES:
        return prefix[0] + _PARTICIPLES[verb[prefix.end() :]]
    if verb.endswith("e"):
        return f"{verb}d"
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ied"
    return verb + (verb[-1] if _DOUBLING.fullmatch(verb) else "") + "ed"


def head_of(words: str) -> str:
    """ "state" in "a state of emergency"."""
    return words.partition(" of ")[0].rpartition(" ")[2]


def is_plural(words: str) -> bool:
    head = head_of(words).lower()
    if head in _SINGULARS:
        return False
    return head in _PLURALS or head.endswith("men") or (head.endswith("s") and not head.endswith(("ss", "us", "is")))


def with_article(article: str, words: str) -> str:
    if article == "a" and _VOWEL_SOUND.match(words):
        article = "an"
    return f"{article} {words}" if article else words


def name_in_sentence(name: str) -> str:
    """With its article, if it takes one: "the United States"."""
    return f"the {name}" if _NAME_WITH_ARTICLE.fullmatch(name) and not name.lower().startswith("the ") else name
