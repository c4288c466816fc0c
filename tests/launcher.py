"""Runs `sequela` commands in forks of a warm process, so that a fault lands in the work and not in start-up.

This process never opens a database, since RocksDB's threads would not survive a fork. It extracts the inputs once, and
its forks remember the answers. Moments are counted in CPU time, so a busy machine does not move them.
"""

import ctypes
import faulthandler
import gc
import importlib
import json
import os
import re
import resource
import select
import signal
import sys
import time
import traceback
from contextlib import suppress
from functools import cache

from sequela import pipeline
from sequela.commands import main

_SLOW_IMPORTS = ("store", "learning", "reviewing", "exporting", "graph.deposit.bagging", "curation", "erasing")
_FRAME = re.compile(r'File "(.*)", line \d+ in (\S+)')
_extractor = pipeline._extractor


@cache
class Remembering:
    def __init__(self, setup):
        self.setup, self.known = setup, {}

    def extract(self, documents):
        if new := [each for each in documents if repr(each) not in self.known]:
            self.known.update(zip(map(repr, new), _extractor(self.setup).extract(new), strict=True))
        return [self.known[repr(each)] for each in documents]


def start(arguments, fault=None, at=None, file_limit=None, settings=None):
    """`fault` is a signal to send once the command has used `at` seconds. `settings` replace modules' constants.

    Gives a function that waits until the command and its workers have ended.
    """
    (said, saying), (stack, stacking) = os.pipe(), os.pipe()
    faulthandler.register(signal.SIGUSR1, stacking, all_threads=False)
    if not (child := os.fork()):
        _be_command(arguments, saying, file_limit, settings or {})
    faulthandler.unregister(signal.SIGUSR1)
    os.close(saying), os.close(stacking)

    def wait():
        with open(said, "rb") as messages, open(stack, "rb", buffering=0) as frames:
            dump = b""
            if fault and _reaches(child, at, frames):
                os.kill(child, signal.SIGUSR1)
                while b"_be_command" not in dump and not dump.endswith(b"...\n") and (more := frames.read(4096)):
                    dump += more
                os.kill(child, fault)
            text = messages.read()
        _, status, usage = os.wait4(child, 0)
        calls = [f"{file}:{name}" for file, name in _FRAME.findall(dump.decode())]
        return os.waitstatus_to_exitcode(status), text.decode(), usage.ru_utime + usage.ru_stime, calls

    return wait


def _reaches(child, seconds, closed_at_its_end):
    clock = ctypes.c_int()
    ctypes.CDLL(None).clock_getcpuclockid(child, ctypes.byref(clock))
    with suppress(OSError):
        while not select.select([closed_at_its_end], [], [], 0.001)[0]:
            if time.clock_gettime(clock.value) >= seconds:
                return True
    return False


def _be_command(arguments, messages, file_limit, settings):
    status = 70
    try:
        os.dup2(messages, 2)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.alarm(600)  # a command that hangs must fail its test
        if file_limit is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
        for name, value in settings.items():
            module, _, constant = name.rpartition(".")
            assert hasattr(sys.modules[module], constant), name
            setattr(sys.modules[module], constant, value)
        sys.argv[1:] = arguments
        main.main()
    except SystemExit as exit:
        status = exit.code
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def serve(warm_ups):
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    for name in _SLOW_IMPORTS:
        importlib.import_module(f"sequela.{name}")
    pipeline._extractor, pipeline._BATCHES_IN_PROCESS = Remembering, 10**6
    for arguments in warm_ups:
        assert main._run(arguments) == 0
    gc.freeze()
    for line in sys.stdin:
        started = [start(**request) for request in json.loads(line)]
        print(json.dumps([wait() for wait in started]), file=answers, flush=True)


if __name__ == "__main__":
    serve(json.loads(sys.argv[1]))
