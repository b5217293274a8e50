"""The rung "takes a size": a driver for each graded board, or what stands in the way of one."""

from __future__ import annotations

from dataclasses import replace

from ...game import games
from ...game.rules import Rules
from ...reading import prompts, screen
from ...reading.words import NAMES, gist
from ...sandbox.run import Run
from ..dialect import Keys
from ..driver import Driver, does
from . import answers, board, proof
from .polish import polish
from .search import Search
from .stuck import Stuck

ARGUMENTS = (("{size}",), NAMES, ("{rows}", "{columns}"))
_BUDGET = 150  # runs, to look for a game that only a larger size has


def discover(search: Search) -> Driver | None:
    """A driver for any board: the smallest if it can be had, and with no arguments if possible."""
    searches = [search]
    if not search.program.play(()).waiting and "arguments" not in search.pinned:
        searches = [_with_arguments(search, arguments) for arguments in ARGUMENTS]
    elif "opening" not in search.pinned:
        searches += [replace(search, rules=r, budget=_BUDGET) for r in search.book.variants[1:]]
    for each in searches:
        if found := each.run():
            return polish(found, each)
        if search.computer or search.program.loops > 2:
            break
    return None


def at_size(known: Driver, rules: Rules, search: Search) -> Driver | Stuck:
    """A driver for `rules`, given one for another board."""
    near, asked = search.near(known, rules), Driver(known.program, known.dialect, rules)
    differs = asked.start().waiting and not answers.plays_alike(known, asked)
    same = near.attempt(known.dialect) if differs else None
    if same and _is_whole(same, known):
        return same
    searches = [near, replace(near, syntax=())]
    given = replace(asked, dialect=replace(known.dialect, arguments=ARGUMENTS[0]))
    if not known.dialect.arguments and given.start() != asked.start():
        searches.append(_with_arguments(near, ARGUMENTS[0]))
    for each in searches:
        if found := next((one for one in each.finds() if _is_whole(one, known)), None):
            return polish(found, each)
    if same and (same.layout or not known.layout):
        return same
    if not known.dialect.asks_size and (question := _unanswered(known, search)):
        cause = f"may offer other sizes, but we found no way to play on {rules.name}"
        return Stuck(cause, question, False)
    opening = screen.of_steps(known.start().printed[:-1])
    shapes = {each.name for each in search.book.variants if prompts.names_shape(opening, each.name)}
    shapes.update(each.name for each in search.boards)
    return _obstacle(known, asked, len(shapes) > 1) or asked


def _is_whole(driver: Driver, known: Driver) -> bool:
    """Whether every cell is reached, in a game for as many players as the known one."""
    if not driver.layout:
        return proof.all_on_time(driver)
    return driver.layout.complete and board.takes_turns(driver) >= board.takes_turns(known)


def _unanswered(known: Driver, search: Search) -> Run | None:
    """A run that ends on a question about the size, which our games never meet."""
    printed = known.play(games.quiet(known.rules)).run.printed
    met = {gist(prompts.question(screen.plain(text))) for text in printed}
    return next((run for asked, run in search.size_questions.items() if asked not in met), None)


def _with_arguments(search: Search, arguments: Keys) -> Search:
    return replace(search, pinned={**search.pinned, "arguments": arguments})


def _obstacle(known: Driver, asked: Driver, has_others: bool) -> Stuck | None:
    """Why asking for this size gives no game on it. None if it may, though we see no board."""
    name, start = asked.rules.name, asked.start()
    in_words = any(map(prompts.asks_for_size, answers.questions(known)[:-1]))
    expected, only = f"a game on {name}", f"plays on {known.rules.name}"
    if not (known.dialect.asks_size or in_words or has_others):
        expected = "it asks for the size, and plays on that board"
        return Stuck(f"never asks for the size: it always {only}", start, True, expected)
    if start.broke:
        return Stuck(f"{does(start)} when asked for {name}", start, True, expected)
    refuses = not start.waiting or _asks_again(known, asked)
    if refuses or answers.plays_alike(known, asked):
        cause = f"refuses to play on {name}" if refuses else f"{only} when asked for {name}"
        # Unless it asks in words, what we took for the size may have been a menu's choice.
        if not (in_words and known.dialect.asks_size):
            cause = f"{only}, but not on {name}"
        return Stuck(cause, start, True, expected)
    if not known.layout:
        return None
    run = asked.play(games.quiet(asked.rules)).run
    if run.state in ("signalled", "cpu"):
        return Stuck(f"{does(run)} on {name}", run, True, expected)
    return Stuck(f"could not be followed on {name}", run, False) if run.waiting else None


def _asks_again(known: Driver, asked: Driver) -> bool:
    """Whether it repeats a question, or takes the known size after this one as if it came first."""
    now, then = answers.questions(asked), answers.questions(known)
    if any(new != old and new in now[:at] for at, (new, old) in enumerate(zip(now, then))):
        return True
    pairs = zip(asked.opening, known.opening)
    both = [key for new, old in pairs for key in dict.fromkeys((new, old))]
    return now[-1] != then[-1] and known.type(both).printed[-1] == known.start().printed[-1]
