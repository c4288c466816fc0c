"""kill -9 and Ctrl-C at random moments. SEQUELA_FAULT_SEED draws others, and SEQUELA_FAULT_TIMES multiplies them."""

import signal
from collections import Counter

import pytest

KILLS = {"first ingest": 5, "ingest": 14, "ingest sites": 8, "learn": 8, "review": 10, "export": 3, "bag": 3}
LEAST_STAGES = {"first ingest": 2, "ingest": 3, "ingest sites": 2, "learn": 2, "review": 2}


def disturbed(job, fault, count):
    """Yields after each fault. A run that ends before its moment is not counted, and is tried again earlier."""
    for at in job.moments(count, fault.name):
        while True:
            job.lab.reset(job.start)
            if (done := job.run(fault=fault, at=at)).status:
                break
            at *= 0.9
        print(f"{fault.name} at {at:.3f} of {job.seconds:.3f} s, in {done.stage}")
        yield done


@pytest.mark.parametrize("name", KILLS)
def test_kill_9(jobs, name):
    job, stages = jobs(name), Counter()
    for number, done in enumerate(disturbed(job, signal.SIGKILL, KILLS[name])):
        assert done.status == -9, done.messages
        stages[done.stage] += 1
        job.check_is_before_or_after()
        if number % 2 and job.after != job.before:
            job.publish_what_was_left()
            job.check_documents_are_whole()
        job.check_resumes()
    assert len(stages.keys() - {"other", "opening"}) >= LEAST_STAGES.get(name, 1), stages


@pytest.mark.parametrize("name", KILLS)
def test_ctrl_c(jobs, name):
    job = jobs(name)
    for done in disturbed(job, signal.SIGINT, KILLS[name] // 3):
        assert (done.status, done.complaints[-1:]) == (130, ["sequela: interrupted"]), done.messages
        job.check_documents_are_whole()
        job.check_resumes()
