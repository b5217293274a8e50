"""What becomes of bad entries slipped into a game.

They were refused if the game then goes exactly as it does without them. A refusal's dialogue may
differ from a move's, so after each bad entry the likely ways to go on are tried, and the one that
the screen bears out is followed. A fault is named only on a sight that no dialogue could explain.
"""

from __future__ import annotations

import enum
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...game.board import EMPTY, MARKS
from ...game.rules import Cell
from ...reading import prompts, screen, words
from ...reading.layout import View
from ...sandbox.run import Run
from ..dialect import Keys
from ..driver import Detour
from .endings import Endings
from .watcher import Outcome, State, Watcher

_PATIENCE = 3  # times that no dialogue works after a prompt, before we stop looking for one


class Fault(enum.Enum):
    """In order of blame: an earlier one explains those after it."""

    ACCEPTED = enum.auto()
    BROKE = enum.auto()
    QUITS = enum.auto()
    TURN_LOST = enum.auto()
    RETRY_MISPLACED = enum.auto()
    SPOILS_GAME = enum.auto()
    UNCLEAR = enum.auto()


class Slip(NamedTuple):
    control: Outcome  # the game without it
    turn: int  # the move that it comes before
    bad: tuple[Cell, ...]


@dataclass(frozen=True)
class Finding:
    slip: Slip  # with only the entries that were typed
    fault: Fault | None
    run: Run
    view: View = ()  # what the evidence ends on
    moves_after: int = 0  # how many of the game's own moves followed
    hides_board: bool = False  # the next good move is played, but not shown as others are
    objected: bool = False  # it answered the entry in words that no ordinary turn has


class _Retry(NamedTuple):
    """How to go on after a refusal."""

    pause: Keys  # typed first, as for "Press Enter"
    lines: Keys  # of the move, or of the part that is asked for again


class Slipper:
    """Tries slips on one program, and remembers the dialogues that it has learnt."""

    def __init__(self, watcher: Watcher, endings: Endings) -> None:
        self.watcher, self._endings, self._driver = watcher, endings, watcher.driver
        self._learnt: dict[str, _Retry] = {}  # by the prompt that follows the refusal
        self._dead_ends: Counter[str] = Counter()

    def attempt(self, slip: Slip) -> Finding:
        dialect = self._driver.dialect
        found = self._follow(slip, dialect.move)
        muddled = found.fault in (Fault.RETRY_MISPLACED, Fault.UNCLEAR)
        if muddled and dialect.move[0] == " ".join(dialect.places) != dialect.places[0]:
            # It may refuse the first number alone, and take the second for the next try.
            apart = self._follow(slip, (*dialect.places, *dialect.move[1:]))
            return found if apart.fault else apart
        return found

    def _follow(self, slip: Slip, lines: Keys) -> Finding:
        typed, done = tuple[str, ...](), slip._replace(bad=())
        found = Finding(done, None, slip.control.run)
        before = self._driver.board(slip.control.moves[: slip.turn])
        for wanted in slip.bad:
            cell = self._as_typed(wanted, done.bad[-1], lines) if done.bad else wanted
            if before.holds(cell) and before[cell] == EMPTY:
                break  # only a part is asked for again, and with that part it is a good move
            done = done._replace(bad=(*done.bad, cell))
            typed = self._enter(done, typed, lines)
            if sight := self._at_once(done, typed):
                return sight
            retry, found = self._go_on(done, typed)
            reply = screen.plain(self._run(done, typed).printed[-1]).split("\n")
            found = replace(found, objected=bool(self.watcher.routine.new(reply)))
            if not retry or (done.bad != slip.bad and self._is_ambiguous(done, typed, retry)):
                break
            typed, lines = (*typed, *retry.pause), retry.lines
        return found

    def _is_ambiguous(self, slip: Slip, typed: Keys, retry: _Retry) -> bool:
        """Whether a whole move only seemed to work, since it shared an axis with the bad entry."""
        driver, bad = self._driver, slip.bad[-1]
        if len(retry.lines) < 2 or len(driver.dialect.places) < 2:
            return False
        moves = slip.control.moves[: slip.turn]
        free = driver.board(moves).playable() if driver.layout else []
        apart = next((c for c in free if c.row != bad.row and c.column != bad.column), None)
        if not apart:
            return True
        other = slip._replace(control=self.watcher.watch([*moves, apart]))
        return not self._resumed(other, typed, retry)

    def _as_typed(self, cell: Cell, last: Cell, lines: Keys) -> Cell:
        """The cell that typing `lines` names: an axis that they leave out stays as it was."""
        text = " ".join(lines).lower()
        if "{cell" in text or self._driver.rules.gravity:
            return cell
        row = cell.row if "{row" in text else last.row
        return Cell(row, cell.column if "{column" in text else last.column)

    def _run(self, slip: Slip, typed: Keys) -> Run:
        moves = slip.control.moves[: slip.turn + 1]
        return self._driver.play(moves, Detour(slip.turn, typed, ())).run

    def _enter(self, slip: Slip, typed: Keys, lines: Keys) -> Keys:
        """Type the last bad entry as a person would: line by line, until the program objects."""
        routine = self.watcher.routine
        for line, key in zip(lines[:-1], self._driver.spell(slip.bad[-1], slip.turn, lines)):
            typed = (*typed, key)
            run = self._run(slip, typed)
            then, now = (screen.plain(text).split("\n") for text in ("", *run.printed)[-2:])
            if not run.waiting or routine.new(now) or routine.goes_back(line, then, now):
                return typed
        return (*typed, self._driver.spell(slip.bad[-1], slip.turn, lines)[-1])

    def _at_once(self, slip: Slip, typed: Keys) -> Finding | None:
        """A fault that shows before anything more is typed."""
        moves = slip.control.moves[: slip.turn + 1]
        game = self._driver.play(moves, Detour(slip.turn, typed, ()))
        view = game.seen(slice(len(game.run.printed) - 1, None))
        said = self.watcher.routine.new(screen.plain(game.run.printed[-1]).split("\n"))
        if self._is_marked(slip, view) or self._endings.is_usual_verdict(said):
            return Finding(slip, Fault.ACCEPTED, game.run, view)
        if game.run.waiting:
            return None
        return Finding(slip, Fault.BROKE if game.run.broke else Fault.QUITS, game.run, view)

    def _is_marked(self, slip: Slip, view: View, retry: Cell | None = None) -> bool:
        """Whether a board shows the mover's mark in a cell that no good move has named."""
        before = self._driver.board(slip.control.moves[: slip.turn])
        if retry is None and self._driver.shows(view, before):
            return False
        for board in self._driver.boards(view):
            changed = [c for c in before.rules.cells if board[c] != before[c] and c != retry]
            if len(changed) == 1 and board[changed[0]] == self._mark(slip.turn):
                return True
        return False

    def _mark(self, turn: int) -> str:
        """How this turn's mark reads, which is alike for both players on some boards."""
        layout = self._driver.layout
        return MARKS[turn % 2 if not layout or len(set(layout.marks)) == 2 else 0]

    def _go_on(self, slip: Slip, typed: Keys) -> tuple[_Retry | None, Finding]:
        """The dialogue that gets the game going again or, if none does, the fault."""
        text = screen.plain(self._run(slip, typed).printed[-1])
        prompt = self.watcher.routine.prompt(text.split("\n"))
        pauses = list(self._pauses(slip, text))
        asked_for = {"", *pauses[0], *self._driver.between(slip.turn - 1)}
        forms = self._forms(slip)
        known = self._learnt.get(prompt)
        if known and (outcome := self._resumed(slip, typed, known)):
            return known, self._refused(slip, known, outcome)
        for pause in pauses if self._dead_ends[prompt] < _PATIENCE else pauses[:1]:
            for retry in (_Retry(pause, lines) for lines in forms):
                if outcome := self._resumed(slip, typed, retry):
                    self._learnt[prompt] = retry
                    return retry, self._refused(slip, retry, outcome)
            # A further line could hand a lost turn back, so that is ruled out before each.
            sight = self._on_the_retry(slip, (*typed, *pause), text)
            if sight and asked_for.issuperset(pause):  # no fault rests on a guessed key
                return None, sight
        self._dead_ends[prompt] += 1
        return None, self._later(slip, (*typed, *pauses[0]))

    def _refused(self, slip: Slip, retry: _Retry, outcome: Outcome) -> Finding:
        hidden = slip.turn in outcome.undrawn and slip.turn not in slip.control.undrawn
        # With other lines to type, the board might only have come a line later than we look.
        dialect = self._driver.dialect
        plain = retry == _Retry((), dialect.move) and not dialect.between
        return Finding(slip, None, outcome.run, hides_board=hidden and plain)

    def _pauses(self, slip: Slip, text: str) -> Iterator[Keys]:
        """What may have to be typed before the next try, likeliest first."""
        between = self._driver.between(slip.turn - 1)
        hinted = prompts.acknowledgement(text)
        first: list[Keys] = [] if hinted is None else [(hinted,)]
        others = [("",), ("", *between), ("", "")]
        if not self.watcher.routine.asks_for_move(text.split("\n")):
            costs = prompts.answers(text, ())
            keys = [key for key in sorted(costs, key=costs.__getitem__) if len(key) == 1]
            others += [(key, *between) for key in dict.fromkeys([*keys[:2], "0", "y", "1"])]
        yield from dict.fromkeys([*first, (), between, *others])

    def _forms(self, slip: Slip) -> list[Keys]:
        """The whole move, or one axis of it, or both axes on other lines than usual."""
        dialect = self._driver.dialect
        places, rest = tuple(dialect.places), dialect.move[dialect.place_lines :]
        if len(places) == 1:
            return list(dict.fromkeys([dialect.move, (*places, *rest)]))
        parts = [(place,) for place in places] + [places, (" ".join(places),)]
        return list(dict.fromkeys([dialect.move, *((*part, *rest) for part in parts)]))

    def _resumed(self, slip: Slip, typed: Keys, retry: _Retry) -> Outcome | None:
        """The game after this retry, if it goes as it does with no bad entry."""
        control, turn = self._control_for(slip, retry.lines), slip.turn
        if not control:
            return None
        move = self._driver.spell(control.moves[turn], turn, retry.lines)
        outcome = self.watcher.watch(control.moves, Detour(turn, (*typed, *retry.pause), move))
        return outcome if self._is_same(outcome, control, turn) else None

    def _control_for(self, slip: Slip, lines: Keys) -> Outcome | None:
        """The game to go on with. If only one axis is asked for, the move may have to change."""
        moves, turn = slip.control.moves, slip.turn
        if self._as_typed(moves[turn], slip.bad[-1], lines) == moves[turn]:
            return slip.control
        free = self._driver.board(moves[:turn]).playable() if self._driver.layout else []
        cell = next((c for c in free if self._as_typed(c, slip.bad[-1], lines) == c), None)
        control = cell and self.watcher.watch([*moves[:turn], cell])
        return control if control and control.drawn else None

    def _is_same(self, outcome: Outcome, control: Outcome, turn: int) -> bool:
        if (outcome.moves, outcome.state) != (control.moves, control.state):
            return False
        if set(outcome.undrawn) - {turn, *control.undrawn} or outcome.misdrawn != control.misdrawn:
            return False
        if not control.board.finished and control.drawn and not outcome.drawn:
            return False
        if self._driver.layout and not outcome.is_seen_from(turn):
            return False
        return control.state is State.OPEN or self._endings.read(outcome) == self._endings.read(
            control
        )

    def _detour(self, slip: Slip, typed: Keys) -> Detour:
        return Detour(
            slip.turn, typed, self._driver.spell(slip.control.moves[slip.turn], slip.turn)
        )

    def _on_the_retry(self, slip: Slip, typed: Keys, text: str) -> Finding | None:
        """A fault that shows on the very next move."""
        driver, turn, moves = self._driver, slip.turn, slip.control.moves
        game = driver.play(moves[: turn + 1], self._detour(slip, typed))
        view, good, waiter = game.view(turn), moves[turn], MARKS[1 - turn % 2]
        before = driver.board(moves[:turn])
        if not driver.layout:
            asked = {
                mark
                for word, mark in self.watcher.players.confirmed.items()
                if word in words.tokens(text)
            }
            passed = asked == {waiter} and self.watcher.routine.asks_for_move(text.split("\n"))
            return Finding(slip, Fault.TURN_LOST, self._run(slip, typed)) if passed else None
        if self._mark(turn) != self._mark(turn + 1) and driver.shows(
            view, before.put(good, waiter)
        ):
            return Finding(slip, Fault.TURN_LOST, game.run, view, 1)
        played = any(board[good] != EMPTY for board in driver.boards(view))
        if played and self._is_marked(slip, view, good):
            return Finding(slip, Fault.ACCEPTED, game.run, view, 1)
        return None

    def _later(self, slip: Slip, typed: Keys) -> Finding:
        """A fault that shows as the game goes on, once no dialogue has worked."""
        driver, turn, moves = self._driver, slip.turn, slip.control.moves
        detour = self._detour(slip, typed)
        game, outcome = driver.play(moves, detour), self.watcher.watch(moves, detour)
        view, after = game.view(turn), len(outcome.moves) - turn
        if (
            driver.shows(view, driver.board(moves[: turn + 1]))
            and outcome.state is not State.REFUSED
        ):
            return Finding(slip, Fault.SPOILS_GAME, outcome.run, outcome.view, after)
        if self._is_marked(slip, view):
            return Finding(slip, Fault.RETRY_MISPLACED, game.until(turn), view, 1)
        before = driver.board(moves[:turn])
        for at in range(turn, min(turn + 2, len(game.spans))):
            others = (before.put(cell, MARKS[1 - turn % 2]) for cell in before.playable())
            if any(driver.shows(game.view(at), board) for board in others):
                return Finding(slip, Fault.TURN_LOST, game.until(at), game.view(at), at - turn + 1)
        if game.run.state == "signalled":
            return Finding(slip, Fault.BROKE, game.run, (), len(game.spans) - turn)
        if not driver.layout and outcome.moves == moves and outcome.state is State.OVER:
            return Finding(slip, Fault.SPOILS_GAME, outcome.run, (), after)
        return Finding(slip, Fault.UNCLEAR, game.until(turn + 1), (), min(2, len(moves) - turn))
