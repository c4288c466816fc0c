"""Type an event, and see what may follow it or may have caused it."""

from sequela.explorer.rendering import Reply, Visit
from sequela.ontology.errors import SequelaError
from sequela.ontology.vocabulary import RDF, SQ
from sequela.queries.index import Index
from sequela.server.view import View

LONGEST = 1000
EXAMPLES = ("Magnitude 7 earthquake strikes off Chile", "Car bomb explodes in Baghdad", "Ferry capsizes in Bangladesh")
_TOP = 6


def predict(store: View, visit: Visit) -> Reply:
    event, forecast, fault = visit.get("event").strip(), None, None
    try:
        if len(event) > LONGEST:
            raise SequelaError(f"that is {len(event):,} characters; give one event, in at most {LONGEST:,}")
        if event:
            forecast = store.predict(event, top=_TOP, causes=visit.get("look") == "back")
    except SequelaError as error:
        fault = str(error)
    return visit.render(
        "predict",
        400 if fault else 200,
        forecast=forecast,
        fault=fault,
        examples=EXAMPLES,
        longest=LONGEST,
        has_learned=any(Index(store.snapshot).subjects(RDF.type, SQ.Rule)),
    )
