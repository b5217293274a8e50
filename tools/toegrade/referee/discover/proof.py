"""The last rung: games are played out, and stop on exactly their winning move."""

from __future__ import annotations

from typing import NamedTuple

from ...game import games
from ...game.composer import Moves
from ...reading import prompts, screen, words
from ..driver import Driver, Game
from . import board

ENOUGH = 3  # games that stop on time, to believe a dialect that shows no board


class Fit(NamedTuple):
    """How well a guess works. The greater is the better guess."""

    games_on_time: int
    progress: tuple[bool, int, int]
    follows: bool
    fills_the_board: bool  # a game that nobody wins goes on to its last move


def fit(driver: Driver) -> Fit:
    longest = games.longest(driver.rules)
    fills = len(driver.play(longest).spans) == len(longest)
    return Fit(games_on_time(driver), board.progress(driver), board.follows(driver), fills)


def is_proved(driver: Driver) -> bool:
    """Whether its board follows a game or, where none is drawn, all games stop on time."""
    if not driver.layout:
        return all_on_time(driver)
    return driver.layout.complete and board.follows(driver)


def is_flawless(driver: Driver) -> bool:
    return is_proved(driver) and all_on_time(driver) and fit(driver).fills_the_board


def games_on_time(driver: Driver) -> int:
    """How many of a few short wins end on their last move, if a game with no winner goes on."""
    quiet = driver.play(games.quiet(driver.rules))
    if not quiet.run.waiting or not (driver.layout or _asks_alike(quiet)):
        return 0
    usual = set(map(words.gist, screen.of_steps(quiet.run.printed).split("\n")))
    on_time = 0
    for tried, moves in enumerate(games.proofs(driver.rules)):
        if tried == ENOUGH and not on_time and not driver.layout:
            break
        on_time += _stops(driver, moves, usual)
    return on_time


def ends_on_time(driver: Driver) -> bool:
    """Whether enough games do. All must, if it draws a board that does not follow our moves."""
    on_time = games_on_time(driver)
    if on_time < ENOUGH:
        return False
    printed = driver.play(games.quiet(driver.rules)).run.printed
    return all_on_time(driver) or not any(prompts.has_grid(screen.plain(t)) for t in printed)


def all_on_time(driver: Driver) -> bool:
    return games_on_time(driver) == len(games.proofs(driver.rules))


def _asks_alike(game: Game) -> bool:
    """Whether a player is asked alike from turn to turn. An opening's questions all differ."""
    asked = [words.gist(prompts.question("\n".join(game.lines(turn)))) for turn in range(4)]
    return asked[:2] == asked[2:]


def _stops(driver: Driver, moves: Moves, usual: set[str]) -> bool:
    game = driver.play(moves)
    if len(game.spans) < len(moves):
        return False
    if len(game.run.printed) < game.spans[-1].start + driver.dialect.place_lines:
        return False
    new = [line for line in game.lines(-1) if words.gist(line) not in usual]
    if not driver.layout:
        return game.run.state == "exited" or words.read(new, {}).win
    earlier = range(len(moves) - 3, len(moves) - 1)
    followed = any(driver.shows(game.view(at), driver.board(moves[: at + 1])) for at in earlier)
    return followed and (game.run.state == "exited" or bool(new))
