"""The row `board`: every cell shown, one row to a line, before each move after the first.

A board that we cannot read is no fault. One is proved where two positions print the same.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...game import games
from ...game.composer import Moves
from ...reading import prompts, screen, words
from ...result import Check
from ..watch.trials import Fault, Trials
from ..watch.watcher import State
from . import evidence, refusals
from .evidence import Charge
from .refusals import Tried

ROW = "board"
_AT_MOST = 0.75  # of the row, for a board with any fault
_NOT_EVERY_TURN = "does not show the current board before every move"
_NOT_IN_ROWS = "does not draw one row to a line"


def charge(sizes: Sequence[Trials], name: str) -> list[Charge]:
    """Each size is an equal share, and a cause that several have is reported once."""
    charges: dict[str, Charge] = {}
    for trials in sizes:
        row = _Row(trials, name, "" if trials is sizes[0] else f", on {trials.rules.name}")
        found = row.by_layout() if trials.driver.layout else row.by_contrast()
        if first := charges.get(found.check.id):
            found = first._replace(check=replace(first.check, weight=first.check.weight + 1))
        charges[found.check.id] = found
    return list(charges.values())


def after_refusals(tried: Sequence[Tried], name: str) -> list[Charge]:
    """A further share, for a board that is left out after a move that took a second try."""
    hiding = next((each for each in tried if each.finding.hides_board), None)
    if not hiding or any(each.finding.fault for each in tried):
        return []
    cause = "does not show the board after a move that follows a refusal"
    shown = replace(refusals.evidence_of(hiding), expected="the board is shown after every move")
    check = Check(
        f"{ROW}/after-refusal", ROW, "fail", f"Your {name} {cause}.", 1, 0.5, cause, shown
    )
    return [Charge(check, hiding.trials.driver.call(hiding.finding.run.keys))]


class _Row:
    def __init__(self, trials: Trials, name: str, size: str) -> None:
        self._trials, self._name, self._size = trials, name, size
        self._driver, self._watcher = trials.driver, trials.watcher
        self._quiet = games.quiet(trials.rules)

    def by_layout(self) -> Charge:
        layout, rules = self._driver.layout, self._trials.rules
        assert layout
        if hidden := self._hidden_cells():
            credit = _AT_MOST * len(layout.spots) / len(rules.cells)
            return self._fail(
                "cells-missing", "leaves some cells off the board it draws", credit, hidden
            )
        if len(layout.spots) == len(rules.cells) and not layout.aligned:
            return self._fail("not-in-rows", _NOT_IN_ROWS, 0.5, self._quiet[:2])
        if len(layout.marks) == 2 and layout.marks[0] == layout.marks[1]:
            return self._fail(
                "same-mark", "draws both players' moves alike", 1 / 3, self._quiet[:2]
            )
        outcomes = [t.outcome for t in self._trials.all if t.fault is not Fault.MISPLACED]
        gaps = [each.moves[: turn + 1] for each in outcomes for turn in each.undrawn]
        if moves := min(gaps, key=len, default=()):
            outcome = self._watcher.watch(moves)
            share = len(gaps) / sum(max(len(each.moves) - 1, 1) for each in outcomes)
            credit = min(max(1 - share, 0), _AT_MOST)
            if len(moves) - 1 in outcome.misdrawn:
                return self._fail(
                    "wrong", "draws a board that does not match the moves", credit, moves
                )
            if self._hides_last(moves):
                return self._fail("not-every-turn", _NOT_EVERY_TURN, credit, moves)
            return self._unreadable(moves)
        message = f"{rules.name}: every cell is shown on every turn."
        shown = evidence.of_game(self._watcher, outcomes[0]) if outcomes else None
        return Charge(Check(f"{ROW}/size-{rules.rows}", ROW, "pass", message, evidence=shown))

    def by_contrast(self) -> Charge:
        quiet = self._quiet
        if not self._driver.play(quiet[:5]).run.waiting:
            return self._unreadable(quiet[:2])
        spare = next(c for c in reversed(self._driver.board(()).playable()) if c not in quiet[:5])
        stale = [n for n in (1, 2, 3, 4) if self._hides_last(quiet[:n])]
        forgets = [
            n for n in (2, 3, 4) if self._looks(quiet[:n]) == self._looks((spare, *quiet[1:n]))
        ]
        if len(forgets) == 3:
            return self._fail("none", "draws no board of the moves during play", 0, quiet[:2])
        if stale or forgets:
            credit = max(1 - len({*stale, *forgets}) / 4, 0.25)
            return self._fail(
                "not-every-turn", _NOT_EVERY_TURN, credit, quiet[: (stale or forgets)[0]]
            )
        swapped = (quiet[1], quiet[0], quiet[3], quiet[2], quiet[4])
        if self._looks(quiet[:5]) == self._looks(swapped):
            return self._fail("same-mark", "draws both players' moves alike", 1 / 3, quiet[:2])
        if all(self._is_short(self._looks(quiet[:n])) for n in (1, 2)):
            return self._fail("not-in-rows", _NOT_IN_ROWS, 0.5, quiet[:2])
        return self._unreadable(quiet[:4])

    def _hidden_cells(self) -> Moves:
        """The shortest game that plays a cell with no place. A refused cell is not hidden."""
        layout = self._driver.layout
        assert layout
        for trial in sorted(self._trials.all, key=lambda trial: len(trial.moves)):
            moves = trial.outcome.moves
            turn = next((at for at, c in enumerate(moves) if c not in layout.spots), None)
            if turn is not None and trial.fault not in (Fault.REFUSED, Fault.MISPLACED):
                outcome = self._watcher.watch(moves[: turn + 1])
                before = self._watcher.watch(moves[:turn]).view if turn else layout.blank
                unchanged = prompts.wordless(filter(None, before)) == prompts.wordless(outcome.view)
                if outcome.state is State.OPEN and outcome.drawn and unchanged:
                    return outcome.moves
        return ()

    def _hides_last(self, moves: Moves) -> bool:
        """Whether the turn prints the same when its move is another."""
        others = [cell for cell in self._driver.board(moves[:-1]).playable() if cell != moves[-1]]
        return any(self._looks(moves) == self._looks((*moves[:-1], cell)) for cell in others[-2:])

    def _looks(self, moves: Moves) -> str:
        game = self._driver.play(moves, then=self._driver.between(len(moves) - 1))
        printed = "".join(game.run.printed[game.spans[-1]]) if game.spans else ""
        # What is too short for a board may still echo the move.
        return words.without_echo(printed) if self._is_short(printed) else printed

    def _is_short(self, printed: str) -> bool:
        lines = [line for line in printed.split("\n") if line.strip()]
        return len(lines) < self._trials.rules.rows and "\x1b" not in printed

    def _fail(self, label: str, cause: str, credit: float, moves: Moves) -> Charge:
        outcome = self._watcher.watch(moves)
        shown = evidence.of_game(self._watcher, outcome)
        printed = screen.frames(shown.steps)[-1].strip("\n")[-600:]
        shown = replace(
            shown,
            board="",
            highlight=(),
            expected="a board with these moves on it, one row to a line",
            actual="printed what follows" if printed.strip() else "printed nothing",
            detail=printed,
        )
        message = f"Your {self._name} {cause}{self._size}."
        check = Check(f"{ROW}/{label}", ROW, "fail", message, 1, credit, cause, shown)
        return Charge(check, self._driver.call(outcome.run.keys))

    def _unreadable(self, moves: Moves) -> Charge:
        cause = "draws a board that we could not read"
        check = self._fail("unreadable", cause, 0, moves).check
        return Charge(replace(check, status="review", proposed=1))
