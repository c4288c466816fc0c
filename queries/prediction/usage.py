"""How the verbs and event nouns of news are used: what they need around them to make a sentence."""

from sequela.extractors.grounding.spelling import word_set


def _table(**entries: str) -> dict[str, str]:
    """From each value, with underscores for spaces, and its keys. A key that is given twice has both values."""
    table: dict[str, str] = {}
    for value, keys in entries.items():
        for key in keys.split():
            table[key] = f"{table.get(key, '')} {value.replace('_', ' ')}".strip()
    return table


NEVER_PASSIVE = word_set(
    """appear arise arrive become belong capsize collapse collide come crumble decline deteriorate die dip disappear
    dwindle emerge erupt exist expire fail fall falter flare go happen languish linger loom occur perish persist plummet
    plunge rage rebound remain result rise slide slip slump soar stay stumble succumb surge tumble vanish wane"""
)
"""Their one participant is their subject, whichever slot it is in."""

USUALLY_INTRANSITIVE = NEVER_PASSIVE | word_set(
    """begin continue crash deepen derail drop drown ease end escalate explode flee gather grow improve increase
    intensify jump land rally recover resume return shrink sink spread stall start strengthen weaken widen worsen"""
)
"""A form such as "crashed" is more often active than passive."""

NEEDS_NO_OBJECT = USUALLY_INTRANSITIVE | word_set(
    """abdicate act adjourn advance agree answer apologise apologize appeal attack back_down back_off balk battle bicker
    blink bow_out break_down break_out campaign celebrate cheer clash comment compete complain concede confess convene
    cooperate crack_down dance debate defect demonstrate depart differ dig disagree dither drop_out escape evacuate
    fight fight_back flock fret fume gain give_up grieve heal hesitate hide hit_back hit_out huddle intervene invest
    investigate lash_out leave lose march meet mobilise mobilize mourn move negotiate object panic pause pay play pray
    prepare prevail protest pull_back pull_out quarrel queue quit react rebel rebuild recant refuse regroup rejoice
    relax relent reply resign resist respond retaliate retire retreat revolt riot row rule run scramble scuffle shine
    shoot sing spar speak speak_out stand_down step_down step_up stir strike strike_back struggle succeed sue suffer
    surrender survive talk testify travel unite visit volunteer vote wait walk_out weep win withdraw work worry
    wrangle"""
)

NEEDS_SUBJECT = word_set(
    "agree be face fear feel get have hope lack mull need quit resign suffer vow want eye protest appeal head"
)
"""Their passive is no English, or is not what news writes."""

CASUALTIES = word_set("die drown hospitalise hospitalize hurt injure kill miss perish wound")

DONE_TO_PEOPLE = CASUALTIES | word_set(
    """abduct accuse acquit affect arrest assassinate beat behead bury charge convict criticise criticize deport detain
    dislocate displace evacuate execute expel extradite fine free hail hang homeless imprison indict jail kidnap
    massacre murder pardon poison praise prosecute punish question rape release rescue sack sentence shoot sicken slay
    stab strand torture trap try"""
)

LEAVING_OFFICE = word_set("abdicate quit resign retire")
"""Their object is the post, which the verb implies."""

NEEDS_MORE = word_set("bring deem exceed put surpass test")
"""With a plain object they lack their point, which was a number or a predicate: "brings the toll to 40"."""

DONE_TO_OFFICIALS = word_set(
    "appoint dismiss elect fire impeach inaugurate name nominate oust re-elect replace sack swear"
)
DONE_WITH_MONEY = word_set(
    "award borrow demand donate get give invest lend loan lose offer owe pay pledge raise receive save seek spend steal"
)

LIGHT = word_set(
    """announce approve avert avoid back become begin boost break bring call carry catch claim come consider cut declare
    demand deny draw drop ease end enter expect express extend eye face fear file find fire get give go grant have hold
    impose issue keep launch lay lift lose lower make mull need offer open order pass pay place plan play pledge promise
    propose push put raise reach receive run see seek send set show sign stage start step suffer take threaten throw
    tighten turn urge use vow want weigh win ban cancel close halt recall shut suspend"""
)
"""The object makes the meaning: to declare war is not to declare victory."""

STAND_IN_OBJECTS = _table(
    action="consider demand eye mull order plan pledge promise propose seek take threaten urge vow want weigh need",
    for_action="ask call hope press push",
    others="accuse blame criticise criticize join lead praise slam thank",
    of_danger="warn",
    for_trouble="brace",
    trouble="face fear expect see",
    the_claims="deny dismiss reject",
    the_facts="admit acknowledge confirm",
    fire="open fire",
    elsewhere="go head turn look",
    an_appeal="file lodge",
    a_statement="issue make",
)
"""For a verb whose object was a clause or a name, and is lost."""

COMPLEMENTS = {
    "accuse": "of", "admit": "to", "ban": "from", "bring": "to into under", "charge": "with", "come": "to into under",
    "convict": "of", "fall": "to into", "go": "to on into", "place": "on under", "put": "on under into",
    "release": "from on", "remove": "from", "return": "to", "rush": "to", "send": "to", "sentence": "to", "set": "on",
    "strip": "of", "take": "to into",
}  # fmt: skip
"""The prepositions that complete a verb. Any other phrase tells the circumstances, which do not carry over."""

PREDICATES = _table(
    ahead="forge go move press pull push",
    bankrupt_missing_public_free="go",
    dead_guilty_alive_responsible_unconstitutional_bankrupt="declare find pronounce rule",
    dead="shoot",
    deadly_violent="become turn",
    free_ablaze="set",
    guilty="plead",
    home="bring come fly go head return send",
    hostage_responsible="hold take",
    ill="fall take",
    positive_negative="test",
)
"""The words that complete a verb with no preposition: "pleads guilty"."""

PREPOSITIONS = {
    "agree": "on to with", "aim": "at for", "apologise": "for to over", "apologize": "for to over", "apply": "for to",
    "argue": "over for against with about", "benefit": "from", "bow": "to", "brace": "for", "clash": "with over on",
    "comment": "on", "complain": "about of to over", "comply": "with", "cooperate": "with on", "cope": "with",
    "deal": "with", "demonstrate": "against for over", "depend": "on", "focus": "on", "fret": "about over",
    "grapple": "with", "hint": "at", "hope": "for", "insist": "on", "intervene": "in", "invest": "in", "object": "to",
    "participate": "in", "pray": "for", "quarrel": "with over", "react": "to", "rely": "on", "resort": "to",
    "respond": "to", "speak": "of to with about on", "talk": "with to of about", "testify": "on about against",
    "wait": "for", "warn": "of against about on over", "worry": "about over",
}  # fmt: skip
"""Verbs whose object needs a preposition, the usual one first."""

MAY_TAKE_PREPOSITION = _table(
    for_to_on="appeal ask bid call campaign file head leave look plead prepare press push reach search settle vie work",
    at_on_into="bite crash cut fire hit shoot slam strike",
    on_against_for_over_with="battle decide fight march meet protest rally rule side struggle vote weigh",
    from_to_into="break escape expand fall flee pull push recover resign retire spill spread suffer turn withdraw",
    over="hand pore preside take turn",
)
RECIPROCAL = _table(others="meet", with_others="battle clash collide negotiate quarrel row scuffle spar talk")
"""What one alone cannot do."""

GOES_TO = word_set("come deploy dispatch flock fly go head move return rush send travel")
ISSUED_FOR = word_set("advisory alert warning warnings alerts watch")

STATES = {"missing": "missing", "homeless": "left homeless", "ill": "taken ill", "sick": "taken ill"}
"""Adjectives, with what follows "is"."""

KEPT_AS_NOUNS = word_set("act alert blaze effort fire flood landslide riot sanction storm strike talk")
"""Actions whose verb would not say what the noun does."""

OCCURRENCES = _table(
    be_imposed="ban blockade curfew embargo fine lockdown moratorium restriction sanction",
    be_issued="alert apology recall statement ultimatum warning warrant",
    be_opened="inquest inquiry investigation probe",
    be_held="ceremony conference election funeral hearing meeting negotiation poll referendum summit talk trial vote",
    be_filed="appeal charge complaint lawsuit suit",
    be_made="accusation attempt call claim decision demand discovery effort offer threat",
    be_reached="agreement ceasefire deal settlement truce",
    be_declared="emergency",
    break_out="battle blaze clash conflict dispute fighting fire gunfight panic riot rioting row unrest violence war",
    occur="accident aftershock avalanche blackout blast collapse crash earthquake eruption explosion flood flooding "
    "landslide leak mudslide outage quake spill tsunami",
    take_place="airstrike attack bombing boycott coup crackdown demonstration march operation protest raid rally "
    "shooting strike visit walkout",
)
"""What an event noun does. Of any other, we say that there is one."""
