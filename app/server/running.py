import uvicorn
from pathlib import Path
from sequela.server.application import make_application
from sequela.server.settings import Settings


def serve(store: str, port: int) -> None:
    uvicorn.run(make_application(Settings(store=Path(store), port=port)), port=port)
