"""The ontology as one OWL 2 DL document, and as reference pages."""

from sequela.ontology.owl.merging import ONTOLOGY_IRI, ontology_triples

__all__ = ["ONTOLOGY_IRI", "ontology_triples"]
