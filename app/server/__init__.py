"""The HTTP server: SPARQL endpoint, look-up of IRIs, JSON API, and the explorer's pages.

The server's own process never opens the store. All work on it is done by worker processes, because ending a process
is the only way to stop a query in Oxigraph, and because some queries crash it.
"""
