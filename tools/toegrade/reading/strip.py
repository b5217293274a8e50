"""One line of the screen that holds cells, and reading what stands in them."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..game.rules import Cell

WORD = re.compile(r"[^\W\d_]{4}")
SIGN = re.compile(r"-?\d+|[^\W_]+")  # a mark that is a number or a letter
_LONGEST = 400  # characters of a line that are searched for a row


class Spot(NamedTuple):
    """Where a mark appeared: a span of one of the empty board's lines."""

    line: int
    start: int
    end: int
    mark: str
    grew: int  # how much longer the line became


class Strip:
    def __init__(self, empty: str, spots: dict[Cell, Spot], marks: Sequence[str]) -> None:
        self.empty = empty  # the line with no mark on it
        self.cells, self.spots = list(spots), list(spots.values())  # left to right
        self.line = self.spots[0].line
        self._marks, self._known = marks, {"", *marks}
        self._was = [empty[spot.start : spot.end] for spot in self.spots]
        gaps = [empty[a.end : b.start] for a, b in zip(self.spots, self.spots[1:])]
        # A wider mark, or brackets around one, may take the place of spaces.
        self._gaps = [r"\W".join(map(re.escape, gap.split(" "))) for gap in (*gaps, "")]
        self._stretched = re.compile(self._in_place_pattern(stretches=True), re.S)
        grows = any(spot.grew for spot in self.spots)
        self._in_place = re.compile(self._in_place_pattern(grows), re.S)
        self.anywhere = self._anywhere_pattern()
        self._anywhere = re.compile(self.anywhere or "(?!)")

    def read(self, line: str) -> tuple[str, ...] | None:
        """What stands in each cell, "" for an empty one, if `line` has this strip's form."""
        line = line[-_LONGEST:]
        padded = line.ljust(len(self.empty) + 1)
        in_place = self._in_place.match(padded) or self._stretched.match(padded)
        cells = self._cells(in_place)
        if cells is None or not self._known.issuperset(cells):
            return self._cells(self._anywhere.search(line)) or cells
        return cells

    def holds(self, line: str) -> bool:
        """Whether `line` is this strip, with nothing in it but the players' marks."""
        cells = self.read(line)
        return cells is not None and self._known.issuperset(cells)

    def is_all_of(self, line: str) -> bool:
        """Whether `line` is this strip with its own label, and nothing more."""
        start, end = self.spots[0].start, self.spots[-1].end
        same_label = line[:start] + line[end:] == self.empty[:start] + self.empty[end:]
        return same_label and self.holds(line)

    def _cells(self, match: re.Match[str] | None) -> tuple[str, ...] | None:
        return tuple(map(_content, match.groups(), self._was)) if match else None

    def _in_place_pattern(self, stretches: bool) -> str:
        """Matches the cells where they were learnt, whatever they hold."""
        parts = [f".{{{self.spots[0].start}}}"]
        for spot, was, gap in zip(self.spots, self._was, self._gaps):
            width = len(was) + spot.grew
            marked = f".{{{max(width - 1, 1)},{width + 1}}}?" if stretches else f".{{{width}}}"
            parts.append(f"({re.escape(was)}|{marked}){gap}")
        if stretches:  # only what follows can tell where the last cell ends
            parts.append(re.escape(self.empty[self.spots[-1].end :][:2]) or r"\s*$")
        return "".join(parts)

    def _anywhere_pattern(self) -> str:
        """Matches known marks where words run into the row. Empty if prose could match as well."""
        if len(self.spots) < 3 or not self.empty[self.spots[0].start : self.spots[-1].end].strip():
            return ""
        marks = "|".join(map(re.escape, self._marks))
        parts = []
        for spot, was, gap in zip(self.spots, self._was, self._gaps):
            padding = rf"[^\w\n]{{0,{len(was) + spot.grew - len(spot.mark)}}}"
            parts.append(f"({padding}(?:{marks}){padding}|{re.escape(was)}){gap}")
        return "".join(parts)


@functools.lru_cache(maxsize=4096)
def _content(text: str, was: str) -> str:
    """A cell's mark, without the padding or brackets around it."""
    if text.strip() == was.strip():
        return ""
    letters = SIGN.findall(text)
    return letters[0] if len(letters) == 1 else text.strip() or " "
