"""Sequela reads news, and stores who did what to whom as RDF that leads back to its words.

    store = sequela.Store("sequela-store")
    store.ingest("news.jsonl")
    for row in store.query("killings"):
        print(row["date"], row["victim"])

Each name is imported when it is first used, so `import sequela` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

if TYPE_CHECKING:
    from sequela.erasing import Erased as Erased
    from sequela.erasing import ErasureError as ErasureError
    from sequela.exporting import ExportError as ExportError
    from sequela.exporting import ExportReport as ExportReport
    from sequela.extraction import InputError as InputError
    from sequela.extraction import extract as extract
    from sequela.extraction import extract_json as extract_json
    from sequela.extraction import extract_text as extract_text
    from sequela.extractors.archaeology.annotations.passages import AnnotationError as AnnotationError
    from sequela.extractors.archaeology.annotations.scoring import Score as Score
    from sequela.extractors.archaeology.tagging import TaggerError as TaggerError
    from sequela.extractors.readers.attention.events import Happening as Happening
    from sequela.extractors.readers.attention.series import ViewsError as ViewsError
    from sequela.extractors.readers.sources import Reader as Reader
    from sequela.extractors.readers.sources import Rejection as Rejection
    from sequela.extractors.records import Argument as Argument
    from sequela.extractors.records import Document as Document
    from sequela.extractors.records import Entity as Entity
    from sequela.extractors.records import Event as Event
    from sequela.extractors.records import Extraction as Extraction
    from sequela.extractors.records import Link as Link
    from sequela.extractors.records import Quantity as Quantity
    from sequela.extractors.records import Referent as Referent
    from sequela.extractors.records import Site as Site
    from sequela.extractors.records import Span as Span
    from sequela.extractors.records import Term as Term
    from sequela.extractors.records import Time as Time
    from sequela.forecasts import Chain as Chain
    from sequela.forecasts import Evidence as Evidence
    from sequela.forecasts import Forecast as Forecast
    from sequela.forecasts import Prediction as Prediction
    from sequela.forecasts import Reading as Reading
    from sequela.graph.additions.comparison import EventChange as EventChange
    from sequela.graph.additions.keeping import Addition as Addition
    from sequela.graph.additions.keeping import OntologyChange as OntologyChange
    from sequela.graph.additions.wording import TermChange as TermChange
    from sequela.graph.analyses import Analysis as Analysis
    from sequela.graph.changes import Change as Change
    from sequela.graph.enrichment.endpoint import EndpointError as EndpointError
    from sequela.graph.enrichment.run import EnrichReport as EnrichReport
    from sequela.graph.folder import StoreError as StoreError
    from sequela.graph.ideas.records import IdeasError as IdeasError
    from sequela.graph.ideas.result import Ideas as Ideas
    from sequela.graph.imports.loading import Import as Import
    from sequela.graph.imports.reading import RdfError as RdfError
    from sequela.graph.intensity.model import TopicError as TopicError
    from sequela.graph.intensity.result import Topics as Topics
    from sequela.graph.remembering.records import Memory as Memory
    from sequela.graph.remembering.result import Remembering as Remembering
    from sequela.graph.remembering.scores import RememberError as RememberError
    from sequela.graph.removal import NotFoundError as NotFoundError
    from sequela.graph.summary import Status as Status
    from sequela.idea_relations import ideas as ideas
    from sequela.ingestion import IngestReport as IngestReport
    from sequela.learning import LearnReport as LearnReport
    from sequela.ontology.checks.report import Check as Check
    from sequela.ontology.checks.report import CheckReport as CheckReport
    from sequela.ontology.checks.report import Finding as Finding
    from sequela.ontology.errors import SequelaError as SequelaError
    from sequela.ontology_preview import OntologyDiff as OntologyDiff
    from sequela.ontology_tools import OntologyExport as OntologyExport
    from sequela.ontology_tools import check_ontology as check_ontology
    from sequela.ontology_tools import export_ontology as export_ontology
    from sequela.prediction import Forecaster as Forecaster
    from sequela.prediction import predict as predict
    from sequela.publishing import PublishReport as PublishReport
    from sequela.queries.causes.result import Causes as Causes
    from sequela.queries.gaps.records import Gap as Gap
    from sequela.queries.gaps.records import Suggestion as Suggestion
    from sequela.queries.library import QueryError as QueryError
    from sequela.queries.library import named_queries as named_queries
    from sequela.queries.prediction.evaluation import BackTest as BackTest
    from sequela.queries.prediction.evaluation import EvaluationError as EvaluationError
    from sequela.queries.prediction.model import ModelError as ModelError
    from sequela.queries.remembering.years import Year as Year
    from sequela.queries.remote.querying import Remote as Remote
    from sequela.queries.results import Iri as Iri
    from sequela.queries.results import Result as Result
    from sequela.remembering import recalled_years as recalled_years
    from sequela.remembering import remember as remember
    from sequela.restoring import Restored as Restored
    from sequela.reviewing import AnnotationReport as AnnotationReport
    from sequela.reviewing import Decision as Decision
    from sequela.reviewing import Review as Review
    from sequela.reviewing import ReviewError as ReviewError
    from sequela.reviewing import ReviewItem as ReviewItem
    from sequela.reviewing import ReviewOutcome as ReviewOutcome
    from sequela.reviewing import SheetError as SheetError
    from sequela.rule_status import RuleStatus as RuleStatus
    from sequela.serialisation import to_json as to_json
    from sequela.server.errors import ServeError as ServeError
    from sequela.server.running import serve as serve
    from sequela.store import Store as Store
    from sequela.topics import find_bursts as find_bursts
    from sequela.topics import track_topics as track_topics
    from sequela.training import Evaluation as Evaluation
    from sequela.training import TrainingError as TrainingError
    from sequela.training import TrainReport as TrainReport
    from sequela.training import evaluate as evaluate
    from sequela.training import train as train
    from sequela.workers import WorkerError as WorkerError
else:
    # Hidden from type checkers, which would otherwise accept any name at all.
    _NAMES = {
        "erasing": "Erased ErasureError",
        "exporting": "ExportError ExportReport",
        "extraction": "InputError extract extract_json extract_text",
        "extractors.archaeology.annotations.passages": "AnnotationError",
        "extractors.archaeology.annotations.scoring": "Score",
        "extractors.archaeology.tagging": "TaggerError",
        "extractors.readers.attention.events": "Happening",
        "extractors.readers.attention.series": "ViewsError",
        "extractors.readers.sources": "Reader Rejection",
        "extractors.records": "Argument Document Entity Event Extraction Link Quantity Referent Site Span Term Time",
        "forecasts": "Chain Evidence Forecast Prediction Reading",
        "graph.additions.comparison": "EventChange",
        "graph.additions.keeping": "Addition OntologyChange",
        "graph.additions.wording": "TermChange",
        "graph.analyses": "Analysis",
        "graph.changes": "Change",
        "graph.enrichment.endpoint": "EndpointError",
        "graph.enrichment.run": "EnrichReport",
        "graph.folder": "StoreError",
        "graph.ideas.records": "IdeasError",
        "graph.ideas.result": "Ideas",
        "graph.imports.loading": "Import",
        "graph.imports.reading": "RdfError",
        "graph.intensity.model": "TopicError",
        "graph.intensity.result": "Topics",
        "graph.remembering.records": "Memory",
        "graph.remembering.result": "Remembering",
        "graph.remembering.scores": "RememberError",
        "graph.removal": "NotFoundError",
        "graph.summary": "Status",
        "idea_relations": "ideas",
        "ingestion": "IngestReport",
        "learning": "LearnReport",
        "ontology.checks.report": "Check CheckReport Finding",
        "ontology.errors": "SequelaError",
        "ontology_preview": "OntologyDiff",
        "ontology_tools": "OntologyExport check_ontology export_ontology",
        "prediction": "Forecaster predict",
        "publishing": "PublishReport",
        "queries.causes.result": "Causes",
        "queries.gaps.records": "Gap Suggestion",
        "queries.library": "QueryError named_queries",
        "queries.prediction.evaluation": "BackTest EvaluationError",
        "queries.prediction.model": "ModelError",
        "queries.remembering.years": "Year",
        "queries.remote.querying": "Remote",
        "queries.results": "Iri Result",
        "remembering": "recalled_years remember",
        "restoring": "Restored",
        "reviewing": "AnnotationReport Decision Review ReviewError ReviewItem ReviewOutcome SheetError",
        "rule_status": "RuleStatus",
        "serialisation": "to_json",
        "server.errors": "ServeError",
        "server.running": "serve",
        "store": "Store",
        "topics": "find_bursts track_topics",
        "training": "Evaluation TrainingError TrainReport evaluate train",
        "workers": "WorkerError",
    }
    _MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}
    __all__ = sorted(_MODULES)

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'sequela' has no attribute {name!r}")
        return getattr(import_module(f"sequela.{_MODULES[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
