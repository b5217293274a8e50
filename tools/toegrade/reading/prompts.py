"""Guessing from a prompt what to type. Hints only order the experiments; they prove nothing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ..game.rules import Rules
from . import vocabulary as known
from .words import NAMES, gist, tokens

Lines = tuple[str, ...]
HINTED = 0.5
_READ = 2000  # characters at the end of a screen that may hold its question

_YES_NO = re.compile(
    r"\b([a-z])(?: \w\w+){0,4} ?/ ?n\b|\by\s*(or|,|\|)\s*\W?n\b|\byes\b.*\bno\b|\(y\)", re.I
)
_LETTERS = re.compile(r"\b([a-e][1-5]|[1-5][a-e]|a\W+b\W+c|a ?- ?[c-g])\b|letter", re.I)
_OPTION = re.compile(
    r"""(?:^|[\s(\[<'"]) ([0-9a-zA-Z])                               # the key
        (?:\s*[).:\]>=]+ | \s*-+(?!\s?\d+\W) | ['"]?\ (?:for|to)\ )  # not the range "3-10"
        [ \t]*(.*?) (?=$ | [,;] | \s[(\[]?\w\s*[).:\]=])             # the label""",
    re.M | re.X,
)


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def question(text: str) -> str:
    """The last line with words in it: the prompt may be a bare "> " under the question."""
    lines = reversed(text[-_READ:].split("\n"))
    return next((line for line in lines if gist(line) or "n" in tokens(line)), "")


def asks_for_move(text: str) -> bool:
    ending = "\n".join(text[-_READ:].strip().split("\n")[-2:])
    return _names_a_place(ending) or known.CELL.found_in(ending)


def names_a_place(text: str) -> bool:
    return _names_a_place(question(text))


def _names_a_place(line: str) -> bool:
    return known.PLACE.found_in(line.lower().replace("in a row", ""))


def asks_for_size(text: str) -> bool:
    asked = question(text)
    sized = known.SIZE.found_in(asked) or known.RUN.found_in(asked)
    return sized and not _names_a_place(asked) and not _YES_NO.search(asked)


def asks_for_mark(text: str) -> bool:
    asked = question(text)
    return known.MARK.found_in(asked) or {"x", "o"} <= set(tokens(asked))


def wordless(lines: Iterable[str]) -> list[str]:
    """The lines that draw something."""
    return [line for line in lines if line.strip() and not gist(line)]


def has_grid(text: str, rows: int = 3) -> bool:
    """Whether several lines with no words in them are equally long, as a board's rows are."""
    lines = wordless(text.split("\n"))
    return max(Counter(map(len, lines)).values(), default=0) >= rows


def has_empty_board(text: str, rows: int = 3) -> bool:
    """Whether such lines are also alike but for their labels, as those of a banner are not."""
    lines = wordless(text.split("\n"))
    forms = (tuple(token for token in tokens(line) if not token.isalnum()) for line in lines)
    return has_grid(text, rows) and max(Counter(forms).values()) >= rows


def answers(text: str, given: Lines, shape: str = "3x3") -> dict[str, float]:
    """What might answer an opening question, each with a cost: the lower, the likelier.

    A cost of HINTED or less means that the question plainly asks for that answer.
    """
    name = NAMES[NAMES[0] in given]
    mark = "O" if "X" in given or "x" in given else "X"
    sized = any("{size" in line for line in given)
    costs = {"{size}": 1.8 if sized else 1, "1": 2, "2": 2, "": 2.5, mark: 2.5, name: 2.5}
    costs.update({"y": 3, "n": 3, "0": 3, mark.lower(): 4, "{rows} {columns}": 4})
    costs.update({"{rows}x{columns}": 5, "99": 5, "-1": 5})
    if given and given[-1].isalpha():  # each player may be asked the same
        costs.setdefault(given[-1], 1.5)
    hints = [*_menu_hints(text, shape), *_question_hints(text, name, mark)]
    if any(cost <= HINTED for _, cost in hints):
        costs = {answer: cost + 1 for answer, cost in costs.items()}
    if len(menu_keys(text)) > 1:  # there, a size would be taken for a choice
        costs["{size}"] += 1.5
    for answer, cost in hints:
        costs[answer] = min(cost, costs.get(answer, cost))
    return costs


def plain_answer(text: str, given: Lines, shape: str) -> str | None:
    """The answer that an opening question plainly asks for. A move is not one."""
    costs = answers(text, given, shape)
    answer = min(costs, key=costs.__getitem__)
    return answer if costs[answer] <= HINTED and not names_a_place(text) else None


def quoted(text: str) -> dict[str, float]:
    """Words that the screen sets apart, such as a key or a password, with costs as in `answers`."""
    found = re.findall(r"""(?:['"(/]|(?:\bis|[:=-]) *)(\w{1,12})\b(?! \w)""", text[-_READ:])
    return dict.fromkeys(found[-4:], 1.5)


def menu_keys(text: str) -> list[str]:
    return list(dict.fromkeys(key for key, _ in _menu(text)))


def _menu(text: str) -> list[tuple[str, str]]:
    """The keys that the screen offers, each with its label, wherever in a line they stand."""
    if len(listed := _OPTION.findall(text[-_READ:])) > 1:
        return listed[-12:]
    lines = (line for line in text[-_READ:].split("\n") if gist(line))
    digits = [([word for word in tokens(line) if word.isdigit()], line) for line in lines]
    loose = [(found[0], line) for found, line in digits if len(found) == len("".join(found)) == 1]
    return loose[-12:] if len(dict(loose)) > 1 else listed


def names_shape(text: str, shape: str) -> bool:
    """Whether it says "4x4", however that is spaced and spelled."""
    return shape in "".join(text.lower().split()).replace("by", "x").replace("*", "x")


def _menu_hints(text: str, shape: str) -> Iterator[tuple[str, float]]:
    if names_shape(text[-_READ:], shape):  # in case the menu is misread
        yield "{size}", 1
    for key, label in _menu(text):
        if known.DETOUR.found_in(label):
            yield key, 4
        else:
            yield key, 0 if names_shape(label, shape) or known.TWO_PEOPLE.found_in(label) else 1


def _question_hints(text: str, name: str, mark: str) -> Iterator[tuple[str, float]]:
    asked = question(text)
    if found := _YES_NO.search(asked):
        letter = (found[1] or "y").lower()
        yes, no = (letter, letter.upper(), "yes"), ("n", "N", "no")
        leads_away = known.DETOUR.found_in(asked.lower().replace("no", ""))
        yield from zip((*no, *yes) if leads_away else (*yes, *no), (0, 1, 1, 1, 2, 2))
        return
    is_lower = "X" not in asked and "x" in tokens(asked)  # as in "x or o?"
    for words, answer, cost in (
        (known.PAUSE, "", 0),
        (known.NAME, name, 0),
        (known.TWO_PEOPLE, "2", 0.1),
        (known.RUN, "{run}", 0.1),
        (known.SIZE, "{size}", 0.2),
        (known.SIZE, "{columns}", 0.5),
        (known.PLAYER, name, 0.9),
        (known.MARK, mark, 1 if is_lower else 0.3),
        (known.MARK, mark.lower(), 0.3 if is_lower else 1),
    ):
        if words.found_in(asked):
            yield answer, cost
    if known.PAUSE.found_in(text[-_READ:]) or not text.strip():
        yield "", 1


def syntaxes(text: str, two_prompts: bool, rules: Rules) -> dict[float, list[Lines]]:
    """Ways to type a move, in groups by cost. Which axis comes first is settled later."""
    letters = 0 if _LETTERS.search(text[-_READ:]) else 2.2
    if rules.gravity:
        return {0.1: [("{column}",)], letters: [("{COLUMN_LETTER}",), ("{column_letter}",)]}
    apart: list[Lines] = [("{row}", "{column}")]
    together: list[Lines] = [("{row} {column}",)]
    cell: list[Lines] = [("{cell}",)]
    plain = apart + together + cell if two_prompts else together + cell + apart
    plain.append(("{row},{column}",))  # last, since a stray comma may cause a loop
    lettered: list[Lines] = [("{cell_digit}",), ("{CELL_DIGIT}",)] if len(rules.cells) > 9 else []
    for letter in ("{ROW_LETTER}", "{row_letter}"):
        pairs = [(letter, "{column}"), ("{column}", letter)]
        lettered += [*pairs, *((gap.join(pair),) for pair in pairs for gap in ("", " ", ","))]
    lettered += [("{ROW_LETTER}{column_letter}",), ("{cell_letter}",), ("{CELL_LETTER}",)]
    lettered.sort(key=lambda lines: len(lines) > 1 and not two_prompts)
    rare = [f"{{row}}{gap}{{column}}" for gap in (", ", *"-;:./")] + ["({row},{column})"]
    rare += ["{mark} {row} {column}", "{row} {column} {mark}", "{mark}{row}{column}"]
    rare += ["{mark_letter} {row} {column}"]
    joined: list[Lines] = [("{row}{column}",)]
    return {0.1: plain, 0.6: joined, letters: lettered, 2.5: [(line,) for line in rare]}


def acknowledgement(text: str) -> str | None:
    """The answer to a pause or an "are you sure?", if that is what `text` ends with."""
    asked = question(text)
    return "" if known.PAUSE.found_in(asked) else "y" if _YES_NO.search(asked) else None


def farewells(text: str) -> list[str]:
    """What might leave a finished game. A menu's way out tends to come last."""
    offered = menu_keys(text)[::-1]
    return list(dict.fromkeys([*offered[:2], "n", "", "0", "no", "q", "N", "2"]))


def offers(number: int, text: str) -> bool:
    """Whether the words on screen give `number` a meaning of its own, as in "-1 to quit"."""
    alone = re.compile(rf"(?<![\w,(-]){number}(?![\d,]|\s?(-|to|and|\.\.)\s?\d)|\({number} ")
    return any(gist(line) and alone.search(line[-_READ:]) for line in text.split("\n"))
