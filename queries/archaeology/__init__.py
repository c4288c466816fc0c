"""Finds the sites, fieldworkers, types and periods that people mean by the words they give a query."""
