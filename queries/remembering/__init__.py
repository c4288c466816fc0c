"""Reads from a store what `remember` needs: incidents with their references, and the years that documents recall."""
