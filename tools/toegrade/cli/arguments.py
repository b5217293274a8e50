"""The commands' flags and help. Each command names its function in commands.py."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from .. import __version__

_SHARED: dict[str, dict[str, Any]] = {
    "--assignment": {
        "default": "lab1",
        "metavar": "NAME",
        "help": "lab1 (the default), project2, or a .toml file of settings",
    },
    "--cases": {"type": Path, "metavar": "DIR", "help": "use the boards in this folder instead"},
    "--dialect": {"type": Path, "metavar": "FILE", "help": "speak to toe as this file says"},
    "--no-memcheck": {"action": "store_true", "help": "skip Valgrind and the bounds checks"},
    "--no-coverage": {"action": "store_true", "help": "skip gcov and lcov"},
}
_CASES = ("--assignment", "--cases")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _command(
    group: Any, name: str, summary: str, example: str, shared: tuple[str, ...], more: str = ""
) -> argparse.ArgumentParser:
    command: argparse.ArgumentParser = group.add_parser(
        name.split()[-1],
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.\n{more}",
        epilog=f"example:\n  toegrade {name} {example}".rstrip(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.set_defaults(command=name.replace(" ", "_"))
    for flag in shared:
        command.add_argument(flag, **_SHARED[flag])
    return command


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="toegrade",
        description="Grades the tic-tac-toe lab. `toegrade COMMAND --help` gives an example.",
        epilog="example: toegrade test student",
    )
    top.add_argument("--version", action="version", version=f"toegrade {__version__}")
    group = top.add_subparsers(required=True, metavar="COMMAND")
    grading = tuple(_SHARED)

    exits = "Exits 0 on full marks, 1 if points are lost or a person must look, 2 on an error."
    test = _command(group, "test", "grade one submission", "student --out report", grading, exits)
    test.add_argument("path", type=Path, metavar="PATH", help="a folder, archive or source file")
    test.add_argument("--json", type=Path, metavar="FILE", help="write the result as JSON")
    test.add_argument("--junit", type=Path, metavar="FILE", help="write the result as JUnit XML")
    test.add_argument(
        "--out", type=Path, metavar="DIR", help="write report.html, result.json and coverage/"
    )

    example = "submissions.zip --out graded --roster gradebook.csv"
    exits = "Exits 0 once everyone has a result. Run it again to resume, or to apply overrides."
    grade = _command(group, "grade", "grade a class", example, grading, exits)
    grade.add_argument(
        "sources",
        type=Path,
        nargs="+",
        metavar="SOURCE",
        help="a Canvas or Moodle download, or a folder with one folder or archive per student",
    )
    grade.add_argument("--out", type=Path, required=True, metavar="DIR", help="where results go")
    grade.add_argument("--roster", type=Path, metavar="CSV", help="a Canvas gradebook export")
    grade.add_argument("--column", metavar="NAME", help="the roster's column, by title or id")
    grade.add_argument("--jobs", type=_positive, metavar="N", help="cores to use (default: all)")
    grade.add_argument(
        "--unconfined", action="store_true", help="grade even where code cannot be confined"
    )

    summary = "show a game or board, keystroke by keystroke"
    replay = _command(group, "replay", summary, "student win-detection", grading)
    replay.add_argument(
        "path",
        type=Path,
        metavar="PATH",
        help="a submission, or a folder that holds its result.json",
    )
    replay.add_argument(
        "what", nargs="?", metavar="ID", help="a row, check or advice; leave it out for a list"
    )
    replay.add_argument("--game", type=Path, metavar="FILE", help="play this .game file instead")
    replay.add_argument(
        "--keys", metavar="KEYS", help="type these lines instead, as in '3|1 1|2 2'"
    )
    replay.add_argument("--step", action="store_true", help="wait for Enter before each line")

    summary = "pack a submission for Canvas, and grade that archive"
    submit = _command(group, "submit", summary, "student --out lab1.zip", grading)
    submit.add_argument("path", type=Path, metavar="PATH", help="the folder with your code")
    submit.add_argument(
        "--out", type=Path, required=True, metavar="ZIP", help="the archive to write"
    )

    _add_case_commands(_command(group, "case", "add, list and audit cases", "list", ()))

    summary = "write the kit that students get"
    handout = _command(
        group,
        "handout",
        summary,
        "--out lab1-kit",
        _CASES,
        "Boards named by --cases stay private: the kit has the public ones.",
    )
    handout.add_argument("--out", type=Path, required=True, metavar="DIR", help="the kit's folder")

    flags = (*_CASES, "--no-memcheck", "--no-coverage")
    hosted = _command(
        group, "gradescope", "write a Gradescope autograder", "--out autograder.zip", flags
    )
    hosted.add_argument("--out", type=Path, required=True, metavar="ZIP", help="the zip to upload")

    doctor = _command(group, "doctor", "show which tools and protection this machine has", "", ())
    doctor.add_argument(
        "--prepare", action="store_true", help="also precompile the headers that speed up C++"
    )
    return top


def _add_case_commands(case: argparse.ArgumentParser) -> None:
    group = case.add_subparsers(required=True, metavar="ACTION")
    add = _command(
        group, "case add", "file a board with its answer", "last-column board.txt", _CASES
    )
    add.add_argument("name", metavar="NAME", help="letters, digits, - and _")
    add.add_argument("board_file", metavar="BOARD_FILE", help="the board, or - for standard input")

    example = "--kind diagonal --size 4 --count 3 --seed 1"
    generate = _command(
        group, "case generate", "make boards that arise in real play", example, _CASES
    )
    generate.add_argument("--kind", help="horizontal, vertical, diagonal or tie (default: any)")
    generate.add_argument(
        "--size", type=_positive, metavar="N", help="default: the assignment's sizes"
    )
    generate.add_argument("--count", type=_positive, default=1, metavar="N", help="default: 1")
    generate.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")

    _command(
        group, "case list", "count the boards by kind, size and winner", "--cases private", _CASES
    )

    audit = _command(group, "case audit", "list the faults that the boards miss", "--fill", _CASES)
    audit.add_argument("--fill", action="store_true", help="add boards that catch every survivor")
    audit.add_argument("--json", type=Path, metavar="FILE", help="write the findings as JSON")
