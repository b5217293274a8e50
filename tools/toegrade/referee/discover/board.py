"""Three rungs of the ladder: it draws a board, it takes a move, and it takes turns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ...game import games
from ...game.board import Board
from ...game.rules import Cell, Rulebook
from ...reading import differences, prompts, screen
from ...reading.layout import Layout
from ...sandbox.run import Run
from ..dialect import Keys
from ..driver import Driver, Lens

_LARGEST = 12  # side of a board that nobody asked for


class PlaysItself(Exception):
    """A move is answered by one that nobody typed."""


class WrongBase(Exception):
    """Counting from 1 reaches only a corner of a larger board that counts from 0."""


def find(driver: Driver, book: Rulebook, between: Keys | None, may_shrink: bool) -> Driver | None:
    """The driver with its board's layout and shape, if a first move shows on one.

    The layout has two marks if a second move shows too. Raises PlaysItself or WrongBase.
    """
    best = None
    for lens in _lenses(driver):
        first = _whole_board(replace(driver, lens=lens), book, may_shrink)
        seen = first and _with_turns(first, between)
        if first and seen and is_credible(seen) and not follows(seen) and _is_reply(first):
            raise PlaysItself
        if seen and (not best or progress(seen) > progress(best)):
            best = seen
        if best and best.layout and best.layout.complete and takes_turns(best):
            break
    return best


def takes_turns(driver: Driver) -> bool:
    return driver.layout is not None and len(set(driver.layout.marks)) == 2


def is_credible(driver: Driver) -> bool:
    """A few cells can be hit by luck, with a syntax that is not the program's."""
    layout = driver.layout
    assert layout
    if not takes_turns(driver) and not layout.aligned and len(layout.strips) > 1:
        return False
    if takes_turns(driver) and layout.aligned and len(layout.spots) > driver.rules.columns:
        return True
    return 3 * len(layout.spots) >= 2 * len(driver.rules.cells)


def progress(driver: Driver) -> tuple[bool, int, int]:
    """How far up these rungs it gets, to compare one guess with another."""
    layout = driver.layout
    return (takes_turns(driver), len(layout.spots), len(layout.marks)) if layout else (False, 0, 0)


def acknowledged(driver: Driver) -> Iterator[Driver]:
    """The same syntax with an answer to what follows a move: a pause, "sure?" or "which mark?"."""
    for keys in _answers_after_a_move(driver):
        yield replace(driver, dialect=replace(driver.dialect, move=(*driver.dialect.move, *keys)))


def _answers_after_a_move(driver: Driver) -> Iterator[Keys]:
    run = driver.play(games.quiet(driver.rules)[:1]).run
    text = screen.plain(run.printed[-1]) if run.waiting else ""
    if prompts.asks_for_mark(text):
        yield from (("{mark}",), ("{mark_letter}",))
    hinted = prompts.acknowledgement(text)
    if hinted is None:
        return
    for key in (hinted, "n", "0") if hinted else ("",):
        after = driver.type([*run.keys, key])
        reply = screen.plain(after.printed[-1])
        asks_more = not reply.strip() or (bool(key) and prompts.acknowledgement(reply) == hinted)
        if not after.broke:
            yield (key, key if reply.strip() else "") if asks_more else (key,)


def oriented(driver: Driver) -> Driver:
    """The driver with its axes named as they are drawn, and with no layout if they change."""
    dialect, layout = driver.dialect, driver.layout
    if not layout or not layout.complete or driver.rules.gravity:
        return driver
    top = layout.strips[0].cells
    square = driver.rules.rows == driver.rules.columns
    if top[0].column == top[1].column and len(dialect.places) == 2 and square:
        dialect, top = dialect.transposed(), [Cell(cell.column, cell.row) for cell in top]
    if top[0].row == top[1].row != 0:
        dialect = replace(dialect, bottom_up=not dialect.bottom_up)
    return driver if dialect == driver.dialect else replace(driver, dialect=dialect, layout=None)


def _lenses(driver: Driver) -> Iterator[Lens]:
    """The ways to look at its screen. There are none unless different moves print differently."""
    first = Board.empty(driver.rules).playable()
    probes = dict.fromkeys([*games.quiet(driver.rules)[:4], first[-1]])
    printed: set[str] = set()
    for tried, cell in enumerate(probes):
        if tried > 2 and len(printed) != 2:  # with two, perhaps an edge is refused
            break
        run = driver.play([cell]).run
        if not tried and _read_failed(run):  # what follows is chance
            return
        printed.add("".join(run.printed[len(driver.opening) + 1 :]))
    if len(printed) > 2:
        yield Lens.TEXT
        if any(map(screen.moves_cursor, printed)):
            yield Lens.TERMINAL
        if any(map(screen.is_coloured, printed)):
            yield Lens.COLOUR


def _read_failed(run: Run) -> bool:
    """Whether it ran away, as a program does that meets a letter or a comma for a number."""
    numbers = all(word.isdigit() for key in run.keys[-1:] for word in key.split())
    return run.state == "output" or (run.state == "cpu" and not numbers)


def _whole_board(driver: Driver, book: Rulebook, may_shrink: bool) -> Driver | None:
    """The board that is really played on, which may be larger or smaller than the one asked for."""
    seen = _with_cells(driver)
    if driver.rules.gravity or driver.rules.rows != driver.rules.columns:
        return seen
    if seen and driver.dialect.base and _is_drawn_outside(seen, Cell(-1, -1)):
        raise WrongBase
    literal = replace(driver.dialect, opening=driver.opening, arguments=driver.call(()).arguments)

    def on(side: int) -> Driver | None:
        rules = book.on(side, side)
        fits = rules.run <= side <= _LARGEST and side >= 3
        return _with_cells(replace(driver, dialect=literal, rules=rules)) if fits else None

    if may_shrink and seen and seen.layout and len(seen.layout.spots) < len(driver.rules.cells):
        strips = seen.layout.strips
        if len(strips) == len(strips[0].cells) < driver.rules.rows and not _goes_on(seen):
            smaller = on(len(strips))
            return smaller if smaller and smaller.layout and smaller.layout.complete else seen
    best = seen
    while seen and _goes_on(seen):
        seen = on(seen.rules.rows + 1)
        if seen and seen.layout and seen.layout.complete:
            best = seen
    return best


def is_too_large(driver: Driver) -> bool:
    return driver.rules.rows == _LARGEST and _goes_on(driver)


def _goes_on(driver: Driver) -> bool:
    """Whether every cell has a place, and the board has more columns or more rows."""
    layout, rules = driver.layout, driver.rules
    if not layout or len(layout.spots) < len(rules.cells):
        return False
    return not layout.aligned or _is_drawn_outside(driver, Cell(rules.rows, rules.columns))


def _is_drawn_outside(driver: Driver, cell: Cell) -> bool:
    """Whether a first move shows in a further row, beyond those that hold the cells."""
    layout = driver.layout
    if not layout or not layout.complete:
        return False
    first, last = layout.strips[0], layout.strips[-1]
    stride, view = layout.strips[1].line - first.line, driver.play([cell]).view(0)
    return len(view) == len(layout.blank) and any(
        spot.line in (first.line - stride, last.line + stride)
        and spot.mark == layout.marks[0]
        and _form(layout.blank[spot.line] or "") == _form(first.empty)
        for spot in differences.differences(layout.blank, view)
    )


def _form(line: str) -> str:
    """A row less its label and its cells' numbers."""
    return re.sub(r" *\b(\d+|\w)\b *", "0", line)


def _with_cells(driver: Driver) -> Driver | None:
    views = {cell: driver.play([cell]).view(0) for cell in Board.empty(driver.rules).playable()}
    layout = differences.learn(driver.rules, views)
    if not layout:
        return None
    return replace(driver, layout=_stacked(driver, layout) if driver.rules.gravity else layout)


def follows(driver: Driver) -> bool:
    """Whether two players' marks are shown where they were typed, for five moves."""
    moves = games.quiet(driver.rules)[:5]
    return takes_turns(driver) and driver.shows(driver.play(moves).view(4), driver.board(moves))


def _is_reply(driver: Driver) -> bool:
    """Whether our second move, too, is drawn with the first mark, among marks of another kind."""
    layout = driver.layout
    assert layout
    cells = [cell for cell in Board.empty(driver.rules).playable() if cell in layout.spots]
    for second in cells[-2:] if driver.play(cells[:1]).run.waiting else ():
        view = driver.play([cells[len(cells) // 2 - 1], second]).view(1)
        for held in layout.contents(view):
            ours = [cell for cell, mark in held.items() if mark == layout.marks[0]]
            if second in ours and len(ours) == 2 < len(held) <= 4 and len(set(held.values())) == 2:
                return True
    return False


def _stacked(driver: Driver, bottom: Layout) -> Layout:
    """The stacking in which a second mark in a column stands just above the first."""
    low = list(bottom.spots)[len(bottom.spots) // 2]
    pile = [low, Cell(low.row - 1, low.column)]
    view = driver.play(pile, then=driver.between(1)).view(1)

    def rank(layout: Layout) -> tuple[bool, int]:
        piled = any(set(held) == set(pile) for held in layout.contents(view))
        return piled, len(layout.spots)

    return max(differences.stacked(bottom), key=rank, default=bottom)


def _with_turns(driver: Driver, pinned: Keys | None) -> Driver:
    """The driver with the second mark, and with what is typed between moves."""
    assert driver.layout
    last = driver.dialect.opening[-1:]
    whose: list[Keys] = [("{player}",), ("{mark}",), ("{mark_letter}",)]
    usual: list[Keys] = [(), ("",), *whose, last, ("", ""), ("y",), ("n",)]
    betweens = [pinned] if pinned is not None else dict.fromkeys([*usual, ("1",), ("", *last)])
    best, best_rank = driver, (False, 0)
    for between in betweens:
        trial = replace(driver, dialect=replace(driver.dialect, between=between))
        for moves in _short_games(driver):
            mark, agreeing = _second_mark(trial, moves)
            rank = (mark != driver.layout.marks[0] and agreeing > 0, agreeing)
            if mark and (rank > best_rank or best is driver and not between):
                layout = driver.layout.with_marks(driver.layout.marks[0], mark)
                best, best_rank = replace(trial, layout=layout), rank
            if best_rank == (True, 2):
                return best
        if best_rank[0] and not between:
            break
    return best


def _short_games(driver: Driver) -> list[tuple[Cell, ...]]:
    """A few games of three moves in cells that have places, in case some end at once."""
    assert driver.layout
    first = Board.empty(driver.rules).playable()
    quiet = [cell for cell in games.quiet(driver.rules) if cell in first]
    cells = [cell for cell in dict.fromkeys([*quiet, *first]) if cell in driver.layout.spots]
    cells.sort(key=lambda cell: not driver.play([cell]).run.waiting)
    if len(cells) < 3 or not driver.play(cells[:1]).run.waiting:
        return []
    return list(dict.fromkeys([tuple(cells[:3]), (cells[0], *cells[-2:])]))


def _second_mark(driver: Driver, moves: tuple[Cell, ...]) -> tuple[str, int]:
    """What the second move draws, and on how many of two turns the board is then right."""
    assert driver.layout
    game, first = driver.play(moves), driver.layout.marks[0]
    found = [
        (len(held), held[moves[1]])
        for turn in (1, 2)
        for held in driver.layout.contents(game.view(turn))
        if moves[1] in held and set(held) <= set(moves)
    ]
    if not found:
        return "", 0
    mark = max(found, key=lambda each: each[0])[1]
    layout = driver.layout.with_marks(first, mark)
    return mark, sum(
        layout.shows(game.view(turn), driver.board(moves[: turn + 1])) for turn in (1, 2)
    )
