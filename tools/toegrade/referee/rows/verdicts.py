"""The rows `win-detection` and `size-N`: the right verdict after every move.

`win-detection` is judged on the smallest board. Each topic has a share of it, and loses in
proportion to its failed games. A larger size is charged only for mistakes of a new kind, as long as
most of its lines are still recognised as wins.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...game import games
from ...game.rules import Line
from ...result import Check
from ...support.text import count, listing
from ..watch.trials import Fault, Trial, Trials
from . import evidence, failure
from .evidence import Charge

ROW = "win-detection"
_TOPICS = {
    "across": ("wins along each row", 4),
    "down": ("wins down each column", 4),
    "falling": ("wins on the diagonal from top left", 3),
    "rising": ("wins on the diagonal from top right", 3),
    games.TIES: ("ties", 3),
    games.NEAR_MISSES: ("near misses, which must not end the game", 3),
}
_WHERE_MARKS_FALL = {games.TIES: 2, games.NEAR_MISSES: 4}  # ties are rare there: a tenth
_HALF_DONE = (Fault.PLAYS_ON, Fault.NO_VERDICT, Fault.SILENT_TIE)  # it saw that the game was over
_SEES_THE_WIN = (None, Fault.WRONG_WINNER, Fault.TWO_VERDICTS, Fault.UNCLEAR, *_HALF_DONE)
_ENDS_EARLY = (Fault.FALSE_WIN, Fault.EARLY_TIE, Fault.EARLY_END)
_LEAST_COST = 0.1  # of a row, for a fault that only a few games show
_MOST_LINES = 0.75


def sees_a_win(trials: Trials) -> bool:
    """Whether it ever stops or speaks for a win. Giving every verdict at once does not count."""
    faults = {trial.fault for trial in trials.all if trial.outcome.board.winners()}
    return bool(faults.intersection(_SEES_THE_WIN) - {Fault.TWO_VERDICTS})


def first_row(smallest: Trials, larger: Sequence[Trials], name: str, sized: bool) -> list[Charge]:
    """The checks of `win-detection`. `sized` says whether the assignment has several boards."""
    unexplained = {kind for each in larger for t in each.all for kind in _kinds(t)[:1]}
    unexplained -= _known(smallest)
    if unexplained and not smallest.driver.program.loops:
        # Before calling a mistake new, look harder for it on the smallest board.
        more = map(smallest.attempt, games.random_games(smallest.rules, 150, seed=1))
        smallest.all += [trial for trial in more if unexplained.intersection(_kinds(trial)[:1])]
    checks, lost = _by_topic(ROW, smallest, smallest.all)
    for fault, weight in lost.items():
        failed = [trial for trial in smallest.all if trial.fault is fault]
        sizes = _sizes(smallest, larger, fault) if sized else ""
        checks.append(
            _weighed(failure.charge(ROW, smallest, failed, name, sizes), smallest, fault, weight)
        )
    return checks


def size_row(trials: Trials, smallest: Trials, first: Sequence[Charge], name: str) -> list[Charge]:
    """The checks of one size's row. `first` holds those of `win-detection`."""
    row, known = f"size-{trials.rules.rows}", _known(smallest)
    repeated = [trial for trial in trials.all if known.intersection(_kinds(trial))]
    new = [replace(trial, fault=None) if trial in repeated else trial for trial in trials.all]
    unseen = _unseen_lines(trials, repeated)
    share = 1 - sum(unseen.values())
    if share >= _MOST_LINES - 1e-9:
        checks, lost = _by_topic(row, trials, new, repeated)
        if repeated and not lost:
            checks.append(_kept(row, trials, smallest, share))
    else:
        message = f"{trials.rules.name}: {share:.0%} of the wins are recognised."
        checks = [Charge(Check(f"{row}/wins", row, "pass", message, share))] if share > 1e-9 else []
        lost = {**{trial.fault: 0.0 for trial in new if trial.fault}, **unseen}
    for fault, weight in lost.items():
        failed = _showing(fault, trials, repeated)
        said = failure.cause(trials, failed)
        same = next((each for each in first if each.check.cause == said), None)
        if same and failed[0] in repeated:
            checks.append(same.on(row, max(weight, _LEAST_COST)))
        else:
            charged = failure.charge(row, trials, failed, name, f", on {trials.rules.name}")
            checks.append(_weighed(charged, trials, fault, weight))
    return checks


def _showing(fault: Fault, trials: Trials, repeated: list[Trial]) -> list[Trial]:
    """The games with this fault that are new at this size or, if none is, all that have it."""
    failed = [trial for trial in trials.all if trial.fault is fault]
    return [trial for trial in failed if trial not in repeated] or failed


def _kinds(trial: Trial) -> list[tuple[object, ...]]:
    """What a failure may have in common with one at another size, the most telling first."""
    board, fault = trial.outcome.board, trial.fault
    if not fault:
        return []
    if fault in _ENDS_EARLY:
        return [("ends early",)]
    if fault is Fault.SILENT_TIE:
        return [(Fault.NO_TIE,)]
    if fault not in (Fault.MISSED_WIN, Fault.TIE_FOR_WIN):
        return [(fault,)]
    lines = board.won_lines()
    ways = ["two lines"] if len(lines) > 1 else []
    ways += ["last cell"] if board.full else []
    return [(Fault.MISSED_WIN, way) for way in (*ways, lines[0].direction)]


def _known(smallest: Trials) -> set[tuple[object, ...]]:
    return {kind for trial in smallest.all for kind in _kinds(trial)[:1]}


def _unseen_lines(trials: Trials, repeated: list[Trial]) -> dict[Fault, float]:
    """The share of the board's lines that each fault keeps from being recognised as wins."""
    by_line: dict[Line, list[Trial]] = defaultdict(list)
    for trial in trials.all:
        if len(lines := trials.driver.board(trial.moves).won_lines()) == 1:
            by_line[lines[0]].append(trial)
    unseen: dict[Fault, float] = defaultdict(float)
    for tried in by_line.values():
        # A game that a known fault cuts short says nothing of its line, unless all are.
        fair = [t for t in tried if t not in repeated or t.outcome.moves == t.moves] or tried
        for trial in fair:
            if trial.fault and trial.fault not in _SEES_THE_WIN and not trial.recovers:
                unseen[trial.fault] += 1 / len(fair) / len(by_line)
    return unseen


def _by_topic(
    row: str, trials: Trials, judged: list[Trial], excused: Sequence[Trial] = ()
) -> tuple[list[Charge], dict[Fault, float]]:
    """A check for each topic's right games, and the share of the row that each fault takes."""
    topics: dict[str, list[Trial]] = defaultdict(list)
    for trial in judged:
        topics[trial.topic].append(trial)
    shares = {topic: _share(topic, trials) for topic in topics}
    total = sum(shares.values())
    checks, lost, unearned = [], defaultdict[Fault, float](float), 0.0
    for topic, members in topics.items():
        each = shares[topic] / total / len(members)
        for trial in members:
            if trial.fault:
                lost[trial.fault] += each
        right = [trial for trial in members if not trial.fault]
        if topic == games.NEAR_MISSES and not sees_a_win(trials):
            unearned = each * len(right)  # with no win ever called, none is called falsely
        elif right:
            checks.append(_passed(row, trials, right, each * len(right), excused))
    if lost:
        lost[max(lost, key=lost.__getitem__)] += unearned
    return checks, lost


def _share(topic: str, trials: Trials) -> int:
    """A scripted game has none, but costs the least that any fault does if it fails."""
    usual = _TOPICS.get(topic, ("", 0))[1]
    return _WHERE_MARKS_FALL.get(topic, usual) if trials.rules.gravity else usual


def _passed(
    row: str, trials: Trials, right: list[Trial], weight: float, excused: Sequence[Trial]
) -> Charge:
    topic, wrong = right[0].topic, {trial.moves for trial in excused}
    title = _TOPICS.get(topic, (f"the scripted game {topic}",))[0]
    truly = [trial for trial in right if trial.moves not in wrong]
    message = f"{trials.rules.name}, {title}: {count(len(truly), 'game')} right"
    if len(truly) < len(right):
        message += f", and {len(right) - len(truly)} charged under {ROW}"
    shown = evidence.of_game(trials.watcher, truly[0].outcome) if truly else None
    name = f"game-{topic.removesuffix('.game')}" if topic not in _TOPICS else _IDS.get(topic, topic)
    return Charge(Check(f"{row}/{name}", row, "pass", f"{message}.", weight, evidence=shown))


_IDS = {"across": "rows", "down": "columns", "falling": "diagonal", "rising": "other-diagonal"}


def _kept(row: str, trials: Trials, smallest: Trials, share: float) -> Charge:
    message = (
        f"{trials.rules.name} keeps its points. What goes wrong there is charged once, under "
        f"{ROW}: {smallest.rules.name} shows it too, and {share:.0%} of the wins are recognised."
    )
    return Charge(Check(f"{row}/charged-once", row, "pass", message, 0))


def _weighed(charge: Charge, trials: Trials, fault: Fault, weight: float) -> Charge:
    credit = 0.5 if fault in _HALF_DONE and sees_a_win(trials) else 0
    least = 0 if fault is Fault.UNCLEAR and weight else _LEAST_COST
    return charge._replace(check=replace(charge.check, weight=max(weight, least), credit=credit))


def _sizes(smallest: Trials, larger: Sequence[Trials], fault: Fault) -> str:
    """On which boards the same words are true of the fault."""

    def causes() -> Iterator[tuple[str, str]]:
        for trials in (smallest, *larger):
            if failed := [trial for trial in trials.all if trial.fault is fault]:
                yield trials.rules.name, failure.cause(trials, failed)

    (name, said), *others = causes()
    names = [name, *(other for other, theirs in others if theirs == said)]
    return f", on {listing(names)}"
