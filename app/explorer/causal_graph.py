"""The picture that `sequela causes` draws, made part of a page, with each box a link."""

from collections.abc import Mapping, Sequence, Set
from xml.etree.ElementTree import Element, fromstring, tostring

from markupsafe import Markup

from sequela.explorer.rendering import Visit
from sequela.queries.causes.records import Edge, Node
from sequela.queries.causes.svg import to_svg


def causal_graph(
    visit: Visit, nodes: Mapping[str, Node], edges: Sequence[Edge], starts: Set[str], is_cut: bool
) -> Markup:
    svg = fromstring(to_svg("", nodes, edges, starts, is_cut))
    for element in svg.iter():
        element.tag = element.tag.rpartition("}")[2]  # HTML gives the namespace
    svg.attrib.update({"role": "group", "aria-label": "Graph of causes and effects", "class": "causal"})
    svg.remove(svg[0])  # its title, which the page has
    boxes = [each for each in svg.iter("g") if each.get("class", "").startswith("node")]
    for (iri, node), box in zip(nodes.items(), boxes, strict=True):
        link = Element("a", {"href": visit.link(iri.strip()), "aria-label": node.phrase})
        link.extend(box)
        box[:] = [link]
    return Markup(tostring(svg, encoding="unicode"))  # ElementTree has escaped the text
