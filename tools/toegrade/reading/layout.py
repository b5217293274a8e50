"""Where a program draws each cell, and so which board a screen shows."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence

from ..game.board import EMPTY, MARKS, Board
from ..game.rules import Cell, Rules
from .strip import WORD, Spot, Strip

View = Sequence[str]  # the lines shown in one turn
UNKNOWN = "?"  # in a cell that holds neither player's mark
_MOST_UNKNOWN = 2  # cells, in lines that are still taken for a board


class Layout:
    def __init__(
        self,
        rules: Rules,
        blank: Sequence[str | None],
        spots: Mapping[Cell, Spot],
        marks: tuple[str, ...],
    ) -> None:
        self.rules = rules
        self.blank = blank  # a turn's lines with no mark placed; None where they always vary
        self.spots = dict(sorted(spots.items(), key=lambda item: item[1]))
        self.marks = marks  # as drawn: the first player's, and once it is learnt the second's
        by_line = itertools.groupby(self.spots.items(), lambda item: item[1].line)
        self.strips = [Strip(blank[line] or "", dict(own), marks) for line, own in by_line]
        self._any_row = re.compile(
            "|".join(filter(None, (s.anywhere for s in self.strips))) or "$^"
        )
        self._meanings = self._mark_meanings()
        # How the second player's mark reads: unknown until it is learnt, and maybe as the first's.
        self._second = self._meanings[marks[1]] if marks[1:] else UNKNOWN
        self._order = [rules.index(cell) for cell in self.spots]
        self._in_order = self._order == list(range(len(rules.cells)))
        self._known_lines: list[dict[str, str | None]] = [{} for _ in self.strips]

    def with_marks(self, *marks: str) -> Layout:
        return Layout(self.rules, self.blank, self.spots, marks)

    @property
    def complete(self) -> bool:
        """Whether every cell has a place, with one row to a line."""
        return len(self.spots) == len(self.rules.cells) and self.aligned

    @property
    def aligned(self) -> bool:
        """Whether each line holds one row, or each line one column."""
        for axis in (0, 1):
            held = [{cell[axis] for cell in strip.cells} for strip in self.strips]
            if all(len(each) == 1 for each in held) and len(set().union(*held)) == len(held):
                return True
        return False

    @property
    def labelled(self) -> bool:
        return any(re.search(r"\d|\b[Aa]\b", line) for line in self._surroundings())

    @property
    def first_label(self) -> int | None:
        """The number above or below the first column, if the columns are numbered."""
        rows = {strip.empty for strip in self.strips}
        for line in (line for line in self._surroundings() if line not in rows):
            numbers = [int(number) for number in re.findall(r"\d{1,3}", line)]
            if numbers and numbers == list(range(numbers[0], numbers[0] + self.rules.columns)):
                return numbers[0]
        return None

    def shows(self, view: View, board: Board) -> bool:
        """Whether `board` is drawn anywhere in `view`, as far as its cells have places."""
        return self._as_read(board) in self._drawn(view)

    def boards(self, view: View) -> list[Board]:
        """Every board in `view`, the last one first. Cells with no place are empty."""
        found = []
        for drawn in self._drawn(view):
            marks = [EMPTY] * len(self.rules.cells)
            for index, mark in zip(self._order, drawn):
                marks[index] = mark
            found.append(Board(self.rules, "".join(marks)))
        return found

    def contents(self, view: View) -> Iterator[dict[Cell, str]]:
        """What stands in the cells that are not empty, wherever lines could be a board."""
        for top in self._tops(view):
            rows = [strip.read(view[top + strip.line]) for strip in self.strips]
            if all(rows):
                texts = (text for row in rows for text in row or ())
                yield {cell: text for cell, text in zip(self.spots, texts) if text}

    def without_rows(self, line: str) -> list[str]:
        """The parts of `line` that lie around any row of the board that its words run into."""
        if any(strip.is_all_of(line) for strip in self.strips):
            return []
        return self._any_row.sub("\n", line).split("\n")

    def _mark_meanings(self) -> dict[str, str]:
        """A program may change a mark's case to point it out, unless "o" is its empty cell."""
        meanings = {mark.swapcase(): player for mark, player in zip(self.marks, MARKS)}
        for mark, player in reversed(list(zip(self.marks, MARKS))):
            meanings[mark] = player
        return {**meanings, "": EMPTY}

    def _as_read(self, board: Board) -> str:
        marks = board.marks if self._in_order else "".join([board.marks[at] for at in self._order])
        return marks.replace(MARKS[1], self._second)

    def _tops(self, view: View) -> range:
        """Each shift of the learnt lines that keeps them within `view`, from the bottom up."""
        return range(len(view) - 1 - self.strips[-1].line, -self.strips[0].line - 1, -1)

    def _drawn(self, view: View) -> Iterator[str]:
        for top in self._tops(view):
            drawn = ""
            for strip, known in zip(self.strips, self._known_lines):
                line = view[top + strip.line]
                if line not in known:
                    known[line] = self._read_row(strip, line)
                row = known[line]
                if row is None:
                    break
                drawn += row
            else:
                if drawn.count(UNKNOWN) <= _MOST_UNKNOWN:
                    yield drawn

    def _read_row(self, strip: Strip, line: str) -> str | None:
        cells = strip.read(line)
        return "".join(self._meanings.get(text, UNKNOWN) for text in cells) if cells else None

    def _surroundings(self) -> list[str]:
        near = self.blank[max(self.strips[0].line - 3, 0) : self.strips[-1].line + 3]
        return [line for line in near if line and not WORD.search(line)]
