"""Reads VerbNet 3.3 and 3.4 class files into records. Example sentences are left behind."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sequela.ontology.compiler.errors import SourceError

_CLASS_ID = re.compile(r"[A-Za-z_]+-(\d+)[\d.-]*(?<=\d)")
_NAME = re.compile(r"[A-Za-z][\w-]*", re.ASCII)
# VerbNet joins most phrasal verbs with an underscore, but some with a hyphen or a space.
_LOOSE_JOINT = re.compile(r" |-(?=(?:up|down|in|out|on|off|over|away|back|by|through|steady|in_motion)$)")


class Restriction(NamedTuple):
    """A selectional restriction: "is" and "not" have a feature, "any" and "all" have parts."""

    operator: Literal["is", "not", "any", "all"]
    feature: str = ""
    parts: tuple["Restriction", ...] = ()

    def __str__(self) -> str:
        if self.feature:
            return self.feature if self.operator == "is" else f"not {self.feature}"
        joint = " or " if self.operator == "any" else " and "
        return joint.join(f"({part})" if part.parts else str(part) for part in self.parts)


class Role(NamedTuple):
    name: str
    restriction: Restriction | None


class Statement(NamedTuple):
    """One semantic predicate of a frame. Each argument is its kind (ThemRole, Event ...) and its value."""

    predicate: str
    polarity: str
    arguments: tuple[tuple[str, str], ...]


class Frame(NamedTuple):
    pattern: str
    alternation: str
    syntax: str
    semantics: tuple[Statement, ...]


class SourceClass(NamedTuple):
    id: str
    group: int
    parent: str | None
    members: tuple[str, ...]
    roles: tuple[Role, ...]
    frames: tuple[Frame, ...]


def read_verbnet(folder: Path) -> list[SourceClass]:
    """Every class and subclass in the folder, in the order of their numbers, each parent before its subclasses."""
    paths = sorted(folder.glob("*.xml"))
    if not paths:
        raise SourceError(f"{folder} has no .xml files; name the folder that holds VerbNet's class files")
    classes: dict[str, SourceClass] = {}
    for path in paths:
        try:
            for found in _classes(ElementTree.parse(path).getroot(), None):
                if found.id in classes:
                    raise ValueError(f"the class {found.id} is defined twice")
                classes[found.id] = found
        except (ElementTree.ParseError, ValueError) as error:
            raise SourceError(f"{path}: {error}") from error
    return sorted(classes.values(), key=_number)


def _number(verb_class: SourceClass) -> tuple[list[int], str, list[str]]:
    name, number, *subclass = verb_class.id.split("-")
    return [int(part) for part in number.split(".") if part], name, subclass


def _classes(element: Element, parent: str | None) -> Iterator[SourceClass]:
    class_id = element.get("ID", "").strip()
    match = _CLASS_ID.fullmatch(class_id)
    if not match:
        raise ValueError(f"<{element.tag}> has the ID {class_id!r}; expected a VerbNet class such as murder-42.1")
    members = {_LOOSE_JOINT.sub("_", member.get("name", "").strip()) for member in element.iterfind("MEMBERS/MEMBER")}
    roles = (
        Role(_name(role, "type"), _restriction(role.find("SELRESTRS")))
        for role in element.iterfind("THEMROLES/THEMROLE")
    )
    frames = (_frame(frame) for frame in element.iterfind("FRAMES/FRAME"))
    yield SourceClass(class_id, int(match[1]), parent, tuple(sorted(members - {""})), tuple(roles), tuple(frames))
    for subclass in element.iterfind("SUBCLASSES/VNSUBCLASS"):
        yield from _classes(subclass, class_id)


def _name(element: Element, attribute: str) -> str:
    """An attribute that becomes part of an IRI."""
    name = element.get(attribute, "").strip()
    if not _NAME.fullmatch(name):
        raise ValueError(f"<{element.tag}> has the {attribute} {name!r}; expected letters, digits, _ and -")
    return name


def _restriction(element: Element | None) -> Restriction | None:
    if element is None:
        return None
    if element.tag == "SELRESTR":
        return Restriction("not" if element.get("Value") == "-" else "is", _name(element, "type"))
    parts = tuple(sorted({part for child in element if (part := _restriction(child))}, key=str))
    if len(parts) < 2:
        return parts[0] if parts else None
    return Restriction("any" if element.get("logic") == "or" else "all", parts=parts)


def _frame(element: Element) -> Frame:
    description = element.find("DESCRIPTION")
    names = description.attrib if description is not None else {}
    return Frame(
        pattern=" ".join(names.get("primary", "").split()),
        alternation=" ".join(names.get("secondary", "").split()),
        syntax=" ".join(_constituent(part) for part in element.iterfind("SYNTAX/*")),
        semantics=tuple(_statement(predicate) for predicate in element.iterfind("SEMANTICS/PRED")),
    )


def _constituent(element: Element) -> str:
    """VerbNet's own notation: `Agent V Theme<+that_comp> {to towards} Goal`, or `{+src}` for any source preposition."""
    value = " ".join(element.get("value", "").replace("|", " ").split())
    features = " ".join(f"{mark.get('Value')}{mark.get('type')}" for mark in element.iterfind(".//*[@Value]"))
    if element.tag == "PREP":
        return "{" + " ".join(filter(None, (value, features))) + "}"
    if element.tag == "LEX":
        return f"({value})"
    word = "V" if element.tag == "VERB" else value or element.tag
    return f"{word}<{features}>" if features else word


def _statement(element: Element) -> Statement:
    mark = element.get("bool", "")
    polarity = {"": "positive", "!": "negative", "?": "possible", "intent": "intended"}.get(mark, mark)
    arguments = tuple((arg.get("type", ""), arg.get("value", "").strip()) for arg in element.iterfind("ARGS/ARG"))
    return Statement(_name(element, "value"), polarity, arguments)
