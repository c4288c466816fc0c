"""Counts over the whole store, kept as triples so that the queries that rank types, places and entities are quick."""
