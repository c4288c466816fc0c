"""Relations between ideas, after Tan, Card and Smith (2017). `analysis.analyse` is the way in.

`scores` and `balance` are the arithmetic, `statements` is the RDF, and most other modules find one kind of idea.
"""
