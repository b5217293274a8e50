"""Playing a game beside the rules' own board: when it stopped, and what was said and drawn.

A game is over when the program exits or takes no further move.
"""

from __future__ import annotations

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...game import games
from ...game.board import MARKS, Board
from ...game.composer import Moves
from ...game.rules import Cell
from ...reading import screen, words
from ...reading.layout import UNKNOWN, View
from ...sandbox.run import Run
from ..driver import Detour, Driver, Game, Lens
from . import players
from .routine import Routine

_MOST_SAID = 40  # lines


class State(enum.Enum):
    OPEN = "it plays on"
    OVER = "the game has ended"
    REFUSED = "the last move was not played"
    BROKE = "it crashed or ran away"


@dataclass(frozen=True)
class Outcome:
    moves: Moves  # up to the one on which it stopped
    board: Board  # after them, by the rules
    state: State
    said: tuple[str, ...]  # lines of the last turn that no ordinary turn has
    run: Run
    view: View  # of the last turn
    drawn: bool  # the last turn shows `board`
    undrawn: tuple[int, ...]  # turns after which play went on without the right board
    misdrawn: tuple[int, ...]  # turns that show a board which the game has never had
    claims: tuple[tuple[int, str], ...]  # (turn, words) of talk of a win before anyone had won

    def is_seen_from(self, turn: int) -> bool:
        """Whether the right board is shown on this turn or a later one, or the game ends."""
        earlier = range(turn, len(self.moves) - 1)
        ended = self.state is State.OVER or self.board.finished
        return self.drawn or ended or any(at not in self.undrawn for at in earlier)


class _Turn(NamedTuple):
    lines: list[str]
    view: View
    said: tuple[str, ...]
    drawn: bool


class Watcher:
    def __init__(self, driver: Driver) -> None:
        self.driver = driver
        self.routine = Routine(driver)
        self.players = players.learn(driver)
        self._opening_gists = set(map(words.gist, driver.opening_text.split("\n")))
        self._claims: dict[str, list[str]] = {}
        self._refusals = self._learn_refusals()

    def watch(self, moves: Sequence[Cell], detour: Detour | None = None) -> Outcome:
        driver, moves = self.driver, tuple(moves)
        game = driver.play(moves, detour)
        if driver.dialect.between and game.run.waiting and not self.routine.new(game.lines(-1)):
            game = driver.play(moves, detour, driver.between(len(moves) - 1))
        board, state, at = Board.empty(driver.rules), State.BROKE, 0
        turn = _Turn([], [], (), False)
        undrawn, misdrawn, claims = list[int](), list[int](), list[tuple[int, str]]()
        for at, cell in enumerate(moves[: len(game.spans)]):
            board = board.put(cell, MARKS[at % 2])
            turn = self._look(game, at, board)
            state = self._state(game, moves, at, detour, turn)
            if not turn.drawn and self._is_foreign(turn.view, moves[: at + 1]):
                misdrawn.append(at)
            if state is not State.OPEN:
                break
            heard = self._heard(turn.lines)
            if (heard or (driver.layout and not turn.drawn)) and not board.finished:
                claims += [(at, each) for each in heard]
                undrawn += [at] if driver.layout and not turn.drawn else []
        run, said = game.until(at), turn.said
        if state is State.OVER and not words.is_verdict(said):
            said += self._routine_verdicts(turn.lines)
        if state is State.OVER and run.waiting and not words.is_verdict(said):
            run, said = self._after_a_pause(run, said)
        return Outcome(
            moves[: at + 1],
            board,
            state,
            said[:_MOST_SAID],
            run,
            turn.view,
            turn.drawn,
            tuple(undrawn),
            tuple(misdrawn),
            tuple(claims),
        )

    def _look(self, game: Game, at: int, board: Board) -> _Turn:
        lines = game.lines(at)
        view = lines if game.lens is Lens.TEXT else game.view(at)
        return _Turn(lines, view, self.routine.new(lines), self.driver.shows(view, board))

    def _heard(self, lines: list[str]) -> list[str]:
        heard = []
        for line in lines:
            if line not in self._claims:
                self._claims[line] = list(filter(None, map(words.claim, self.driver.phrases(line))))
            heard += self._claims[line]
        return heard

    def _is_foreign(self, view: View, moves: Moves) -> bool:
        """Whether a board is drawn that can be read in full, and is none of the game's so far."""
        shown = [board for board in self.driver.boards(view) if UNKNOWN not in board.marks]
        earlier = (self.driver.board(moves[:count]) for count in range(len(moves)))
        return bool(shown) and not any(self.driver.shows(view, board) for board in earlier)

    def _state(
        self, game: Game, moves: Moves, at: int, detour: Detour | None, turn: _Turn
    ) -> State:
        """How things stand after the move at `at`."""
        layout = self.driver.layout
        placed = turn.drawn and layout is not None and moves[at] in layout.spots
        asks = self.routine.asks_for_move(turn.lines)
        if placed and asks and not turn.said and not game.ended_in(at):
            return State.OPEN
        if game.ended_in(at) and game.run.broke:
            return State.BROKE
        verdict = words.is_verdict(turn.said)
        if not placed and not verdict and self._refusals & set(map(words.gist, turn.said)):
            return State.REFUSED
        if game.ended_in(at):
            return State.OVER
        if verdict and not asks and self.driver.board(moves[: at + 1]).finished:
            return State.OVER
        tested = self._by_another_move(moves[: at + 1], moves[at + 1 :], detour, turn, placed)
        chatter = placed and not self.driver.board(moves[: at + 1]).finished  # such as a hint
        return tested or (State.OPEN if asks and (chatter or not verdict) else State.OVER)

    def _by_another_move(
        self, moves: Moves, planned: Moves, detour: Detour | None, turn: _Turn, placed: bool
    ) -> State | None:
        """In doubt, type one more move, and see whose mark it makes on which board."""
        driver, at = self.driver, len(moves) - 1
        if not driver.layout:
            return None
        before, after = driver.board(moves[:-1]), driver.board(moves)
        mover, waiter = MARKS[at % 2], MARKS[1 - at % 2]
        empty = Board.empty(driver.rules)
        free = after.playable() or empty.playable()[:1]  # on a full board, only in another game
        options = [c for c in (*planned[:1], *free) if c in driver.layout.spots]
        for cell in list(dict.fromkeys(options))[:2]:
            view = driver.play([*moves, cell], detour).view(at + 1)
            if not after.full and driver.shows(view, after.put(cell, waiter)):
                return State.OPEN
            first = empty.landing(cell.column) if driver.rules.gravity else cell
            if at and turn.said and any(driver.shows(view, empty.put(first, m)) for m in MARKS):
                return State.OVER  # it has begun another game
            if not placed and (at or not turn.said) and driver.shows(view, before.put(cell, mover)):
                return State.REFUSED
        return None

    def _routine_verdicts(self, lines: list[str]) -> tuple[str, ...]:
        """Lines that name a winner though ordinary turns have them too, if the opening has not."""
        readings = ((line, words.read([line], self.players.names)) for line in lines)
        named = (line.strip() for line, reading in readings if reading.winners and reading.plain)
        return tuple(line for line in named if words.gist(line) not in self._opening_gists)

    def _after_a_pause(self, run: Run, said: tuple[str, ...]) -> tuple[Run, tuple[str, ...]]:
        """The run with its verdict, if that comes only after Enter."""
        later = self.driver.type([*run.keys, "", ""])
        lines = screen.of_steps(later.printed[len(run.printed) :]).split("\n")
        more = self.routine.new(lines)
        return (later, (*said, *more)) if words.is_verdict(more) else (run, said)

    def _learn_refusals(self) -> set[str]:
        """What it says of bad entries, to know it when it says so of a good one."""
        rules, layout = self.driver.rules, self.driver.layout
        quiet, beyond = games.quiet(rules), Cell(rules.rows, rules.columns)
        first = next((cell for cell in quiet if layout and cell in layout.spots), quiet[0])
        gists = set()
        for moves in [(beyond,)] if rules.gravity else [(beyond,), (first, first)]:
            game = self.driver.play(moves)
            said = self.routine.new(game.lines(-1)) if len(game.spans) == len(moves) else ()
            plain = self.routine.new(self.driver.play([first]).lines(0))
            if not words.is_verdict(said):
                gists |= set(map(words.gist, said)) - set(map(words.gist, plain))
        return gists - {""}
