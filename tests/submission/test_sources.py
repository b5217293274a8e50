import subprocess
from dataclasses import replace

import pytest

from toegrade import settings
from toegrade.assignment import Wanted
from toegrade.submission.choose import MAX_TRIED, choose, unrelated
from toegrade.submission.unpack import unpack
from toegrade.support import resources

LAB, PROJECT, FOUR = map(settings.load, ("lab1", "project2", "connect4"))
ONLY_TOE = replace(LAB, programs={"toe": Wanted("game")})
STUB = b'#include <iostream>\nvoid draw() {}\nint main() { std::cout << "TODO"; draw(); }\n'


def program(behaviour, extra=""):
    return f"{extra}\nint main(void) {{ while (getchar()) ; }} // acts as {behaviour}.\n".encode()


TOE, CHECK, OTHER = program("toe"), program("toecheck"), program("nothing")


def by_remark(sources):
    text = sources.text(sources.main)
    return next(
        (name for name in (*LAB.programs, "project2", "connect4") if f"acts as {name}." in text),
        None,
    )


def never(sources):
    raise AssertionError(f"{sources.main} was run although names settle the matter")


def mains(selection):
    return {name: sources.main for name, sources in selection.found.items()}


@pytest.mark.parametrize(
    ("toe", "toecheck"),
    [
        ("toe.c", "toecheck.cpp"),
        ("TOE.cc", "ToeCheck.cxx"),
        ("toe-2.cpp", "toecheck (1).cpp"),
        ("toe.cpp-1.cpp", "toe_check.c.c"),
        ("toe(2)-0a1b2c3d-0000-4000-8000-0123456789ab.c", "toe-check-11.c"),
    ],
)
def test_names_settle_it(toe, toecheck):
    chosen = choose({f"a b/{toe}": TOE, toecheck: CHECK, "scratch.c": OTHER}, LAB, never)
    assert mains(chosen) == {"toe": toe, "toecheck": toecheck}
    assert not (chosen.missing or chosen.unsure or chosen.untouched_starter)


def test_behaviour_tells_unnamed_programs_apart():
    chosen = choose({"one/main.c": CHECK, "two/main.c": TOE, "toe.c": STUB}, LAB, by_remark)
    assert [chosen.found[name].files for name in LAB.programs] == [
        {"main.c": TOE},
        {"main.c": CHECK},
    ]


@pytest.mark.parametrize(
    "pair", [("v1/toe.c", "v2/toe.c"), ("toe.c", "toe (1).c"), ("toe.c", "toe.cc"), ("a.c", "b.c")]
)
def test_two_equal_candidates_need_a_person(pair):
    files = {pair[0]: TOE, pair[1]: program("toe", "int other;"), "toecheck.c": CHECK}
    chosen = choose(files, LAB, by_remark)
    assert list(chosen.found) == ["toecheck"]
    assert all(name in chosen.unsure["toe"] for name in pair)


@pytest.mark.parametrize("other", ["old/toe.c", "Backup 2/toe.c", "lab1.zip/toe.c", "toe_old.c"])
def test_a_backup_is_not_a_rival(other):
    chosen = choose({"toe.c": TOE, other: TOE + b"int old;", "toecheck.c": CHECK}, LAB, never)
    assert chosen.found["toe"].files == {"toe.c": TOE}


def test_identical_copies_are_one_candidate():
    files = {"a/toe.c": TOE, "b/toe (1).c": TOE.replace(b"\n", b"\r\n"), "toecheck.c": CHECK}
    assert mains(choose(files, LAB, never))["toe"] == "toe.c"


def test_copies_with_different_helpers_are_two():
    files = {"a/toe.c": TOE, "b/toe.c": TOE, "a/lib.c": b"int a;", "b/lib.c": b"int b;"}
    assert "toe" in choose(files, LAB, by_remark).unsure


def test_missing_only_when_certain():
    assert list(choose({"toe.c": TOE, "game.c": TOE + b"int b;"}, LAB, by_remark).missing) == [
        "toecheck"
    ]
    chosen = choose({"toe.c": TOE, "part2.c": OTHER}, LAB, by_remark)
    assert not chosen.missing and chosen.found["toecheck"].main == "part2.c"
    two = {"toe.c": TOE, "part2.c": OTHER, "part3.c": OTHER + b"int b;"}
    assert "part2.c or part3.c" in choose(two, LAB, by_remark).unsure["toecheck"]
    assert list(choose({}, LAB, never).missing) == list(LAB.programs)


def test_a_file_that_does_not_build_is_still_graded_under_its_name():
    files = {"toe.c": TOE.replace(b"main", b"mian"), "toecheck.c": CHECK}
    assert mains(choose(files, LAB, never))["toe"] == "toe.c"
    assert mains(choose({"toe.c": TOE, "checker.c": OTHER}, LAB, by_remark))["toecheck"]


@pytest.mark.parametrize(
    ("name", "meant"),
    [("MyTTT.c", "toe"), ("game.c", "toe"), ("TicTacToeChecker.c", "toecheck")],
)
def test_a_name_points_to_the_program_that_a_broken_file_was_meant_for(name, meant):
    assert mains(choose({name: OTHER}, LAB, by_remark)) == {meant: name}


def test_only_the_likeliest_of_many_files_are_run():
    ran = []
    files = {f"lab{n}/x.c": program("nothing", f"int a{n};") for n in range(40)}
    files["a/long/way/down/tictactoe.c"] = TOE
    chosen = choose(files, LAB, lambda sources: ran.append(sources) or by_remark(sources))
    assert mains(chosen) == {"toe": "tictactoe.c"} and len(ran) == MAX_TRIED


def test_the_starter_is_known_by_what_it_does():
    starter = unpack(resources.STARTER)
    for programs in (LAB, PROJECT, FOUR):
        assert choose(starter, programs, never).untouched_starter
    begun = {**starter, "toe.c": starter["toe.c"].replace(b"return 0;", b"return getchar();")}
    chosen = choose(begun, LAB, never)
    assert mains(chosen) == {"toe": "toe.c"} and not chosen.untouched_starter
    assert "starter" in chosen.missing["toecheck"]
    assert mains(choose({**starter, "toe.cpp": TOE}, LAB, never)) == {"toe": "toe.cpp"}


@pytest.mark.parametrize(
    "body",
    [
        'puts("X wins");',
        "play();",
        "int *p = 0; *p = 1;",
        "for (;;);",
        "return 0",
        "this is not C;",
    ],
)
def test_a_short_program_is_not_a_stub(body):
    assert "toe" in choose({"toe.cpp": f"int main() {{ {body} }}".encode()}, LAB, never).found


def test_a_constructor_may_play_the_game():
    files = {
        "toe.cpp": b'#include "game.h"\nint main() { Game game; }',
        "game.h": b"struct Game;",
        "game.cpp": b"Game::Game() { while (!over) turn(); }",
    }
    assert choose(files, LAB, never).found["toe"].helpers == ("game.cpp",)


def test_a_checkout_is_graded_on_its_student_folder_alone():
    ours = {"reference/toe.c": TOE, "tests/samples/a/toe.c": TOE, "tools/runner/main.c": OTHER}
    files = {f"clone/{name}": data for name, data in {**ours, "student/toe.c": STUB}.items()}
    assert choose(files, LAB, never).untouched_starter


def test_project2_has_no_prescribed_name():
    def chosen(files, identify):
        return mains(choose(files, PROJECT, identify)).get("project2")

    assert chosen({"hw.c": OTHER, "project2.c": STUB}, never) == "hw.c"
    for name in ("project2.c", "Project_2-1.c", "project-2.c"):
        assert chosen({"hw.c": TOE, name: OTHER}, never) == name
    assert chosen({"extra.c": TOE, "judge.c": program("project2")}, by_remark) == "judge.c"


def test_sources_hold_only_what_the_program_needs():
    files = {
        "toe.c": program("toe", '#include "board.h"\n// #include "unused.h"'),
        "toecheck.c": CHECK,
        "board.h": b'#include "marks.h"\n',
        "marks.h": b"",
        "unused.h": b"",
        "board.c": b'/* no main() { here */ char *s = "main() {";',
        "lab2/list.c": b"int length(void) { if (1) { return 0; } }",
    }
    found = choose(files, LAB, never).found
    assert list(found["toe"].files) == ["board.c", "board.h", "marks.h", "toe.c"]
    assert found["toe"].helpers == ("board.c",)
    edited = {f"wrap/{name}": data for name, data in {**files, "toe.c": TOE}.items()}
    assert choose(edited, LAB, never).found["toecheck"] == found["toecheck"]


@pytest.mark.parametrize(
    ("main", "spelled", "header", "helper"),
    [
        ("toe.c", "Board.h", "board.h", "board.c"),
        ("toe-1.c", "board.h", "board-1.h", "board-1.c"),
        ("toe.c", "../include/board.h", "board.h", "board.c"),
        ("src/toe.c", "board.h", "include/board.h", "lib/rules.c"),
        ("toe.c", "inc\\board.h", "inc/board.h", "board.c"),
    ],
)
def test_includes_still_build(tmp_path, main, spelled, header, helper):
    files = {
        main: f'#include "{spelled}"\n#include "BOARD.H"\nint main(void) {{ return won(); }}',
        header: "#pragma once\nstruct board { int n; };\nint won(void);\n",
        helper: '#include "board.h"\nint won(void) { return sizeof(struct board); }\n',
    }
    sources = choose({n: t.encode() for n, t in files.items()}, ONLY_TOE, never).found["toe"]
    for name, data in sources.files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    subprocess.run(["cc", sources.main, *sources.helpers], cwd=tmp_path, check=True)
    assert (tmp_path / "a.out").exists()


def test_a_program_may_include_the_other():
    files = {"toe.c": TOE, "toecheck.c": b'#define CHECK\n#include "toe.c"\n'}
    assert list(choose(files, LAB, never).found["toecheck"].files) == ["toe.c", "toecheck.c"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "latin-1"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_what_the_compiler_gets(encoding, newline):
    text = program("toe", "char dot = '\u00b7';").decode()
    chosen = choose({"toe.c": text.replace("\n", newline).encode(encoding)}, LAB, never)
    expected = text.encode("latin-1" if encoding == "latin-1" else "utf-8")
    assert chosen.found["toe"].files["toe.c"] == expected


@pytest.mark.parametrize("backup", ["old/toecheck.c", "lab1.zip/toecheck.c"])
def test_a_backup_yields_to_whatever_behaves_as_the_program(backup):
    files = {"toe.c": TOE, "toecheck_final.c": CHECK, backup: OTHER}
    assert mains(choose(files, LAB, by_remark))["toecheck"] == "toecheck_final.c"
    files = {"toe.c": TOE, "toecheck_final.c": OTHER, backup: CHECK}
    assert "toecheck_final.c" in choose(files, LAB, by_remark).unsure["toecheck"]


def test_a_backup_that_is_graded_keeps_its_path():
    files = {"toe.c": TOE, "scratch.c": OTHER, "old/toecheck.c": CHECK}
    assert list(choose(files, LAB, by_remark).found["toecheck"].files) == ["old/toecheck.c"]


@pytest.mark.parametrize(
    ("programs", "written"), [(PROJECT, ["toe.cpp", "toecheck.cpp"]), (LAB, ["project2.cpp"])]
)
def test_the_other_assignment_is_not_a_candidate_beside_a_starter(programs, written):
    chosen = choose({**unpack(resources.STARTER), **dict.fromkeys(written, TOE)}, programs, never)
    assert chosen.untouched_starter and list(chosen.missing) == list(programs.programs)


def test_toecheck_may_be_project2_where_there_is_no_starter():
    files = {"toe.c": TOE, "toecheck.c": program("project2")}
    assert mains(choose(files, PROJECT, by_remark)) == {"project2": "toecheck.c"}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("toecheck.docx", b"PK\x03\x04"),
        ("ToeCheck-1.pdf", b"%PDF-1.4"),
        ("toecheck.cpp.rtf", b"{\\rtf1"),
        ("toecheck.c", b"{\\rtf1"),
        ("toecheck", b"\x7fELF"),
    ],
)
def test_a_program_in_a_form_that_we_cannot_build_needs_a_person(tmp_path, name, data):
    for each, content in {"toe.c": TOE, "toe.pdf": b"%PDF", name: data}.items():
        (tmp_path / each).write_bytes(content)
    chosen = choose(unpack(tmp_path, assignment=LAB), LAB, never)
    assert list(chosen.found) == ["toe"] and f"cannot build {name}." in chosen.unsure["toecheck"]


@pytest.mark.parametrize("name", ["toecheck.txt", "toecheck.cpp.txt"])
def test_source_saved_as_text_is_graded(tmp_path, name):
    (tmp_path / name).write_bytes(program("toecheck", " # include <stdio.h>"))
    assert "toecheck" in choose(unpack(tmp_path, assignment=LAB), LAB, by_remark).found


def test_a_compiled_starter_is_still_the_starter(tmp_path):
    (tmp_path / "toe.c").write_bytes(STUB)
    (tmp_path / "toe").write_bytes(b"\x7fELF")
    assert choose(unpack(tmp_path, assignment=LAB), LAB, never).untouched_starter


COURSE = {
    "main.cpp": program("connect4", '#include "C4Board.h"'),
    "C4Board.h": b'#include "C4Col.h"\nclass C4Board { void play(); void show(); void think(); };',
    "C4Board.cpp": b'#include "C4Board.h"\nvoid C4Board::play() {}\nvoid C4Board::show() {}',
    "C4Col.h": b"class C4Col { bool isFull(); };",
    "C4Col.cpp": b'#include "C4Col.h"\nbool C4Col::isFull() { return false; }',
}
BOTH = ("C4Board.cpp", "C4Col.cpp")


def including(name, other):
    return {name: f'#include "{other}"\n'.encode() + COURSE[name]}


@pytest.mark.parametrize(
    ("changed", "helpers"),
    [
        ({}, BOTH),
        ({"Board2.cpp": COURSE["C4Board.cpp"] + b"void C4Board::think() {}"}, BOTH),
        ({"notes.cpp": b"void scribble() { not C++ at all }"}, BOTH),
        ({"test_C4Col.cpp": OTHER}, BOTH),
        ({"mainComputer.cpp": program("connect4", "int level;")}, BOTH),
        ({"AIGame.cpp": program("connect4", "int level;")}, BOTH),
        ({"toe.cpp": program("connect4", "int size;")}, BOTH),
        (including("main.cpp", "C4Board.cpp"), ("C4Col.cpp",)),
        (including("C4Board.cpp", "C4Col.cpp"), ("C4Board.cpp",)),
        ({"data.cpp": b"int rows = 6;"}, (*BOTH, "data.cpp")),
    ],
    ids=range(10),
)
def test_a_program_in_several_files(changed, helpers):
    found = choose({**COURSE, **changed}, FOUR, by_remark).found["connect4"]
    assert (found.main, found.helpers) == ("main.cpp", helpers)


def test_a_main_that_does_not_build_still_outranks_a_unit_test():
    files = {"C4Main.cpp": OTHER, "unitTests.cpp": program("nothing", "int passed;")}
    assert mains(choose(files, FOUR, by_remark)) == {"connect4": "C4Main.cpp"}


def test_a_method_named_main_makes_no_program():
    files = {"game.cpp": b"struct Game { void main() { while (1) ; } };", "run.cpp": OTHER}
    assert mains(choose(files, ONLY_TOE, by_remark)) == {"toe": "run.cpp"}


def test_an_extra_that_works_does_not_replace_a_broken_main():
    files = {"main.cpp": OTHER, "bonus.cpp": program("connect4")}
    assert "main.cpp and bonus.cpp" in choose(files, FOUR, by_remark).unsure["connect4"]


def test_a_folder_named_for_a_program_belongs_to_its_assignment():
    work = {f"connect4/{name}": data for name, data in COURSE.items()}
    files = {**unpack(resources.STARTER), **work}
    assert choose(files, LAB, never).untouched_starter
    assert unrelated(files, LAB) >= work.keys()
    files = {"toe.c": TOE, "toecheck.c": CHECK, **work}
    assert mains(choose(files, FOUR, never)) == {"connect4": "main.cpp"}


def test_where_output_is_judged_a_program_may_only_print():
    lab = replace(LAB, programs={"Say_Hello": Wanted("output")})
    hello = b'int main(void) { puts("Hello"); }'
    assert mains(choose({"sayhello.c": hello, "b.c": OTHER}, lab, never)) == {
        "Say_Hello": "sayhello.c"
    }
    assert choose({"say_hello.c": STUB}, lab, never).untouched_starter
