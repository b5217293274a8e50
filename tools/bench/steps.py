"""Where one grading's time goes, and how long the referee takes for each sample."""

from __future__ import annotations

import contextlib
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

from toegrade import assignment, cases, pipeline
from toegrade.play import referee
from toegrade.reports import page
from toegrade.stages import boards, build, coverage, memory, style, unpack

_STEPS = {
    "compiler, two builds of each program": [(build, "plain"), (build, "checked")],
    "Valgrind": [(memory, "check")],
    "gcov and genhtml": [(coverage, "_read_counts"), (coverage, "write_lcov")],
    "ours: discovery and games": [(referee, "referee")],
    "ours: boards and sweep": [(boards, "judge")],
    "ours: runs for coverage": [(coverage, "_replay")],
    "ours: style": [(style, "judge")],
    "ours: report page": [(page, "render")],
}


def _options(cache: Path) -> pipeline.Options:
    lab = assignment.load()
    return pipeline.Options(lab, cases.load(lab), cache)


@contextlib.contextmanager
def _timed(spent: Counter[str], step: str, module: Any, name: str) -> Iterator[None]:
    real = getattr(module, name)

    def timed(*arguments: Any) -> Any:
        start = time.perf_counter_ns()
        try:
            return real(*arguments)
        finally:
            spent[step] += time.perf_counter_ns() - start

    with mock.patch.object(module, name, timed):
        yield


def profile(submission: Path, scratch: Path) -> dict[str, float]:
    """Seconds for each step of a cold grading on one thread. Ours include the student's runs."""
    spent: Counter[str] = Counter()
    with contextlib.ExitStack() as patches:
        for step, functions in _STEPS.items():
            for module, name in functions:
                patches.enter_context(_timed(spent, step, module, name))
        start = time.perf_counter_ns()
        result = pipeline.grade(unpack.unpack(submission), _options(scratch))
        page.render(pipeline.save(result, scratch), "", "")
        spent["ours: all else"] = time.perf_counter_ns() - start - sum(spent.values())
    return {step: nanoseconds / 1e9 for step, nanoseconds in spent.most_common()}


def referee_seconds(source: Path, scratch: Path) -> tuple[float, bool]:
    """The time for discovery and all games, and whether the program was understood."""
    options = _options(scratch)
    subject = options.subject(
        pipeline.choose({f"toe{source.suffix}": source.read_bytes()}, options).found["toe"]
    )
    with subject.program() as program:
        start = time.perf_counter()
        ruling = referee.referee(program, options.cases.scripts, None)
        return time.perf_counter() - start, bool(ruling.understood)
