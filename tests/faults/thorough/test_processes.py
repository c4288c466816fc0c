"""Workers that die, workers whose parent dies, and writers that meet."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

IN_WORKERS = {"sequela.pipeline._BATCHES_IN_PROCESS": 0, "sequela.pipeline.BATCH_CHARACTERS": 200}


def children(process):
    with suppress(OSError):
        return [
            int(each) for file in Path(f"/proc/{process}/task").glob("*/children") for each in file.read_text().split()
        ]
    return []


def ingest_and_kill(job, victim):
    """Kills the command or its worker once documents have come back. The run ends only when both have."""
    lab = job.lab
    lab.reset(job.start)
    log = lab.store / "changes" / f"{job.version + 1}.txt"
    with ThreadPoolExecutor() as threads:
        running = threads.submit(lab.run, [*job.arguments, "--workers", "1"], settings=job.settings | IN_WORKERS)
        while not (log.exists() or running.done()):
            time.sleep(0.002)
        (command,) = children(lab.launcher.pid)
        (worker,) = children(command)
        os.kill({"command": command, "worker": worker}[victim], signal.SIGKILL)
        return running.result(timeout=300)


def test_a_dead_worker_costs_only_what_it_had_not_done(jobs):
    job = jobs("ingest")
    done = ingest_and_kill(job, "worker")
    (line,) = done.complaints
    assert done.status == 1 and "a worker process died" in line
    assert job.lab.graphs() not in (job.before, job.after)
    job.check_documents_are_whole()
    job.check_resumes()


def test_a_busy_worker_ends_quietly_after_its_parent(jobs):
    job = jobs("ingest")
    done = ingest_and_kill(job, "command")
    assert (done.status, done.complaints) == (-9, [])
    job.check_resumes()


def test_writers_that_race_to_make_a_store_take_turns(lab, readings):
    lab.reset()
    parts = readings["news"], readings["sites"]
    for part in parts:
        lab.finish(["ingest", *part])
    wanted = lab.graphs()
    lab.reset()
    outcomes = lab.run_at_once([["ingest", *part] for part in parts])
    assert sorted(each.status for each in outcomes) == [0, 1]
    for part, done in zip(parts, outcomes, strict=True):
        if done.status:
            assert done.complaints == [
                f"sequela: the store at {lab.store} is locked by another writer; wait for that one to finish"
            ]
            lab.finish(["ingest", *part])
    assert lab.graphs() == wanted
