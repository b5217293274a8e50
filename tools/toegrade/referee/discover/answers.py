"""What the answers of an opening do, and which of them were only guessed."""

from __future__ import annotations

from dataclasses import replace

from ...game import games
from ...game.rules import Rules
from ...reading import prompts, screen
from ...reading.words import gist
from ..driver import Driver


def questions(driver: Driver) -> list[str]:
    """What is asked before each answer of the opening, and after the last."""
    return [prompts.question(screen.plain(text)) for text in driver.start().printed]


def next_known(known: Driver, other: Driver) -> int | None:
    """Which of the known answers fits the question that `other` waits at, and is not yet used."""
    *answered, open_question = map(gist, questions(other))
    steps = list(zip(map(gist, questions(known)), known.dialect.opening))
    used = 0
    for step in zip(answered, other.dialect.opening):
        if step in steps[used:]:
            used = steps.index(step, used) + 1
    return next((at for at in range(used, len(steps)) if steps[at][0] == open_question), None)


def plays_alike(known: Driver, other: Driver) -> bool:
    """Whether another size leaves the game as it was, or at least the board as high."""
    if known.layout and known.layout.complete and _height(known) == _height(other):
        return True
    return screens(known, known) == screens(known, other)


def screens(known: Driver, other: Driver) -> list[str]:
    """What the keys of a known win and tie bring after another opening, less names and numbers."""
    shown = []
    for moves in (games.proofs(known.rules)[0], games.longest(known.rules)):
        run = other.type([*other.opening, *known.keys(moves)[len(known.opening) :]])
        lines = screen.of_steps(run.printed[len(other.opening) + 1 :]).split("\n")
        shown += [run.state, *(gist(line) or line for line in lines)]
    return shown


def is_guessed(driver: Driver, at: int) -> bool:
    """Whether the prompt does not plainly ask for this answer. A size may show that it is one."""
    opening, text = driver.dialect.opening, screen.plain(driver.start().printed[at])
    if opening[at] == "{size}" and not prompts.asks_for_size(text):
        return not _sets_the_size(driver)
    costs = prompts.answers(text, opening[:at], driver.rules.name)
    return costs.get(opening[at], 9) > prompts.HINTED


def guessed(driver: Driver) -> list[int]:
    return [at for at in range(len(driver.opening)) if is_guessed(driver, at)]


def _sets_the_size(driver: Driver) -> bool:
    """Whether one more makes the first move's screen grow."""
    rules = driver.rules
    larger = replace(driver, rules=Rules(rules.rows + 1, rules.columns + 1, rules.run, False))
    return driver.dialect.opening.count("{size}") == 1 and _height(larger) > _height(driver)


def _height(driver: Driver) -> int:
    """How many lines a first move brings."""
    game = driver.play(games.quiet(driver.rules)[:1])
    return sum(bool(line.strip()) for line in game.lines(0)) if game.spans else 0
