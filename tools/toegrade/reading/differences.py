"""Finding a board's cells by difference.

Each cell is played as the first move of a fresh game. A row that was not played in looks the same
in most of those screens, which gives the empty board; the place where one screen differs from it
is that cell. So borders, labels, blanks and numbered cells need no rules of their own.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ..game.rules import Cell, Rules
from .layout import Layout, View
from .strip import SIGN, WORD, Spot

_FEWEST_CELLS = 3
_SHIFTS = (-1, 1, -2, 2, -3, 3)  # for a screen with fewer lines at one end and more at the other


def learn(rules: Rules, views: Mapping[Cell, View]) -> Layout | None:
    """The layout that places the most cells, given the screen after each possible first move."""
    layouts: list[Layout] = []
    # Moves that were refused, or that ended the game, give screens of another length.
    for length, count in Counter(map(len, views.values())).most_common():
        if count >= _FEWEST_CELLS:
            alike = [view for view in views.values() if len(view) == length]
            blank = [_commonest([view[at] for view in alike]) for at in range(length)]
            layouts += _layouts(rules, blank, views)
    return max(layouts, key=lambda layout: len(layout.spots), default=None)


def _layouts(
    rules: Rules, blank: Sequence[str | None], views: Mapping[Cell, View]
) -> Iterator[Layout]:
    """A layout for each of the likeliest marks."""
    found = {cell: differences(blank, view) for cell, view in views.items()}
    votes = Counter(mark for spots in found.values() for mark in {spot.mark for spot in spots})
    for mark in sorted(votes, key=lambda mark: (-votes[mark], not mark.isalpha(), mark))[:3]:
        marked = {cell: [s for s in found[cell] if s.mark == mark] for cell in found}
        places = _places(marked)
        # A lone place among words is no cell, but a prompt or a remark that names the mark.
        crowd = Counter(spot.line for spot in places.values())
        lone = {
            line for line, count in crowd.items() if count == 1 and WORD.search(blank[line] or "")
        }
        places = _places({c: [s for s in marked[c] if s.line not in lone] for c in marked})
        if len(places) >= _FEWEST_CELLS:
            yield Layout(rules, blank, places, (mark,))


def stacked(bottom: Layout) -> Iterator[Layout]:
    """Where marks fall, first moves show one row. These are the ways to stack the rest on it."""
    floor = bottom.strips[0]
    for stride in (1, 2, 3, 4, -1, -2):
        spots = dict(bottom.spots)
        for height in range(1, bottom.rules.rows):
            at = floor.line - height * stride
            line = bottom.blank[at] if 0 <= at < len(bottom.blank) else None
            if line is None or floor.read(line) is None:
                break
            for cell, spot in zip(floor.cells, floor.spots):
                spots[Cell(cell.row - height, cell.column)] = spot._replace(line=at)
        if len(spots) > len(bottom.spots):
            yield Layout(bottom.rules, bottom.blank, spots, bottom.marks)


def _places(changes: Mapping[Cell, list[Spot]]) -> dict[Cell, Spot]:
    """Each cell's own place. One that several moves change is a prompt, or the first one's cell."""
    uses = Counter((spot.line, spot.start) for spots in changes.values() for spot in spots)
    own = {c: [s for s in spots if uses[s.line, s.start] == 1] for c, spots in changes.items()}
    # A board may be drawn twice in a turn. The first copy is there even if the game ends.
    places = {cell: spots[0] for cell, spots in own.items() if spots}
    rows = {spot.line for spot in places.values()}
    for cell, spots in changes.items():
        for spot in spots:
            if cell not in places and spot.line in rows and uses.pop((spot.line, spot.start), 0):
                places[cell] = spot
    return places


def _commonest(versions: list[str]) -> str | None:
    """A line's form when nothing is played on it."""
    ranked = Counter(versions).most_common(2)
    if len(ranked) == 1 or ranked[0][1] > ranked[1][1]:
        return ranked[0][0]
    if len(set(map(len, versions))) == 1:  # where marks fall, every first move is on one line
        letters = [Counter(column).most_common(1)[0] for column in zip(*versions)]
        if all(2 * count > len(versions) for _, count in letters):
            return "".join(letter for letter, _ in letters)
    return None


def differences(blank: Sequence[str | None], view: View) -> list[Spot]:
    """Where `view` departs from `blank`, with the two lined up as well as they can be."""

    def matches(shift: int) -> int:
        return sum(
            line == view[at + shift] for at, line in enumerate(blank) if 0 <= at + shift < len(view)
        )

    extra = len(view) - len(blank)
    likely = range(min(extra, 0), max(extra, 0) + 1)[:40]
    shift = max((*likely, *_SHIFTS), key=matches)
    pairs = ((at, line) for at, line in enumerate(blank) if 0 <= at + shift < len(view))
    return [spot for at, line in pairs for spot in _changes(at, line, view[at + shift])]


def _changes(line: int, old: str | None, new: str) -> list[Spot]:
    if old is None or old == new:
        return []
    if len(old) == len(new):  # a key beside the board may change on the same line
        changed = "".join(" !"[was != now] for was, now in zip(old, new))
        spans = [found.span() for found in re.finditer(r"!(?: {0,2}!)*", changed)]
    else:
        start = len(os.path.commonprefix([old, new]))
        spans = [
            (start, len(old) - len(os.path.commonprefix([old[start:][::-1], new[start:][::-1]])))
        ]
    spots, grew = [], len(new) - len(old)
    for start, end in spans:
        put = new[start : end + grew].strip()
        runs = SIGN.findall(put)
        if 0 < len(put) <= 7 and end - start <= 9 and len(runs) < 2 and not WORD.search(put):
            spots.append(Spot(line, start, end, runs[0] if runs else put, grew))
    return spots
