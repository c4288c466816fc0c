"""Reads what `remember` works on: daily page views in several formats, and tables of events."""
