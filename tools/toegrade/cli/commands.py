"""What each command does. Imports are local, so that a command loads only what it uses."""

from __future__ import annotations

import os
import shlex
import shutil
import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from .. import assignment, cache, cases
from ..errors import UserError
from ..files import write_atomic

if TYPE_CHECKING:
    from ..model import Result
    from ..pipeline import Options


def test(asked: Namespace) -> int:
    from .. import pipeline
    from ..reports import terminal

    options = _options(asked)
    result, page = graded(asked.path, options), None
    replay = _replay_command(asked)
    if asked.out:
        result, page = pipeline.save(result, asked.out), asked.out / "report.html"
        _write_page(page, result, asked.path.resolve().name, replay, options)
    if asked.json:
        write_atomic(asked.json, result.to_json())
    if asked.junit:
        from ..reports import junit

        write_atomic(asked.junit, junit.render(result))
    terminal.show(result, replay, page)
    cache.Cache(options.cache).prune()
    return 0 if result.full_marks else 1


def grade(asked: Namespace) -> int:
    from ..bulk.run import grade_class

    return grade_class(
        asked.sources,
        asked.out,
        _options(asked),
        roster=asked.roster,
        column=asked.column,
        jobs=asked.jobs,
        unconfined=asked.unconfined,
        command=_own_name(),
    )


def replay(asked: Namespace) -> int:
    from . import replaying

    if stored := replaying.stored_result(asked.path):
        return replaying.from_result(stored, asked)
    asked.no_coverage = True
    asked.no_memcheck |= not (asked.what or "").startswith("memory")
    options = _options(asked)
    if asked.game or asked.keys is not None:
        return replaying.afresh(_unpacked(asked.path), options, asked)
    return replaying.from_result(graded(asked.path, options), asked)


def submit(asked: Namespace) -> int:
    from ..kits.submit import pack

    archive = pack(asked.path, asked.out, assignment.load(asked.assignment))
    status = test(
        Namespace(**{**vars(asked), "path": archive, "out": None, "json": None, "junit": None})
    )
    print(f"\nThat is the grade of {archive}. Hand in that file.")
    return status


def case_add(asked: Namespace) -> int:
    from ..authoring import commands

    return commands.add(*_case_folder(asked), asked.name, asked.board_file)


def case_generate(asked: Namespace) -> int:
    from ..authoring import commands

    return commands.generate(*_case_folder(asked), asked.kind, asked.size, asked.count, asked.seed)


def case_list(asked: Namespace) -> int:
    from ..authoring import commands

    return commands.list_cases(*_case_folder(asked))


def case_audit(asked: Namespace) -> int:
    from ..authoring import commands

    return commands.audit(*_case_folder(asked), asked.fill, asked.json)


def handout(asked: Namespace) -> int:
    from ..kits.handout import write

    return write(asked.out, assignment.load(asked.assignment), asked.assignment)


def gradescope(asked: Namespace) -> int:
    from ..kits.gradescope import write

    flags = ["--no-memcheck"] * asked.no_memcheck + ["--no-coverage"] * asked.no_coverage
    return write(asked.out, assignment.load(asked.assignment), asked.assignment, asked.cases, flags)


def doctor(asked: Namespace) -> int:
    from .. import pipeline
    from .doctor import report

    status = report()
    if asked.prepare and status == 0:
        lab = assignment.load()
        pipeline.prepare(pipeline.Options(lab, cases.Cases(()), cache.home()))
    return status


def graded(path: Path, options: Options) -> Result:
    from .. import pipeline
    from ..stages.unpack import UnpackError, unpack

    try:
        return pipeline.grade(unpack(path), options)
    except UnpackError as error:
        return pipeline.ungraded(str(error), options)


def _unpacked(path: Path) -> dict[str, bytes]:
    from ..stages.unpack import UnpackError, unpack

    try:
        return unpack(path)
    except UnpackError as error:
        raise UserError(str(error)) from error


def _options(asked: Namespace) -> Options:
    from ..pipeline import Options
    from ..play import dialect

    settings = assignment.load(asked.assignment)
    if hasattr(asked, "path") and not asked.path.exists():
        raise UserError(f"There is nothing at {asked.path}. Name a folder, archive or source file.")
    return Options(
        settings,
        cases.load(settings, asked.cases),
        cache.home(),
        memcheck=not asked.no_memcheck,
        coverage=not asked.no_coverage,
        dialect=dialect.load(asked.dialect) if asked.dialect else None,
        jobs=len(os.sched_getaffinity(0)),
    )


def _case_folder(asked: Namespace) -> tuple[assignment.Assignment, Path]:
    settings = assignment.load(asked.assignment)
    return settings, asked.cases or settings.cases


def _write_page(path: Path, result: Result, title: str, replay: str, options: Options) -> None:
    """Templates are slow to load, so an unchanged page comes from the cache."""

    def render() -> str:
        from ..reports import page

        return page.render(result, title, replay)

    code = sorted((Path(__file__).parents[1] / "reports").rglob("*.[ph][yt]*"))
    version = [each.stat().st_mtime_ns for each in code if each.suffix != ".pyc"]
    key = (result, title, replay, version)
    write_atomic(path, cache.Cache(options.cache).remember(str, render, key))


def _own_name() -> str:
    """How to spell this program in a command that is pasted into the same shell."""
    if os.environ.get("TOEGRADE_COMMAND"):
        return os.environ["TOEGRADE_COMMAND"]
    script = Path(sys.argv[0])
    if script.name != "toegrade":
        return shlex.join([sys.executable, "-m", "toegrade"])
    on_path = shutil.which("toegrade")
    return "toegrade" if on_path and script.samefile(on_path) else shlex.quote(sys.argv[0])


def _replay_command(asked: Namespace) -> str:
    """The replay command for this grading, up to the id of what to replay."""
    words = ["replay"]
    for flag in ("assignment", "cases", "dialect"):
        if getattr(asked, flag) not in (None, "lab1"):
            words += [f"--{flag}", str(getattr(asked, flag))]
    path = str(asked.path)
    return f"{_own_name()} {shlex.join([*words, f'./{path}' if path[0] == '-' else path])}"
