"""What a program's last words mean. Contrast decides, and words confirm.

Most of a program's first-player wins end in the same lines, and so do its second-player wins and
its ties. Where those three differ, each means what it should, unless plain words say otherwise.
"""

from __future__ import annotations

import enum
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence

from ...game.board import MARKS, Board, other
from ...reading import words
from .watcher import Outcome, State, Watcher

TIE = "tie"
_STEM = 5  # letters that two forms of a word share, in languages that inflect names


class Said(enum.Enum):
    """What an ending says, unless it says what it should."""

    NOTHING = enum.auto()
    TIE = enum.auto()
    A_WINNER = enum.auto()  # the wrong one, or any where there is none
    BOTH = enum.auto()  # two plain verdicts that conflict
    UNCLEAR = enum.auto()  # not a fault: a person must look


def truth(board: Board) -> str | None:
    """How the game has ended: "X", "O", TIE, or None if it goes on."""
    return board.winners() or (TIE if board.full else None)


class Endings:
    def __init__(self, watcher: Watcher, outcomes: Iterable[Outcome]) -> None:
        self._watcher = watcher
        ended: dict[str | None, list[Outcome]] = {"X": [], "O": [], TIE: [], None: []}
        for outcome in outcomes:
            # A win on the last cell may get a tie's ending, so it says nothing of wins.
            doubtful = outcome.board.full and outcome.board.winners()
            spoke = outcome.state is State.BROKE and outcome.said
            if (outcome.state is State.OVER or spoke) and not doubtful:
                ended[truth(outcome.board)].append(outcome)
        self._typical = {kind: _typical(ended[kind]) for kind in (*MARKS, TIE)}
        self._shared = set.intersection(*self._typical.values())  # which says nothing of any
        self._names = self._all_names(ended)
        self._reworded = _reworded(ended["X"][:1], ended["O"][:1], self._names)
        self._readings: dict[tuple[str, ...], words.Reading] = {}
        self._usual = {
            mark: Counter(map(self.read, ended[mark])).most_common(1)[0][0]
            for mark in MARKS
            if ended[mark]
        }
        self._claims = {
            words.claim(line)
            for mark in MARKS
            for outcome in ended[mark]
            for line in self._own(outcome)
            if words.key(line) in self._typical[mark]
        }
        self._wins_alike = self._typical["X"] == self._typical["O"]
        self._unnamed = bool(self._usual) and not any(e.named for e in self._usual.values())
        # To the letter, since a number or a picture may be all that sets two endings apart.
        sights = {kind: set(map(self._sights, ended[kind])) for kind in (*MARKS, TIE)}
        seen = [set[str]().union(*each) for each in sights.values() if each]
        self._in_every_kind = set.intersection(*seen) if seen else set()
        self.anonymous = self._unnamed and not (sights["O"] and sights["X"].isdisjoint(sights["O"]))

    def read(self, outcome: Outcome) -> words.Reading:
        if outcome.said not in self._readings:
            self._readings[outcome.said] = self._pinned(outcome) or self._by_words(outcome)
        return self._readings[outcome.said]

    def is_familiar(self, outcome: Outcome) -> bool:
        """Whether it says what most endings of some kind say."""
        keys = set(map(words.key, outcome.said))
        return any(keys & typical for typical in self._typical.values())

    def is_usual_verdict(self, lines: Sequence[str]) -> bool:
        """Whether these lines end a game, and say nothing that its usual endings do not."""
        usual = set().union(*self._typical.values())
        return words.is_verdict(lines) and usual.issuperset(map(words.key, lines))

    def false_claim(self, outcome: Outcome) -> int | None:
        """The first turn on which it said what it says of a real win, and played on."""
        return next((turn for turn, claim in outcome.claims if claim in self._claims), None)

    def instead_of(self, outcome: Outcome, expected: str) -> Said | None:
        """What the ending says, if that is not `expected`: "X", "O" or TIE."""
        reading = self.read(outcome)
        said = {*reading.winners, *([TIE] if reading.tie else [])}
        if len(said) > 1:
            return Said.BOTH if reading.plain else Said.UNCLEAR
        if said == {expected}:
            return None
        if said and reading.plain and not self._may_be_misread(reading, expected):
            return Said.TIE if reading.tie else Said.A_WINNER
        if not reading.verdict and self._says_nothing(outcome):
            return Said.NOTHING if self._sights(outcome) <= self._in_every_kind else Said.UNCLEAR
        if expected == TIE:
            return self._instead_of_tie(outcome, reading)
        return self._instead_of_win(outcome, reading, expected)

    def _instead_of_tie(self, outcome: Outcome, reading: words.Reading) -> Said | None:
        own = self._own(outcome)
        if any(self._is_like(outcome, mark, TIE) for mark in MARKS):
            return Said.A_WINNER
        if not reading.verdict and words.is_error(own):
            return Said.NOTHING
        return Said.UNCLEAR if reading.win or len(reading.named) == 1 else None

    def _instead_of_win(self, outcome: Outcome, reading: words.Reading, winner: str) -> Said | None:
        loser = other(winner)
        if self._is_like(outcome, TIE, winner):
            return Said.TIE
        if self._is_like(outcome, loser, winner):
            return Said.A_WINNER
        if reading.winners or reading.tie or reading.named == loser:
            return Said.UNCLEAR
        if reading.named:
            return None if reading.named == winner or not self._wins_alike else Said.UNCLEAR
        if self._unnamed and self._wins_alike:
            return None if reading.win or not self._is_like(outcome, TIE) else Said.NOTHING
        return Said.UNCLEAR

    def _is_like(self, outcome: Outcome, kind: str, rather_than: str | None = None) -> bool:
        """Whether it has every line that marks that kind of ending, and none of the other's."""
        keys = set(map(words.key, outcome.said))
        if rather_than is None:
            return bool(keys) and keys == self._typical[kind]
        marks, rivals = self._typical[kind] - self._shared, self._typical[rather_than]
        if rather_than == TIE and rivals == self._typical[kind]:  # one ending serves both
            return bool(marks) and marks <= keys
        return bool(marks - rivals) and marks <= keys and not keys & (rivals - self._typical[kind])

    def _may_be_misread(self, reading: words.Reading, expected: str) -> bool:
        """Whether it always names the loser, by a name that only our own custom gives to them."""
        if (
            expected == TIE
            or reading.tie
            or self._wins_alike
            or reading != self._usual.get(expected)
        ):
            return False
        spoken = {word for key in self._typical[expected] for word in key.split()}
        return not spoken & self._watcher.players.confirmed.keys()

    def _own(self, outcome: Outcome) -> list[str]:
        return [line for line in outcome.said if words.key(line) not in self._shared - {""}]

    def _sights(self, outcome: Outcome) -> frozenset[str]:
        """All that an ending shows beyond the board and an ordinary turn."""
        return frozenset((*outcome.said, *self._watcher.routine.unseen(outcome.view)))

    def _says_nothing(self, outcome: Outcome) -> bool:
        """Whether the ending has nothing of its own, beyond a farewell to no one player."""
        own = self._own(outcome)
        if own and len(self.read(outcome).named) == 1:
            return False
        return all(map(words.gist, own)) and words.only_pleasantries(own)

    def _pinned(self, outcome: Outcome) -> words.Reading | None:
        dialect, text = self._watcher.driver.dialect, " ".join(outcome.said).lower()
        phrases = zip((*MARKS, TIE), (dialect.first_wins, dialect.second_wins, dialect.tie))
        found = [kind for kind, phrase in phrases if phrase and phrase.lower() in text]
        winners = "".join(kind for kind in found if kind != TIE)
        return words.Reading(winners, bool(winners), TIE in found, winners) if found else None

    def _by_words(self, outcome: Outcome) -> words.Reading:
        lines = self._own(outcome) or list(outcome.said)
        lines = list(filter(words.gist, lines)) or lines  # a last board may be drawn a new way
        lines = [self._reworded.get(words.key(line), line) for line in lines]
        reading = words.read(lines, self._watcher.players.names)
        return reading if reading.named else words.read(lines, self._names)

    def _all_names(self, ended: dict[str | None, list[Outcome]]) -> dict[str, str]:
        """The players' names, with the words that a player's prompts and wins alone share."""
        players = self._watcher.players
        spoken = {
            mark: {word for each in ended[mark][:8] for word in words.tokens("\n".join(each.said))}
            for mark in MARKS
        }
        names = {
            word: mark
            for word, mark in players.others.items()
            if word not in spoken["X"] & spoken["O"]
        }
        for mark in MARKS:
            known = [word for word, its in {**players.confirmed, **names}.items() if its == mark]
            for word in spoken[mark] - spoken[other(mark)]:
                if any(_is_form_of(word, name) for name in known):
                    names[word] = mark
        return {**names, **players.names}


def _reworded(first: list[Outcome], second: list[Outcome], names: dict[str, str]) -> dict[str, str]:
    """Lines that announce a win, by their keys, less any name that stays when the winner changes.

    Such a word names nobody: "O ganhador foi X" begins with an article.
    """
    found: dict[str, str] = {}
    sides = [[line for outcome in each for line in outcome.said] for each in (first, second)]
    for lines in itertools.product(*sides):
        one, two = map(words.tokens, lines)
        differ = [pair for pair in zip(one, two) if pair[0] != pair[1]]
        if len(one) == len(two) and differ and all(set(pair) <= names.keys() for pair in differ):
            kept = [pair for pair in zip(one, two) if pair in differ or pair[0] not in names]
            if len(kept) < len(one):
                found.update(zip(map(words.key, lines), map(" ".join, zip(*kept))))
    return found


def _is_form_of(word: str, name: str) -> bool:
    """As "red" is of the mark R, "0" is of O, and an inflected name is of its plain form."""
    return not name.isdigit() and word.replace("0", "o").startswith(name[:_STEM])


def _typical(outcomes: list[Outcome]) -> set[str]:
    """The lines that most of these endings have."""
    seen = Counter(key for outcome in outcomes for key in set(map(words.key, outcome.said)))
    return {key for key, count in seen.items() if 2 * count > len(outcomes)}
