"""The planned games of one board, each with what went wrong in it."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from ...game import games
from ...game.board import MARKS
from ...game.composer import Moves
from ..driver import Driver
from .endings import TIE, Endings, Said, truth
from .watcher import Outcome, State, Watcher

_MAX_LOOPS = 8


class Fault(enum.Enum):
    BROKE = "broke"
    MISPLACED = "misplaced"
    REFUSED = "refused"
    FALSE_WIN = "false-win"
    EARLY_TIE = "early-tie"
    EARLY_END = "early-end"
    MISSED_WIN = "missed-win"
    TIE_FOR_WIN = "tie-for-win"
    WRONG_WINNER = "wrong-winner"
    NO_VERDICT = "no-verdict"
    PLAYS_ON = "plays-on"
    TWO_VERDICTS = "two-verdicts"
    NO_TIE = "no-tie"
    SILENT_TIE = "silent-tie"
    UNCLEAR = "unreadable"  # no fault of the program's: a person must look


# The fault, by what was said instead: after a win, after a tie, and while the game should go on.
_FAULTS = {
    Said.NOTHING: (Fault.NO_VERDICT, Fault.SILENT_TIE, Fault.EARLY_END),
    Said.TIE: (Fault.TIE_FOR_WIN, None, None),
    Said.A_WINNER: (Fault.WRONG_WINNER, Fault.FALSE_WIN, Fault.FALSE_WIN),
    Said.BOTH: (Fault.TWO_VERDICTS, Fault.TWO_VERDICTS, Fault.FALSE_WIN),
    Said.UNCLEAR: (Fault.UNCLEAR, Fault.UNCLEAR, Fault.EARLY_END),
}


@dataclass(frozen=True)
class Trial:
    moves: Moves  # as planned
    topic: str  # see `games.topic`; for a scripted game, its file's name
    outcome: Outcome
    fault: Fault | None
    recovers: bool = False  # it named a winner too soon, but played on and ended rightly


class Trials:
    def __init__(self, driver: Driver, planned: Iterable[Moves], scripts: Mapping[str, Moves]):
        self.driver, self.rules, self.watcher = driver, driver.rules, Watcher(driver)
        plans = [(moves, games.topic(driver.board(moves))) for moves in planned]
        plans += [(moves, f"{name}.game") for name, moves in scripts.items()]
        played, looping = [], set()
        for moves, topic in plans:
            if topic not in looping:
                played.append(self._play(moves, topic))
                if played[-1][2].run.state == "cpu" and driver.program.loops > _MAX_LOOPS:
                    looping.add(topic)
        self.endings = Endings(self.watcher, [outcome for _, _, outcome in played])
        trials = [self._judged(*each) for each in played]
        missed = (trial for trial in trials if trial.fault is Fault.MISSED_WIN)
        self._unseen = {line for trial in missed for line in trial.outcome.board.won_lines()}
        self.all = [self._explained(trial) for trial in trials]

    def attempt(self, moves: Moves) -> Trial:
        """One more game, judged like the others."""
        topic = games.topic(self.driver.board(moves))
        return self._explained(self._judged(moves, topic, self.watcher.watch(moves)))

    def _play(self, moves: Moves, topic: str) -> tuple[Moves, str, Outcome]:
        """A win is steered round a cell that is refused, so that its own line is still tested."""
        outcome, won = self.watcher.watch(moves), self.driver.board(moves).won_lines()
        layout, last = self.driver.layout, outcome.moves[-1]
        if outcome.state is State.REFUSED and layout and won and last not in layout.spots:
            for cell in (c for c in layout.spots if c not in moves and last not in won[0].cells):
                other = tuple(cell if each == last else each for each in moves)
                same = self.driver.board(other).won_lines() == won
                if same and games.is_game(self.rules, other):
                    return self._play(other, topic)
        return moves, topic, outcome

    def _explained(self, trial: Trial) -> Trial:
        """A line that it never sees gives a tie on a full board, which is no second mistake."""
        board = trial.outcome.board
        like_a_tie = trial.fault in (Fault.TIE_FOR_WIN, Fault.NO_VERDICT) and board.full
        if like_a_tie and self._unseen.issuperset(board.won_lines()):
            return replace(trial, fault=Fault.MISSED_WIN)
        return trial

    def _judged(self, moves: Moves, topic: str, outcome: Outcome) -> Trial:
        turn = self.endings.false_claim(outcome)
        if turn is not None:
            cut = self.watcher.watch(moves[: turn + 1])
            return Trial(moves, topic, cut, Fault.FALSE_WIN, not self._fault(outcome))
        fault = self._fault(outcome)
        if fault and outcome.misdrawn:  # from there on, it was playing another game than ours
            cut = self.watcher.watch(moves[: outcome.misdrawn[0] + 1])
            return Trial(moves, topic, cut, Fault.MISPLACED)
        return Trial(moves, topic, outcome, fault)

    def _fault(self, outcome: Outcome) -> Fault | None:
        expected = truth(outcome.board)
        if outcome.state is State.REFUSED:
            return Fault.REFUSED
        if outcome.state is State.BROKE:  # what follows the verdict is only advice
            idle = outcome.run.state in ("signalled", "cpu")
            if not idle or not self._speaks(outcome, expected):
                return Fault.BROKE
        if not expected:
            return None if outcome.state is State.OPEN else self._early(outcome)
        if outcome.state is State.OPEN:
            if self._announces(outcome, expected):
                return Fault.PLAYS_ON
            if expected != TIE and self.endings.read(outcome).win:  # so the win was not missed
                wrong = self.endings.instead_of(outcome, expected) is Said.A_WINNER
                return Fault.WRONG_WINNER if wrong else Fault.PLAYS_ON
            return Fault.NO_TIE if expected == TIE else Fault.MISSED_WIN
        said = self.endings.instead_of(outcome, expected)
        return _FAULTS[said][expected == TIE] if said else None

    def _announces(self, outcome: Outcome, expected: str | None) -> bool:
        if not expected or not self._speaks(outcome, expected):
            return False
        return self.endings.instead_of(outcome, expected) is None

    def _speaks(self, outcome: Outcome, expected: str | None) -> bool:
        """Whether it gives a verdict, or names the winner in words that only this turn has."""
        reading = self.endings.read(outcome)
        return reading.verdict or reading.named == expected

    def _early(self, outcome: Outcome) -> Fault | None:
        """The fault of a game that stopped with no line and with cells left, if it is one."""
        board, reading = outcome.board, self.endings.read(outcome)
        if len(free := board.free()) == 1:  # it may play the forced last move itself
            forced = board.put(free[0], MARKS[len(outcome.moves) % 2])
            if self._announces(outcome, truth(forced)):
                return None
        if outcome.run.waiting and not reading.verdict and not self.endings.is_familiar(outcome):
            return Fault.UNCLEAR  # it may not be over at all
        if said := self.endings.instead_of(outcome, TIE):
            if reading.win and reading.plain:
                return Fault.FALSE_WIN
            return _FAULTS[said][2] if reading.named or self.endings.anonymous else Fault.EARLY_END
        if not board.winnable():
            return None
        return Fault.EARLY_TIE if reading.tie else Fault.EARLY_END
