"""From checks to points. Points are counted in hundredths, so that they add up exactly."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from ..assignment import ROW_TITLES, Assignment
from ..model import Check, Row


def total(points: Iterable[float]) -> float:
    return _points(sum(round(each * 100) for each in points))


def rubric(assignment: Assignment, checks: Sequence[Check]) -> tuple[Row, ...]:
    return tuple(
        _row(row, ROW_TITLES[assignment.kind][row], worth, [c for c in checks if c.row == row])
        for row, worth in assignment.rubric.items()
    )


def _row(row: str, title: str, worth: float, checks: list[Check]) -> Row:
    if checks and all(check.status == "pass" for check in checks):
        return Row(row, worth, worth, "pass", title)
    weight = sum(Fraction(check.weight) for check in checks)
    earned = sum(
        Fraction(check.weight) * (1 if check.status == "pass" else Fraction(check.credit))
        for check in checks
    )
    full = round(worth * 100)
    hundredths = min(round(full * earned / weight), full - 1) if weight else 0  # never up to full
    if not checks or any(check.status == "review" for check in checks):
        return Row(row, _points(hundredths), worth, "review", title)
    return Row(row, _points(hundredths), worth, "partial" if hundredths else "fail", title)


def _points(hundredths: int) -> float:
    return hundredths / 100 if hundredths % 100 else hundredths // 100
