"""kill -9 and Ctrl-C at random moments. SEQUELA_FAULT_SEED draws others, and SEQUELA_FAULT_TIMES multiplies them."""

import signal
from collections import Counter

import pytest

KILLS = {"first ingest": 5, "ingest": 14, "ingest sites": 8, "learn": 8, "review": 10, "export": 3, "bag": 3}
LEAST_STAGES = {"first ingest": 2, "ingest": 4, "ingest sites": 2, "learn": 2, "review": 3}


def disturbed(job, fault, count, draw=""):
    """Yields after each fault. A run that ends before its moment is not counted, and is tried again earlier."""
    for at in job.moments(count, f"{fault.name}{draw}"):
        while True:
            job.lab.reset(job.start)
            if (done := job.run(fault=fault, at=at)).status:
                break
            at *= 0.9
        print(f"{fault.name} at {at:.3f} of {job.seconds:.3f} s, in {done.stage}")
        yield done


@pytest.mark.parametrize("name", KILLS)
def test_kill_9(jobs, name):
    """Short stages are easily missed, so more moments are drawn until enough have been hit."""
    job, stages = jobs(name), Counter()
    for draw in range(6):
        for number, done in enumerate(disturbed(job, signal.SIGKILL, KILLS[name], draw or "")):
            assert done.status == -9, done.messages
            stages[done.stage] += 1
            job.check_is_before_or_after()
            if number % 2 and job.after != job.before:
                job.publish_what_was_left()
                job.check_documents_are_whole()
            job.check_resumes()
        if len(stages.keys() - {"other", "opening"}) >= LEAST_STAGES.get(name, 1):
            return
    pytest.fail(f"the kills hit only {stages}")


@pytest.mark.parametrize("name", KILLS)
def test_ctrl_c(jobs, name):
    job = jobs(name)
    for done in disturbed(job, signal.SIGINT, KILLS[name] // 3):
        assert (done.status, done.complaints[-1:]) == (130, ["sequela: interrupted"]), done.messages
        job.check_documents_are_whole()
        job.check_resumes()
