"""An assignment's settings: rubric, compiler flags, limits and late penalty, from TOML."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from . import resources
from .errors import UserError
from .files import read_toml

_OPTIONAL_ROWS = {"memory": "No memory errors", "coverage": "Lines reached by the tests"}
ROW_TITLES = {
    "lab1": {
        "style": "Layout, names and comments",
        "board": "A clear board on every turn",
        "invalid-cell": "Refuses a cell off the board",
        "taken-cell": "Refuses a taken cell",
        "size-4": "Right play on 4x4",
        "size-5": "Right play on 5x5",
        "win-detection": "The right verdict after every move",
        "cases": "toecheck on the graded boards",
        "transcripts": "The prescribed screens",
        **_OPTIONAL_ROWS,
    },
    "project2": {
        "validity": "Tells valid boards from invalid ones",
        "winner": "Names the winner of a valid board",
        "documentation": "Every function is documented",
        "output-comment": "The output is pasted at the end",
        "style": "Layout, names and comments",
        **_OPTIONAL_ROWS,
    },
}
PROGRAMS = {"lab1": ("toe", "toecheck"), "project2": ("project2",)}
SIZES = {"lab1": (3, 4, 5), "project2": (3,)}


@dataclass(frozen=True)
class Flags:
    c: tuple[str, ...]
    cpp: tuple[str, ...]
    link: tuple[str, ...]


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float  # between one input and the next
    memory_mb: float
    output_kb: float  # between one input and the next
    processes: float


@dataclass(frozen=True)
class Late:
    """The late penalty: fixed points, plus a percentage of the points earned."""

    points: float = 0
    percent: float = 0


@dataclass(frozen=True)
class Assignment:
    kind: str  # "lab1" or "project2": which programs are graded, and how
    title: str
    rubric: dict[str, float]  # points by row, in report order, without the rows worth nothing
    flags: Flags
    limits: Limits
    late: Late
    coverage_target: float  # the line percentage that earns a `coverage` row in full
    cases: Path

    @property
    def programs(self) -> tuple[str, ...]:
        return PROGRAMS[self.kind]

    @property
    def sizes(self) -> tuple[int, ...]:
        return SIZES[self.kind]


def load(name: str = "lab1") -> Assignment:
    """A bundled assignment by name, or a TOML file whose settings lie over those of its kind."""
    path = resources.CASES / name / "assignment.toml" if name in ROW_TITLES else Path(name)
    if not path.is_file():
        raise UserError(f"No assignment {name!r}. Use lab1, project2 or the path of a .toml file.")
    own = read_toml(path)
    kind = own.get("kind", "lab1")
    if not isinstance(kind, str) or kind not in ROW_TITLES:
        raise UserError(f'{path}: kind is {kind!r}. Set it to "lab1" or "project2".')
    settings = read_toml(resources.CASES / kind / "assignment.toml")
    settings["rubric"] = {**dict.fromkeys(ROW_TITLES[kind], 0), **settings["rubric"]}
    settings["cases"] = ""
    _overlay(settings, own, f"{path}: ")

    rubric = {row: points for row, points in settings["rubric"].items() if points}
    limits = Limits(**settings["limits"])
    problems = [
        *(f"rubric.{row} has over two decimals" for row, p in rubric.items() if round(p, 2) != p),
        *(f"limits.{f.name} is 0" for f in fields(limits) if not getattr(limits, f.name)),
        *(["no rubric row has points"] if not rubric else []),
        *(["late.percent is over 100"] if settings["late"]["percent"] > 100 else []),
        *(["coverage.target is over 100"] if settings["coverage"]["target"] > 100 else []),
    ]
    if problems:
        raise UserError(f"{path}: {problems[0]}. Correct that setting.")
    beside = settings["cases"] or any(path.parent.glob("*/*.in"))
    return Assignment(
        kind=kind,
        title=settings["title"],
        rubric=rubric,
        flags=Flags(**{key: tuple(value) for key, value in settings["flags"].items()}),
        limits=limits,
        late=Late(**settings["late"]),
        coverage_target=settings["coverage"]["target"],
        cases=path.parent / settings["cases"] if beside else resources.CASES / kind,
    )


def _overlay(settings: dict[str, Any], own: dict[str, Any], where: str) -> None:
    """Lay `own` over `settings`, which says what keys exist and what type each has."""
    for key, value in own.items():
        if key not in settings:
            raise UserError(f"{where}{key} is not a setting. Use one of: {', '.join(settings)}.")
        default = settings[key]
        if isinstance(default, dict):
            fits, wanted = isinstance(value, dict), f"a [{key}] table"
        elif isinstance(default, list):
            fits = isinstance(value, list) and all(isinstance(item, str) for item in value)
            wanted = "a list of quoted words"
        elif isinstance(default, str):
            fits, wanted = isinstance(value, str), "quoted text"
        else:
            fits = type(value) in (int, float) and 0 <= value < math.inf
            wanted = "a number, 0 or more"
        if not fits:
            raise UserError(f"{where}{key} is {value!r}. Make it {wanted}.")
        if isinstance(default, dict):
            _overlay(default, value, f"{where}{key}.")
        else:
            settings[key] = value
