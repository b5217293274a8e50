"""The rows `invalid-cell` and `taken-cell`: each bad entry that is mishandled costs its share.

Single entries come first. Harder ones could only repeat their faults, so they are tried only for a
row with none, and then hold a third of it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...cases import Script
from ...game.board import MARKS
from ...reading import prompts, screen
from ...result import Check, Evidence
from ...sandbox.run import Run
from ...support.text import count, listing
from ..driver import does
from ..watch.slips import Fault, Finding, Slipper
from ..watch.trials import Trials
from . import evidence, probes
from .evidence import Charge
from .probes import OFF, TAKEN

ROWS = (OFF, TAKEN)
_FAULTS = {  # its check's id, what it does, and the share of credit that it keeps
    Fault.ACCEPTED: ("accepted", "accepts {}", 0),
    Fault.BROKE: ("broke", "{how} on {}", 0),
    Fault.QUITS: ("quits", "quits on {}", 1 / 3),
    Fault.TURN_LOST: ("turn-lost", "loses the turn of a player who types {}", 0.5),
    Fault.RETRY_MISPLACED: (
        "retry-misread",
        "refuses {}, but puts the next try in the wrong place",
        0.5,
    ),
    Fault.SPOILS_GAME: ("spoils-game", "refuses {}, but the game then goes wrong", 0.5),
    Fault.UNCLEAR: ("unclear", "answers {} in a way that we could not follow", 0),
}
_LEAST_COST = 0.1
_MAX_LOOPS = 20
_ORDINALS = {2: "second", 3: "third", 4: "fourth", 5: "fifth"}


class Tried(NamedTuple):
    trials: Trials
    finding: Finding
    harder: bool

    @property
    def row(self) -> str:
        return probes.row_of(self.trials, self.finding.slip.bad[-1])

    @property
    def miss(self) -> probes.Miss:
        return probes.miss(self.trials, self.finding.slip.bad[-1])


def try_all(sizes: Sequence[Trials], scripts: Sequence[Script]) -> list[Tried]:
    """Every bad entry that is worth trying, on the smallest board first."""
    slippers = [(trials, Slipper(trials.watcher, trials.endings)) for trials in sizes]
    singles = _without_commands(_try_singles(slippers))
    layout = sizes[0].driver.layout
    if layout and len(set(layout.marks)) < 2:
        # With no turn to lose, a mark that lands out of sight looks like a silent refusal.
        return [each for each in singles if each.finding.fault or each.finding.objected]
    faults = {each.row: each.finding.fault for each in singles if each.finding.fault}
    sound = {each.row for each in singles} - faults.keys()
    harder = []
    for trials, slipper in slippers if sizes[0].driver.program.loops < _MAX_LOOPS else ():
        slips = probes.harder(trials, sound, thorough=trials is sizes[0])
        for slip in (*slips, *probes.scripted(trials, scripts)):
            if all(probes.row_of(trials, cell) in sound for cell in slip.bad):
                harder.append(Tried(trials, slipper.attempt(slip), True))
    # One that leads into the other row's fault is charged there, once.
    harder = [each for each in harder if each.finding.fault not in faults.values()]
    return _unrefused_as_accepted(_without_commands([*singles, *harder]))


def _try_singles(slippers: Sequence[tuple[Trials, Slipper]]) -> list[Tried]:
    tried: list[Tried] = []
    rows, limit = set(ROWS), slippers[0][0].driver.program.loops + _MAX_LOOPS
    for trials, slipper in slippers:
        for slip in probes.singles(trials, rows, thorough=not tried):
            if trials.driver.program.loops < limit:
                tried.append(Tried(trials, slipper.attempt(slip), False))
        # Where nothing is refused on the smallest board, larger ones would only repeat that.
        rows = {each.row for each in tried if not each.finding.fault}
    return tried


def charge(row: str, tried: Sequence[Tried], name: str) -> list[Charge]:
    """The row's checks. There are none if no game went far enough to try an entry in."""
    own = [each for each in tried if each.row == row]
    weights = _weights(own)
    failed = [each for each in own if each.finding.fault]
    passed = [each for each in own if not each.finding.fault]
    checks = []
    if passed:
        message = f"Refuses {_what(passed[0].trials, row)} in {count(len(passed), 'game')}."
        weight = sum(w for each, w in zip(own, weights) if not each.finding.fault)
        checks.append(
            Charge(
                Check(
                    f"{row}/refused", row, "pass", message, weight, evidence=evidence_of(passed[0])
                )
            )
        )
    if failed:
        shares = [w for each, w in zip(own, weights) if each.finding.fault]
        checks.append(_failure(failed, shares, passed, name))
    return checks


def _without_commands(tried: list[Tried]) -> list[Tried]:
    """A number off the board may be a key that quits or pauses, which is no fault.

    It is one if the screen offers it, or if it is too low and no entry past the end is treated so.
    """

    def is_command(each: Tried) -> bool:
        cell, fault = each.finding.slip.bad[-1], each.finding.fault
        if not fault or each.row != OFF or fault is Fault.BROKE:
            return False
        driver = each.trials.driver
        if min(cell) >= 0:  # a menu has such numbers too, so only the move's own prompt counts
            typed = driver.spell(cell, 0, tuple(driver.dialect.places))
            number = max((int(key) for key in typed if key.isdigit()), default=0)
            prompt = screen.plain(driver.play(each.finding.slip.control.moves[:1]).run.printed[-1])
            return fault is not Fault.ACCEPTED and prompts.offers(number, prompt)
        number = driver.dialect.base - each.miss.by
        alike = (t for t in tried if t.row == OFF and min(t.finding.slip.bad[-1]) >= 0)
        alone = fault in (Fault.QUITS, Fault.UNCLEAR) and all(
            t.finding.fault is not fault for t in alike
        )
        return alone or (number in (0, -1) and prompts.offers(number, driver.opening_text))

    return [each for each in tried if not is_command(each)]


def _unrefused_as_accepted(tried: list[Tried]) -> list[Tried]:
    """A mark that lands out of sight, or on its own kind, only looks like a lost turn.

    It was accepted if such entries visibly are, or if no word was said and others get one.
    """
    taken = {each.row for each in tried if each.finding.fault in (Fault.ACCEPTED, Fault.BROKE)}
    objects = any(each.finding.objected and not each.finding.fault for each in tried)

    def judged(each: Tried) -> Tried:
        finding = each.finding
        own = each.row == TAKEN and _holder(each) == MARKS[finding.slip.turn % 2]
        unseen = each.row == OFF or not each.trials.driver.layout
        silent = unseen and not finding.objected and (objects or each.row in taken)
        if finding.fault is Fault.TURN_LOST and (silent or (own and TAKEN in taken)):
            return each._replace(finding=replace(finding, fault=Fault.ACCEPTED))
        return each

    return list(map(judged, tried))


def _weights(tried: Sequence[Tried]) -> list[float]:
    """An entry that misses by one is the likeliest to be typed, and counts for more."""
    raw = [3 if not t.harder and t.row == OFF and t.miss.by == 1 else 1 for t in tried]
    harder = sum(each.harder for each in tried)
    singles = sum(raw) - harder
    if not harder:
        return [weight / singles for weight in raw]
    return [1 / 3 / harder if t.harder else 2 / 3 * w / singles for t, w in zip(tried, raw)]


def _failure(failed: list[Tried], shares: list[float], passed: list[Tried], name: str) -> Charge:
    """One check, for the fault that explains the others."""
    faults = [each.finding.fault or Fault.UNCLEAR for each in failed]
    worst = min(faults, key=lambda fault: (_FAULTS[fault][2], -faults.count(fault), fault.value))
    if worst is Fault.UNCLEAR:  # a fault that is proved explains a muddle
        worst = min(faults, key=lambda fault: fault.value)
    shown = min((each for each in failed if each.finding.fault is worst), key=_length)
    label, form, least = _FAULTS[worst]
    cause = form.format(_what(shown.trials, shown.row), how=does(shown.finding.run))
    if len(set(faults)) > 1:
        tally = f"{len(failed)} of {len(failed) + len(passed)}" if passed else f"all {len(failed)}"
        scope = _scope(failed, passed, hedge="")
        message = f"Your {name} {cause}. It mishandles {tally} such entries{scope}."
    else:
        message = f"Your {name} {cause}{_scope(failed, passed, hedge=', in some games')}."
    credits = [least if f is Fault.UNCLEAR else _FAULTS[f][2] for f in faults]
    credit = sum(share * each for share, each in zip(shares, credits)) / sum(shares)
    doubt = worst is Fault.UNCLEAR
    check = Check(
        f"{shown.row}/{label}",
        shown.row,
        "review" if doubt else "fail",
        message,
        max(sum(shares), _LEAST_COST),
        round(credit, 6),
        cause,
        evidence_of(shown),
        proposed=1 if doubt else None,
    )
    return Charge(check, shown.trials.driver.call(shown.finding.run.keys))


def _length(each: Tried) -> tuple[int, ...]:
    slip = each.finding.slip
    typed = slip.turn + len(slip.bad) + each.finding.moves_after
    unseen = each.finding.fault is Fault.ACCEPTED and each.finding.moves_after > 0
    return unseen, each.trials.rules.rows, typed, each.miss.by if each.row == OFF else 0


def _what(trials: Trials, row: str) -> str:
    if trials.rules.gravity:
        return "a column off the board" if row == OFF else "a full column"
    return "a cell off the board" if row == OFF else "a taken cell"


def _scope(failed: list[Tried], passed: list[Tried], hedge: str) -> str:
    """What sets the failed entries apart from the others. `hedge` is said if nothing does."""
    if not passed:
        return ""
    for form, feature in _features(failed[0].row, failed[0].trials):
        values, others = list(dict.fromkeys(map(feature, failed))), set(map(feature, passed))
        if all(values) and not others.intersection(values):
            return ", " + form.format(listing(values, "or"))
    first, *later = sorted({each.finding.slip.turn for each in failed})
    if later and first > max(each.finding.slip.turn for each in passed):
        return f", from move {first + 1} on"
    return hedge


def _features(row: str, trials: Trials) -> Iterator[tuple[str, Callable[[Tried], str]]]:
    labels = trials.watcher.players.labels
    if row == OFF:
        yield "when it is {}", lambda each: each.miss.side
        yield "when its number has {}", lambda each: "two digits" if _has_two_digits(each) else ""
        yield "when it misses by {}", lambda each: "one" if each.miss.by == 1 else "more than one"
    elif not trials.rules.gravity:
        yield "when {} holds it", lambda each: labels[MARKS.index(_holder(each))]
    yield "{}", lambda each: "" if each.finding.slip.turn else "on the first move"
    yield "when {} types it", lambda each: labels[each.finding.slip.turn % 2]
    yield "on {}", lambda each: each.trials.rules.name
    yield (
        "when it is the {} bad entry in a row",
        lambda t: _ORDINALS.get(len(t.finding.slip.bad), ""),
    )
    yield "{}", _after_the_other_kind
    yield "{}", lambda each: "just before the game's last move" if _is_last(each) else ""


def _after_the_other_kind(each: Tried) -> str:
    kinds = [probes.row_of(each.trials, cell) for cell in each.finding.slip.bad[-2:]]
    if len(set(kinds)) < 2:
        return ""
    return f"straight after {_what(each.trials, kinds[0])}"


def _has_two_digits(each: Tried) -> bool:
    keys = each.trials.driver.spell(each.finding.slip.bad[-1], 0)
    return bool(re.search(r"(?<!-)\b\d\d\b", " ".join(keys)))


def _holder(each: Tried) -> str:
    slip = each.finding.slip
    return each.trials.driver.board(slip.control.moves[: slip.turn])[slip.bad[-1]]


def _is_last(each: Tried) -> bool:
    slip = each.finding.slip
    return slip.control.board.finished and slip.turn == len(slip.control.moves) - 1


def evidence_of(each: Tried) -> Evidence:
    watcher, finding = each.trials.watcher, each.finding
    (control, turn, bad), labels = finding.slip, watcher.players.labels
    later = control.moves[turn:][: finding.moves_after if finding.fault else None]
    taken = "full" if each.trials.rules.gravity else "taken"
    notes = {cell: taken if each.trials.rules.holds(cell) else "off the board" for cell in bad}
    before = watcher.driver.board(control.moves[:turn])
    drawn_before = evidence.picture(watcher, (), before)
    position = watcher.driver.board([*control.moves[:turn], *later])
    picture = evidence.picture(watcher, finding.view, position)
    overwritten = finding.fault is Fault.ACCEPTED and each.row == TAKEN and picture != drawn_before
    return Evidence(
        board=picture,
        highlight=tuple(tuple(cell) for cell in bad if each.trials.rules.holds(cell)),
        moves=(
            *evidence.moves(watcher, control.moves[:turn]),
            *(evidence.move(watcher, cell, turn, notes[cell]) for cell in bad),
            *evidence.moves(watcher, later, turn),
        ),
        expected=f"the entry is refused, {labels[turn % 2]} tries again, and the game goes on",
        actual=_actual(each, finding.run),
        detail=f"Before: {drawn_before}\nAfter:  {picture}" if overwritten else "",
        steps=finding.run.steps(),
        ending=finding.run.ending,
    )


def _actual(each: Tried, run: Run) -> str:
    watcher, fault = each.trials.watcher, each.finding.fault
    waiter = watcher.players.labels[1 - each.finding.slip.turn % 2]
    sights = {
        None: "",
        Fault.ACCEPTED: "took it as a move",
        Fault.TURN_LOST: f"gave the next move to {waiter}",
        Fault.RETRY_MISPLACED: "marked a cell other than the one typed next",
    }
    if fault in sights:
        return sights[fault]
    said = watcher.routine.new(screen.plain(run.printed[-1]).split("\n"))
    return evidence.what_it_did(run, said)
