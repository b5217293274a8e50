"""Which words name which player. "X" stands for whoever moves first, and "O" for the other."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from ...game import games
from ...game.board import MARKS
from ...reading import screen, words
from ..driver import Driver

_MARK_WORDS = {
    "x": "x cross crosses",
    "o": "o nought noughts naught naughts circle circles zero zeros zeroes",
}
_NUMBERED = re.compile(r"player\d")
_GIVEN = {name.lower(): mark for name, mark in zip(words.NAMES, MARKS)}
_BY_CUSTOM = {**_GIVEN, "player1": "X", "player2": "O"}


class Players(NamedTuple):
    names: dict[str, str]  # marks, numbers and the names that we gave
    others: dict[str, str]  # other words that only one player's prompt has: "Red", or just "ok"
    confirmed: dict[str, str]  # those of both that board or prompts bear out, and nothing belies
    labels: tuple[str, ...]  # a letter for each player, in reports


def learn(driver: Driver) -> Players:
    drawn = driver.layout.marks if driver.layout and len(set(driver.layout.marks)) == 2 else ()
    marks = {"".join(words.tokens(each)): mark for each, mark in zip(drawn, MARKS)}
    if len(marks) < 2 or all(map(str.isdigit, marks)):  # digits could mean anything
        marks = {}
    prompted = _by_prompts(driver)
    confirmed = {**prompted, **marks}
    names = dict(_BY_CUSTOM)
    for letter, each in _MARK_WORDS.items():
        names.update(dict.fromkeys(each.split(), confirmed.get(letter, letter.upper())))
    sure = {w for w in confirmed if w in {**names, **marks} or _NUMBERED.match(w)}
    names.update({word: confirmed[word] for word in sure})
    others = {word: mark for word, mark in confirmed.items() if word not in sure}
    sources = (_BY_CUSTOM, prompted)
    undisputed = {w: m for w, m in confirmed.items() if all(s.get(w, m) == m for s in sources)}
    return Players(names, others, undisputed, _labels(driver, confirmed))


def _labels(driver: Driver, confirmed: dict[str, str]) -> tuple[str, ...]:
    """The program's own marks if they are letters, and otherwise X and O."""
    drawn = [mark.upper() for mark in driver.layout.marks] if driver.layout else []
    if len(set(drawn)) == 2 and all(re.fullmatch("[A-Z]", mark) for mark in drawn):
        return tuple(drawn)
    o_starts = confirmed.get("o") == "X" or drawn[:1] == ["O"]
    return ("O", "X") if o_starts else ("X", "O")


def _by_prompts(driver: Driver) -> dict[str, str]:
    """A player's name is in the last lines before each of its moves, and of no other move."""
    game = driver.play(games.quiet(driver.rules))
    if len(game.spans) < 5:
        return {}
    opening = screen.of_steps(driver.start().printed[-2:]).split("\n")
    wordy = [
        [phrase for line in lines for phrase in driver.phrases(line) if words.gist(phrase)]
        for lines in (opening, *map(game.lines, range(4)))
    ]
    found: dict[str, str] = {}
    for depth in (4, 3, 2, 1):
        tails = [Counter(words.tokens("\n".join(lines[-depth:]))) for lines in wordy]
        first = (tails[0] & tails[2] & tails[4]) - (tails[1] | tails[3])
        second = (tails[1] & tails[3]) - (tails[0] | tails[2] | tails[4])
        theirs = {**dict.fromkeys(first, "X"), **dict.fromkeys(second, "O")}
        found.update({w: mark for w, mark in theirs.items() if (first and second) or w in _GIVEN})
    # "Player 1 to move, or undo player 2's move" numbers neither, whichever comes last.
    asked = (screen.plain(game.run.printed[span][-1]) for span in game.spans[:2])
    one, two = (Counter(words.tokens(text)) for text in asked)
    both = {word for word in one if _NUMBERED.match(word) and one[word] == two[word]}
    return {
        word: mark for word, mark in sorted(found.items()) if word.isalnum() and word not in both
    }
