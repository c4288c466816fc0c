"""What users add to a store's ontology: thesauri, gazetteers, and curators' Turtle.

A thesaurus or gazetteer is kept twice: in additions/thesauri/, which the linker reads, and in a graph of its own, for
queries. That graph is claimed as an import is, so a triple that another graph holds is withheld from it.
"""
