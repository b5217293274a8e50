"""How one program is spoken to. A dialect is data: discovered, or pinned in a TOML file."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, fields, replace
from pathlib import Path

from ..game.board import MARKS
from ..game.rules import Cell, Rules, square
from ..support.errors import UserError
from ..support.files import read_toml

Keys = tuple[str, ...]
_SHAPE = re.compile(r"\{(size\w*|rows|columns)\}")
_FIELD = re.compile(r"\{(\w*)\}")
_PLACE = re.compile(r"\{(row|column|cell)(_letter|_digit)?\}", re.I)


@dataclass(frozen=True)
class Dialect:
    """Each list holds lines to type. docs/dialects.md explains the {fields} in them."""

    arguments: Keys = ()  # on its command line
    opening: Keys = ("{size}",)
    move: Keys = ("{row} {column}",)
    base: int = 1
    between: Keys = ()  # after each move that does not end the game
    closing: Keys = ()  # to leave a finished game
    bottom_up: bool = False
    # Words that mark each ending, for a program whose own we cannot read.
    first_wins: str = ""
    second_wins: str = ""
    tie: str = ""

    def keys(self, lines: Keys, rules: Rules, turn: int = 0) -> Keys:
        """`lines` with their fields filled in, for lines that name no cell."""
        return _fill(lines, rules, self.base, Cell(0, 0), turn % 2)

    def spell(self, cell: Cell, rules: Rules, turn: int, lines: Keys = ()) -> Keys:
        """The lines that play `cell`."""
        # One number is off the board before the first or past the last, whichever way they run.
        if self.bottom_up and (rules.holds(cell) or len(self.places) > 1):
            cell = Cell(rules.rows - 1 - cell.row, cell.column)
        return _fill(lines or self.move, rules, self.base, cell, turn % 2)

    @property
    def asks_size(self) -> bool:
        return any(_SHAPE.search(line) for line in (*self.arguments, *self.opening))

    @property
    def one_character(self) -> bool:
        """Whether each part of a move is a single character, so that 12 is no cell at all."""
        return "}{" in "".join(self.move[:1]) or "_" in "".join(self.places)

    def transposed(self) -> Dialect:
        """The same syntax with row and column changing places."""
        swap = {"row": "column", "column": "row", "ROW": "COLUMN", "COLUMN": "ROW"}
        move = tuple(
            _PLACE.sub(lambda place: place[0].replace(place[1], swap[place[1]]), line)
            for line in self.move
        )
        return replace(self, move=move)

    @functools.cached_property
    def places(self) -> list[str]:
        """The fields that say where a move goes, in the order typed."""
        return [found[0] for found in _PLACE.finditer(" ".join(self.move))]

    @functools.cached_property
    def place_lines(self) -> int:
        """How many of a move's lines it takes to name the cell."""
        return max(at + 1 for at, line in enumerate(self.move) if _PLACE.search(line))

    def describe(self, rules: Rules) -> str:
        """The move's syntax in words."""
        parts = [place.strip("{}").lower().replace("_", " ") for place in self.places]
        if parts == ["cell digit"]:
            how = f"one cell number from {self.base}, with letters after 9"
        elif len(parts) == 1:
            how = (
                f"a {parts[0]}"
                if "letter" in parts[0]
                else f"one {parts[0]} number from {self.base}"
            )
        elif sum(bool(_PLACE.search(line)) for line in self.move) > 1:
            how = f"{parts[0]} then {parts[1]}, at two prompts, from {self.base}"
        else:
            how = f"{parts[0]} and {parts[1]} from {self.base}"
            if " ".join(self.places) not in self.move:
                how += f' (as in "{self.spell(Cell(0, 1), rules, 0)[self.place_lines - 1]}")'
        return how + (", counted from the bottom" if self.bottom_up else "")


def _values(rules: Rules, base: int, cell: Cell, turn: int) -> dict[str, object]:
    places = {"row": cell.row, "column": cell.column, "cell": rules.index(cell)}
    values: dict[str, object] = {"size": rules.rows, "size_choice": rules.rows - 2}
    values["size_letter"] = chr(ord("a") + rules.rows - 3)
    values.update(rows=rules.rows, columns=rules.columns, run=rules.run)
    values.update(mark=MARKS[turn], mark_letter=MARKS[turn].lower(), player=turn + 1)
    for name, index in places.items():
        letter = chr(ord("A") + max(-1, min(index, 25)))
        values[name] = index + base
        values[f"{name}_letter"] = letter.lower()
        values[f"{name}_letter".upper()] = letter
    number = rules.index(cell) + base
    digit = chr(ord("a") + number - 10) if 10 <= number < 36 else str(number)
    return {**values, "cell_digit": digit, "CELL_DIGIT": digit.upper()}


@functools.lru_cache(maxsize=4096)
def _fill(lines: Keys, rules: Rules, base: int, cell: Cell, turn: int) -> Keys:
    values = _values(rules, base, cell, turn)
    return tuple(_FIELD.sub(lambda found: str(values[found[1]]), line) for line in lines)


def load(path: Path) -> dict[str, object]:
    """The parts of a dialect that a file pins. The rest is left to be discovered."""
    settings = read_toml(path)
    known = _values(square(3), 1, Cell(0, 0), 0)
    for key, value in settings.items():
        if key not in [field.name for field in fields(Dialect)]:
            names = ", ".join(field.name for field in fields(Dialect))
            raise UserError(f"{path}: {key} is not part of a dialect. Use: {names}.")
        default = getattr(Dialect, key)
        if not isinstance(default, tuple):
            if type(value) is not type(default):
                raise UserError(f"{path}: {key} is {value!r}. Make it a value like {default!r}.")
            continue
        lines = value if isinstance(value, list) else [value]
        if not all(type(line) in (str, int) and str(line).isprintable() for line in lines):
            raise UserError(f'{path}: make {key} a list of lines to type, like ["2", "{{size}}"].')
        settings[key] = tuple(map(str, lines))
        for name in _FIELD.findall(" ".join(settings[key])):
            if name not in known:
                raise UserError(f"{path}: {key} has {{{name}}}. Use one of: {', '.join(known)}.")
    dialect = Dialect(**settings)
    named = sorted(place.lower()[1:4] for place in dialect.places)
    if named not in (["cel"], ["col", "row"], ["col"]):
        raise UserError(
            f"{path}: move must hold {{row}} and {{column}}, or {{cell}}. "
            "Where marks fall, {column} will do."
        )
    return settings
