"""The library of named SPARQL queries, and running queries."""
