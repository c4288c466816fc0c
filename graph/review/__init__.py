"""Curators' decisions: how they are kept, and how they change a document's graph.

A stored graph is the extracted one with its decisions replayed in order. The difference between the two is kept, so
the extracted graph can be had again, and any decision undone, with no model.
"""
