"""A program, its dialect and the rules: all that is needed to type a game and see each turn."""

from __future__ import annotations

import enum
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..game import games
from ..game.board import Board
from ..game.rules import Cell, Rules
from ..reading import screen
from ..reading.layout import Layout, View
from ..sandbox.run import Run
from ..sandbox.running import Call, RunningProgram
from .dialect import Dialect, Keys

CPU_BUDGET = 30  # seconds for all of one program's games


class OutOfTime(Exception):
    """The program is too slow to referee, or stopped without reading. That calls for review."""

    def __init__(self, run: Run) -> None:
        self.run = run


def does(run: Run) -> str:
    """How a run ended, in few words that follow "your program" and can take a time after them."""
    return {"cpu": "never finishes", "output": "never stops printing"}.get(run.state, run.how)


class Lens(enum.Enum):
    """How output is turned into the lines in which a board is looked for."""

    TEXT = enum.auto()
    TERMINAL = enum.auto()  # it draws with cursor moves, so a terminal is emulated
    COLOUR = enum.auto()  # only their colours tell its marks apart


class Detour(NamedTuple):
    """Entries that should be refused, typed before one of a game's moves."""

    turn: int
    keys: Keys
    retry: Keys  # that move, as the program asks for it after a refusal


@dataclass
class Game:
    run: Run
    spans: list[slice]  # for each turn that was begun, its part of `run.printed`
    lens: Lens

    def ended_in(self, turn: int) -> bool:
        return not self.run.waiting and turn >= len(self.spans) - 1

    def lines(self, turn: int) -> list[str]:
        """The text printed from the first key of this turn's move until the next move."""
        return screen.of_steps(self.run.printed[self.spans[turn]]).split("\n")

    def view(self, turn: int) -> View:
        return self.seen(self.spans[turn]) if turn < len(self.spans) else []

    def seen(self, steps: slice) -> View:
        """What could be seen during a part of `run.printed`."""
        if self.lens is Lens.TERMINAL:
            return "\n".join(self._screens[steps]).split("\n")
        render = screen.tinted if self.lens is Lens.COLOUR else screen.plain
        return render("\n".join(self.run.printed[steps])).split("\n")

    def until(self, turn: int) -> Run:
        return self.run.until(self.spans[turn].stop - 1) if turn < len(self.spans) else self.run

    @functools.cached_property
    def _screens(self) -> list[str]:
        return list(screen.emulate(self.run.steps()))


@dataclass(frozen=True)
class Driver:
    program: RunningProgram
    dialect: Dialect
    rules: Rules
    layout: Layout | None = None  # None where no board can be read
    lens: Lens = Lens.TEXT

    @functools.cached_property
    def opening(self) -> Keys:
        return self.dialect.keys(self.dialect.opening, self.rules)

    def call(self, keys: Sequence[str]) -> Call:
        return Call(tuple(keys), arguments=self.dialect.keys(self.dialect.arguments, self.rules))

    def type(self, keys: Sequence[str]) -> Run:
        """Start the program afresh, and type these lines."""
        run = self.program.run(self.call(keys))
        if self.program.cpu_used > CPU_BUDGET or run.state == "stalled":
            raise OutOfTime(run)
        return run

    def start(self) -> Run:
        return self.type(self.opening)

    @functools.cached_property
    def opening_text(self) -> str:
        """All that is printed before the first move."""
        return screen.of_steps(self.start().printed)

    def play(self, moves: Sequence[Cell], detour: Detour | None = None, then: Keys = ()) -> Game:
        """Type a game. The keys in `then` count as part of its last turn."""
        keys, spans = self._script(moves, detour, then)
        run = self.type(keys)
        return Game(run, [span for span in spans if span.start < len(run.printed)], self.lens)

    def keys(self, moves: Sequence[Cell]) -> list[str]:
        """All the lines of a game, from the opening on."""
        return self._script(moves, None, ())[0]

    def _script(
        self, moves: Sequence[Cell], detour: Detour | None, then: Keys
    ) -> tuple[list[str], list[slice]]:
        keys, spans = list(self.opening), []
        for turn, cell in enumerate(moves):
            move = self.spell(cell, turn)
            if detour and detour.turn == turn:
                keys += detour.keys
                move = detour.retry
            start = len(keys) + 1
            keys += move
            if turn == len(moves) - 1:
                keys += then
            elif self.dialect.between:
                keys += self.between(turn)
            spans.append(slice(start, len(keys) + 1))
        return keys, spans

    def spell(self, cell: Cell, turn: int, lines: Keys = ()) -> Keys:
        if lines:
            return self.dialect.spell(cell, self.rules, turn, lines)
        if (cell, turn % 2) not in self._spelled:
            self._spelled[cell, turn % 2] = self.dialect.spell(cell, self.rules, turn)
        return self._spelled[cell, turn % 2]

    def between(self, turn: int) -> Keys:
        """What is typed after this turn's move, if the game goes on."""
        return self.dialect.keys(self.dialect.between, self.rules, turn + 1)

    @functools.cached_property
    def one_character(self) -> bool:
        """Whether each part of a move is a single key, so that 12 is no cell at all."""
        if self.dialect.one_character or not self.program.executable.may_skip_enter:
            return self.dialect.one_character
        moves = games.quiet(self.rules)[:2]
        joined = self.type([*self.opening, "".join(self.keys(moves)[len(self.opening) :])])
        return self.shows(Game(joined, [], self.lens).seen(slice(-1, None)), self.board(moves))

    def board(self, moves: Sequence[Cell]) -> Board:
        return Board.after(self.rules, moves)

    def shows(self, view: View, board: Board) -> bool:
        return self.layout is not None and self.layout.shows(view, board)

    def boards(self, view: View) -> list[Board]:
        return self.layout.boards(view) if self.layout else []

    def phrases(self, line: str) -> list[str]:
        """A line's words, set apart from any row of the board that they run into."""
        return self.layout.without_rows(line) if self.layout else [line]

    @functools.cached_property
    def _spelled(self) -> dict[tuple[Cell, int], Keys]:
        return {}
