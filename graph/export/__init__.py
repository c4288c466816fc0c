"""Exports. docs/export.md describes them.

An `edition.Edition` is a snapshot as filters and profiles show it, graph by graph. The writers take it from there.
"""
