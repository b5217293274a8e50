"""What a Project 2 program said of each board, read by meaning and by contrast with its others."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..rules import Board
from . import screen, words

_PLAYERS = {"x": "X", "o": "O", "crosses": "X", "noughts": "O"}
_GOOD = (
    r"(?:valid(?:ity|ation)?|legal|legit\w*|possible|allowed|acceptable|accepted|correct|ok|okay"
    r"|good|fine|v[aá]lid[oae])"
)
_BAD = (
    r"(?:in-?v[aá]lid\w*|unvalid|ill?egal|illegit\w*|impossible|incorrect|bad|rejected|cheat\w*"
    r"|bogus|corrupt\w*)"
)
_NO = r"(?:no|false|0|n|fail\w*)\b(?![ \t]+\w)"
_NEGATED = r"(?:\bnot|n['’]t|\bnon|\bcannot|\bnever)[ -]+(?:\w+ +){0,3}?"
_DENIED = r"\b[\w ]{0,12}?[ \t.]*[:=?>.-]+[ \t]*" + _NO
_INVALID = re.compile(
    rf"\b{_BAD}\b|{_NEGATED}{_GOOD}\b|\b{_GOOD}{_DENIED}|{_NEGATED}(?:happen|occur|exist|arise)"
)
_NOT_INVALID = re.compile(
    rf"{_NEGATED}{_BAD}\b|\b{_BAD}{_DENIED}|\bno\s+(?:more\s+)?(?:{_BAD}|{_GOOD}\s+(?:move|win))\w*"
)
_VALID = re.compile(rf"\b{_GOOD}\b")


class Statement(NamedTuple):
    valid: bool | None  # None where no word says so
    reading: words.Reading
    shape: tuple[str, ...]  # its own lines, without counts or an echoed board


def read(outputs: Sequence[str]) -> list[Statement]:
    """Lines that every board gets are a banner or a prompt, unless nothing else is said."""
    texts = [[line.strip() for line in screen.plain(output).split("\n")] for output in outputs]
    common = Counter(texts[0])
    for lines in texts:
        common &= Counter(lines)
    statements = []
    for lines in texts:
        own = [line for line in (Counter(lines) - common).elements() if words.gist(line)]
        valid = _validity(own)
        statements.append(Statement(valid, _winner(own), tuple(map(words.key, own))))
    if all(statement.valid is None for statement in statements):
        constant = _validity(
            [line for line in common if re.search(r"\b(is|valid|invalid)\b", line, re.I)]
        )
        statements = [
            statement._replace(valid=constant) if constant else statement
            for statement in statements
        ]
    return statements


def _validity(lines: list[str]) -> bool | None:
    text = "\n".join(lines).lower()
    text = re.sub(r"\S+\.\w{2,4}\b", "", text)  # a file may be named "invalid.txt"
    cleared = _NOT_INVALID.sub("", text)
    if any(_INVALID.search(line) for line in cleared.split("\n")):
        return False
    return True if _VALID.search(text) or cleared != text else None


def _winner(lines: list[str]) -> words.Reading:
    answered = (re.sub(r"\?\s*(?=\S)", ": ", line) for line in lines)  # "Did X win? No"
    spelled = (re.sub(r"(?i)[:=]\s*(0|false|n)\W*$", ": no", line) for line in answered)
    plain = [re.sub(r"(?i)(w[io]ns?\W*)1\W*$", r"\1yes", line) for line in spelled]
    # Counts of marks, as in "x: 3, o: 2", name both players and say nothing of who won.
    return words.read(
        [
            line
            for line in plain
            if not re.search(r"\d", line) or words.read([line], _PLAYERS).verdict
        ],
        _PLAYERS,
    )


class Contrast:
    """What each shape of output means, going by the boards that get it."""

    def __init__(self, boards: Sequence[Board], statements: Sequence[Statement]) -> None:
        self._truths: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for board, statement in zip(boards, statements):
            self._truths[statement.shape][truth(board)] += 1
        self.has_words = any(statement.valid is not None for statement in statements)
        self.names_winners = any(statement.reading.winners for statement in statements)
        self.says_nobody = any(
            not truth(board) and not board.full and not statement.reading.win
            for board, statement in zip(boards, statements)
        )

    def truths(self, statement: Statement) -> Counter[str]:
        return self._truths[statement.shape]


def truth(board: Board) -> str:
    """The winner's mark, or "" for none, or "invalid"."""
    return "invalid" if board.why_invalid() else board.winners()
