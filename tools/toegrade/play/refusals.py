"""The rows `invalid-cell` and `taken-cell`.

A bad entry is slipped into a game that the program has already played. It was refused if the game
then goes exactly as it did before: the same boards, the same turns and the same ending. A refusal's
dialogue may differ from the usual one, so each likely form of it is tried. A fault is charged only
on a sight that no correct program could give, whatever its dialogue; anything else is `review`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..cases import Script
from ..model import Check, Status
from ..process.run import Run
from ..rules import EMPTY, MARKS, Board, Cell
from ..text import listing
from . import prompts, screen, words
from .observe import Outcome
from .table import Detour
from .verdicts import Judge, what_it_did

OFF, TAKEN = "invalid-cell", "taken-cell"
_FAULTS = {  # what it does, and the share of credit that it keeps
    "accepted": ("accepts {}", 0),
    "broke": ("{ending} on {}", 0),
    "quits": ("quits on {}", 1 / 3),
    "turn-lost": ("refuses {}, but the player loses the turn", 0.5),
    "retry-misread": ("refuses {}, but puts the next try in the wrong place", 0.5),
    "spoils-game": ("refuses {}, but the game then ends wrongly", 0.5),
    "unclear": ("answers {} in a way that we could not follow", 0),
}
Keys = tuple[str, ...]


class Probe(NamedTuple):
    row: str
    group: str  # each group is an equal share of the row
    control: Outcome
    turn: int
    bad: tuple[Cell, ...]


@dataclass(frozen=True)
class Finding:
    probe: Probe
    judge: Judge
    fault: str | None
    run: Run
    shown: int = 0  # how many of the game's moves after the bad entry the evidence needs


def probe_all(judges: Sequence[Judge], scripts: Sequence[Script]) -> list[Finding]:
    findings: list[Finding] = []

    def attempt(judge: Judge, probe: Probe) -> None:
        settled = (f.probe[:2] for f in findings if f.fault not in (None, "unclear"))
        if probe[:2] not in settled:  # one proven fault is all that a group can lose
            findings.append(_attempt(judge, probe))

    for judge in judges:
        for probe in _singles(judge):
            attempt(judge, probe)
    # Harder probes could only repeat a fault that a single entry shows.
    sound = {OFF, TAKEN} - {finding.probe.row for finding in findings if finding.fault}
    for judge in judges:
        sequences = _sequences(judge, sound) if judge.size == 3 else ()
        for probe in (*sequences, *_scripted(judge, scripts)):
            if probe.row in sound:
                attempt(judge, probe)
    return findings


def charge(row: str, findings: list[Finding]) -> list[Check]:
    groups: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.probe.row == row:
            groups[finding.probe.group].append(finding)
    if not groups:
        message = "No game went far enough to try a refusal in."
        return [Check(f"{row}/untested", row, "review", message, cause=message)]
    checks, failed = [], defaultdict[str, list[Finding]](list)
    for group, members in groups.items():
        faulty = [finding for finding in members if finding.fault]
        # A group counts once, for its worst proven fault.
        worst = min(
            faulty, key=lambda f: (f.fault == "unclear", _FAULTS[f.fault or ""][1]), default=None
        )
        if worst and worst.fault:
            failed[worst.fault].append(worst)
        else:
            name = f"{row}/{group.replace(' ', '-')}"
            checks.append(_check(name, "pass", f"Refuses a cell {group}.", members[0]))
    if len(failed) > 1:  # a proven fault explains a muddle in the same row
        muddled = failed.pop("unclear", [])
        next(iter(failed.values())).extend(muddled)
    for fault, members in failed.items():
        wording, credit = _FAULTS[fault]
        what = "a cell off the board" if row == OFF else "a taken cell"
        cause = wording.format(what, ending=members[0].run.ending.partition(" at ")[0])
        where = listing([finding.probe.group for finding in members], "or")
        message = f"Your toe {cause}" + (
            f" (a cell {where})." if len(members) < len(groups) else "."
        )
        check = _check(
            f"{row}/{fault}", "review" if fault == "unclear" else "fail", message, members[0]
        )
        checks.append(replace(check, weight=len(members), credit=credit, cause=cause))
    return checks


def _check(name: str, status: Status, message: str, finding: Finding) -> Check:
    probe, observer = finding.probe, finding.judge.observer
    moves, turn = probe.control.moves, probe.turn
    before = Board.after(finding.judge.size, moves[:turn])
    said = observer.new_lines(screen.plain(finding.run.printed[-1]))
    outcome = replace(probe.control, moves=moves[:turn], said=said, run=finding.run)
    evidence = observer.evidence(outcome)
    bad = [
        observer.move(c, turn, "taken" if before.holds(c) else "off the board") for c in probe.bad
    ]
    later = [observer.move(moves[at], at) for at in range(turn, len(moves))][: finding.shown]
    actual = {
        "accepted": "took it as a move",
        "turn-lost": f"gave the next move to {observer.name(turn + 1)}",
        "retry-misread": "marked a cell other than the one typed next",
    }
    evidence = replace(
        evidence,
        highlight=tuple(tuple(cell) for cell in probe.bad if before.holds(cell)),
        moves=(*evidence.moves, *bad, *later),
        expected=f"the entry is refused, {observer.name(turn)} tries again, and the game goes on",
        actual=actual.get(finding.fault or "", what_it_did(outcome)) if finding.fault else "",
    )
    return Check(name, probe.row, status, message, evidence=evidence)


def _controls(judge: Judge) -> list[Outcome]:
    """Games fit to slip a bad entry into, the soundest and shortest first."""
    trials = [
        t for t in judge.trials if t.outcome.how in ("over", "open") and len(t.outcome.moves) > 3
    ]
    if not judge.observer.table.layout:  # only the winner's name can then show whose turn it was
        trials = [t for t in trials if not t.fault and t.board.winners()]
    trials.sort(key=lambda t: (bool(t.fault), not t.board.finished, len(t.outcome.moves)))
    return [trial.outcome for trial in trials]


def _singles(judge: Judge) -> Iterator[Probe]:
    controls, size, dialect = _controls(judge), judge.size, judge.observer.table.dialect
    if not controls:
        return
    # With a retry away from the edges, a cell that wraps round lands on a free one, and shows.
    inner = [
        next(
            (c for c in controls if 0 < min(c.moves[turn]) <= max(c.moves[turn]) < size - 1),
            controls[0],
        )
        for turn in (0, 1)
    ]
    packed = "}{" in "".join(dialect.move[:1]) or "letter" in "".join(dialect.places).lower()
    # Where the syntax gives each axis one character, only one character is a cell at all.
    low = [-1][: dialect.base] if packed else [-1, -2, -7] if dialect.base else [-1, -6]
    high = [size, 8] if packed else [size, size + 3, 41]
    if size > 3:
        low, high = low[:1], high[:1]
    printed = screen.plain(controls[0].run.output)
    for at, index in enumerate([*low, *high]):
        turn = (at + size) % 2
        row, column = inner[turn].moves[turn]
        if len(dialect.places) == 1:
            number = index if index < 0 else size * size + index - size
            side = "before the first" if index < 0 else "past the last"
            sides = {side: Cell(*divmod(number, size))}
        else:
            sides = {
                "above the board" if index < 0 else "below the board": Cell(index, column),
                "left of the board" if index < 0 else "right of the board": Cell(row, index),
            }
        for side, cell in sides.items():
            if not prompts.is_command(" ".join(_off_part(judge, cell)), printed):
                yield Probe(OFF, side, inner[turn], turn, (cell,))
    for control in controls[: 2 if size == 3 else 1]:
        for turn, taken in ((1, 0), (2, 1), (2, 0), (3, 1)):
            owner = "that the opponent holds" if (turn - taken) % 2 else "that the mover holds"
            yield Probe(TAKEN, owner, control, turn, (control.moves[taken],))


def _off_part(judge: Judge, cell: Cell) -> Keys:
    """What is typed for the axis on which `cell` is off the board."""
    dialect = judge.observer.table.dialect
    axis = "row" if not 0 <= cell.row < judge.size else "column"
    places = [place for place in dialect.places if axis in place.lower()] or dialect.places
    return dialect.spell(cell, judge.size, 0, tuple(places))


def _sequences(judge: Judge, sound: set[str]) -> Iterator[Probe]:
    """Several bad entries in one turn, and bad entries in a game that fills the board."""
    controls = _controls(judge)
    full = [c for c in controls if len(c.moves) == judge.size**2 and c.how == "over"]
    for control, whole in [(c, False) for c in controls[:1]] + [(c, True) for c in full[:1]]:
        off, taken = Cell(judge.size, control.moves[2].column), control.moves[1]
        group = "in a game that fills the board" if whole else "twice running"
        yield Probe(OFF, group, control, 2, (off,) if whole else (off, off))
        yield Probe(TAKEN, group, control, 2, (taken,) if whole else (taken, taken))
        if len(sound) == 2 and not whole:
            yield Probe(OFF, "straight after a taken one", control, 2, (taken, off))
            yield Probe(TAKEN, "straight after one off the board", control, 2, (off, taken))


def legal_moves(script: Script) -> tuple[Cell, ...]:
    board = Board.empty(script.size)
    return tuple(dict.fromkeys(cell for cell in script.entries if board.holds(cell)))


def _scripted(judge: Judge, scripts: Sequence[Script]) -> Iterator[Probe]:
    for script in (script for script in scripts if script.size == judge.size):
        moves, turn = legal_moves(script), 0
        control = judge.observer.observe(moves)
        usable = control.how != "broke" and (judge.observer.table.layout or control.how == "over")
        for cell in script.entries if usable else ():
            if cell == moves[turn]:
                turn += 1
            elif turn < len(control.moves) and _can_type(judge, cell):
                row = TAKEN if cell in moves else OFF
                yield Probe(row, f"in the scripted game {script.name}", control, turn, (cell,))


def _can_type(judge: Judge, cell: Cell) -> bool:
    """Whether the dialect has a spelling that means this cell, and nothing else."""
    table = judge.observer.table
    if Board.empty(judge.size).holds(cell):
        return True
    if len(table.dialect.places) == 1:
        return not 0 <= cell.row * judge.size + cell.column < judge.size**2
    command = prompts.is_command(
        " ".join(_off_part(judge, cell)), screen.plain(table.start().output)
    )
    return not command and ("}{" not in table.dialect.move[0] or all(0 <= i < 9 for i in cell))


def _forms(judge: Judge, probe: Probe, pauses: Sequence[Keys]) -> Iterator[Detour]:
    """The likely dialogues: where a bad entry is cut short, and what is then asked for again."""
    table, size, turn = judge.observer.table, judge.size, probe.turn
    dialect, good = table.dialect, probe.control.moves[probe.turn]
    places, rest = tuple(dialect.places), dialect.move[dialect.place_lines :]

    def entries(cell: Cell, lines: Keys) -> list[Keys]:
        keys = dialect.spell(cell, size, turn, lines)
        named = len(lines) - len(rest)
        early = named > 1 and _off_axis(cell, size) in lines[0].lower()
        return list(dict.fromkeys([keys[:1]] * early + [keys[:named], keys]))

    def retries(cell: Cell) -> list[Keys]:
        only = [
            (p, *rest) for p in places if _off_axis(cell, size) in p.lower() and len(places) > 1
        ]
        reworded = [(*places, *rest), (" ".join(places), *rest)] if len(places) > 1 else []
        return list(dict.fromkeys([dialect.move, *only, *reworded]))

    def spell_out(bad: Sequence[Cell], lines: Keys, pause: Keys) -> Iterator[tuple[Keys, Keys]]:
        if not bad:
            yield (), dialect.spell(good, size, turn, lines)
            return
        for keys in entries(bad[0], lines):
            for again in retries(bad[0]):
                if len(keys) >= len(lines) - len(rest) or again == dialect.move:
                    for more, retry in spell_out(bad[1:], again, pause):
                        yield (*keys, *pause, *more), retry

    for pause in pauses:
        for keys, retry in dict.fromkeys(spell_out(probe.bad, dialect.move, pause)):
            yield Detour(turn, keys, retry)


def _off_axis(cell: Cell, size: int) -> str:
    return (
        "row"
        if not 0 <= cell.row < size
        else "column"
        if not 0 <= cell.column < size
        else "neither"
    )


def _attempt(judge: Judge, probe: Probe) -> Finding:
    observer, control = judge.observer, probe.control
    table = observer.table

    def proven(pauses: Sequence[Keys]) -> Finding | None:
        for detour in _forms(judge, probe, pauses):
            outcome = observer.observe(control.moves, detour)
            same_way = (outcome.moves, outcome.how) == (control.moves, control.how)
            same_words = judge.endings.read(outcome) == judge.endings.read(control)
            if same_way and same_words and set(outcome.undrawn) <= set(control.undrawn):
                return Finding(probe, judge, None, outcome.run, len(control.moves))
        return None

    between = table.between(probe.turn - 1)
    pauses = dict.fromkeys([between, ("",), ("", *between), ("", ""), ("y",), ("y", *between)])
    detour = _natural(judge, probe)
    return (
        proven([()])
        or (between and proven([between]))
        or _plain_fault(judge, probe, detour)
        or proven([pause for pause in pauses if pause])
        or _later_fault(judge, probe, detour)
    )


def _natural(judge: Judge, probe: Probe) -> Detour:
    """The bad entries as a person would type them: each stops where the program objects."""
    observer, table = judge.observer, judge.observer.table
    keys: list[str] = []
    moves = probe.control.moves[: probe.turn + 1]
    for cell in probe.bad:
        for key in table.dialect.spell(cell, judge.size, probe.turn):
            keys.append(key)
            run = table.play(moves, Detour(probe.turn, tuple(keys), ())).run
            if observer.new_lines(screen.plain(run.printed[-1])):
                break
        pause = prompts.acknowledgement(screen.plain(run.printed[-1])) if run.waiting else None
        keys += [] if pause is None else [pause]
    return Detour(probe.turn, tuple(keys), table.dialect.spell(moves[-1], judge.size, probe.turn))


def _plain_fault(judge: Judge, probe: Probe, detour: Detour) -> Finding | None:
    """A fault that shows at once, or on the very next move."""
    observer, table, turn = judge.observer, judge.observer.table, probe.turn
    moves = probe.control.moves[: turn + 1]
    game = table.play(moves, detour._replace(retry=()))
    run = game.run
    start = len(table.play(moves, Detour(turn, (), ())).run.printed)
    text = screen.plain("\n".join(run.printed[start:]))
    before, mover, waiter = (
        Board.after(judge.size, moves[:-1]),
        MARKS[turn % 2],
        MARKS[1 - turn % 2],
    )
    if run.broke:
        return Finding(probe, judge, "broke", run)
    marked = [before.put(cell, mover) for cell in before.free()]
    marked += [before.put(c, mover) for c in moves[:-1] if before[c] != mover]
    view = game.lines(start, len(run.printed))
    if any(table.shows(view, board) for board in marked) and not table.shows(view, before):
        return Finding(probe, judge, "accepted", run)
    if not run.waiting:
        return Finding(probe, judge, "quits", run)
    passed = "turn-lost" if observer.new_lines(text) else "accepted"
    for pause in dict.fromkeys([(), table.between(turn)]):
        retried = table.play(moves, detour._replace(keys=(*detour.keys, *pause)))
        for board in (before, *marked):
            if board[moves[-1]] == EMPTY and table.shows(
                retried.view(turn), board.put(moves[-1], waiter)
            ):
                return Finding(
                    probe, judge, passed if board is before else "accepted", retried.run, 1
                )
    asked = {observer.sure_of.get(word) for word in words.tokens(text)} - {None}
    if not table.layout and asked == {waiter} and observer.asks_for_move(text):
        return Finding(probe, judge, passed, run)
    return None


def _later_fault(judge: Judge, probe: Probe, detour: Detour) -> Finding:
    """A fault that shows as the game goes on, once no dialogue has worked."""
    observer, table, turn = judge.observer, judge.observer.table, probe.turn
    moves = probe.control.moves
    game, outcome = table.play(moves, detour), observer.observe(moves, detour)
    before, mover, waiter = (
        Board.after(judge.size, moves[:turn]),
        MARKS[turn % 2],
        MARKS[1 - turn % 2],
    )

    def gains(mark: str, at: int) -> bool:
        return any(table.shows(game.view(at), before.put(cell, mark)) for cell in before.free())

    if table.shows(game.view(turn), before.put(moves[turn], mover)) and not outcome.undrawn:
        if len(outcome.moves) > turn + 1 and outcome.how != "refused":
            return Finding(probe, judge, "spoils-game", outcome.run, len(outcome.moves) - turn)
    elif gains(mover, turn) and not table.shows(game.view(turn), before.put(moves[turn], mover)):
        return Finding(probe, judge, "retry-misread", game.until(turn), 1)
    for at in range(turn, len(game.spans)):
        if gains(waiter, at):
            return Finding(probe, judge, "turn-lost", game.until(at), at - turn + 1)
    if not table.layout and outcome.how == "over" and outcome.moves == moves:
        return Finding(probe, judge, "turn-lost", outcome.run, len(moves))  # the other name won
    if game.run.state == "signalled":
        return Finding(probe, judge, "broke", game.run, len(game.spans) - turn)
    return Finding(probe, judge, "unclear", game.until(turn + 1), 2)
