"""Finding a program's dialect by experiment.

A best-first search runs over the answers to its opening questions, with a fresh process for each
guess. Where a prompt may be asking for a move, every syntax is tried. Prompts only order the
guesses. One is believed when its moves show on a board, or when games stop on the winning move.

A search may start from a known way in, to look for another board or a sounder game. Wherever it
then meets a question of that way, it first gives the same answer.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ...game import games
from ...game.rules import Rulebook, Rules
from ...reading import prompts, screen
from ...reading.words import gist
from ...sandbox.run import Run
from ...sandbox.running import RunningProgram
from ..dialect import Dialect, Keys
from ..driver import Driver
from . import answers, board, proof

MAX_QUESTIONS = 9
_MAX_LOOPS = 20
_FURTHER = 150  # runs spent looking for better, once something works in part
_NEAR = 400  # runs spent around a known way in


@dataclass
class Search:
    program: RunningProgram
    book: Rulebook
    rules: Rules  # the board to ask for
    pinned: Mapping[str, Any]
    budget: int = 1200  # runs
    known: Driver | None = None  # with one, only games on `rules` that differ from its are wanted
    syntax: Keys = ()  # the only one to try, once some game of the program's has shown it
    computer: Run | None = None  # a game in which the program answered a move with its own
    # What was met on the way. Copies of a search all add to the same two.
    size_questions: dict[str, Run] = field(default_factory=dict)  # by their gists
    boards: set[Rules] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._games: list[Keys] = []  # openings after which a game has begun
        self._limit = self._loops = 0  # the program's counts of runs and loops at which to stop
        self._played = [answers.screens(self.known, self.known)] if self.known else []

    def near(self, known: Driver, rules: Rules) -> Search:
        return replace(self, known=known, rules=rules, budget=_NEAR, syntax=known.dialect.move)

    def run(self) -> Driver | None:
        """The guess that works best, if any works at all."""
        best = None
        for found in self.finds():
            if not best or proof.fit(found) > proof.fit(best):
                best = found
                self._limit = min(self._limit, self.program.runs + _FURTHER)
                if proof.is_proved(best) or (is_settled(best) and not answers.guessed(best)):
                    break
        # A computer's moves can pass for a second player's, in part.
        return best if best and (is_settled(best) or not self.computer) else None

    def finds(self) -> Iterator[Driver]:
        """Each guess that works at least in part, until the budget is spent."""
        self._limit = self.program.runs + self.budget
        self._loops = self.program.loops + _MAX_LOOPS
        for guess in self._guesses():
            if self._spent():
                return
            if found := self.attempt(guess):
                yield found

    def attempt(self, dialect: Dialect) -> Driver | None:
        """A driver for this dialect, if its moves show on a board or its games end on time."""
        driver = Driver(self.program, dialect, self.rules)
        try:
            seen = self._with_board(driver)
            if not seen and "move" not in self.pinned:
                seen = next(filter(None, map(self._with_board, board.acknowledged(driver))), None)
        except board.WrongBase:
            return None
        except board.PlaysItself:
            if not _opens_with_a_move(driver):
                self._games.append(dialect.opening)
                self.syntax = self.syntax or dialect.move
                self.computer = driver.play(driver.rules.cells[-2:-1]).run
            return None
        if seen and seen.layout and seen.layout.complete:
            self.boards.add(seen.rules)
        if seen and seen.layout and (seen.layout.complete or self._is_known_game(seen)):
            self._games.append(dialect.opening)
        if seen and ((self.known and seen.rules != self.rules) or _opens_with_a_move(seen)):
            return None
        if seen and not self.known and not board.is_credible(seen):
            seen = None
        if seen and board.takes_turns(seen):
            return seen
        return driver if proof.ends_on_time(driver) else seen

    def _is_known_game(self, driver: Driver) -> bool:
        return bool(self.known and self.syntax) and board.takes_turns(driver)

    def _with_board(self, driver: Driver) -> Driver | None:
        return board.find(driver, self.book, self.pinned.get("between"), not self.known)

    def _spent(self) -> bool:
        return self.program.runs > self._limit or self.program.loops > self._loops

    def _guesses(self) -> Iterator[Dialect]:
        """Openings that leave the program waiting, each with a syntax, likeliest first."""
        order = itertools.count()
        tried: set[Keys] = set()
        screens: set[Keys] = set()
        met: set[str] = set()
        first: Keys = self.pinned.get("opening", ())
        heap: list[tuple[float, int, Keys, list[Dialect]]] = [(0, next(order), first, [])]
        while heap and not self._spent():
            cost, _, opening, guesses = heapq.heappop(heap)
            if any(opening[: len(game)] == game for game in self._games):
                continue
            yield from [each for each in guesses if self.syntax in ((), each.move)]
            if guesses or opening in tried:
                continue
            tried.add(opening)
            driver = Driver(self.program, self._dialect(opening), self.rules)
            run = driver.start()
            if not run.waiting:
                continue
            asked = answers.questions(driver)
            question = gist(asked[-1])
            if question not in met:  # ground that no other answer has reached
                cost /= 2
            met.add(question)
            if prompts.asks_for_size(asked[-1]):
                self.size_questions[question] = run
            # If it asks again at once, our answer was refused. Later, it may be back at a menu.
            is_repeated = asked[-1] in asked[-2:-1]
            cost += 1.5 * is_repeated + (asked[-1] in asked[:-1])
            cost += 2.5 * (opening[-1:] == ("",) and not run.printed[-1])  # Enter was skipped
            cost += 2 * (run.printed in screens)  # another answer led to the very same screens
            screens.add(run.printed)
            wait = 3 * (is_repeated and not prompts.has_grid(screen.plain(run.printed[-1])))
            for price, guesses in self._syntaxes(driver).items():
                heapq.heappush(heap, (cost + wait + price, next(order), opening, guesses))
            for answer, price in self._answers(driver).items():
                heapq.heappush(heap, (cost + price, next(order), (*opening, answer), []))

    def _dialect(self, opening: Keys, **parts: Any) -> Dialect:
        arguments = self.known.dialect.arguments if self.known else ()
        return Dialect(**{"arguments": arguments, **parts, **self.pinned, "opening": opening})

    def _answers(self, driver: Driver) -> dict[str, float]:
        """What might be typed next in the opening, by cost."""
        opening, printed = driver.dialect.opening, driver.start().printed
        if len(opening) >= MAX_QUESTIONS or "opening" in self.pinned:
            return {}
        text, costs = screen.plain(printed[-1]), prompts.quoted(screen.of_steps(printed))
        costs.update(prompts.answers(text, opening, self.rules.name))
        if self.known and len(prompts.menu_keys(text)) < 2:
            costs = _likely_settings(costs)
        found = {answer: cost + 0.4 for answer, cost in costs.items()}
        if self.known and (at := answers.next_known(self.known, driver)) is not None:
            found.update({self.known.opening[at]: 0.1, self.known.dialect.opening[at]: 0})
        return found

    def _syntaxes(self, driver: Driver) -> dict[float, list[Dialect]]:
        """The ways to type a move at this prompt, by cost. It is higher if no move seems wanted."""
        opening, text = driver.dialect.opening, screen.plain(driver.start().printed[-1])
        delay = 0 if prompts.asks_for_move(text) else 2
        if prompts.has_grid(text):
            delay //= 2
        elif prompts.plain_answer(text, opening, self.rules.name) is not None:
            delay += 4
        elif self.book.sizes and not driver.dialect.asks_size:
            delay += 1
        found: dict[float, list[Dialect]] = {}
        if known := self.known:
            is_familiar = gist(prompts.question(text)) == gist(answers.questions(known)[-1])
            if (delay > 1 and not is_familiar) or not self._is_promising(known, driver):
                return {}
            found[0] = [replace(known.dialect, arguments=driver.dialect.arguments, opening=opening)]
            if self.syntax:
                return found
        groups = prompts.syntaxes(text, bool(_half_a_move(driver)), self.rules)
        if only := self.pinned.get("move", self.syntax):
            groups = {0.1: [only]}
        for price, moves in groups.items():
            guesses = [self._dialect(opening, move=m, base=base) for m in moves for base in (1, 0)]
            if self.rules.rows != self.rules.columns:
                guesses += [each.transposed() for each in guesses if len(each.places) == 2]
            # Rare syntaxes take many runs to rule out, so at a doubtful prompt they wait longer.
            found[delay + price * max(delay, 1) + 0.01] = guesses
        return found

    def _is_promising(self, known: Driver, driver: Driver) -> bool:
        """Whether the known keys play a game here that is new, and that does not hang."""
        loops = self.program.loops
        screens = answers.screens(known, driver)
        if screens in self._played or self.program.loops > loops:
            self._games.append(driver.dialect.opening)
            return False
        self._played.append(screens)
        return True


def _likely_settings(costs: dict[str, float]) -> dict[str, float]:
    """Near a known way in, a plain question keeps its answer, and any other may want the size."""
    if min(costs.values()) <= prompts.HINTED:
        return {answer: cost for answer, cost in costs.items() if cost <= 1}
    # Two numbers on a line might answer two questions, and hide what each does.
    return {**{answer: cost for answer, cost in costs.items() if " " not in answer}, "{size}": 0}


def asks_twice(driver: Driver) -> bool:
    """Whether one number gets a new prompt and no board, as when the column is asked separately."""
    asked = prompts.last_line(screen.plain(driver.start().printed[-1]))
    return prompts.last_line(_half_a_move(driver)) not in ("", asked)


def _half_a_move(driver: Driver) -> str:
    """What one number is answered with, if that holds no board and the program waits for more."""
    half = driver.type([*driver.opening, "1"])
    reply = screen.plain(half.printed[-1]).strip()
    return reply if half.waiting and not prompts.has_grid(reply) else ""


def _opens_with_a_move(driver: Driver) -> bool:
    """Whether an answer of the opening was given at a prompt that asks for part of every move."""
    printed = driver.play(games.quiet(driver.rules)[:3]).run.printed
    screens = list(map(screen.plain, printed))
    later = {gist(prompts.question(text)) for text in screens[len(driver.opening) :]}
    opening = [] if driver.dialect.between else screens[: len(driver.opening)]
    alike = (text for text in opening if gist(prompts.question(text)) in later - {""})
    return any(prompts.names_a_place(text) or prompts.has_empty_board(text) for text in alike)


def is_settled(driver: Driver) -> bool:
    """Whether no other syntax could do better. Its opening is looked at again by `polish`."""
    if not driver.layout:
        return proof.all_on_time(driver)
    return driver.layout.complete and (board.takes_turns(driver) or not answers.guessed(driver))
