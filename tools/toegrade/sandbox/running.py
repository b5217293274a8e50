"""A student's built program, run again and again in one sandbox.

With its clock and addresses fixed, a program is a function from what is typed to what is printed.
Callers therefore ask for whole runs and keep no state; `RunningProgram` remembers the answers, and
goes on with the live process when a request only adds keys to the last one.
"""

from __future__ import annotations

import functools
import re
import signal
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..assignment import Limits
from ..support.errors import GraderError, retried
from . import confine, toolchain
from .run import RUNAWAY, Run
from .runner import Job, Sandbox

_FLOOD_KEPT = 4000
_SHELL_FAILED = re.compile(r"sh: \d+: Cannot fork")
# Parts of the names of functions, libraries and commands, as a built program holds them.
_SIGNS_OF_TERMINAL = b"""
    isatty ttyname tcgetattr tcsetattr tcflush tcdrain ioctl fstat fxstat fdopen freopen
    stty /dev/std curses readline
""".split()
# No slip in a program raises these: they come from a person, or from a machine short of memory.
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT)


@dataclass(frozen=True)
class Call:
    """All that a program is given in one run."""

    keys: tuple[str, ...] = ()
    stdin: str | None = None  # None means a terminal
    arguments: tuple[str, ...] = ()
    files: tuple[tuple[str, ...], ...] = ()  # (name, text), put in its folder
    quiet: bool = False  # drop its standard error

    @property
    def setup(self) -> tuple[bool, bool, tuple[str, ...]]:
        """Calls that agree on this can share a sandbox."""
        return self.stdin is None, self.quiet, self.arguments


@dataclass(frozen=True)
class Executable:
    code: bytes
    sources: tuple[str, ...]  # the names of the student's files
    limits: Limits
    hidden: tuple[Path, ...] = ()

    @property
    def minds_terminal(self) -> bool:
        """Whether it may notice that what it prints goes to anything but a terminal."""
        return _shows_signs_of_terminal(self.code)

    @property
    def may_skip_enter(self) -> bool:
        """Whether it has the means to read a key as soon as it is pressed."""
        return any(sign in self.code for sign in (b"tcsetattr", b"stty", b"toegrade_held_key"))

    def job(self, call: Call, wrapper: Sequence[str] = (), **environment: str) -> Job:
        return Job(
            [*wrapper, "../program", *call.arguments],
            self.limits,
            {"program": self.code},
            terminal=call.stdin is None,
            piped=not self.minds_terminal,
            quiet=call.quiet,
            environment=environment,
            readable=confine.libraries(self.hidden),
            hidden=self.hidden,
        )

    def source_named(self, path: str) -> str | None:
        """Which of the student's files a tool means by `path`."""
        name = path.rpartition("/run/")[2].removeprefix("./")
        return name if name in self.sources else None

    def lines_at(self, addresses: Sequence[str]) -> dict[str, tuple[str, int]]:
        """The file and line of each address, given in hex, that lies in the student's code."""
        tool = toolchain.find("addr2line", "llvm-addr2line")
        if not addresses or not tool:
            return {}
        command = [tool, "-e", "../program", *addresses]
        with Sandbox(Job(command, files={"program": self.code})) as box:
            answers = box.once().output.splitlines()
        lines = {}
        for address, answer in zip(addresses, answers[-len(addresses) :]):
            found = re.match(r"(.+):([1-9]\d*)", answer)
            if found and (name := self.source_named(found[1])):
                lines[address] = (name, int(found[2]))
        return lines


@functools.lru_cache(8)
def _shows_signs_of_terminal(code: bytes) -> bool:
    return any(sign in code for sign in _SIGNS_OF_TERMINAL)


def requests(sandbox: Sandbox, call: Call) -> list[tuple[str, str]]:
    """Lay out the call's files, and give the requests that make the call."""
    sandbox.empty_run_folder()
    for name, text in call.files:
        path = sandbox.folder / "run" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o666)
    return [("run", call.stdin or ""), *(("type", key) for key in call.keys)]


@dataclass
class _Node:
    """The program after some keys."""

    printed: str
    state: str
    code: int
    place: str
    after: dict[str, _Node] = field(default_factory=dict)


class RunningProgram:
    def __init__(self, executable: Executable, patience: int = 2) -> None:
        self._patience = patience  # loops that get the full CPU limit; later ones get a tenth
        self.executable = executable
        self.runs = 0
        self.loops = 0
        self.stalled = False  # some run was timed out by the clock, perhaps as the machine hung
        self.hurried = False  # give up on a loop early, for runs that are only advice
        self.cpu_used = 0.0
        self._sandbox: Sandbox | None = None
        self._starts: dict[Call, _Node] = {}
        self._live = Call()
        self._places: dict[tuple[str, ...], str] = {}

    def __enter__(self) -> RunningProgram:
        return self

    def __exit__(self, *_: object) -> None:
        if self._sandbox:
            self._sandbox.__exit__()
            self._sandbox = None

    def play(self, keys: Sequence[str]) -> Run:
        """Type `keys` at a terminal."""
        return self.run(Call(tuple(keys)))

    def run(self, call: Call) -> Run:
        start = Call((), call.stdin, call.arguments, call.files, call.quiet)
        path = self._recall(start, call.keys)
        if not path or (path[-1].state == "waiting" and len(path) <= len(call.keys)):
            retried(lambda: self._perform(start, call, path))
            path = self._recall(start, call.keys)
        last = path[-1]
        printed = tuple([node.printed for node in path])
        return Run(call.keys[: len(path) - 1], printed, last.state, last.code, last.place)

    def forget(self) -> None:
        """Drop the remembered runs, for a caller that makes very many and repeats none."""
        self._starts = {}

    def repeats(self, keys: Sequence[str]) -> bool:
        """Whether fresh processes always print the same. Not all chance can be taken away."""
        known, runs = self._starts, set()
        for _ in range(8):
            self._starts = {}
            runs.add(self.play(keys))
        self._starts = known
        self._live = Call(("\n",))  # so that the next run starts afresh
        return len(runs) == 1

    def ends_printing(self, call: Call) -> bool:
        """Whether a run that passed the output limit waits for input after all, given more room."""
        limits = self.executable.limits
        roomy = replace(self.executable, limits=replace(limits, output_kb=limits.output_kb * 32))
        with RunningProgram(roomy) as again:
            return again.run(call).waiting

    def _recall(self, start: Call, keys: tuple[str, ...]) -> list[_Node]:
        node, path = self._starts.get(start), []
        remaining = iter(keys)
        while node:
            path.append(node)
            node = node.after.get(next(remaining, "\n"))
        return path

    def _perform(self, start: Call, call: Call, known: list[_Node]) -> None:
        try:
            first, replies = self._ask(call, bool(known))
            for reply in replies:
                self._refuse_outside_causes(*reply)
        except GraderError:
            self.__exit__()  # so that another try starts afresh
            raise
        for index, (state, code, output) in enumerate(replies, first):
            self.loops += state in ("cpu", "stalled")
            self.stalled |= state == "stalled"
            node = self._node(state, code, output)
            if index < len(known) and state == "waiting":
                continue
            # New ground, or an end where it did not end before: then this run is believed.
            if index:
                known[index - 1].after[call.keys[index - 1]] = node
            else:
                self._starts[start] = node
            known[index:] = [node]

    def _ask(self, call: Call, may_go_on: bool) -> tuple[int, list[tuple[str, int, str]]]:
        """Make the call. Gives the number of the first step that was run, and each step's reply."""
        if self._sandbox and self._live.setup != call.setup:
            self.__exit__()
        typed = len(self._live.keys)
        if self._sandbox and may_go_on and self._live == replace(call, keys=call.keys[:typed]):
            first, asked = typed + 1, [("type", key) for key in call.keys[typed:]]
        else:
            if not self._sandbox:
                self._sandbox = Sandbox(self.executable.job(call, TOEGRADE_SERVE="1")).__enter__()
            first, asked = 0, requests(self._sandbox, call)
            self.runs += 1
        share = 0.03 if self.hurried else 0.1 if self.loops >= self._patience else 1
        self._sandbox.cpu_seconds = self.executable.limits.cpu_seconds * share
        before = self._sandbox.cpu_used
        replies = self._sandbox.ask(asked)
        self.cpu_used += self._sandbox.cpu_used - before
        self._live = call
        return first, replies or [("exited", 0, "")]  # it ended while we thought it waiting

    def _refuse_outside_causes(self, state: str, code: int, output: str) -> None:
        if _SHELL_FAILED.search(output):
            raise GraderError("a shell that the program started could not fork")
        if state != "signalled":
            return
        if code in _FROM_OUTSIDE:
            raise GraderError(f"the program was killed by {signal.Signals(code).name}")
        if lack := confine.shortfall(self.executable.limits.memory_mb):
            raise GraderError(f"the program crashed, but {lack}")

    def _node(self, state: str, code: int, output: str) -> _Node:
        assert self._sandbox
        place = self._crash_place(self._sandbox) if state == "signalled" else ""
        if state in RUNAWAY:
            output = output[:_FLOOD_KEPT]  # how much more came depends on timing
        return _Node(output, state, code, place)

    def _crash_place(self, sandbox: Sandbox) -> str:
        """The innermost line of the student's that was on the stack."""
        notes = sandbox.take("notes/notes").decode(errors="replace")
        stack = tuple(re.findall(r"^crash ([0-9a-f]{1,16})$", notes, re.M)[:32])
        if stack not in self._places:
            lines = self.executable.lines_at(stack).values()
            self._places[stack] = next((f"{name}:{line}" for name, line in lines), "")
        return self._places[stack]
