"""Which bad entries to try, and in which games."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from ...cases import Script
from ...game import games
from ...game.board import EMPTY, MARKS, Board
from ...game.composer import Moves
from ...game.dealing import shuffled
from ...game.rules import Cell
from ..watch.slips import Slip
from ..watch.trials import Trials
from ..watch.watcher import Outcome, State

OFF, TAKEN = "invalid-cell", "taken-cell"
_MOST_CELLS = 25  # that are tried as taken, on a large board
_FAR_BEFORE = 4  # how far before the first row or column an entry is tried
_RUNS = (2, 3, 5)  # bad entries in a row


class Miss(NamedTuple):
    """How an entry is off the board."""

    side: str
    by: int  # 1 for the first row, column or number that is not there


def row_of(trials: Trials, cell: Cell) -> str:
    return TAKEN if trials.rules.holds(cell) else OFF


def miss(trials: Trials, cell: Cell) -> Miss:
    rules = trials.rules
    if trials.driver.dialect.places[0].lower().startswith("{cell"):
        index, cells = rules.index(cell), len(rules.cells)
        return (
            Miss("before the first", -index)
            if index < 0
            else Miss("past the last", index - cells + 1)
        )
    if not 0 <= cell.row < rules.rows:
        return (
            Miss("above the board", -cell.row)
            if cell.row < 0
            else Miss("below the board", cell.row - rules.rows + 1)
        )
    if cell.column < 0:
        return Miss("left of the board", -cell.column)
    return Miss("right of the board", cell.column - rules.columns + 1)


def singles(trials: Trials, rows: set[str], thorough: bool) -> Iterator[Slip]:
    """One bad entry early in a game: on every side of the board, and in every cell."""
    misses = (1, 2, 4, 9, 39) if thorough else (1,)
    for at, (by, side) in enumerate(itertools.product(misses if OFF in rows else (), range(4))):
        control = _early_game(trials, at % 3) or _early_game(trials, 0)
        if by > _FAR_BEFORE and side % 2 == 0:
            continue
        if control and (cell := _off_board(trials, control.control.moves[control.turn], side, by)):
            yield control._replace(bad=(cell,))
    if TAKEN in rows:
        yield from _every_cell_taken(trials, thorough)


def harder(trials: Trials, rows: set[str], thorough: bool) -> Iterator[Slip]:
    """Bad entries for `rows`: several in a row, mixed, late, and just before the end."""
    chance = Random(trials.rules.rows)
    for control, turn, length in _moments(trials, thorough):
        before = trials.driver.board(control.moves[:turn])
        kinds = [
            row for row in sorted(rows) if _bad_cells(trials, row, before, control.moves[turn])
        ]
        runs = [[kind] * length for kind in kinds]
        if length == 2 and len(kinds) == 2:
            runs += [kinds, kinds[::-1]]
        for run in runs:
            options = [_bad_cells(trials, kind, before, control.moves[turn]) for kind in run]
            yield Slip(control, turn, tuple(shuffled(cells, chance)[0] for cells in options))


def legal_moves(script: Script) -> Moves:
    return tuple(dict.fromkeys(cell for cell in script.entries if script.rules.holds(cell)))


def scripted(trials: Trials, scripts: Sequence[Script]) -> Iterator[Slip]:
    for script in (script for script in scripts if script.rules == trials.rules):
        moves, turn = legal_moves(script), 0
        control = trials.watcher.watch(moves)
        bad: dict[int, list[Cell]] = {}
        for cell in script.entries:
            if cell == moves[turn]:
                turn += 1
            elif _can_type(trials, cell):
                bad.setdefault(turn, []).append(cell)
        for turn, cells in bad.items():
            if _reaches(trials, control, turn):
                yield Slip(control, turn, tuple(cells))


def _reaches(trials: Trials, control: Outcome, turn: int) -> bool:
    """Whether the game shows, without a bad entry, that the move at `turn` was played."""
    if turn >= len(control.moves) or control.misdrawn or control.state is State.REFUSED:
        return False
    if trials.driver.layout:
        return control.is_seen_from(turn)
    return control.state is State.OVER and bool(control.board.winners())


def _finished(trials: Trials) -> list[Outcome]:
    """Whole games to slip an entry into, the soundest and shortest first."""
    ranked = sorted(trials.all, key=lambda t: (bool(t.fault), len(t.outcome.moves)))
    return [
        t.outcome for t in ranked if t.outcome.board.finished and _reaches(trials, t.outcome, 0)
    ]


def _early_game(trials: Trials, turn: int) -> Slip | None:
    """A short game whose move at `turn` is off the edges, so that a cell which wraps shows."""
    quiet = games.quiet(trials.rules)
    if not trials.driver.layout:  # only its ending can then show whose turn it was
        return next((Slip(control, turn, ()) for control in _finished(trials)), None)
    opening = quiet[:1:-1][:turn] if not trials.rules.gravity else quiet[2:][:turn]
    control = trials.watcher.watch([*opening, *quiet[:2]])
    return Slip(control, turn, ()) if _reaches(trials, control, turn) else None


def _off_board(trials: Trials, near: Cell, side: int, by: int) -> Cell | None:
    """The cell `by` steps beyond one of four sides, in line with `near`, if it can be typed."""
    rules, places = trials.rules, trials.driver.dialect.places
    if len(places) == 1 and side > 1:
        return None
    if len(places) == 1 and not rules.gravity:
        cell = Cell(*divmod((-by, len(rules.cells) - 1 + by)[side], rules.columns))
    else:
        row = 0 if rules.gravity else near.row
        beside = [Cell(row, -by), Cell(row, rules.columns - 1 + by)]
        cell = [*beside, Cell(-by, near.column), Cell(rules.rows - 1 + by, near.column)][side]
    return cell if _can_type(trials, cell) else None


def _can_type(trials: Trials, cell: Cell) -> bool:
    """Whether the dialect has a spelling that means this cell, and nothing else."""
    rules, dialect = trials.rules, trials.driver.dialect
    if rules.holds(cell):
        return True
    if len(dialect.places) == 1 and not rules.gravity and 0 <= rules.index(cell) < len(rules.cells):
        return False
    if not trials.driver.one_character:
        return True
    typed = trials.driver.spell(cell, 0, tuple(dialect.places))
    return all(len(key) == 1 for key in typed) and miss(trials, cell).by <= 4


def _every_cell_taken(trials: Trials, thorough: bool) -> Iterator[Slip]:
    """Each cell, as the opponent's and as the mover's own, held by each player in turn."""
    rules = trials.rules
    if not trials.driver.layout:
        for control in _finished(trials)[:2]:
            before = [
                trials.driver.board(control.moves[:turn]) for turn in range(len(control.moves))
            ]
            for turn, board in list(enumerate(before))[:4]:
                taken = _bad_cells(trials, TAKEN, board, control.moves[turn])
                yield from (Slip(control, turn, (cell,)) for cell in taken[:2])
        return
    every = rules.cells[: rules.columns] if rules.gravity else rules.cells
    cells = every[:: -(-len(every) // _MOST_CELLS)]
    for at, cell in enumerate([*cells, *cells[::-1]] if thorough else cells):
        holder, own = at % 2, (at // 2 + at // len(cells)) % 2
        column = [Cell(row, cell.column) for row in reversed(range(rules.rows))]
        held = column if rules.gravity else [cell]
        spare = [c for c in (*games.quiet(rules), *rules.cells[::-1]) if c not in held]
        spare = [c for c in dict.fromkeys(spare) if not rules.gravity or c.row == rules.rows - 1]
        moves = [*spare[:holder], *held, *spare[holder : holder + own + 2]]
        turn = holder + len(held) + own
        if games.is_game(rules, moves):
            control = trials.watcher.watch(moves)
            if _reaches(trials, control, turn):
                yield Slip(control, turn, (cell,))


def _moments(trials: Trials, thorough: bool) -> Iterator[tuple[Outcome, int, int]]:
    """Games, turns in them, and how many bad entries to type there."""
    finished = _finished(trials)
    full = [control for control in finished if control.board.full][:1]
    for control in full or finished[-1:]:
        last = len(control.moves) - 1
        turns = (2, last - 3, last - 2, last - 1, last) if thorough else (last - 1,)
        yield from ((control, turn, 1) for turn in turns if turn >= 0)
    if not thorough:
        return
    for at, mark in enumerate(MARKS):
        wins = [control for control in finished if control.board.winners() == mark]
        if trials.rules.gravity:  # a full column takes a longer game
            wins.sort(key=lambda end: EMPTY * end.board.rules.columns == end.board.rows()[0])
        for control in wins[:1]:
            last = len(control.moves) - 1
            yield control, last, 1
            yield from ((control, max(last - 1, 0), length) for length in _RUNS[at:])
    for control in full if trials.rules.gravity else ():
        yield from ((control, len(control.moves) - 3, length) for length in _RUNS[:2])


def _bad_cells(trials: Trials, row: str, before: Board, good: Cell) -> list[Cell]:
    """Entries that `row` is about. Preferred are the opponent's cells in the good move's row."""
    rules = trials.rules
    if row == OFF:  # past the end only, since a number before the first may be a command
        cells = (_off_board(trials, good, side, by) for side in (1, 3) for by in (1, 2))
        return [cell for cell in cells if cell]
    taken = [cell for cell in rules.cells if before[cell] != EMPTY]
    if rules.gravity:
        return [cell for cell in taken if cell.row == 0]
    theirs = [cell for cell in taken if before[cell] != MARKS[len(taken) % 2]]
    return [cell for cell in theirs if cell.row == good.row] or theirs
