"""The picture that `sequela causes` draws, made part of a page, with each box a link."""

from collections.abc import Mapping, Sequence, Set
from xml.etree.ElementTree import Element, fromstring, tostring

from markupsafe import Markup

from sequela.explorer.rendering import Visit
from sequela.queries.causes.records import Edge, Node
from sequela.queries.causes.svg import to_svg

_HEADING = 40
"""The room that the picture leaves for a note of one line."""


def causal_graph(visit: Visit, nodes: Mapping[str, Node], edges: Sequence[Edge], starts: Set[str]) -> Markup:
    svg = fromstring(to_svg("", nodes, edges, starts, False))
    for element in svg.iter():
        element.tag = element.tag.rpartition("}")[2]  # HTML gives the namespace
    svg.attrib.update({"role": "group", "aria-label": "Graph of causes and effects", "class": "causal"})
    for heading in [each for each in svg if each.tag in ("title", "text", "rect")]:  # the page has its own
        svg.remove(heading)
    width, height = svg.attrib["width"], int(svg.attrib["height"]) - _HEADING
    svg.attrib.update(height=str(height), viewBox=f"0 {_HEADING} {width} {height}")
    boxes = [each for each in svg.iter("g") if each.get("class", "").startswith("node")]
    for (iri, node), box in zip(nodes.items(), boxes, strict=True):
        link = Element("a", {"href": visit.link(iri.strip()), "aria-label": node.phrase})
        link.extend(box)
        box[:] = [link]
    return Markup(tostring(svg, encoding="unicode"))  # ElementTree has escaped the text
