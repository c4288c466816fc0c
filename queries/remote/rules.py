"""The copy at an endpoint, for prediction. Its rules are there as triples, but the model that ranks them is not."""

from sequela.graph.folder import StoreFolder
from sequela.graph.remote.client import Client
from sequela.ontology.vocabulary import SQ
from sequela.queries.index import Index
from sequela.queries.prediction.naming import run_iri
from sequela.queries.remote.copies import RemoteSnapshot


class RemoteRules:
    def __init__(self, endpoint: str, folder: StoreFolder | None, timeout: float | None) -> None:
        self._client, self._folder = Client(endpoint, timeout), folder
        self._snapshot: RemoteSnapshot | None = None

    def current(self) -> RemoteSnapshot:
        """The same object for as long as the copy stays the same."""
        if self._snapshot is None or not self._snapshot.is_current():
            snapshot = RemoteSnapshot(self._client, self._folder)
            if model := Index(snapshot).value(run_iri(snapshot.names.base), SQ.modelFolder):
                if not snapshot.is_from_folder:
                    raise self._client.error(
                        "has learned rules, whose ranking stays in the store that published them; give that --store"
                    )
                if not (model.replace("-", "").isdecimal() and (snapshot.folder.path / "models" / model).is_dir()):
                    raise self._client.error("has older rules than the store; run `sequela publish` again")
            self._snapshot = snapshot
        return self._snapshot

    def end_question(self) -> None:
        if self._snapshot:
            self._snapshot.end_question()
