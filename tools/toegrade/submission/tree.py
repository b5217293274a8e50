"""How a submission's files refer to one another, and so what each main() needs to be built."""

from __future__ import annotations

import codecs
import posixpath
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from ..source import tokens
from ..source.outline import outline
from ..source.sources import Sources
from ..support.text import decode, is_wide
from .filenames import BACKUP, SIDELINE, code_in, is_source, plain_name, stem

# These are matched against `Tree.code`, where one space parts each token from the next.
_CALL = re.compile(r"\b(\w+) \(")
_MAIN = re.compile(r"\b(?:_t)?main ?\([^{};]{0,300}(\{|\) int argc)")
_BLANK = re.compile(r"\bmain \([^()]*\) \{( (return|(\w+ )?\(|(\w+ :: )?\w+ <<)[^;{}]*;){0,20} \}")
_WORK = re.compile(
    r"\b(for|while|goto|cin|stdin|ifstream|new|throw)\b|[*\]][\w ]{0,40}=(?!=)|->|argv \[ \w"
)
_IDLE_CALLS = {"printf", "puts", "fprintf", "fputs", "exit", "return", "if", "main"}
_VERDICT = re.compile(r'(?i)"(. wins|tie|(in)?valid)\b')
_PLACEHOLDER = re.compile(r"(?i)\btodo\b|not (written|implemented)")
_HELPER_DEPTH = 8  # helpers that only other helpers need
_ROOM = "src/" * 4  # lets "../board.h" be placed above a file that was handed in with no folder
_MAX_COMPARED = 20  # programs that are checked for being copies


class _Definition(NamedTuple):
    name: str
    owner: str
    parameter_types: tuple[str, ...]


class Tree:
    """A submission's files, and how they refer to one another."""

    def __init__(self, handed_in: Mapping[str, bytes]) -> None:
        code = code_in(handed_in)
        self.files = files = {name: _for_compiler(code[name]) for name in without_grader(code)}
        self.namesakes: dict[str, list[str]] = {}
        for name in files:
            self.namesakes.setdefault(plain_name(name), []).append(name)
        self.code: dict[str, str] = {}  # without comments, literals and #include lines
        self.strings: dict[str, list[str]] = {}
        self.includes: dict[str, dict[str, str | None]] = {}  # by how each is spelled
        self._definitions: dict[str, set[_Definition]] = {}
        for name in files:
            self._scan(name)
        compiled = list(filter(is_source, files))
        with_main = {name for name in files if _MAIN.search(self.code[name])}
        # A class may have a method of that name. So may seem one that follows an unclosed brace.
        with_main = {name for name in with_main if _has_free_main(self.code[name])} or with_main
        self.mains = [name for name in compiled if with_main & self.place([name])[0].keys()]
        self.helpers = [n for n in compiled if n not in self.mains and self.code[n].strip()]
        self.stubs = [name for name in self.mains if self.is_stub(name)]

    def _scan(self, name: str) -> None:
        found = tokens.tokens(self.files[name].decode("latin-1"))
        spelled = dict.fromkeys(filter(None, map(tokens.included, found)))
        self.includes[name] = {each: self.resolve(each, name) for each in spelled}
        self.strings[name] = [token.text for token in found if token.kind == "string"]
        kept = (token for token in found if token.kind not in ("comment", "string"))
        self.code[name] = " ".join(token.text for token in kept if not tokens.included(token))

    def definitions(self, name: str) -> set[_Definition]:
        """The functions that a file defines."""
        if name not in self._definitions:
            functions = outline(name, self.files[name].decode("latin-1")).functions
            self._definitions[name] = {
                _Definition(each.name, each.owner, tuple(map(_type_of, each.parameters)))
                for each in functions
                if each.defined
            }
        return self._definitions[name]

    def resolve(self, spelled: str, includer: str) -> str | None:
        """The file that an #include means, whatever its case, folder or Canvas suffix."""
        wanted = _beside(includer, spelled.replace("\\", "/"))
        if wanted in self.files:
            return wanted
        return max(
            self.namesakes.get(plain_name(wanted), []),
            key=lambda name: (_nearness(name, wanted), name.lower() == wanted.lower()),
            default=None,
        )

    def place(self, roots: list[str]) -> tuple[dict[str, str], dict[str, str]]:
        """Where the roots and all they include must lie, and other paths that must lead there."""
        places: dict[str, str] = {}
        aliases: dict[str, str] = {}
        for root in roots:
            places.setdefault(root, _ROOM + root)
            pending = [root]
            while pending:
                includer = pending.pop()
                for spelled, name in self.includes[includer].items():
                    sought = _beside(places[includer], spelled)
                    if name is None or name == includer or sought.startswith(("/", "../")):
                        continue
                    if name not in places:
                        places[name] = sought
                        pending.append(name)
                    elif places[name] != sought:
                        aliases[sought] = places[name]
        return places, aliases

    def linkable(self, main: str) -> list[str]:
        """The helpers that `main` needs, without spare sources and second versions of a helper."""
        nearest: dict[str, str] = {}
        for name in sorted(self.helpers, key=lambda name: _nearness(name, main), reverse=True):
            if BACKUP.search(main) or not BACKUP.search(name):
                nearest.setdefault(plain_name(name), name)
        chosen: list[str] = []
        for _ in range(_HELPER_DEPTH):
            used = self.place([main, *chosen])[0]
            defined = {each for name in used for each in self.definitions(name)}
            count = len(chosen)
            for name in self._called_on(main, used, nearest.values()):
                own = self.definitions(name)
                if len(own & defined) * 2 <= len(own):  # else it is a version of what we have
                    chosen.append(name)
                    defined |= own
            if len(chosen) == count:
                break
        included = {name for root in chosen for name in self.place([root])[0] if name != root}
        return sorted(set(chosen) - included)

    def _called_on(self, main: str, used: Collection[str], helpers: Iterable[str]) -> list[str]:
        """The helpers that the `used` files may refer to. One that has a header comes first."""
        words = set(re.findall(r"\w+", " ".join(self.code[name] for name in used)))
        stems = set(map(stem, used))

        def is_needed(name: str) -> bool:
            functions = {each.name for each in self.definitions(name)}
            # What it offers may be variables or operators, which have no call to go by.
            uncalled = not functions or "extern" in words or "operator" in self.code[name]
            beside = posixpath.dirname(name) == posixpath.dirname(main)
            return stem(name) in stems or bool(functions & words) or (beside and uncalled)

        needed = [name for name in helpers if name not in used and is_needed(name)]
        return sorted(
            needed, key=lambda n: (stem(n) not in stems, bool(SIDELINE.search(n)), len(n))
        )

    def sources(self, main: str) -> Sources:
        helpers = self.linkable(main)
        places, aliases = self.place([main, *helpers])
        files = {place: self.files[name] for name, place in places.items()}
        for alias, place in aliases.items():  # a second copy would defeat `#pragma once`
            route = posixpath.relpath(f"/{place}", f"/{posixpath.dirname(alias)}")
            files.setdefault(alias, f'#include "{route}"\n'.encode())
        top = posixpath.commonpath([posixpath.dirname(path) for path in files])
        while BACKUP.search(top):  # the report must show that a backup was graded
            top = posixpath.dirname(top)
        cut = len(top) + 1 if top else 0
        return Sources(
            places[main][cut:],
            {path[cut:]: files[path] for path in sorted(files)},
            tuple(places[name][cut:] for name in helpers),
        )

    def distinct(self, mains: list[str]) -> list[str]:
        """`mains`, with one of each set of identical copies, as far as it is worth looking."""
        first: dict[frozenset[bytes], str] = {}
        for name in mains[:_MAX_COMPARED]:
            first.setdefault(frozenset(map(bytes.strip, self.sources(name).files.values())), name)
        return [*first.values(), *mains[_MAX_COMPARED:]]

    def is_stub(self, main: str) -> bool:
        """Whether the program reads nothing, has no loop, and prints at most a note."""
        used = list(self.place([main])[0])
        stems = set(map(stem, used[1:]))
        used += [name for name in self.helpers if stem(name) in stems]
        code = " ".join(self.code[name] for name in used)
        if _WORK.search(code) or any(map(_VERDICT.match, self.strings[main])):
            return False
        own = {each.name for name in used for each in self.definitions(name)}
        return set(_CALL.findall(code)) <= own | _IDLE_CALLS

    def is_blank(self, stub: str) -> bool:
        """Whether a stub's main() is whole, and holds nothing but calls and a return."""
        return bool(_BLANK.search(self.code[stub]))

    def is_mute(self, stub: str) -> bool:
        """Whether a stub prints nothing but that it is not written."""
        strings = self.strings[stub]
        return any(map(_PLACEHOLDER.search, strings)) or not (strings or "<<" in self.code[stub])


def _type_of(parameter: Sequence[tokens.Token]) -> str:
    return " ".join(token.text for token in parameter[:-1] or parameter)


def _has_free_main(code: str) -> bool:
    before = (code[: found.start()] for found in _MAIN.finditer(code))
    return any(each.count("{") <= each.count("}") and not each.endswith(":: ") for each in before)


def _for_compiler(data: bytes) -> bytes:
    """Narrow encodings stay as they are, so that a Latin-1 char literal is still one byte."""
    if is_wide(data) or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = decode(data).encode()
    return re.sub(rb"\r+\n|\r", b"\n", data.removeprefix(codecs.BOM_UTF8)).rstrip(b"\x1a")


def without_grader(names: Iterable[str]) -> list[str]:
    """Leave out the reference, samples and runner of a toegrade checkout or kit handed in whole."""
    names = sorted(names, key=lambda name: (len(name), name))  # of two copies, the plainer name
    roots = {m[1] for name in names if (m := re.match(r"(.*/|)(reference|tools/runner)/", name))}
    ours = tuple(
        f"{root}{folder}/"
        for root in roots
        if any(name.startswith((f"{root}student/", f"{root}tools/runner/")) for name in names)
        for folder in ("reference", "tests", "tools", "build", "cases")
    )
    return [name for name in names if not name.startswith(ours) and "toegrade/data/" not in name]


def _beside(file: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), name))


def _nearness(path: str, other: str) -> tuple[int, bool, int]:
    folders = [name.lower().split("/")[:-1] for name in (path, other)]
    return len(posixpath.commonprefix(folders)), not BACKUP.search(path), -len(folders[0])
