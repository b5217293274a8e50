"""The rules of the game. This judge shares no code with the reference, so each checks the other."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

EMPTY = "-"
MARKS = "XO"
TIE = "Tie"
UNFINISHED = "No winner yet"
MAX_SIZE = 1000


class BoardError(ValueError):
    """Text that is no board. The message names the line and the cause."""


class Cell(NamedTuple):
    """A place on or off the board, counted from 0."""

    row: int
    column: int


class Line(NamedTuple):
    """N cells that win."""

    kind: str  # "horizontal", "vertical" or "diagonal"
    name: str  # "the last column"
    cells: tuple[Cell, ...]


def other(mark: str) -> str:
    return "O" if mark == "X" else "X"


@functools.lru_cache(maxsize=32)
def cells(size: int) -> tuple[Cell, ...]:
    """Every cell, row by row."""
    return tuple(Cell(row, column) for row in range(size) for column in range(size))


@functools.lru_cache(maxsize=32)
def lines(size: int) -> tuple[Line, ...]:
    """The rows, the columns, the diagonal from top left, and the one from top right."""

    def name(noun: str, index: int) -> str:
        ends = {size - 1: f"the last {noun}", 0: f"the first {noun}"}
        return ends.get(index, f"{noun} {index + 1} of {size}")

    every = cells(size)
    span = range(size)
    rising = tuple(Cell(i, size - 1 - i) for i in span)
    return (
        *(Line("horizontal", name("row", i), every[i * size : (i + 1) * size]) for i in span),
        *(Line("vertical", name("column", i), every[i::size]) for i in span),
        Line("diagonal", "the diagonal from top left to bottom right", every[:: size + 1]),
        Line("diagonal", "the diagonal from top right to bottom left", rising),
    )


@dataclass(frozen=True)
class Board:
    size: int
    marks: str  # row by row: "X", "O" or EMPTY

    @staticmethod
    def empty(size: int) -> Board:
        return Board(size, EMPTY * size * size)

    @staticmethod
    def after(size: int, moves: Iterable[Cell]) -> Board:
        """The board after `moves`, X first."""
        marks = [EMPTY] * size * size
        for turn, (row, column) in enumerate(moves):
            marks[row * size + column] = MARKS[turn % 2]
        return Board(size, "".join(marks))

    @staticmethod
    def parse(text: str) -> Board:
        """A board in any spelling that the reference takes, or with "/" between its rows."""
        numbered = enumerate(re.split(r"\r\n|[\r\n/]", text.lstrip("\ufeff")), 1)
        rows = [(number, "".join(line.split())) for number, line in numbered if line.strip()]
        if not rows:
            raise BoardError("line 1: the file is empty")
        number, first = rows[0]
        size = len(first)
        if re.fullmatch(r"[-+]?[0-9]+", first):
            size = int(rows.pop(0)[1][:100])
        if not 1 <= size <= MAX_SIZE:
            raise BoardError(f"line {number}: the size must be from 1 to {MAX_SIZE}")
        for index, (number, row) in enumerate(rows):
            if index == size:
                raise BoardError(f"line {number}: an extra row, after the {size} expected")
            if unknown := re.search(r"[^XOxo_.-]", row):
                raise BoardError(f"line {number}: unknown mark {unknown[0]!r}; use X, O or -")
            if len(row) != size:
                raise BoardError(f"line {number}: expected {size} cells, found {len(row)}")
        if len(rows) < size:
            raise BoardError(f"line {number + 1}: a missing row; found {len(rows)} of {size}")
        return Board(size, re.sub("[_.]", EMPTY, "".join(row for _, row in rows).upper()))

    def __getitem__(self, cell: Cell) -> str:
        return self.marks[cell.row * self.size + cell.column]

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell.row < self.size and 0 <= cell.column < self.size

    def put(self, cell: Cell, mark: str) -> Board:
        index = cell.row * self.size + cell.column
        return Board(self.size, self.marks[:index] + mark + self.marks[index + 1 :])

    def free(self) -> list[Cell]:
        return [cell for cell, mark in zip(cells(self.size), self.marks) if mark == EMPTY]

    def rows(self) -> list[str]:
        return [self.marks[at : at + self.size] for at in range(0, len(self.marks), self.size)]

    def compact(self) -> str:
        return "/".join(self.rows())

    def lab_text(self) -> str:
        """The Lab 1 file: the size, then spaced rows."""
        return "".join(f"{line}\n" for line in [self.size, *map(" ".join, self.rows())])

    def project_text(self) -> str:
        """The Project 2 file: packed lower-case rows."""
        return "".join(f"{row.lower()}\n" for row in self.rows())

    def _line_marks(self) -> list[str]:
        """The marks along each of `lines(size)`."""
        size, marks = self.size, self.marks
        rising = marks[size - 1 : -1 : size - 1] if size > 1 else marks
        return [*self.rows(), *(marks[i::size] for i in range(size)), marks[:: size + 1], rising]

    def won_lines(self, mark: str | None = None) -> list[Line]:
        """The complete lines of `mark`, or of both players."""
        complete = [each * self.size for each in mark or MARKS]
        along = self._line_marks()
        return [line for line, marks in zip(lines(self.size), along) if marks in complete]

    def winners(self) -> str:
        """The marks that have a line: "", "X", "O" or "XO"."""
        along = self._line_marks()
        return "".join(mark for mark in MARKS if mark * self.size in along)

    @property
    def full(self) -> bool:
        return EMPTY not in self.marks

    @property
    def finished(self) -> bool:
        return self.full or bool(self.winners())

    def verdict(self) -> str | None:
        """Plain toecheck's answer. No line is a tie, full board or not; two winners is None."""
        return {"": TIE, "X": "X wins", "O": "O wins"}.get(self.winners())

    def state(self) -> str | None:
        """As `verdict`, but an unfinished board has no winner yet."""
        return self.verdict() if self.finished else UNFINISHED

    def why_invalid(self) -> str | None:
        """Why Project 2's rule refuses the board, if it does."""
        if abs(self.marks.count("X") - self.marks.count("O")) > 1:
            return "the counts of X and O differ by more than one"
        return "both players have a line" if self.winners() == MARKS else None

    def why_unreachable(self) -> str | None:
        """Why the board cannot arise in a game that X starts, if it cannot."""
        lead = self.marks.count("X") - self.marks.count("O")
        if reason := self.why_invalid():
            return reason
        if lead < 0:
            return "O has moved more often than X"
        if winner := self.winners():
            last_moves = set.intersection(*(set(line.cells) for line in self.won_lines()))
            if lead != (winner == "X") or not last_moves:
                return f"play went on after {winner} had won"
        return None

    def winnable(self) -> bool:
        """Whether, in a game that X started, anyone has the room and the moves left for a line."""
        turns = {"X": (len(self.marks) + 1) // 2, "O": len(self.marks) // 2}
        return any(
            other(mark) not in along and along.count(EMPTY) <= turns[mark] - self.marks.count(mark)
            for along in self._line_marks()
            for mark in MARKS
        )
