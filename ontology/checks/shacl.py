"""Turns SHACL shapes into SPARQL that finds what breaks them.

pySHACL needs the graph in memory. These queries stream over the store where it lies, so that all of a large one can be
checked. They cover the part of SHACL Core that our shapes use, and any other constraint is refused, never skipped.
The tests compare the results with pySHACL's.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from pyoxigraph import NamedNode

from sequela.ontology.owl.index import TripleIndex, Value, short, shown
from sequela.ontology.vocabulary import RDF, RDFS, XSD, Namespace

SH = Namespace("http://www.w3.org/ns/shacl#")

_TARGETS = ("targetSubjectsOf", "targetClass", "targetObjectsOf")
_ON_COUNTS = ("minCount", "maxCount", "qualifiedMinCount", "qualifiedMaxCount", "equals", "uniqueLang")
_NO_CONSTRAINT = {*_TARGETS, "path", "message", "description", "name", "severity", "qualifiedValueShape"}
_NODE_KINDS = {SH.IRI: ("isIRI", "an IRI"), SH.Literal: ("isLiteral", "a literal")}
_BOUNDS = {"minInclusive": (">=", "at least"), "maxInclusive": ("<=", "at most")}
_ORDERS = {"lessThan": ("<", "less than"), "lessThanOrEquals": ("<=", "at most")}
_REPEATED_PATHS = {"zeroOrMorePath": "*", "oneOrMorePath": "+"}
_CASTS = {XSD[name] for name in ("integer", "decimal", "double", "boolean", "date", "dateTime")}


class Test(NamedTuple):
    shape: Value
    expression: str
    """True if the node conforms. It is never an error."""
    problem: str
    """Reads on from the node. {value} stands for the value at fault."""
    is_upper_limit: bool = False
    """Only a node with several values can break it."""


class Shapes:
    """In every pattern and expression, ?node is the focus node and ?value one of its values."""

    def __init__(self, graph: TripleIndex, has_subclasses: Callable[[Value], bool]) -> None:
        self.graph = graph
        self._has_subclasses = has_subclasses
        self._numbers = count()

    def node_shapes(self) -> list[Value]:
        return list(dict.fromkeys(shape for shape, _ in self.graph.pairs(*(SH[name] for name in _TARGETS))))

    def targets(self, shape: Value) -> list[tuple[str, str]]:
        """For each target, a pattern that gives its nodes and an expression that knows one."""
        found = []
        for term in self.graph.values(shape, SH.targetSubjectsOf):
            found.append((f"?node {term} []", f"EXISTS {{ ?node {term} [] }}"))
        for term in self.graph.values(shape, SH.targetClass):
            pattern = f"?class <{RDFS.subClassOf}>* {term} LATERAL {{ ?node a ?class }}"
            found.append((pattern, self._is_instance("?node", term)))
        for term in self.graph.values(shape, SH.targetObjectsOf):
            found.append((f"[] {term} ?node", f"EXISTS {{ [] {term} ?node }}"))
        return found

    def path(self, shape: Value, *, written: bool = False) -> str:
        """As SPARQL or, if `written`, with prefixes."""
        return self._path(self.graph.values(shape, SH.path)[0], written)

    def node_tests(self, shape: Value, node: str = "?node") -> Iterator[Test]:
        for name, argument in self._constraints(shape):
            if name != "property":
                expression, wanted = self._on_value(name, argument, node, node)
                yield Test(shape, expression, f"is not {wanted}")

    def count_tests(self, shape: Value, node: str = "?node") -> Iterator[Test]:
        """A property shape's constraints on all of a node's values together."""
        path, name_of_path = self.path(shape), self.path(shape, written=True)
        for name, argument in self._constraints(shape):
            if name == "equals":
                expression = f"!{self._beyond(node, path, str(argument))} && !{self._beyond(node, str(argument), path)}"
                yield Test(shape, expression, f"differs in {name_of_path} and {shown(argument)}")
            elif name == "uniqueLang":
                one, other = self._variable(), self._variable()
                same = f"!sameTerm({one}, {other}) && LANG({one}) != '' && LANG({one}) = LANG({other})"
                expression = f"NOT EXISTS {{ {node} {path} {one}, {other} FILTER({same}) }}"
                yield Test(shape, expression, f"has two {name_of_path} in one language", is_upper_limit=True)
            elif name in _ON_COUNTS:
                only = self.graph.values(shape, SH.qualifiedValueShape) if name.startswith("qualified") else []
                what, limit = f"fitting {name_of_path}" if only else name_of_path, int(argument.value)
                if "min" in name.lower():
                    problem = f"has fewer than {limit} {what}" if limit > 1 else f"has no {what}"
                    yield Test(shape, self._at_least(limit, node, path, only), problem)
                else:
                    problem = f"has more than {limit} {what}" if limit else f"must not have {what}"
                    yield Test(
                        shape, f"!{self._at_least(limit + 1, node, path, only)}", problem, is_upper_limit=limit > 0
                    )

    def value_tests(self, shape: Value, node: str = "?node", value: str = "?value") -> Iterator[Test]:
        """A property shape's constraints on each value."""
        for name, argument in self._constraints(shape):
            if name not in _ON_COUNTS:
                expression, wanted = self._on_value(name, argument, node, value)
                yield Test(shape, expression, f"has {self.path(shape, written=True)} {{value}}, which is not {wanted}")

    def tests_of_all_values(self, shape: Value, node: str = "?node") -> Iterator[Test]:
        """The same constraints, as tests of the node that name no value."""
        value = self._variable()
        for test in self.value_tests(shape, node, value):
            expression = f"NOT EXISTS {{ {node} {self.path(shape)} {value} FILTER(!({test.expression})) }}"
            yield Test(shape, expression, test.problem.replace(" {value},", ""))

    def _constraints(self, shape: Value) -> Iterator[tuple[str, Value]]:
        for predicate in self.graph.about.get(shape, {}):  # type: ignore[arg-type]
            if predicate in SH and (name := SH.local_name(predicate)) not in _NO_CONSTRAINT:
                yield from ((name, argument) for argument in self.graph.values(shape, predicate))

    def _conforms(self, shape: Value, node: str) -> str:
        if self.graph.values(shape, SH.path):
            tests = (*self.count_tests(shape, node), *self.tests_of_all_values(shape, node))
            parts = [test.expression for test in tests]
        else:
            parts = [test.expression for test in self.node_tests(shape, node)]
            parts += [self._conforms(each, node) for each in self.graph.values(shape, SH.property)]
        return f"({' && '.join(parts) or 'true'})"

    def _on_value(self, name: str, argument: Value, node: str, value: str) -> tuple[str, str]:
        """The expression, and in words what the value should be."""
        members = self.graph.members(argument)
        if name == "class":
            return self._is_instance(value, argument), f"a {shown(argument)}"
        if name == "node":
            return self._conforms(argument, value), self._name(argument)
        if name == "not":
            return f"!{self._conforms(argument, value)}", "allowed"
        if name in ("or", "xone"):
            parts = [self._conforms(each, value) for each in members]
            fitting = " + ".join(f"IF({part}, 1, 0)" for part in parts)
            names = " or ".join(map(self._name, members))
            return (f"({' || '.join(parts)})", names) if name == "or" else (f"({fitting} = 1)", f"just one of {names}")
        if name in _ORDERS:
            (sign, words), other = _ORDERS[name], self._variable()
            broken = f"{node} {argument} {other} FILTER(!COALESCE({value} {sign} {other}, false))"
            return f"NOT EXISTS {{ {broken} }}", f"{words} its {shown(argument)}"
        expression, wanted = _on_term(name, argument, members, value)
        return f"COALESCE({expression}, false)", wanted

    def _name(self, shape: Value) -> str:
        if names := self.graph.values(shape, SH.name):
            return names[0].value
        tests = self.node_tests(shape) if not self.graph.values(shape, SH.path) else ()
        return " and ".join(test.problem.removeprefix("is not ") for test in tests) or "well formed"

    def _is_instance(self, node: str, kind: Value) -> str:
        if not self._has_subclasses(kind):
            return f"EXISTS {{ {node} a {kind} }}"
        stated = self._variable()
        indirect = f"{node} a {stated} FILTER EXISTS {{ {stated} <{RDFS.subClassOf}>+ {kind} }}"
        return f"IF(EXISTS {{ {node} a {kind} }}, true, EXISTS {{ {indirect} }})"

    def _at_least(self, number: int, node: str, path: str, only: list[Value]) -> str:
        values = [self._variable() for _ in range(number)]
        conditions = [f"!sameTerm({one}, {other})" for at, one in enumerate(values) for other in values[:at]]
        conditions += [self._conforms(shape, value) for shape in only for value in values]
        where = " LATERAL ".join(f"{{ {node} {path} {value} }}" for value in values)
        return f"EXISTS {{ {where} FILTER({' && '.join(conditions) or 'true'}) }}"

    def _beyond(self, node: str, path: str, other_path: str) -> str:
        value = self._variable()
        return f"EXISTS {{ {node} {path} {value} FILTER NOT EXISTS {{ {node} {other_path} {value} }} }}"

    def _path(self, path: Value, written: bool) -> str:
        if isinstance(path, NamedNode):
            return short(path.value) if written else str(path)
        for name, mark in _REPEATED_PATHS.items():
            for inner in self.graph.values(path, SH[name]):
                return self._path(inner, written) + mark
        for inner in self.graph.values(path, SH.inversePath):
            return f"^{self._path(inner, written)}"
        for head in self.graph.values(path, SH.alternativePath):
            return f"({'|'.join(self._path(each, written) for each in self.graph.members(head))})"
        if not self.graph.values(path, RDF.first):
            raise ValueError("a shape has a kind of path that cannot be checked")
        return f"({'/'.join(self._path(each, written) for each in self.graph.members(path))})"

    def _variable(self) -> str:
        return f"?v{next(self._numbers)}"


def _on_term(name: str, argument: Value, members: list[Value], value: str) -> tuple[str, str]:
    """The constraints that look at the value alone. For a value of the wrong kind the expression is an error."""
    if name == "datatype":
        # The store keeps a literal such as "1815-02-30"^^xsd:date, but cannot cast it.
        is_valid = f" && isLiteral({argument}(STR({value})))" if argument.value in _CASTS else ""
        return f"DATATYPE({value}) = {argument}{is_valid}", f"a valid {shown(argument)}"
    if name == "nodeKind" and argument.value in _NODE_KINDS:
        function, wanted = _NODE_KINDS[argument.value]
        return f"{function}({value})", wanted
    if name == "in":
        choices = ", ".join(map(shown, members))
        return " || ".join(f"sameTerm({value}, {each})" for each in members), f"one of {choices}"
    if name == "pattern":
        return f"REGEX(STR({value}), {argument})", f"of the form {argument.value}"
    if name == "minLength":
        return f"STRLEN(STR({value})) >= {argument}", f"of length {argument.value} or more"
    if name in _BOUNDS:
        sign, words = _BOUNDS[name]
        return f"{value} {sign} {argument}", f"a number of {words} {argument.value}"
    raise ValueError(f"a shape has sh:{name} {shown(argument)}, which cannot be checked")
