"""Building and grading small programs for the tests."""

import os
import subprocess
import sys
from dataclasses import replace

from toegrade import assignment, cases, pipeline, resources
from toegrade.model import Sources
from toegrade.process.program import Executable, Program
from toegrade.stages import build, unpack

ROOT = resources.ROOT
SAMPLES = ROOT / "tests" / "samples"
LAB = assignment.load()
HEADERS = "".join(
    f"#include <{name}.h>\n"
    for name in ("errno", "fcntl", "signal", "stdio", "stdlib", "string", "time", "unistd")
)


def options(cache, name="lab1", **changes):
    settings = assignment.load(name)
    plain = pipeline.Options(settings, cases.load(settings), cache, memcheck=False, coverage=False)
    return replace(plain, **changes)


def grade(files, cache, **changes):
    """Grade a path, or a dict of names and texts."""
    if isinstance(files, dict):
        files = {name: text.encode() for name, text in files.items()}
    else:
        files = unpack.unpack(files)
    return pipeline.grade(files, options(cache, **changes))


def lost(result, among=None):
    """The rows that do not pass, with "?" after those for review."""
    rows = [row for row in result.rubric if row.status != "pass" and (not among or row.id in among)]
    return {row.id + "?" * (row.status == "review") for row in rows}


def points(result, row):
    return next(each.points for each in result.rubric if each.id == row)


def flexible(**macros):
    """samples/flexible.c with some of its parts replaced."""
    lines = [f"#define {name} {' '.join(body.splitlines())}\n" for name, body in macros.items()]
    return "".join(lines) + (SAMPLES / "flexible.c").read_text()


def checker(old="", new=""):
    """A correct toecheck.c, or that with one piece replaced."""
    text = (SAMPLES / "class" / "correct-c" / "toecheck.c").read_text()
    assert old in text
    return text.replace(old, new)


def program(body, before="", headers=HEADERS, **limits):
    """A running C program whose main() is `body`, on the line after `before`."""
    text = f"{headers}{before}\nint main(void) {{ {body} }}\n"
    built = build.plain(Sources("toe.c", {"toe.c": text.encode()}), LAB.flags, ())
    assert built.files, built.said
    return Program(Executable(built.unpacked(), ("toe.c",), replace(LAB.limits, **limits)))


def toegrade(*arguments, cwd=ROOT, **environment):
    command = [sys.executable, "-m", "toegrade", *map(str, arguments)]
    done = subprocess.run(
        command, cwd=cwd, env={**os.environ, **environment}, capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
