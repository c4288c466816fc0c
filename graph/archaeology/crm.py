"""Which classes and properties of CIDOC CRM, CRMarchaeo and CRMsci stand for what.

The store does no inference, so the wider classes that people ask for are listed beside the exact ones.
"""

from enum import Enum, auto
from typing import NamedTuple

from sequela.extractors.grounding.spelling import word_set
from sequela.extractors.records import Argument, Entity, Event
from sequela.ontology.vocabulary import CRM, CRMARCHAEO, CRMSCI

HAS_TIME_SPAN, TIME_SPAN = CRM["P4_has_time-span"], CRM["E52_Time-Span"]
HUMAN_MADE_OBJECT, HUMAN_MADE_FEATURE = CRM["E22_Human-Made_Object"], CRM["E25_Human-Made_Feature"]

EVENT_TYPES = {
    "SURVEY": "Survey",
    "EXCAVATION": "Excavation",
    "FIND": "Find",
    "VISIT": "SiteVisit",
    "DESCRIPTION": "Description",
    "CREATION": "Creation",
    "ALTERATION": "Alteration",
}


class Nature(Enum):
    """What a filler is, as far as CRM's domains and ranges care."""

    PERSON = auto()
    GROUP = auto()
    ACTOR = auto()
    ARTEFACT = auto()
    ECOFACT = auto()
    FEATURE = auto()
    SITE = auto()
    THING = auto()
    PLACE = auto()
    OTHER = auto()


ACTORS = frozenset({Nature.PERSON, Nature.GROUP, Nature.ACTOR})
MOVABLE = frozenset({Nature.ARTEFACT, Nature.ECOFACT})
HUMAN_MADE = frozenset({Nature.ARTEFACT, Nature.FEATURE})
PHYSICAL = MOVABLE | {Nature.FEATURE, Nature.SITE, Nature.THING}

CLASSES = {
    Nature.PERSON: (CRM.E21_Person, CRM.E39_Actor),
    Nature.GROUP: (CRM.E74_Group, CRM.E39_Actor),
    Nature.ACTOR: (CRM.E39_Actor,),
    Nature.ARTEFACT: (HUMAN_MADE_OBJECT, CRM.E19_Physical_Object),
    Nature.ECOFACT: (CRM.E20_Biological_Object, CRM.E19_Physical_Object),
    Nature.FEATURE: (HUMAN_MADE_FEATURE,),
    Nature.SITE: (CRM.E27_Site,),
    Nature.THING: (CRM.E18_Physical_Thing,),
    Nature.PLACE: (CRM.E53_Place,),
}

_OF_LABEL = {
    "PERSNAME": Nature.PERSON,
    "ORG": Nature.GROUP,
    "ROLE": Nature.ACTOR,
    "ARTEFACT": Nature.ARTEFACT,
    "SITETYPE": Nature.FEATURE,
    "SITENAME": Nature.SITE,
    **dict.fromkeys(("PLACE", "ADDRESS"), Nature.PLACE),
    **dict.fromkeys(("DATE", "PERIOD", "EVENT"), Nature.OTHER),
}
_OF_SLOT = {"agent": Nature.ACTOR, "patient": Nature.THING, "place": Nature.PLACE}

_ECOFACTS = word_set(
    "antler bone carcass charcoal cranium femur grain hazelnut jaw jawbone mandible nutshell pollen remains seed shell "
    "skeleton skull teeth tooth vertebra"
)
_WORKED = word_set("carved cut decorated engraved inscribed perforated pierced polished sawn worked")
_MOVING = word_set("bring carry move relocate send shift take transfer transport")
_UNINTENDED = word_set("collapse crumble decay erode fall flood silt slump subside tumble wash wear weather")


def is_built_in(label: str) -> bool:
    return label.upper() in _OF_LABEL


def nature_of(entity: Entity, slot: str | None, words: str) -> Nature:
    """A label of the user's own is judged by the slot that it fills."""
    nature = _OF_LABEL.get(entity.label.upper()) or _OF_SLOT.get(slot or "", Nature.OTHER)
    if nature is Nature.ARTEFACT and (parts := words.lower().split()) and _WORKED.isdisjoint(parts):
        return Nature.ECOFACT if parts[-1] in _ECOFACTS or parts[-1].removesuffix("s") in _ECOFACTS else nature
    return nature


class Pattern(NamedTuple):
    """How one sort of event is written."""

    classes: tuple[str, ...]
    patient: str
    """The property that leads to what it was done to."""
    narrower: tuple[frozenset[Nature], str] | None = None
    """A closer property, for the patients that are in its range."""
    places: tuple[str, ...] = (CRM.P7_took_place_at,)

    def property_for(self, patient: Nature) -> str:
        return self.narrower[1] if self.narrower and patient in self.narrower[0] else self.patient


_PRESENT = CRM.P12_occurred_in_the_presence_of
_OBSERVING = (CRMSCI.S27_Observation, CRM.E7_Activity)
_OBSERVATION = Pattern(_OBSERVING, CRMSCI.O35_observed_entity)
_PATTERNS = {
    "SURVEY": _OBSERVATION,
    "VISIT": _OBSERVATION,
    "EXCAVATION": Pattern(
        (CRMARCHAEO.A9_Archaeological_Excavation, *_OBSERVING),
        CRMSCI.O35_observed_entity,
        (frozenset({Nature.SITE}), CRMARCHAEO.AP3_investigated),
    ),
    "FIND": Pattern(
        (CRMSCI.S19_Encounter_Event, CRM.E7_Activity),
        CRMSCI.O19_encountered_object,
        places=(CRM.P7_took_place_at, CRMSCI.O21_encountered_at),
    ),
    "DESCRIPTION": Pattern((CRM.E13_Attribute_Assignment, CRM.E7_Activity), CRM.P140_assigned_attribute_to),
    "CREATION": Pattern(
        (CRM.E12_Production, CRM.E7_Activity), CRM.P92_brought_into_existence, (HUMAN_MADE, CRM.P108_has_produced)
    ),
    "ALTERATION": Pattern((CRM.E11_Modification, CRM.E7_Activity), CRM.P31_has_modified),
}
# The place of a move is its destination.
_MOVE = Pattern((CRM.E9_Move, CRM.E7_Activity), _PRESENT, (MOVABLE, CRM.P25_moved), (CRM.P26_moved_to,))
_DECAY = Pattern((CRMSCI.S18_Alteration, CRM.E5_Event), CRMSCI.O18_altered)


def kind_of(event: Event) -> str:
    return (event.kind or "EVENT").upper()


def pattern_of(event: Event) -> Pattern:
    """Only an activity may have an agent, so a kind of the user's own is a plain event unless it has one."""
    kind, has_agent = kind_of(event), bool(in_slot(event, "agent"))
    if kind == "ALTERATION":
        # "Removed to the museum" is a move, but "the cairn was removed" is the end of it.
        is_object = any(each.entity and each.entity.label == "ARTEFACT" for each in in_slot(event, "patient"))
        if event.action in _MOVING or (event.action == "remove" and is_object):
            return _MOVE
        if event.action in _UNINTENDED and not has_agent:
            return _DECAY
    return _PATTERNS.get(kind) or Pattern((CRM.E7_Activity if has_agent else CRM.E5_Event,), _PRESENT)


def in_slot(event: Event, slot: str) -> list[Argument]:
    return [argument for argument in event.arguments if argument.slot == slot]


def is_own_site(argument: Argument) -> bool:
    return argument.slot == "site" or bool(argument.entity and argument.entity.own_site)


def slot_of(argument: Argument) -> str | None:
    """The record's own site is a patient or a place like any other."""
    return (argument.site_as or "place") if argument.slot == "site" else argument.slot
