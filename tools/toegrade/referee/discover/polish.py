"""Making sure that nothing rests on a guessed answer, once a dialect works.

An answer that does nothing is dropped, since a size typed at a fixed board is really a move. If
games go wrong after answers that no prompt asked for, other openings are tried, in case the faults
are of our own making.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...game import games
from ...reading.words import NAMES
from ..dialect import Keys
from ..driver import Driver
from . import answers, board, proof
from .proof import fit
from .search import Search

_BUDGET = 800  # runs, to look for a sounder opening
_OTHER_CHOICE = {"X": "O", "x": "o", "1": "2", "y": "n", "Y": "N", "0": "1"}


def polish(driver: Driver, search: Search) -> Driver:
    if "opening" not in search.pinned:
        driver = _shortest(_soundest(driver, search), search)
        for at in answers.guessed(driver):
            driver = _personal(driver, at, search)
    turned = driver if "bottom_up" in search.pinned else board.oriented(driver)
    if turned is not driver:
        again = _with_opening(turned, turned.dialect.opening, search)
        driver = again if again and board.progress(again) >= board.progress(driver) else driver
    return driver


def rests_on_a_guess(driver: Driver, search: Search) -> bool:
    """Whether no game bears the dialect out, and a part of it was only guessed."""
    opening = "opening" not in search.pinned and answers.guessed(driver)
    between = "between" not in search.pinned and driver.dialect.between
    return bool(opening or between) and not proof.is_proved(driver)


def other_choices(driver: Driver, search: Search) -> Iterator[Driver]:
    """The same game with the other mark moving first, wherever the opening offers that."""
    swap = {**{new: old for old, new in _OTHER_CHOICE.items()}, **_OTHER_CHOICE}
    opening, layout = driver.dialect.opening, driver.layout
    if "{" in "".join(driver.dialect.between):  # then the choice is made before every move
        return
    choices = [at for at, answer in enumerate(opening) if answer in swap]
    marks = [at for at in choices if opening[at] in "XOxo"]
    for changed in dict.fromkeys([tuple(marks), *((at,) for at in choices)]) if layout else ():
        new = tuple(swap[each] if at in changed else each for at, each in enumerate(opening))
        found = _with_opening(driver, new, search) if changed else None
        theirs = found.layout if found else None
        if found and theirs and layout and theirs.complete and theirs.marks == layout.marks[::-1]:
            yield found


def _with_opening(driver: Driver, opening: Keys, search: Search) -> Driver | None:
    dialect = replace(driver.dialect, opening=opening)
    if not replace(driver, dialect=dialect).start().waiting:
        return None
    return search.near(driver, driver.rules).attempt(dialect)


def _soundest(driver: Driver, search: Search) -> Driver:
    if proof.is_flawless(driver) or (proof.is_proved(driver) and not answers.guessed(driver)):
        return driver
    near = replace(search.near(driver, driver.rules), budget=_BUDGET)
    found = next((each for each in near.finds() if fit(each) > fit(driver)), None)
    return _soundest(found, search) if found else driver


def _shortest(driver: Driver, search: Search) -> Driver:
    opening, guessed = driver.dialect.opening, answers.guessed(driver)
    prefixes = [opening[:length] for length in range(max(guessed, default=-1) + 1)]
    gapped = [(*opening[:at], *opening[at + 1 :]) for at in guessed]
    for shorter in dict.fromkeys([*prefixes, *gapped]):
        found = _with_opening(driver, shorter, search)
        if found and fit(found) >= fit(driver):
            return _shortest(found, search)
    return driver


def _personal(driver: Driver, at: int, search: Search) -> Driver:
    """Any answer passes for a name or a mark, so give a real one wherever it is shown again."""
    opening = driver.dialect.opening
    if opening[at] in (*NAMES, *"XOxo", ""):
        return driver
    name = next((name for name in NAMES if name not in opening), None)
    drawn = driver.layout and driver.opening[at] in driver.layout.marks
    answer = ("O" if "X" in opening else "X") if drawn else name
    found = answer and _with_opening(driver, (*opening[:at], answer, *opening[at + 1 :]), search)
    if not found or not answer or fit(found) < fit(driver):
        return driver
    later = (found.play(moves).run.printed[len(opening) :] for moves in games.proofs(found.rules))
    return found if any(answer in "".join(printed) for printed in later) else driver
