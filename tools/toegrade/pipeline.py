"""One submission's way from source files to a result.

    choose files -> for each program: build -> judge -> memory, coverage -> style -> score

Everything slow is cached by content, and points come last, so a changed weight runs nothing.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from pathlib import Path

from .assignment import Assignment
from .cache import Cache
from .cases import Cases
from .errors import GraderError
from .files import write_atomic
from .model import FORMAT, Advice, Check, Coverage, Evidence, Memory, Result, Sources, Status
from .play import discover, referee
from .play.dialect import Dialect
from .play.table import OutOfTime
from .process import confine, toolchain
from .stages import (
    boards,
    build,
    coverage,
    documentation,
    game,
    instruments,
    project2,
    score,
    sources,
    style,
)
from .stages.instruments import Measured
from .stages.subject import Judged, Subject

_ROWS = {
    "toe": (*referee.ROWS, "transcripts"),
    "toecheck": (boards.ROW,),
    "project2": project2.ROWS,
}
_READ_ROWS = ("style", "documentation", "output-comment")  # judged from the text alone


@dataclass(frozen=True)
class Options:
    assignment: Assignment
    cases: Cases
    cache: Path
    memcheck: bool = True
    coverage: bool = True
    dialect: Dialect | None = None
    hidden: tuple[Path, ...] = ()  # paths that student code must never read
    jobs: int = 1  # threads for one submission

    def subject(self, program: Sources) -> Subject:
        folders = {case.path.parent for case in self.cases.boards}
        hidden = (*self.hidden, self.cache, *sorted(folders))
        return Subject(program, self.assignment, Cache(self.cache), hidden)


def prepare(options: Options) -> None:
    """Build what every grading needs, and the precompiled headers that pay off over many."""
    confine.protection()
    toolchain.linked()
    if toolchain.compiler(cpp=True):
        builds = [options.assignment.flags.cpp]
        if options.memcheck or options.coverage:
            builds.append((*builds[0], *build.checking_flags(True, options.coverage)))
        with ThreadPoolExecutor(2) as pool:
            started: list[Future[Path | None]] = [pool.submit(toolchain.warmer)]
            for flags, headers in itertools.product(builds, toolchain.USUAL_HEADERS):
                started.append(pool.submit(toolchain.precompiled, headers, flags, True))
            for each in started:
                each.result()


def choose(files: Mapping[str, bytes], options: Options) -> sources.Selection:
    """Which of a submission's files make up each program."""
    return sources.choose(files, options.assignment.programs, lambda one: _identify(one, options))


def grade(files: Mapping[str, bytes], options: Options) -> Result:
    assignment = options.assignment
    try:
        confine.protection()
        chosen = choose(files, options)
    except GraderError as error:
        return ungraded(f"The grader failed: {error}.", options)
    subjects = {name: options.subject(program) for name, program in chosen.found.items()}
    judged, measured = _run_programs(subjects, options)
    memory, covered = instruments.summarise(
        subjects, judged, measured, options.memcheck, options.coverage
    )

    checks = [check for each in judged.values() for check in each.checks]
    advice = [note for each in judged.values() for note in each.advice]
    for name, message in chosen.missing.items():
        checks += _same_for(_ROWS[name], "missing", "fail", message, f"{name} was not handed in")
    for name, message in chosen.unsure.items():
        checks += _same_for(
            _ROWS[name], "files", "review", message, "it is unclear which file to grade"
        )
    if chosen.found:
        read = Cache(options.cache).remember(
            _Read,
            lambda: _read(list(chosen.found.values()), assignment),
            chosen.found,
            [row for row in _READ_ROWS if row in assignment.rubric],
        )
        checks += read.checks
        advice += read.advice
    else:
        first = checks[0]
        checks += [replace(first, id=f"{row}/files", row=row) for row in _READ_ROWS]
    checks += instruments.checks(memory, covered, assignment, bool(chosen.found or chosen.unsure))
    if covered.status == "measured" and not toolchain.find("genhtml"):
        advice.append(_no_pages("lcov is not installed"))
    return replace(
        _result(assignment, checks, memory, covered),
        advice=tuple(advice),
        understood=" ".join(each.understood for each in judged.values()).strip(),
        files={name: tuple(program.files) for name, program in chosen.found.items()},
        protection=confine.protection().description,
        untouched_starter=chosen.untouched_starter,
    )


def ungraded(reason: str, options: Options) -> Result:
    """The result for a submission that a person must look at before anything can be graded."""
    checks = _same_for(list(options.assignment.rubric), "ungraded", "review", reason, reason)
    why = "Nothing was run."
    result = _result(
        options.assignment, checks, Memory("skipped", reason=why), Coverage("skipped", reason=why)
    )
    try:
        return replace(result, protection=confine.protection().description)
    except GraderError:
        return result


def save(result: Result, folder: Path) -> Result:
    """Write result.json, and lcov's tracefile and pages. The result says if the pages failed."""
    try:
        coverage.write_lcov(result.coverage, folder / "coverage")
    except GraderError as error:
        result = replace(result, advice=(*result.advice, _no_pages(str(error))))
    write_atomic(folder / "result.json", result.to_json())
    return result


@dataclass(frozen=True)
class _Read:
    checks: tuple[Check, ...]
    advice: tuple[Advice, ...]


def _read(programs: list[Sources], assignment: Assignment) -> _Read:
    checks, advice = style.judge(programs) if "style" in assignment.rubric else ([], [])
    if assignment.kind == "project2":
        checks += documentation.judge(programs[0])
    return _Read(tuple(checks), tuple(advice))


def _run_programs(
    subjects: dict[str, Subject], options: Options
) -> tuple[dict[str, Judged], dict[str, Measured]]:
    """The first program's games and memory check are the longest chain of work, so they keep this
    thread to themselves. All else queues for the other cores."""
    if not subjects:
        return {}, {}
    first, *rest = subjects
    tools = options.memcheck, options.coverage
    with ThreadPoolExecutor(max(options.jobs - 1, 1)) as pool:
        later: instruments.Later = pool.submit if options.jobs > 1 else instruments.at_once

        def other(name: str) -> tuple[Judged, Future[Measured]]:
            judged = _judge(name, subjects[name], options)
            return judged, later(lambda: instruments.measure(subjects[name], judged, *tools))

        others = {name: later(functools.partial(other, name)) for name in rest}
        building = []
        with contextlib.suppress(GraderError):  # the stages meet it again, and report it
            if options.jobs > 1 and any(tools) and subjects[first].plain.files:
                building = [later(lambda: instruments.checked_build(subjects[first], tools[1]))]
        judged = {first: _judge(first, subjects[first], options)}
        wait(building)
        measured = {first: instruments.measure(subjects[first], judged[first], *tools, later)}
        for name, started in others.items():
            judged[name], measuring = started.result()
            measured[name] = measuring.result()
    return judged, measured


def _judge(name: str, subject: Subject, options: Options) -> Judged:
    assignment, cases = options.assignment, options.cases
    try:
        built = subject.plain
        if not built.files:
            message, cause = f"{subject.sources.main} does not compile.", f"{name} does not compile"
            return Judged(_same_for(_ROWS[name], "build", "fail", message, cause, built.said))
        if name == "toe":
            judged = game.judge(subject, cases, options.dialect, "transcripts" in assignment.rubric)
        elif name == "toecheck":
            judged = boards.judge(subject, cases.boards, assignment.sizes)
        else:
            judged = project2.judge(subject, cases.boards)
    except GraderError as error:
        message = f"The grader failed: {error}."
        return Judged(_same_for(_ROWS[name], "grader", "review", message, "the grader failed"))
    return replace(judged, advice=[*judged.advice, *build.advise(built, name)])


def _identify(program: Sources, options: Options) -> str | None:
    """Which program a file with an unexpected name behaves as."""
    subject = options.subject(program)

    def behaviour() -> str:
        if options.assignment.kind == "project2":
            return "project2" if project2.connect(subject).how else ""
        with subject.program() as running:
            if boards.behaves_as_checker(running):
                return "toecheck"
            try:
                return "toe" if discover.Search(running).run() else ""
            except OutOfTime:
                return ""

    return subject.plain.files and subject.remember(str, behaviour, options.assignment.kind) or None


def _same_for(
    rows: Sequence[str],
    name: str,
    status: Status,
    message: str,
    cause: str,
    detail: str = "",
) -> list[Check]:
    evidence = Evidence(detail=detail) if detail else None
    return [Check(f"{row}/{name}", row, status, message, 1, 0, cause, evidence) for row in rows]


def _result(
    assignment: Assignment, checks: list[Check], memory: Memory, covered: Coverage
) -> Result:
    rubric = score.rubric(assignment, checks)
    return Result(
        format=FORMAT,
        assignment=assignment.title,
        score=score.total(row.points for row in rubric),
        max_score=score.total(row.max_points for row in rubric),
        needs_review=any(row.status == "review" for row in rubric),
        rubric=rubric,
        checks=tuple(check for row in rubric for check in checks if check.row == row.id),
        advice=(),
        memory=memory,
        coverage=covered,
    )


def _no_pages(why: str) -> Advice:
    command = toolchain.install_command("genhtml")
    return Advice(
        "lcov-skipped", f"lcov's coverage pages were skipped: {why}. Install it: {command}"
    )
