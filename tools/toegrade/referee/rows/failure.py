"""One check for the games that share a fault: shrink first, and then word the sentence."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from ...game import games
from ...game.board import Board
from ...game.composer import Moves
from ...result import Check
from ...support.text import listing, some
from ..driver import does
from ..watch.trials import Fault, Trial, Trials
from ..watch.watcher import Outcome
from . import evidence, scopes
from .evidence import Charge

_ON_A_WIN = {
    Fault.MISSED_WIN: "misses {}",
    Fault.WRONG_WINNER: "names the wrong winner for {}",
    Fault.TIE_FOR_WIN: "calls a tie for {}",
    Fault.NO_VERDICT: "stops without naming the winner after {}",
    Fault.PLAYS_ON: "announces the winner but plays on after {}",
    Fault.TWO_VERDICTS: "gives two different verdicts for {}",
}
_TOO_SOON = {
    Fault.FALSE_WIN: ("names a winner", "when nobody has a line"),
    Fault.EARLY_TIE: ("calls a tie", "while the game can still be won"),
    Fault.EARLY_END: ("stops", "before the game is over"),
}
_OTHERS = {
    Fault.NO_TIE: "does not report a tie when no cell is left",
    Fault.SILENT_TIE: "stops without reporting a tie when no cell is left",
    Fault.PLAYS_ON: "announces a tie but asks for another move",
    Fault.TWO_VERDICTS: "gives two different verdicts for a tie",
    Fault.REFUSED: "refuses a free cell that is on the board",
    Fault.MISPLACED: "draws a board that does not match the moves typed",
    Fault.UNCLEAR: "ends a game in words that we could not read for certain",
}
_SHRINK_TRIES = 120
_FEW = 3  # failed games, among which a scripted one is worth naming


def charge(row: str, trials: Trials, failed: list[Trial], name: str, sizes: str = "") -> Charge:
    """`name` is the program's, and `sizes` says on which of several boards it happens."""
    shortest = min(failed, key=lambda each: len(each.outcome.moves))
    shown = _shrink(trials, shortest)
    assert shown.fault
    said = cause(trials, [*failed, shown], search=True)
    message = f"Your {name} {said}{sizes}. {_tally(trials, failed, shown, said)}".strip()
    proof = evidence.of_game(trials.watcher, shown.outcome, _expected(trials, shown))
    doubt = shown.fault is Fault.UNCLEAR
    check = Check(
        f"{row}/{shown.fault.value}",
        row,
        "review" if doubt else "fail",
        message,
        cause=said,
        evidence=proof,
        proposed=1 if doubt and shown.outcome.board.finished else None,
    )
    return Charge(check, trials.driver.call(shown.outcome.run.keys))


def cause(trials: Trials, failed: list[Trial], search: bool = False) -> str:
    """The fault as a phrase. With `search`, more games are played to test its scope."""
    fault, how = failed[0].fault, does(failed[-1].outcome.run)
    assert fault
    wins = [trial for trial in failed if trial.outcome.board.winners()]
    if fault in _ON_A_WIN and wins:
        failed = wins
    elif fault in _OTHERS:
        return _OTHERS[fault]
    played, ends = list(trials.all), [trial.outcome for trial in failed]
    if search and not trials.driver.program.loops:
        played += map(trials.attempt, _more_games(trials, ends))
    ends += [trial.outcome for trial in played if trial.fault is fault and trial not in failed]
    if fault is Fault.PLAYS_ON and not all(trials.endings.read(end).win for end in ends):
        return f"plays on after {_which_wins(trials, ends, played)}"
    if fault in _ON_A_WIN:
        return _ON_A_WIN[fault].format(_which_wins(trials, ends, played))
    if fault is Fault.BROKE and all(end.board.winners() for end in ends):
        return f"{how} on {_which_wins(trials, ends, played)}"
    return _too_soon(fault, how, ends, [_last_good_board(trials, trial) for trial in played])


def _too_soon(fault: Fault, how: str, ends: list[Outcome], survived: list[Board]) -> str:
    verb, otherwise = _TOO_SOON.get(fault, (how, "during a legal game"))
    if all(end.board.full and not end.board.winners() for end in ends):
        return f"{verb} when the game is a tie"
    when = scopes.of_early_ends(ends, survived)
    if when and fault is Fault.EARLY_TIE:
        return f"{verb} {when}, {otherwise}"
    return f"{verb} {when or otherwise}"


def _which_wins(trials: Trials, ends: list[Outcome], played: list[Trial]) -> str:
    ends = [end for end in ends if end.board.winners()]
    rest = [t for t in played if t.outcome.board.winners() and t.outcome not in ends]
    # A win that is missed, or that crashes, says nothing of how wins are announced.
    passed = [t.outcome for t in rest if t.fault not in (Fault.MISSED_WIN, Fault.BROKE)]
    others = len(passed) < len(rest)
    scope = scopes.of_wins(ends, passed, trials.watcher.players.labels)
    if scope is None or (others and not scope):
        return "some wins"
    return f"a win {scope}" if scope else "every win"


def _last_good_board(trials: Trials, trial: Trial) -> Board:
    """The last position after which it rightly played on."""
    outcome = trial.outcome
    going = not trial.fault and outcome.moves == trial.moves and not outcome.board.finished
    return outcome.board if going else trials.driver.board(outcome.moves[:-1])


def _more_games(trials: Trials, failed: Sequence[Outcome]) -> Iterator[Moves]:
    """Other ways to win on the lines that failed, and games at random."""
    rules, chance = trials.rules, Random(1)
    lines = dict.fromkeys(line for end in failed for line in end.board.won_lines())
    for line, player, spare in itertools.product(list(lines)[:6], (0, 1), (0, 1, 2)):
        cells = line.cells[spare:] + line.cells[:spare]
        if moves := games.win(rules, cells, player, chance, spare):
            yield moves
    yield from games.random_games(rules, 24, seed=2)


def _tally(trials: Trials, failed: list[Trial], shown: Trial, said: str) -> str:
    if len(failed) == len(trials.all) or said.endswith("every win"):
        return ""
    sentence = f"{len(failed)} of {len(trials.all)} games show{'s' * (len(failed) == 1)} it"
    scripts = [trial.topic for trial in failed if trial.topic.endswith(".game")]
    if scripts and len(failed) <= _FEW:
        sentence += f", among them {some(scripts, 3)}"
    if said.endswith("some wins") and shown.outcome.board.winners():
        lines = (line for trial in failed for line in trial.outcome.board.won_lines()[:1])
        kinds = [f"{count} {kind}" for kind, count in Counter(e.kind for e in lines).items()]
        return f"{sentence}: {listing(kinds)}. This one is {scopes.where(shown.outcome)}."
    return f"{sentence}."


def _expected(trials: Trials, trial: Trial) -> str:
    board = trial.outcome.board
    if trial.fault in (Fault.REFUSED, Fault.MISPLACED):
        return "the move is played in the cell that was typed"
    if board.winners():
        winner = trials.watcher.players.labels[(len(trial.outcome.moves) - 1) % 2]
        return f"the game ends and {winner} is named the winner"
    return "the game ends and a tie is reported" if board.full else "the game goes on"


def _shrink(trials: Trials, trial: Trial) -> Trial:
    """Drop moves for as long as the same fault shows."""
    tries = _SHRINK_TRIES if trial.outcome.run.state != "cpu" else 0
    while tries:
        for moves in _shorter(trials, trial.outcome):
            tries -= 1
            smaller = trials.attempt(moves)
            if smaller.fault is trial.fault:
                trial = smaller
                break
            if not tries:
                break
        else:
            break
    return trial


def _shorter(trials: Trials, outcome: Outcome) -> Iterator[Moves]:
    """The game less one move of each player, or less its first move, with the same kind of end."""
    moves, rules = outcome.moves, trials.rules
    earlier = range(len(moves) - 1)
    candidates = [moves[1:]] if len(moves) > 1 else []
    for one, two in itertools.product(earlier[::2][::-1], earlier[1::2][::-1]):
        kept = [
            [c for at, c in enumerate(moves) if at % 2 == p and at not in (one, two)]
            for p in (0, 1)
        ]
        candidates.append(tuple(kept[at % 2][at // 2] for at in range(len(moves) - 2)))
    for cells in candidates:
        shorter = _fallen(trials, cells) if rules.gravity else cells
        same_end = trials.driver.board(shorter).finished == outcome.board.finished
        if same_end and games.is_game(rules, shorter):
            yield shorter


def _fallen(trials: Trials, cells: Moves) -> Moves:
    """The same columns, each mark as low as it can now fall."""
    heights: Counter[int] = Counter()
    fallen = []
    for cell in cells:
        heights[cell.column] += 1
        fallen.append(cell._replace(row=trials.rules.rows - heights[cell.column]))
    return tuple(fallen)
