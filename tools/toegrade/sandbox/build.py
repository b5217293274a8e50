"""Building one program with the course's flags: which files, which language, which standard.

Grades come from the plain build, so that a program which leans on undefined behaviour does here
what it does for its author. `measure` builds it again, with instruments.
"""

import base64
import functools
import itertools
import posixpath
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Optional

from ..assignment import Flags
from ..result import Advice
from ..source.sources import Sources
from . import diagnostics
from .compiling import Compiler, Made
from .diagnostics import Diagnostic

# Lines, and no more, for crashes and for Valgrind, whose older versions cannot read DWARF 5.
# They change no code.
_LINE_NUMBERS = ("-gdwarf-4", "-g1")
_KEPT_LINES = 30
_MOST_HELPERS = 40
_MOST_LINKS = 30  # choices of helpers that are tried, where some define the same things
_CPP_HEADER = re.compile(rb"(?m)^[ \t]*#[ \t]*include[ \t]*<(\w+|bits/stdc\+\+\.h)>")
_UNDEFINED = re.compile(r"undefined (?:reference to [`']|symbol: )(?:\w+ for )?(?:\w+::)*~?(\w+)")


@dataclass(frozen=True)
class Build:
    files: dict[str, str]  # "program" and gcov's notes, packed for the cache; empty if it failed
    said: str  # by the compiler
    cpp: bool
    units: tuple[str, ...]  # the sources that were compiled
    own_standard: bool = False  # it only builds without the course's -std flag
    diagnostics: tuple[Diagnostic, ...] = ()

    def unpacked(self, name: str = "program") -> bytes:
        return _unpacked(self.files[name])

    @property
    def errors(self) -> list[Diagnostic]:
        return [each for each in self.diagnostics if each.severity == "error"]

    @property
    def warnings(self) -> list[Diagnostic]:
        return [each for each in self.diagnostics if each.severity == "warning"]


@dataclass(frozen=True)
class Extras:
    """Flags beyond the course's."""

    compile: tuple[str, ...] = ()
    link: tuple[str, ...] = ()


def is_cpp(name: str) -> bool:
    return not name.lower().endswith(".c")


def plain(sources: Sources, flags: Flags, hidden: tuple[Path, ...]) -> Build:
    """The program's own file, and the submission's other sources only if it needs them."""
    cpp = is_cpp(sources.main)
    built = _in_any_standard(sources, Build({}, "", cpp, (sources.main,)), flags, hidden)
    if not built.files and not cpp and any(map(_CPP_HEADER.search, sources.files.values())):
        return _in_any_standard(sources, Build({}, "", True, (sources.main,)), flags, hidden)
    return built


def again(
    sources: Sources, like: Build, flags: Flags, hidden: tuple[Path, ...], extra: Extras
) -> Build:
    """Another build of the same units, in the same language and standard, with more flags."""
    compiler = _compiler(like, flags, hidden, extra)
    made = {name: compiler.unit(sources, name, at) for at, name in enumerate(like.units, 1)}
    return _linked(sources, like, compiler, made)


def compiler_options(plan: Build, flags: Flags, extra: Extras) -> list[str]:
    course = flags.cpp if plan.cpp else flags.c
    kept = [flag for flag in course if not (plan.own_standard and flag.startswith("-std="))]
    return [*kept, *_LINE_NUMBERS, *extra.compile]


def advise(built: Build, program: str) -> list[Advice]:
    advice, main = [], built.units[0]
    if built.cpp and not is_cpp(main):
        message = (
            f"{main} is written in C++, but its name says C, so we compiled it as C++. "
            f"Rename it {main[:-2]}.cpp: a C compiler refuses it."
        )
        advice.append(Advice(f"{program}-language", message))
    if built.files and built.own_standard:
        message = f"{main} does not compile with the course's -std flag, so we dropped the flag."
        advice.append(Advice(f"{program}-standard", message))
    return advice


def _compiler(plan: Build, flags: Flags, hidden: tuple[Path, ...], extra: Extras) -> Compiler:
    options = tuple(compiler_options(plan, flags, extra))
    return Compiler(plan.cpp, options, (*flags.link, *extra.link), hidden, bool(extra.link))


def _in_any_standard(
    sources: Sources, plan: Build, flags: Flags, hidden: tuple[Path, ...]
) -> Build:
    """In the course's standard, or else the compiler's own. Where both fail, the one with fewer
    errors shows the slip that is no matter of the standard."""
    first = _with_helpers(sources, plan, _compiler(plan, flags, hidden, Extras()))
    if first.files or not first.errors or first.errors[0].missing_header:
        return first
    plan = replace(plan, own_standard=True)
    second = _with_helpers(sources, plan, _compiler(plan, flags, hidden, Extras()))
    return second if second.files or 0 < len(second.errors) < len(first.errors) else first


def _with_helpers(sources: Sources, plan: Build, compiler: Compiler) -> Build:
    """Helpers are compiled only if main needs more, and those that it can do without may be
    broken, or define what another does."""
    made = {sources.main: compiler.unit(sources, sources.main, 1)}
    alone = _linked(sources, plan, compiler, made)
    if alone.files or not _UNDEFINED.search(alone.said):
        return alone
    helpers = _likeliest_first(sources)[:_MOST_HELPERS]
    made.update({name: compiler.unit(sources, name, at) for at, name in enumerate(helpers, 2)})
    failures = []
    for chosen in itertools.islice(_subsets([n for n in helpers if made[n].output]), _MOST_LINKS):
        built = _linked(sources, replace(plan, units=(sources.main, *chosen)), compiler, made)
        if built.files:
            return built
        failures.append(built)
        if not re.search("multiple definition|duplicate symbol", failures[0].said):
            break  # something is missing, and fewer helpers will not supply it
    broken = [name for name in helpers if not made[name].output]
    failed = failures[0] if failures else alone
    if culprit := _defining(sources, broken, failed.said):
        return _linked(sources, replace(plan, units=(sources.main, culprit)), compiler, made)
    return failed


def _likeliest_first(sources: Sources) -> list[str]:
    """Helpers named as a header is, and then those with the plainest names."""
    headers = {posixpath.splitext(name)[0] for name in sources.files.keys() - set(sources.helpers)}
    return sorted(
        sources.helpers, key=lambda name: (posixpath.splitext(name)[0] not in headers, len(name))
    )


def _subsets(names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """All of them, and then ever fewer, leaving out the last first."""
    for size in range(len(names), 0, -1):
        yield from itertools.combinations(names, size)


def _defining(sources: Sources, names: Sequence[str], linker_said: str) -> Optional[str]:
    """The first of these files that speaks of something which the linker could not find."""
    missing = set(_UNDEFINED.findall(linker_said))
    return next((n for n in names if missing & set(re.findall(r"\w+", sources.text(n)))), None)


def _linked(sources: Sources, plan: Build, compiler: Compiler, made: Mapping[str, Made]) -> Build:
    """The build that the plan's units give, once each has been compiled."""
    steps = [made[name] for name in plan.units]
    files = {}
    if all(step.output for step in steps):
        objects = {f"{at}.o": step.output for at, step in enumerate(steps, 1)}
        program = compiler.link(objects)
        if program.output:
            notes = {f"{at}.gcno": step.notes for at, step in enumerate(steps, 1) if step.notes}
            files = {"program": program.output, **notes}
        steps.append(program)
    found = (each for step in steps for each in diagnostics.parse(step.said, sources.files))
    return replace(
        plan,
        files={name: _packed(data) for name, data in files.items()},
        said=_essentials(steps),
        diagnostics=tuple(dict.fromkeys(found)),  # a header's are given for each unit
    )


def _packed(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()


@functools.lru_cache(8)
def _unpacked(packed: str) -> bytes:
    return zlib.decompress(base64.b64decode(packed))


def _essentials(steps: Sequence[Made]) -> str:
    """The first errors, or the first warnings: later ones mostly follow from them."""
    telling = [step for step in steps if not step.output][:1] or steps
    lines = diagnostics.without_fixes("".join(step.said for step in telling))
    start = next((at for at, line in enumerate(lines) if re.search(r":\d+: .*error: ", line)), 0)
    return "\n".join(line[:300] for line in lines[start : start + _KEPT_LINES])
