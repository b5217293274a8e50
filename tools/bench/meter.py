"""Wall time, CPU time and peak memory of a command and all that it starts."""

from __future__ import annotations

import contextlib
import os
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

# Sampling takes CPU from whatever uses both cores, so the caller turns it down for timed runs.
sample_seconds = 0.1


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float  # of all its processes together
    own_mb: float  # of Python and the runners alone: no compiler, Valgrind or student's program
    output: str


def measure(
    command: Sequence[object], folder: Path, environment: Mapping[str, str] | None = None
) -> Cost:
    """Memory is proportional set size, sampled, so brief peaks are missed."""
    peaks, done = [0.0, 0.0], threading.Event()
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        cwd=folder,
        env={**os.environ, **(environment or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )

    def sample() -> None:
        while not done.wait(sample_seconds):
            now = [0.0, 0.0]
            with contextlib.suppress(psutil.Error):
                root = psutil.Process(process.pid)
                for each in (root, *root.children(recursive=True)):
                    with contextlib.suppress(psutil.Error):
                        megabytes = each.memory_full_info().pss / 2**20
                        now[0] += megabytes
                        now[1] += megabytes * each.name().startswith(
                            ("python", "toegrade", "runner")
                        )
            peaks[:] = map(max, peaks, now)

    sampler = threading.Thread(target=sample)
    sampler.start()
    assert process.stdout
    output = process.stdout.read().decode(errors="replace")
    usage = os.wait4(process.pid, 0)[2]
    wall = time.perf_counter() - start
    process.returncode = 0  # we have collected it ourselves
    done.set()
    sampler.join()
    return Cost(wall, usage.ru_utime + usage.ru_stime, peaks[0], peaks[1], output)
