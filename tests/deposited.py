"""A store with something of everything that a full export must carry, and a search of every byte in a folder."""

import json
import shutil
import subprocess
import sys

from marked_records import Note

import sequela
from sequela.graph.analyses import Run, keep_analysis, statements
from sequela.graph.folder import StoreFolder
from sequela.graph.terms import string
from sequela.ontology.vocabulary import RDFS
from support import NEWS, Story, write

BASE = "https://archive.example/graph/"
# RocksDB's compression replaces only what it has met before, so words as unlike any other as these stay whole on disk.
SECRETS = ("Qzwxvjk", "Fjxqzwub", "kvjzqxwp")
AWKWARD = 'A "quoted" _:word, ünï 東京, a \\ and\n#sequela seal {} on a line'

PREFIXES = f"""
@prefix : <http://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix rdfs: <{RDFS}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix type: <https://w3id.org/sequela/type/> .
"""
SHARED_CLAIM = ':depot :staff 12.50 ; rdfs:label "Depot" .'
FILES = {
    "local.ttl": ':Arson a owl:Class ; rdfs:label "arson" ; skos:definition "Burning." ; rdfs:subClassOf type:Attack .',
    "parish.ttl": ':scheme a skos:ConceptScheme . :broch a skos:Concept ; skos:prefLabel "BROCH" .',
    "first.ttl": f'{SHARED_CLAIM} <{BASE}entity/person/Orin_Tal> rdfs:label "Orin Tal" ; :note [ :says "hello" ] .',
    "second.ttl": f"{SHARED_CLAIM} :depot :opened 2004 .",
}


def secret_story():
    who, (*_, thing) = " ".join(SECRETS[:2]), SECRETS
    text = f"{who} hid the {thing} ledger under the floor of the old mill."
    story = Story("secret", "2012-05-01", text, names={who: "PERSON"}, remark=f"about the {thing}")
    return story.event("hid", "hide", story.filler("actor", who), story.filler("object", f"the {thing} ledger", thing))


def keep(path, name, label, version):
    run = Run("topics", name, {}, version)
    keep_analysis(StoreFolder(path), run, lambda names: statements(run.node(names), {RDFS.label: string(label)}))


def furnished(folder):
    """The analysis `early` is older than the secret story and the site record, and `late` quotes the story."""
    path = folder / "store"
    for name, content in FILES.items():
        (folder / name).write_text(PREFIXES + content, "utf-8")
    store = sequela.Store(path, base=BASE)
    (path / "additions").mkdir(parents=True)
    shutil.copy(folder / "local.ttl", path / "additions")
    write(path, [*NEWS, Story("odd", "2013", AWKWARD, license="CC BY 4.0")], BASE)
    keep(path, "early", "a calm week", store.status().version)
    marked = "A {pin|ARTEFACT patient1} was {found|FIND 1} by {Mr A Cluness|PERSON agent1} in {1887|DATE date1}."
    write(path, [secret_story(), Note("pin", marked, site_id="7", site_name="Skelvoe", rights='© "Skelvoe" Trust')])
    store.ontology.add(folder / "parish.ttl")
    store.import_rdf([folder / "first.ttl", folder / "second.ttl"])
    keep(path, "late", f"{SECRETS[2]} ledger", store.status().version)
    return path


def files_with(folder, *words):
    needles = [spelling.encode() for word in words for spelling in (word, word.lower())]
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return sorted(str(file.relative_to(folder)) for file in files if any(map(file.read_bytes().__contains__, needles)))


def killed_at(step, call, *arguments):
    """Run `call` on a Store in a process that is killed at the nth move or deletion. False if it ended first."""
    done = subprocess.run([sys.executable, "-c", _KILLED, str(step), call, json.dumps(list(map(str, arguments)))])
    assert done.returncode in (0, -9)
    return done.returncode == -9


_KILLED = """
import json, os, signal, sys
import sequela
left, (path, *arguments) = int(sys.argv[1]), json.loads(sys.argv[3])
def count(event, details):
    global left
    if event in ("os.rename", "shutil.rmtree") and os.path.exists(details[0]) and (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
eval(sys.argv[2], {"store": sequela.Store(path), "arguments": arguments})
"""
