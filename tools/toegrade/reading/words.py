"""What a program's words mean. Behaviour decides when a game is over; this reads the ending."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..game.board import other
from .vocabulary import ERROR, FILLER, LOSE, MAYBE, NOT, PLAYER, TIE, WIN

NAMES = ("Alma", "Bert")  # what we call the players: no X or O in them, and no shared initial

_LATIN = "a-z0-9à-ɏḀ-ỿ"
_TOKEN = re.compile(rf"[{_LATIN}]+|[^\W_{_LATIN}]+|[^\w\s]")
_NUMBERED = re.compile(
    rf"(?<![a-z])(?:{PLAYER.pattern})(?:[^\w\n]{{0,6}}|\s+(?:no|number)\W{{0,3}})"
    r"(\d(?!\d)|one\b|two\b)|\b(first|second|1st|2nd) player"
)
_NUMBERS = {"one": "1", "first": "1", "1st": "1", "two": "2", "second": "2", "2nd": "2"}
_GLUED = re.compile(r"\b(player|winner|is)?([xo\d])(w[io]n\w*|is|has)?\b")
_RUN_ON = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")  # where a newline was forgotten
_SPACED = re.compile(r"\b[a-z](?: [a-z]){2,}\b")
_MASKED = re.compile(rf"(?:\b(?:[xo]+|[a-z]|{'|'.join(NAMES).lower()})\b[\W_]*)+")
_LONGEST = 400  # characters of a line that are read: its end, where a verdict follows any echo
_USUAL = {"x": "X", "o": "O", "player1": "X", "player2": "O"}
_SOMEONE, _NOBODY = "someone", "nobody"


@dataclass(frozen=True)
class Reading:
    winners: str = ""  # who is said to have won: "", "X" (the first player), "O" or "XO"
    win: bool = False  # someone is said to have won, named or not
    tie: bool = False
    named: str = ""  # who is mentioned at all
    plain: bool = True  # the words leave no room for another reading, so they may cost points

    @property
    def verdict(self) -> bool:
        return self.win or self.tie


class _Claim(NamedTuple):
    winner: str  # "X", "O", _SOMEONE or _NOBODY
    spare: int  # how many other words its clause has, any of which might change the meaning


@functools.lru_cache(maxsize=8192)
def normal(line: str) -> str:
    """Lower case, with "Player #2" as the one word "player2", and "Xwins" as two."""
    text = (
        _RUN_ON.sub(" ", line[-_LONGEST:])
        .lower()
        .replace("_", " ")
        .replace("’", "'")
        .replace("n't", " not")
    )
    text = _SPACED.sub(lambda found: _closed_up(found[0]), text)
    text = _GLUED.sub(lambda found: " ".join(filter(None, found.groups())), text)
    return _NUMBERED.sub(lambda n: "player" + _NUMBERS.get(n[1] or n[2], n[1]), text)


def _closed_up(spaced: str) -> str:
    """The word that "w i n s" spells. Labels such as "a b c" spell none."""
    word = spaced.replace(" ", "")
    return word if word in FILLER or word in _NUMBERS or _is_verdict_word(word) else spaced


def tokens(text: str) -> list[str]:
    return [token for line in text.split("\n") for token in _TOKEN.findall(normal(line))]


@functools.lru_cache(maxsize=8192)
def gist(line: str) -> str:
    """A line without what varies from turn to turn. A line of a board has no gist.

    A score such as "X wins: 0" keeps a "#", to be told from the verdict "X wins".
    """
    text = normal(line)
    masked = _MASKED.sub("@ ", "".join(" " if c.isdigit() else c for c in text))
    found = re.findall(r"[^\W_]{2,}|[\u3040-\ud7a3]|@", masked)
    found += ["#"] if _is_count(_words(text), {}) else []
    return " ".join(found) if set(found) - {"@"} else ""


@functools.lru_cache(maxsize=8192)
def key(line: str) -> str:
    """A line without its counts and coordinates, but with its players. A drawing is its own key."""
    kept = (word for word in tokens(line) if word.isalnum() or not word.isascii())
    return " ".join("#" if word.isdigit() else word for word in kept) or line.strip()


def without_echo(text: str) -> str:
    """The text less its numbers, which may only repeat the cell that was typed, as "b2" does."""
    return re.sub(r"-?(\b[A-Ga-g])?\d+([A-Ga-g]\b)?", "", text)


@functools.lru_cache(maxsize=8192)
def claim(line: str) -> str:
    """The words of a line that announces a win, whoever's it is. "Winner: -" announces none."""
    announces = ":" not in line and WIN.found_in(normal(line))
    return " ".join(gist(line).replace("@", "").split()) if announces else ""


def only_pleasantries(lines: Iterable[str]) -> bool:
    """Whether the lines say no more than "game over, thanks for playing"."""
    statements = (gist(line) for line in lines if "?" not in line)
    return all(word in FILLER or word == "@" for line in statements for word in line.split())


def is_error(lines: Iterable[str]) -> bool:
    return any(ERROR.found_in(normal(line)) for line in lines)


def is_verdict(lines: Iterable[str]) -> bool:
    return _as_usual(tuple(lines)).verdict


def is_plain_verdict(lines: Iterable[str]) -> bool:
    reading = _as_usual(tuple(lines))
    return reading.verdict and reading.plain


@functools.lru_cache(maxsize=1024)
def _as_usual(lines: tuple[str, ...]) -> Reading:
    return read(lines, _USUAL)


def read(lines: Iterable[str], players: Mapping[str, str]) -> Reading:
    """What an ending says. `players` gives the mark, X or O, for each word that names a player."""
    sentences = [part for line in lines for part in re.split(r"(?<=[.!?])\s+|\.{3,}", normal(line))]
    statements = [part for part in dict.fromkeys(sentences) if "?" not in part]
    uncounted = [part for part in statements if not _is_count(_words(part), players)]
    reading = _read(uncounted, players)
    counted = [part for part in statements if part not in uncounted and _read([part], {}).verdict]
    if not reading.verdict and len(counted) == 1:  # "X wins 3 in a row" is no scoreboard
        whole = _read([*uncounted, *counted], players)
        if len(whole.winners) == 1 and not whole.tie:
            return whole
    return reading


def _words(text: str) -> list[str]:
    return [word for word in _TOKEN.findall(text) if word.isalnum()]


@functools.lru_cache(maxsize=8192)
def _is_verdict_word(word: str) -> bool:
    return word in WIN or word in LOSE or word in TIE


def _is_count(words: list[str], players: Mapping[str, str]) -> bool:
    """Whether it keeps score, as "X: 2", "ties: 0" and "2 wins" do."""
    numbers = [at for at, word in enumerate(words) if word.isdigit() and word not in players]
    before = {words[at - 1] for at in numbers if at}
    after = {word for at in numbers for word in words[at + 1 : at + 2] if word.endswith("s")}
    counted = (word.removesuffix("s") for word in before | after)
    return any(map(_is_verdict_word, counted)) or not before.isdisjoint(players)


def _read(sentences: list[str], players: Mapping[str, str]) -> Reading:
    """Verdicts with no spare words outrank the others, and any that disagree leave it not plain."""
    named = _marks(
        {players[word] for word in _TOKEN.findall(" ".join(sentences)) if word in players}
    )
    claims = [claim for sentence in sentences for claim in _claims(sentence, players)]
    if not claims:
        return Reading(named=named, plain=False)
    every = {claim.winner for claim in claims}
    fewest = min(claim.spare for claim in claims)
    if every == {_SOMEONE} and len(named) == 1:  # "Bert! You have won."
        return Reading(named, True, False, named, fewest <= 1)
    strict = {claim.winner for claim in claims if not claim.spare} - {_SOMEONE}
    said = strict or every & {"X", "O"} or every
    spare = 0 if said == {_SOMEONE} else 3  # one word that we do not know may be "nobody"
    agreed = len(every - {_SOMEONE}) <= 1 and fewest <= spare and said != {_SOMEONE, _NOBODY}
    winners = _marks(said & {"X", "O"})
    win = bool(winners) or said == {_SOMEONE}
    return Reading(winners, win, _NOBODY in said, named, agreed or len(strict) > 1)


def _claims(sentence: str, players: Mapping[str, str]) -> Iterator[_Claim]:
    if players.keys().isdisjoint(_TOKEN.findall(sentence)):  # "2 wins"
        players = {word.removeprefix("player"): mark for word, mark in players.items()}
    for clause in re.split(r"[,;]| but | {3,}", sentence):
        words = [word for word in _TOKEN.findall(clause) if word.isalnum() or word in players]
        named = [players[word] for word in words if word in players]
        if not MAYBE.found_in(clause):
            spare = sum(not _is_known(word) and word not in players for word in words)
            yield from (_Claim(winner, spare) for winner in _winners(words, players))
        if named:  # "Well done X, you win"
            players = {**players, "you": named[-1]}


def _is_known(word: str) -> bool:
    return word in FILLER or word in NOT or _is_verdict_word(word)


def _winners(words: list[str], players: Mapping[str, str]) -> list[str]:
    """Who one clause says has won."""
    words = [word for word in words if word in players or word not in FILLER]
    named = [(at, players[word]) for at, word in enumerate(words) if word in players]
    wins, losses, ties, denials = (
        [at for at, word in enumerate(words) if word in kind and word not in players]
        for kind in (WIN, LOSE, TIE, NOT)
    )
    found = [_NOBODY for at in ties if at - 1 not in denials]
    if denials:  # "Nobody wins" is a tie, and "X did not win" is nothing
        for_all = (wins or losses) and len({mark for _, mark in named}) != 1
        return [_NOBODY] if for_all else found
    if not named:
        return [*found, _SOMEONE] if wins else found
    winners = [_subject(named, at) for at in wins]
    return found + (winners or [other(_subject(named, at)) for at in losses[:1]])


def _subject(named: list[tuple[int, str]], verb: int) -> str:
    """Who a verb is about: the last player named before it, or else the first after."""
    before = [mark for at, mark in named if at < verb]
    return before[-1] if before else named[0][1]


def _marks(marks: set[str]) -> str:
    return "".join(sorted(marks, reverse=True))
