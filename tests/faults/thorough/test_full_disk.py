"""A real disk that fills, where a small one may be mounted, and a limit on the size of files."""

import os
import random
import re
import shutil
import subprocess

import pytest
from faulting import SEED, TIMES

NAMES = ["first ingest", "ingest", "ingest sites", "learn", "review", "export", "bag"]


@pytest.fixture
def small_disk(lab):
    command = ["mount", "-t", "tmpfs", "-o", "size=400m", "tmpfs", lab.place]
    if not shutil.which("mount") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("only root may mount a small disk")
    yield
    subprocess.run(["umount", "--lazy", lab.place], check=True)


def amounts(name):
    """Of room, from next to none to more than enough."""
    chance, steps = random.Random(f"{SEED} {name}"), 5 * TIMES
    return [int(5000 * 10 ** (4 * (step + chance.random()) / steps)) for step in range(steps)]


def check_failure(job, done):
    (line,) = done.complaints
    assert done.status == 1 and re.fullmatch("sequela: .*(make room|free space|disk's room|more room).*", line)
    assert "backup" not in line
    job.check_documents_are_whole()
    assert not [path for path in job.lab.files() if "/." in path or path.startswith("tmp/")]


def fill(lab, room):
    with (lab.place / "ballast").open("wb") as file:
        os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(lab.place).free - room)


@pytest.mark.parametrize("name", NAMES)
def test_a_full_disk(jobs, lab, small_disk, name):
    """Each try has more room than the last, and goes on from what that one left."""
    job, statuses = jobs(name), []
    lab.reset(job.start)
    for room in [0, *amounts(name)]:
        fill(lab, room)
        statuses.append((done := job.run()).status)
        print(room, done.complaints)
        if not done.status:
            break
        check_failure(job, done)
    (lab.place / "ballast").unlink()
    assert statuses[:2] == [1, 1]
    job.check_resumes()


@pytest.mark.parametrize("name", NAMES)
def test_a_limit_on_the_size_of_files(jobs, lab, name):
    job = jobs(name)
    for limit in amounts(name)[1 : 3 * TIMES]:
        lab.reset(job.start)
        if (done := job.run(file_limit=limit)).status or limit < 100_000:
            print(limit, done.complaints)
            check_failure(job, done)
        job.check_resumes()


def test_a_store_is_read_with_no_room_at_all(jobs, lab, small_disk):
    job = jobs("learn")
    lab.reset(job.start)
    lab.finish(job.arguments)
    fill(lab, 0)
    for command in (
        ["status"],
        ["query", "events"],
        ["export", "--output", "-"],
        ["review", "list"],
        ["import", "--list"],
    ):
        lab.finish(command)
