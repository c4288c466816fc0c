"""Leaves none of a document's text on disk. Every step may be repeated, so running again finishes a killed run."""
