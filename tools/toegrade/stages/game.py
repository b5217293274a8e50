"""The rows of `toe`: the referee's, and literal transcripts for courses that prescribe a format."""

from __future__ import annotations

from ..cases import Cases, Transcript
from ..model import Check, Evidence
from ..play import referee, screen
from ..play.dialect import Dialect
from ..process.program import Call
from ..process.run import Run
from ..text import diff, slug
from .subject import Judged, Subject


def judge(subject: Subject, cases: Cases, pinned: Dialect | None, transcripts: bool) -> Judged:
    def rule() -> referee.Ruling:
        with subject.program() as program:
            return referee.referee(program, cases.scripts, pinned)

    ruling = subject.remember(referee.Ruling, rule, "referee", cases.scripts, pinned)
    literal = cases.transcripts if transcripts else ()
    runs = subject.runs([Call(transcript.keys) for transcript in literal])
    return Judged(
        [*ruling.checks, *map(_compare, literal, runs)],
        ruling.advice,
        ruling.understood,
        [Call(keys) for keys in ruling.samples],
        [Call(keys) for keys in ruling.played],
        [Call(keys) for keys in ruling.played if keys not in ruling.samples],
    )


def echoed(run: Run) -> str:
    """The screen that a person typing these keys would have seen."""
    typed = ["", *(f"{key}\n" for key in run.keys)]
    return screen.plain("".join(key + printed for key, printed in zip(typed, run.printed)))


def _compare(transcript: Transcript, run: Run) -> Check:
    expected, actual = (
        "\n".join(line.rstrip() for line in text.rstrip().split("\n"))  # editors trim line ends
        for text in (transcript.screen, echoed(run))
    )
    name = f"transcripts/{slug(transcript.name)}"
    evidence = Evidence(detail=diff(expected, actual), steps=run.steps(), ending=run.ending)
    if expected == actual and not run.broke:
        return Check(name, "transcripts", "pass", f"{transcript.name} matches.", evidence=evidence)
    cause = run.ending if run.broke else "does not show the prescribed screen"
    return Check(name, "transcripts", "fail", f"Your toe {cause}.", cause=cause, evidence=evidence)
