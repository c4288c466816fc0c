"""Runs queries on another SPARQL store that holds a copy of the graph."""
