"""Why no game could be played. A fault is named only where every guess that fits leads to it."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ...game import games
from ...game.board import Board
from ...game.rules import Cell, Rules
from ...reading import prompts, screen, words
from ...sandbox.run import Run
from ...support.text import shorten
from ..dialect import Dialect
from ..driver import Driver, does
from .search import MAX_QUESTIONS, Search, asks_twice

_NO_OPENING = "could not be brought to a first move by any answer that we tried"
_NO_SYNTAX = "could not be played with any move syntax that we know"
_COMPUTER = "plays as a computer opponent, and we found no game for two people"


class Stuck(NamedTuple):
    cause: str  # worded to follow "your program"
    run: Run
    certain: bool  # if not, a person must look
    expected: str = ""
    next_step: str = ""
    draws: bool = False  # it shows an empty board
    refusal: Run | None = None  # in which it turns down a first move that is off the board


def likeliest(search: Search) -> Driver:
    """The driver that gives each opening question its likeliest answer."""
    driver = Driver(search.program, Dialect(**{"opening": (), **search.pinned}), search.rules)
    while "opening" not in search.pinned and len(driver.dialect.opening) < MAX_QUESTIONS:
        run, opening = driver.start(), driver.dialect.opening
        text = screen.plain(run.printed[-1])
        answer = prompts.plain_answer(text, opening, search.rules.name)
        if answer is None and not (
            opening or prompts.has_grid(text) or prompts.names_a_place(text)
        ):
            costs = prompts.answers(text, opening, search.rules.name)
            answer = min(costs, key=costs.__getitem__)  # a first question, most likely of the size
        if not run.waiting or answer is None:
            break
        driver = _with(driver, opening=(*opening, answer))
    return driver


def diagnose(search: Search) -> Stuck:
    driver = likeliest(search)
    start = driver.start()
    draws = prompts.has_empty_board(screen.of_steps(start.printed), search.rules.rows)
    if late := answers_late(search):
        return late
    if search.computer:
        return Stuck(_COMPUTER, search.computer, False)
    stuck = _at_the_first_move(driver) if start.waiting else _in_the_opening(driver, draws)
    if stuck.run.state == "output" and search.program.ends_printing(driver.call(stuck.run.keys)):
        return Stuck("prints more at a time than we can follow", stuck.run, False)
    ended_by_us = stuck.run.keys and not stuck.run.waiting  # perhaps, with a wrong answer
    if ended_by_us and not stuck.certain:
        return Stuck(_NO_SYNTAX if start.waiting else _NO_OPENING, stuck.run, False)
    return stuck._replace(draws=draws and start.state != "output")


def answers_late(search: Search) -> Stuck | None:
    """The finding for a program that reads on into the next move before it acts on one."""
    driver = likeliest(search)
    for guess in _guesses(driver) if driver.start().waiting else ():
        if _shows_the_move_before(guess):
            run = guess.play(games.quiet(driver.rules)[:2]).run
            step = "A scanf format that ends in a space or \\n does that."
            return Stuck("shows each move only once the next is typed", run, False, next_step=step)
    return None


def _guesses(driver: Driver) -> list[Driver]:
    """A driver for each of the likeliest ways to type a move at this prompt."""
    text = screen.plain(driver.start().printed[-1])
    groups = prompts.syntaxes(text, asks_twice(driver), driver.rules)
    return [_with(driver, move=move) for move in groups[min(groups)]]


def _with(driver: Driver, **changes: tuple[str, ...]) -> Driver:
    return replace(driver, dialect=replace(driver.dialect, **changes))  # type: ignore[arg-type]


def _in_the_opening(driver: Driver, draws: bool) -> Stuck:
    run, expected = driver.start(), "it asks for a move"
    if not run.keys and not draws and _heeds_arguments(driver):
        return Stuck("ends at once, and may need arguments", run, False)
    larger = replace(driver, rules=Rules(driver.rules.rows + 1, driver.rules.columns + 1, 3, False))
    is_sized = draws and larger.start().output != run.output  # so our answer was the right kind
    certain = not run.keys or is_sized or _no_answer_helps(driver)
    if run.broke:
        when = "before the first move" if run.keys else "before reading anything"
        verb = "loops for ever" if run.state == "cpu" else does(run)
        return Stuck(f"{verb} {when}", run, certain, expected)
    if draws:
        return Stuck("draws the board and exits", run, certain, expected, "Next, read a move.")
    if not run.keys:
        step = "Next, ask for input, and draw the board."
        return Stuck("exits without reading anything", run, True, expected, step)
    return Stuck("exits before it draws a board", run, certain, expected, "Next, draw the board.")


def _heeds_arguments(driver: Driver) -> bool:
    """Whether a program that ends at once complains, or acts otherwise given an argument."""
    bare = driver.start()
    given = (_with(driver, arguments=(word,)).start() for word in ("{size}", "--help"))
    if bare.state != "exited":  # what it prints as it crashes may be chance
        return any(run.waiting for run in given)
    complains = "usage" in words.tokens(bare.output) or bool(bare.code and bare.output.strip())
    return complains or any(run != bare for run in given)


def _no_answer_helps(driver: Driver) -> bool:
    """Whether the last answer was plainly the one asked for, or all answers crash it alike."""
    run = driver.start()
    text = screen.plain(run.printed[-2])
    costs = prompts.answers(text, driver.dialect.opening[: len(run.keys) - 1], driver.rules.name)
    if min(costs.values()) <= prompts.HINTED or not text.strip():
        return True
    others = [
        driver.type([*run.keys[:-1], key])
        for key in driver.dialect.keys(tuple(costs), driver.rules)
    ]
    return run.state == "signalled" and not any(o.waiting and o.printed[-1] for o in others)


def _at_the_first_move(driver: Driver) -> Stuck:
    text = screen.plain(driver.start().printed[-1])
    guesses = _guesses(driver)
    # The likeliest is the first whose move gets an answer.
    first = games.quiet(driver.rules)[:1]
    guesses.sort(key=lambda guess: not _is_answered(guess.play(first).run))
    runs = [guess.play(games.quiet(driver.rules)).run for guess in guesses]
    wants_move = prompts.asks_for_move(text) or prompts.has_empty_board(text)
    expected = "the move is shown on the board, and the other player moves"
    refusal = next(filter(None, map(_refusal, guesses)), None)
    # If it asked for each part, or told good cells from bad, then what stopped it was a move.
    if refusal or (runs[0].broke and asks_twice(driver)):
        runs = [run for run in runs if not run.waiting]
    if not any(run.waiting for run in runs):
        run = runs[0]
        certain = wants_move or all(each.state == "signalled" for each in runs)
        certain = certain and not _may_reject_our_syntax(run, text)
        certain = certain and (run.broke or not _draws_some_move(guesses[0]))
        when = "once a move is typed" if wants_move else "before it shows a move"
        cause, step = f"{does(run)} {when}", ""
        if not run.broke:
            cause = "exits without showing a move"
            step = "Next, put the mark on the board, show it, and ask again."
        return Stuck(cause, run, certain, expected, step, refusal=refusal)
    if runs[0].waiting and _takes_numbers(guesses[0]) and (idle := _idle(guesses[0])):
        return idle._replace(expected=expected)
    return Stuck(_NO_SYNTAX, runs[0], False)


def _draws_some_move(driver: Driver) -> bool:
    """Whether two first moves bring different boards."""
    replies = (driver.play([cell]).lines(0) for cell in Board.empty(driver.rules).playable())
    drawn = {"\n".join(prompts.wordless(lines)) for lines in replies}
    return len(drawn) > 1 and any(map(prompts.has_grid, drawn))


def _may_reject_our_syntax(run: Run, prompt: str) -> bool:
    """Whether it ends with a complaint, or asks again and again as it does when a read fails."""
    reply = screen.plain(run.printed[-1])
    if run.state == "exited":
        return words.is_error([reply])
    asked = prompts.question(prompt).strip()
    return bool(asked) and reply.count(asked) > 2


def _refusal(driver: Driver) -> Run | None:
    """A run that goes on after cells off both ends of the board, where good ones soon stop it."""
    rules, quiet = driver.rules, games.quiet(driver.rules)
    if any(driver.play(quiet[at : at + 3]).run.waiting for at in (0, 3)):
        return None
    first = quiet[0]
    bad = [Cell(rules.rows, rules.columns), Cell(-2, -2)]  # whether it counts from 0 or from 1
    refused, after, alone = (driver.play(moves).run for moves in (bad, [*bad, first], [first]))
    same = (after.state, after.printed[-1]) == (alone.state, alone.printed[-1])
    return refused if refused.waiting and same and _reply(driver, bad[0]) else None


def _is_answered(run: Run) -> bool:
    return not run.waiting or bool(run.printed[-1].strip())


def _reply(driver: Driver, *moves: Cell) -> frozenset[str]:
    """The lines that the last move brings, however often: a screen may be drawn for every key."""
    return frozenset(map(words.without_echo, driver.play(moves).lines(-1))) - {""}


def _shows_the_move_before(driver: Driver) -> bool:
    """Whether a move gets no answer, and the one after it shows which cell the first had named."""
    first, second, third = games.quiet(driver.rules)[:3]
    if _is_answered(driver.play([first]).run) or driver.dialect.place_lines > 1:
        return False
    views = [
        driver.play(moves).view(1) for moves in ((first, third), (first, second), (second, third))
    ]
    return views[0] == views[1] != views[2] and prompts.has_grid("\n".join(views[0]))


def _takes_numbers(driver: Driver) -> bool:
    """Whether it waits for a second number, or answers one off the board in another way."""
    first = games.quiet(driver.rules)[0]
    if not prompts.asks_for_move(screen.plain(driver.start().printed[-1])):
        return False
    if driver.program.executable.may_skip_enter and not _is_answered(driver.play([first]).run):
        return False  # a game for cursor keys passes over digits in silence
    waits = asks_twice(driver) or not _is_answered(driver.type([*driver.opening, "1"]))
    obvious = driver.rules.gravity  # a column can be typed in few ways
    return waits or obvious or _reply(driver, first) != _reply(driver, Cell(40, 40))


def _idle(driver: Driver) -> Stuck | None:
    """The finding for a program that answers alike whichever cell is typed."""
    first, *others = games.quiet(driver.rules)[:3]
    if len({_reply(driver, cell) for cell in (first, *others)}) > 1:
        return None
    one, two = (driver.play(moves).run for moves in games.proofs(driver.rules)[:2])
    if not _is_answered(driver.play([first]).run) and one.printed[:6] != two.printed[:6]:
        return None
    run, start = driver.play([first]).run, driver.opening_text
    reply = screen.plain(run.printed[-1])
    asked, then = (words.gist(prompts.last_line(text)) for text in (start, reply))
    if then and then != asked:  # a further question, which may stand between a move and its board
        return None
    usual = set(map(words.gist, start.split("\n")))
    said = [line for line in reply.split("\n") if words.gist(line) not in {"", *usual}]
    if said and prompts.last_line(reply) == prompts.last_line(start):
        quoted = shorten(said[0], 60)
        return Stuck(f'answers "{quoted}" for an empty cell, and asks again', run, True)
    if len({_reply(driver, first, cell) for cell in others}) > 1:  # it may show later moves
        return None
    step = "Next, put the mark on the board, and show it."
    return Stuck("reads a move, but never shows it on a board", run, True, next_step=step)
