"""Extraction on a Dask cluster, whose workers share no files with the machine that holds the store."""
