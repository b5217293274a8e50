"""What a program prints on ordinary turns, so that anything else stands out.

A banner or a prompt that says "wins" is thus never taken for a verdict.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ...game import games
from ...game.composer import Moves
from ...reading import screen, words
from ..driver import Driver


class Routine:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._gists = {""}
        self._keys = {""}
        self._prompts: set[str] = set()
        self._replies: dict[str, list[list[str]]] = defaultdict(list)  # to each line of a move
        self._signs = set("0123456789 \txoXO")  # the characters of lines that have no words
        self._signs.update(*(driver.layout.marks if driver.layout else ()))
        self._new: dict[str, tuple[str, ...]] = {}
        self._worded: dict[str, str] = {}  # each line's gist, less any row of the board
        self._learn(driver.opening_text.split("\n"))
        self._prompts.add(self.prompt(screen.plain(driver.start().printed[-1]).split("\n")))
        quiet = games.quiet(driver.rules)
        for moves in (quiet, games.longest(driver.rules)) if driver.layout else (quiet[:5],):
            self._learn_turns(moves)

    def new(self, lines: Iterable[str]) -> tuple[str, ...]:
        """The phrases that no ordinary turn has: new words, or with no words, new signs."""
        found: tuple[str, ...] = ()
        for line in lines:
            if line not in self._new:
                phrases = self._driver.phrases(line)
                self._new[line] = tuple(each.strip() for each in phrases if self._is_new(each))
            found += self._new[line]
        return found

    def prompt(self, lines: list[str]) -> str:
        """The gist of the last line that has one: a bare "> " may stand under the question."""
        for line in reversed(lines):
            if line not in self._worded:
                self._worded[line] = words.gist(" ".join(self._driver.phrases(line)))
            if self._worded[line]:
                return self._worded[line]
        return ""

    def asks_for_move(self, lines: list[str]) -> bool:
        return self.prompt(lines) in self._prompts

    def unseen(self, lines: Sequence[str]) -> list[str]:
        """Lines that are no board and that no ordinary turn has, however like one of its own."""
        layout = self._driver.layout
        fresh = (line for line in lines if words.key(line) not in self._keys)
        return [line for line in fresh if layout and not any(s.holds(line) for s in layout.strips)]

    def goes_back(self, line: str, then: list[str], now: list[str]) -> bool:
        """Whether this line of a move is met by an earlier prompt, and not by the next one."""
        usual = self._replies[line]
        if not any(now) or any(words.key(" ".join(now)) == words.key(" ".join(e)) for e in usual):
            return False  # "x:" and "y:" have one gist, so keys are compared first
        others = self._prompts - set(map(self.prompt, usual)) if usual else set()
        return self.prompt(now) in {self.prompt(then), *others}

    def _is_new(self, phrase: str) -> bool:
        gist = words.gist(phrase)
        return gist not in self._gists if gist else not self._signs.issuperset(phrase)

    def _learn(self, lines: list[str]) -> None:
        self._keys.update(map(words.key, lines))
        for phrase in {*lines, *(each for line in lines for each in self._driver.phrases(line))}:
            self._gists.add(words.gist(phrase))
            self._signs.update("" if words.gist(phrase) else phrase)

    def _learn_turns(self, moves: Moves) -> None:
        """Take in the words of turns after which play went on."""
        driver = self._driver
        game = driver.play(moves)
        for span in game.spans[:2]:
            for line, printed in zip(driver.dialect.move[:-1], game.run.printed[span]):
                self._replies[line].append(screen.plain(printed).split("\n"))
        for line in driver.dialect.move[: driver.dialect.place_lines - 1]:
            for reply in self._replies[line][:1]:  # usual even if the first move ends the game
                self._learn(reply)
        for turn in range(len(game.spans) - 1):
            later = (turn + 1, turn + 2)
            goes_on = any(
                driver.shows(game.view(at), driver.board(moves[: at + 1])) for at in later
            )
            lines = game.lines(turn)
            if driver.layout and not (goes_on and moves[turn] in driver.layout.spots):
                break
            if (turn > 1 and words.is_plain_verdict(self.new(lines))) or game.ended_in(turn):
                break
            self._learn(lines)
            self._new.clear()
            for printed in game.run.printed[game.spans[turn]]:
                self._prompts.add(self.prompt(screen.plain(printed).split("\n")))
