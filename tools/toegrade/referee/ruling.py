"""Refereeing one program, by climbing a ladder.

    starts -> takes a size -> draws a board -> takes a move -> takes turns -> plays a game out

The first rung that fails is the finding. Rungs below it keep their points, and rows that it puts
out of reach fail with that same finding.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..cases import Script
from ..game import games
from ..game.board import Board
from ..game.rules import Rulebook, Rules
from ..reading import prompts, screen
from ..result import Advice, Check, Milestone
from ..sandbox.run import RUNAWAY, Run
from ..sandbox.running import Call, RunningProgram
from . import milestones, replays
from .discover import board as rungs
from .discover import polish, proof, sizes, stuck
from .discover.search import Search, is_settled
from .discover.stuck import Stuck
from .driver import Driver, OutOfTime
from .rows import advice, board, evidence, failure, probes, refusals, verdicts
from .rows.evidence import Charge
from .watch.trials import Fault, Trials

_OF_THE_CHOICE = (Fault.WRONG_WINNER, Fault.MISSED_WIN, Fault.TIE_FOR_WIN, Fault.NO_TIE)
_EMPTY_BOARD = 1 / 3  # of `board`, for a program that gets no further than drawing one


@dataclass(frozen=True)
class Ruling:
    checks: tuple[Check, ...]
    advice: tuple[Advice, ...] = ()
    understood: str = ""
    played: tuple[Call, ...] = ()
    faulty: tuple[Call, ...] = ()  # those of `played` that went wrong
    failing: dict[str, Call] = field(default_factory=dict)  # by the id of the check it shows
    milestones: tuple[Milestone, ...] = ()


def rows(book: Rulebook) -> list[str]:
    return [board.ROW, *refusals.ROWS, *map(_size_row, book.variants[1:]), verdicts.ROW]


def _size_row(rules: Rules) -> str:
    return f"size-{rules.rows}"


class Referee:
    def __init__(
        self,
        program: RunningProgram,
        name: str,
        book: Rulebook,
        scripts: Sequence[Script],
        pinned: Mapping[str, Any],
    ) -> None:
        self._name, self._book, self._scripts = name, book, scripts
        self._search = Search(program, book, book.variants[0], pinned)

    def rule(self) -> Ruling:
        try:
            driver = sizes.discover(self._search)
            if not driver or (not is_settled(driver) and stuck.answers_late(self._search)):
                return self._unplayable()
            if cause := self._unfollowed(driver):
                why = Stuck(cause, driver.play(games.quiet(driver.rules)[:2]).run, False)
                return self._ruling(self._stopped(why, rows(self._book)))
            return self._play(driver)
        except OutOfTime as late:
            return self._ruling(self._stopped(_too_slow(late), rows(self._book)))

    def recognises(self) -> bool:
        """Whether it plays, or at least draws a board or asks for a move as only a game does."""
        try:
            if sizes.discover(self._search) or self._search.computer:
                return True
            start = stuck.likeliest(self._search).start()
        except OutOfTime:
            return False
        asks = start.waiting and prompts.asks_for_move(screen.plain(start.printed[-1]))
        return prompts.has_grid(screen.of_steps(start.printed)) and (asks or bool(start.keys))

    def driver(self, rules: Rules) -> Driver | None:
        """A driver for one board, if the program plays on it."""
        found = sizes.discover(self._search)
        if found and found.rules != rules:
            sized = sizes.at_size(found, rules, self._search)
            return sized if isinstance(sized, Driver) else None
        return found

    def _unfollowed(self, driver: Driver) -> str:
        """Why the game that we found may not be the program's own, if it may not."""
        if rungs.is_too_large(driver):
            return f"plays on a board larger than {driver.rules.name}, the most that we follow"
        if polish.rests_on_a_guess(driver, self._search):
            return "could be played only in part, with answers that we had to guess"
        return ""

    def _unplayable(self) -> Ruling:
        why = stuck.diagnose(self._search)
        if why.run.keys and self._search.pinned.keys() & {"opening", "move"}:
            why = Stuck("does not follow the pinned dialect", why.run, False)
        first, *rest = self._stopped(why, rows(self._book))
        if why.certain and why.draws:
            first = first._replace(check=replace(first.check, credit=_EMPTY_BOARD))
        if why.certain and why.refusal:
            rest[0] = _refuses_a_first_move(why.refusal)
        played = () if why.run.state in RUNAWAY else (Call(why.run.keys),)
        reached = milestones.of_stuck(self._name, self._search, why) if why.certain else ()
        return replace(self._ruling([first, *rest]), played=played, milestones=reached)

    def _play(self, found: Driver) -> Ruling:
        boards = self._boards(found)
        playable = [each for each in boards.values() if isinstance(each, Driver)] or [found]
        smallest, charges = self._first_board(playable[0])
        blocker = self._blocker(smallest, charges)
        larger = [] if blocker else self._larger_boards(playable[1:], boards)
        charges = charges or verdicts.first_row(smallest, larger, self._name, len(boards) > 1)
        first_row = list(charges)
        for rules in self._book.variants[1:]:
            charges += self._size_row(rules, boards[rules], [smallest, *larger], first_row, blocker)
        # A size that is played wrongly explains whatever else goes wrong at that size alone.
        faulty = {each.check.row for each in charges if each.check.status == "fail"}
        sound = [smallest, *(each for each in larger if _size_row(each.rules) not in faulty)]
        tried = self._refusals(sound, charges, first_row)
        charges += self._board_row(sound, blocker) + self._other_choices(smallest, first_row)
        charges += board.after_refusals(tried, self._name)
        charges = self._only_if_sure(charges, smallest.driver, boards)
        replayed = replays.choose([smallest, *larger], tried)
        return replace(
            self._ruling(charges),
            advice=tuple(advice.advise(smallest, self._name)),
            understood=self._understood(smallest.driver),
            played=tuple(replayed),
            faulty=tuple(call for call, wrong in replayed.items() if wrong),
            milestones=milestones.of_game(self._name, self._book, boards, smallest, charges),
        )

    def _boards(self, found: Driver) -> dict[Rules, Driver | Stuck]:
        boards: dict[Rules, Driver | Stuck] = {}
        known = found
        for rules in self._book.variants:
            try:
                boards[rules] = (
                    known if rules == known.rules else sizes.at_size(known, rules, self._search)
                )
            except OutOfTime as late:
                boards[rules] = _too_slow(late)
            if isinstance(latest := boards[rules], Driver) and latest.dialect.asks_size:
                known = latest
        return boards

    def _trials(self, driver: Driver) -> Trials:
        own = (script for script in self._scripts if script.rules == driver.rules)
        scripts = {script.name: probes.legal_moves(script) for script in own}
        return Trials(driver, games.catalogue(driver.rules), scripts)

    def _first_board(self, driver: Driver) -> tuple[Trials, list[Charge]]:
        """The games on the smallest board. If the players never change, that finding instead."""
        marks = driver.layout.marks if driver.layout else ()
        if len(marks) < 2 or rungs.takes_turns(driver) or proof.games_on_time(driver):
            return self._trials(driver), []
        trials = Trials(driver, [games.quiet(driver.rules)[:2]], {})
        outcome, label = trials.all[0].outcome, trials.watcher.players.labels[0]
        shown = evidence.of_game(trials.watcher, outcome, "the second move is the other player's")
        shown = replace(shown, actual=f"drew it as {label} too")
        cause = f"never changes player: both moves were drawn as {label}"
        message = f"Your {self._name} {cause}."
        check = Check(
            f"{verdicts.ROW}/same-player", verdicts.ROW, "fail", message, 1, 0, cause, shown
        )
        return trials, [Charge(check, driver.call(outcome.run.keys))]

    def _blocker(self, smallest: Trials, charges: list[Charge]) -> Charge | None:
        """The finding that keeps every game from being played out, if there is one."""
        if not charges and not any(t.outcome.moves == t.moves for t in smallest.all):
            charges += verdicts.first_row(smallest, (), self._name, False)
        return max(charges, key=lambda each: each.check.weight, default=None)

    def _larger_boards(
        self, drivers: list[Driver], boards: dict[Rules, Driver | Stuck]
    ) -> list[Trials]:
        larger = []
        for driver in drivers:
            try:
                larger.append(self._trials(driver))
            except OutOfTime as late:
                boards[driver.rules] = _too_slow(late)
        return larger

    def _size_row(
        self,
        rules: Rules,
        sized: Driver | Stuck,
        played: list[Trials],
        first_row: list[Charge],
        blocker: Charge | None,
    ) -> list[Charge]:
        if blocker and not (isinstance(sized, Stuck) and sized.certain):
            return [blocker.on(_size_row(rules))]
        if isinstance(sized, Stuck):
            return self._stopped(sized, [_size_row(rules)])
        trials = next(each for each in played if each.rules == rules)
        return verdicts.size_row(trials, played[0], first_row, self._name)

    def _refusals(
        self, sound: list[Trials], charges: list[Charge], first_row: list[Charge]
    ) -> list[refusals.Tried]:
        """Add the checks of both refusal rows to `charges`."""
        try:
            tried = refusals.try_all(sound, self._scripts)
        except OutOfTime as late:
            charges += self._stopped(_too_slow(late), refusals.ROWS)
            return []
        faults = [each for each in first_row if each.check.status != "pass"]
        # Where boards went unread, it may be that and no fault which kept a row from being tried.
        unread = any(t.outcome.undrawn and not t.fault for t in sound[0].all)
        for row in refusals.ROWS:
            own = refusals.charge(row, tried, self._name)
            untried = Stuck(
                "played no game in which a bad entry could be tried",
                sound[0].all[0].outcome.run,
                False,
            )
            blamed = [] if unread else [each.on(row) for each in faults[:1]]
            charges += own or blamed or self._stopped(untried, [row])
        # An end of the board that is refused as a first move shows a range test that is too tight.
        refused = [each for each in faults if each.check.id.endswith("/refused")]
        first, *_, last = Board.empty(sound[0].rules).playable()
        if refused and Fault.REFUSED in (sound[0].attempt((end,)).fault for end in (first, last)):
            charges += [each.on(probes.OFF, 0.25) for each in refused]
        return tried

    def _board_row(self, sound: list[Trials], blocker: Charge | None) -> list[Charge]:
        charges = board.charge(sound, self._name)
        if blocker and blocker.check.id.endswith("/same-player"):  # its board is drawn as played
            message = "Each move is shown on the board."
            return [Charge(Check(f"{board.ROW}/shown", board.ROW, "pass", message))]
        return charges

    def _other_choices(self, smallest: Trials, first_row: list[Charge]) -> list[Charge]:
        """Faults that show only when the opening's choice of mark or starter goes the other way."""
        if any(each.check.status != "pass" for each in first_row):
            return []
        rules = smallest.rules
        for driver in polish.other_choices(smallest.driver, self._search):
            trials = Trials(driver, [*games.proofs(rules), games.longest(rules)], {})
            if failed := [t for t in trials.all if t.fault in _OF_THE_CHOICE]:
                when = f", when {trials.watcher.players.labels[0]} moves first"
                failed = [trial for trial in failed if trial.fault is failed[0].fault]
                charged = failure.charge(verdicts.ROW, trials, failed, self._name, when)
                share = len(failed) / len(trials.all) / 2
                check = replace(charged.check, cause=charged.check.cause + when, weight=share)
                return [charged._replace(check=check)]
        return []

    def _only_if_sure(
        self, charges: list[Charge], driver: Driver, boards: Mapping[Rules, Driver | Stuck]
    ) -> list[Charge]:
        """Points are only proposed where a run may mislead, or where it needs arguments."""
        failed = any(each.check.status == "fail" for each in charges)
        keys = driver.play(games.quiet(driver.rules)[:2]).run.keys
        if failed and not driver.dialect.arguments and not driver.program.repeats(keys):
            note = " But it does not play the same way twice, so a person must confirm this."
            charges = [
                _proposed(each, note) if each.check.status == "fail" else each for each in charges
            ]
        if "arguments" in self._search.pinned:
            return charges
        needy = [
            each for each in boards.values() if isinstance(each, Driver) and each.dialect.arguments
        ]
        affected = (
            rows(self._book) if driver.dialect.arguments else [_size_row(e.rules) for e in needy]
        )
        if not affected:
            return charges
        command = " ".join([f"./{self._name}", *(needy or [driver])[0].call(()).arguments])
        cause = "needs arguments on its command line"
        message = (
            f"Your {self._name} {cause}, but it is run with no arguments, and should ask for "
            "what it needs. The points proposed are those that it earns when run like "
            f"`{command}`."
        )
        notes = [
            Check(f"{row}/arguments", row, "review", message, 0, 0, cause, proposed=1)
            for row in affected
        ]
        proposals = []
        for each in charges:
            if each.check.row in affected and each.check.status == "pass":
                each = Charge(replace(each.check, message=message, cause=cause, evidence=None))
            proposals.append(_proposed(each) if each.check.row in affected else each)
        return [*map(Charge, notes), *proposals]

    def _stopped(self, why: Stuck, out_of_reach: Sequence[str]) -> list[Charge]:
        message = f"Your {self._name} {why.cause}. {why.next_step}".strip()
        shown = evidence.of_run(why.run, why.expected)
        check = Check(
            "/play", "", "fail" if why.certain else "review", message, 1, 0, why.cause, shown
        )
        return [Charge(check, Call(why.run.keys)).on(row) for row in out_of_reach]

    def _understood(self, driver: Driver) -> str:
        moves = driver.dialect.describe(driver.rules)
        sentence = f"We played your {self._name} like this: moves are {moves}"
        first = driver.layout.marks[0] if driver.layout else ""
        return f"{sentence}; {first} starts." if first.isalnum() else f"{sentence}."

    def _ruling(self, charges: Sequence[Charge]) -> Ruling:
        failing = {each.check.id: each.call for each in charges if each.call}
        return Ruling(tuple(each.check for each in charges), failing=failing)


def _refuses_a_first_move(run: Run) -> Charge:
    message, shown = "Refuses a first move that is off the board.", evidence.of_run(run)
    return Charge(Check(f"{probes.OFF}/refused", probes.OFF, "pass", message, evidence=shown))


def _too_slow(late: OutOfTime) -> Stuck:
    cause = late.run.how if late.run.state == "stalled" else "is too slow for all our games"
    return Stuck(cause, late.run, False)


def _proposed(charge: Charge, note: str = "") -> Charge:
    """The check with what it would earn as a proposal, and nothing proven."""
    check = charge.check
    if check.status == "review":
        return charge
    share = 1 if check.status == "pass" else check.credit
    doubted = replace(
        check, status="review", message=check.message + note, credit=0, proposed=share
    )
    return charge._replace(check=doubted)
