"""The bodies of the JSON API. Requests are checked against these, and the OpenAPI document is made from them."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

Status = Literal["happened", "denied", "planned", "hypothetical", "alleged"]
_Words = Annotated[str, StringConstraints(pattern=r"\S")]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class ExtractRequest(_Request):
    text: _Words = Field(max_length=100_000, examples=["Floods closed the port of Genoa on Monday."])
    title: str | None = Field(None, max_length=1000)
    date: str | None = Field(None, description="When it was written, which settles dates such as 'on Monday'.")
    domain: Literal["news", "archaeology"] = "news"


class PredictRequest(_Request):
    event: _Words = Field(
        max_length=2000, description="A sentence, or a stored event's IRI.", examples=["A ferry sinks off Java"]
    )
    top: int = Field(5, ge=1, le=100)
    causes: bool = Field(False, description="Look back instead of forward.")
    steps: int = Field(1, ge=1, le=3, description="More than 1 adds chains.")
    builtin: bool = Field(True, description="Use the built-in rules beside the store's own.")


class _Answer(BaseModel):
    """Answers have the further keys that the commands print."""

    model_config = ConfigDict(extra="allow")


class Span(_Answer):
    """Offsets count code points of the extraction's text, and the end is exclusive."""

    start: int
    end: int
    text: str


class Entity(Span):
    label: str
    iri: str | None = None
    geonames: int | None = None
    lat: float | None = None
    lon: float | None = None
    value: str | None = Field(None, description="Of a time, in ISO 8601.")


class Argument(Span):
    head: Span
    propbank: str | None = None
    role: str | None = None
    slot: str | None = None


class Event(_Answer):
    trigger: Span
    action: str
    verb_class: str | None = Field(None, alias="class")
    type: str | None = None
    status: Status
    according_to: Span | None = None
    confidence: float
    arguments: list[Argument]


class Link(_Answer):
    cause: Span
    effect: Span
    signal: Span | None = None
    kind: str
    confidence: float


class Extraction(_Answer):
    """What `sequela extract --format jsonl` prints."""

    id: str
    text: str
    entities: list[Entity]
    events: list[Event]
    causes: list[Link]
    successions: list[Link]


class Evidence(_Answer):
    similarity: float
    cause: str
    effect: str
    date: str | None = None


class Prediction(_Answer):
    action: str
    verb_class: str | None = Field(None, alias="class")
    text: str
    probability: float
    support: int
    sparql: str
    evidence: list[Evidence]


class Chain(_Answer):
    probability: float
    steps: list[Prediction]


class Forecast(_Answer):
    """What `sequela predict --format jsonl` prints."""

    event: dict[str, object] = Field(description="The event as it was understood.")
    direction: Literal["effects", "causes"]
    predictions: list[Prediction]
    chains: list[Chain] | None = None
    note: str | None = None


class Error(BaseModel):
    error: str
