"""Builds the verb class tree, and the index of its members, from the ontology's triples."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from sequela.ontology.facts import Facts, OntologyError, whole_number
from sequela.ontology.vocabulary import LEX, RDFS, ROLE, VN

_GROUP = VN["levin-"]
_PROPBANK = {f"ARG{number}": LEX[f"arg{number}"] for number in range(5)}


class VerbClass(NamedTuple):
    id: str
    top: str
    """The top-level class that it is in: "murder-42.1" for "murder-42.1-1", and for itself."""
    parent: str | None
    roles: tuple[str, ...]
    """Inherited roles, then its own, in VerbNet's order."""
    propbank: Mapping[str, str]
    """The role that a PropBank label usually carries, where the ontology says: "ARG0" gives "Agent"."""
    given_as: str
    """The class that its verbs' events get: the top one, or the nearest that a curator made, moved or gave roles."""


def read_classes(facts: Facts) -> dict[str, VerbClass]:
    """A verb class is anything in the vn: namespace that has a superclass and is not a Levin group."""
    parents: dict[str, tuple[Path, str | None]] = {}
    superclasses = facts.table(RDFS.subClassOf)
    for path, subject, parent in facts.triples(RDFS.subClassOf):
        if subject not in VN or subject.startswith(_GROUP):
            continue
        if parent in VN and parent not in superclasses:
            raise OntologyError(f"{path}: <{subject}> is put under <{parent}>, which is not defined; check its id")
        if parents.setdefault(subject, (path, None))[1] is None and parent in VN and not parent.startswith(_GROUP):
            parents[subject] = path, parent
    roles = _own_roles(facts)
    labelled = {label: facts.table(predicate) for label, predicate in _PROPBANK.items()}
    curated = {iri for predicate in (RDFS.subClassOf, *_PROPBANK.values()) for iri, _ in facts.curated(predicate)}
    classes: dict[str, VerbClass] = {}

    def build(iri: str, below: tuple[str, ...]) -> VerbClass:
        class_id, (path, parent_iri) = VN.local_name(iri), parents[iri]
        if class_id in classes:
            return classes[class_id]
        if iri in below:
            raise OntologyError(f"{path}: <{iri}> is its own subclass; remove one rdfs:subClassOf from the loop")
        own = {label: ROLE.local_name(table[iri][0]) for label, table in labelled.items() if iri in table}
        names = [*roles.get(iri, ()), *own.values()]
        if parent_iri is None:
            classes[class_id] = VerbClass(class_id, class_id, None, tuple(dict.fromkeys(names)), own, class_id)
        else:
            parent = build(parent_iri, (*below, iri))
            inherited = tuple(dict.fromkeys([*parent.roles, *names]))
            given_as = class_id if iri in curated else parent.given_as
            propbank = {**parent.propbank, **own}
            classes[class_id] = VerbClass(class_id, parent.top, parent.id, inherited, propbank, given_as)
        return classes[class_id]

    for iri in sorted(parents):
        build(iri, ())
    return classes


def _own_roles(facts: Facts) -> dict[str, list[str]]:
    """VerbNet's numbered roles, then those given by PropBank label, then the rest."""
    positions = {use: whole_number(value, path, use) for path, use, value in facts.triples(LEX.position)}
    plain = facts.table(LEX.role)
    roles = {
        iri: [role for use in sorted(uses, key=lambda use: positions.get(use, 0)) for role in plain.get(use, ())]
        for iri, uses in facts.table(LEX.roleUse).items()
    }
    for predicate in (*_PROPBANK.values(), LEX.role):
        for path, iri, role in facts.triples(predicate):
            if role not in ROLE:
                raise OntologyError(f"{path}: <{iri}> has the role {role!r}; use a role: term, such as role:Agent")
            roles.setdefault(iri, []).append(role)
    return {iri: [ROLE.local_name(role) for role in listed] for iri, listed in roles.items()}


def read_members(facts: Facts, classes: Mapping[str, VerbClass]) -> dict[str, tuple[str, ...]]:
    """Each verb's classes: a curator's, the extension's, VerbNet's, and last those of which it is a minor member."""
    members: dict[str, dict[str, None]] = {}
    for predicate in (LEX.member, LEX.minorMember):
        for path, iri, verb in facts.triples(predicate):
            members.setdefault(as_lemma(verb), {})[class_id_of(iri, classes, path)] = None
    return {verb: tuple(ids) for verb, ids in members.items()}


def as_lemma(written: str) -> str:
    """Curators may write "Step down" for step_down."""
    return "_".join(written.lower().split())


def class_id_of(iri: str, classes: Mapping[str, VerbClass], path: Path) -> str:
    class_id = VN.local_name(iri)
    if class_id not in classes:
        raise OntologyError(
            f"{path}: <{iri}> is not a verb class; check its id, or define it in vn: with an rdfs:subClassOf"
        )
    return class_id
