"""Writes Turtle for people: subjects in the order given, long lists wrapped, the same bytes on every run."""

from collections.abc import Iterable, Mapping

from rdflib import RDF, XSD, Graph, Literal, URIRef

Term = URIRef | Literal
WIDTH = 120


class TurtleWriter:
    """rdflib's own serialiser sorts subjects by IRI, drops comments and gives each of 6,700 member verbs a line."""

    def __init__(self, heading: str, prefixes: Mapping[str, str]) -> None:
        self._names = Graph(bind_namespaces="none").namespace_manager
        self._lines = [f"# {line}".rstrip() for line in heading.splitlines()] + [""]
        for prefix, namespace in prefixes.items():
            self._names.bind(prefix, namespace)
            self._lines.append(f"@prefix {prefix}: <{namespace}> .")

    def section(self, title: str) -> None:
        self._lines += ["", f"### {title}"]

    def describe(self, subject: URIRef, properties: Mapping[URIRef, Term | Iterable[Term]]) -> None:
        """Adds a paragraph about one subject. A property with an empty list is left out."""
        clauses = []
        for predicate, value in properties.items():
            objects = [self._write(term) for term in ([value] if isinstance(value, URIRef | Literal) else value)]
            if objects:
                clauses.append(_wrap("a" if predicate == RDF.type else self._write(predicate), objects))
        self._lines += ["", self._write(subject), " ;\n".join(clauses) + " ."]

    def text(self) -> str:
        return "\n".join(self._lines) + "\n"

    def _write(self, term: Term) -> str:
        if isinstance(term, Literal) and term.datatype == XSD.integer:
            return str(term)
        return term.n3(self._names)


def _wrap(predicate: str, objects: list[str]) -> str:
    lines = [f"    {predicate} {objects[0]}"]
    for written in objects[1:]:
        if len(lines[-1]) + len(written) + len(",  ;") > WIDTH:
            lines[-1] += ","
            lines.append(f"        {written}")
        else:
            lines[-1] += f", {written}"
    return "\n".join(lines)
