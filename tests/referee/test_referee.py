"""The referee, on one game with its conventions and faults changed a piece at a time."""

# ruff: noqa: E501 (its tables hold lines of C)
import pytest

from helpers import LAB, flexible, grade, lost, points
from toegrade.referee import dialect, ruling
from toegrade.support.errors import UserError

ROWS = ruling.rows(LAB.rules)
SIZE = 'printf("Size: "); scanf("%d", &n);'
TURN = 'printf("%c> ", marks[who]);'
ALL_REVIEW = {f"{row}?" for row in ROWS}


def judged(tmp_path, pinned=None, **macros):
    return grade({"toe.c": flexible(**macros)}, tmp_path, dialect=pinned)


def asks(question, form, *places):
    return f'printf("{question}"); scanf("{form}", {", ".join(places)});'


def test_one_missed_diagonal_keeps_most_points_and_shows_the_shortest_game(tmp_path):
    result = judged(tmp_path, WON="across() || down() || falling()")
    (failed,) = [c for c in result.checks if c.row == "win-detection" and c.status == "fail"]
    assert 3.5 <= points(result, "win-detection") < 5
    assert len(failed.evidence.moves) == 5
    assert set(failed.evidence.highlight) == {(0, 2), (1, 1), (2, 0)}


EVERY_VERDICT = 'puts("X wins"); puts("O wins"); puts("Tie");'


@pytest.mark.parametrize(
    "macros",
    [
        {"ON_WIN": "break;", "ON_TIE": "break;", "CLOSE": EVERY_VERDICT},
        {"ON_WIN": "", "ON_TIE": "", "AFTER_MOVE": EVERY_VERDICT},
        {"ASK": TURN + 'scanf("%d %d", &row, &col); row = who; col = moves / 2;'},
        {"ASK": TURN + "row = who; col = moves / 2;"},
    ],
)
def test_every_verdict_at_once_or_a_canned_game_earns_nothing(macros, tmp_path):
    assert points(judged(tmp_path, **macros), "win-detection") == 0


@pytest.mark.parametrize(
    ("macros", "rows"),
    [
        ({"ASK": 'if (who) { row = rand() % n; col = rand() % n; } else {' + asks("Move: ", "%d %d", "&row", "&col") + "}",
          "ON_TAKEN": "continue;"}, ALL_REVIEW),
        ({"ASK": TURN + "pause();"}, ALL_REVIEW),
        ({"SHOW": "", "ASK": asks("Question", "%d %d", "&row", "&col").replace('");', '%c: ", 97 + moves);', 1)}, ALL_REVIEW),
        ({"AFTER_MOVE": "if (n == 5) pause();"}, {"size-5?"}),
        ({"ON_WIN": 'puts(who ? "Blorp" : "Zing"); break;'}, {"win-detection?"}),
    ],
)  # fmt: skip
def test_what_cannot_be_told_is_for_review_with_a_transcript(macros, rows, tmp_path):
    result = judged(tmp_path, **macros)
    assert lost(result, ROWS) == rows
    assert all(check.evidence.steps for check in result.checks if check.status == "review")


def test_a_game_that_our_guessed_answer_spoils_loses_nothing_for_certain(tmp_path):
    players = 'printf("Hur? "); scanf("%d", &choice); choice = choice == 22 ? 2 : 3;'
    source = flexible(OPEN=SIZE + players).replace('"XO"', '"XOZ"')
    result = grade({"toe.c": source.replace("who = !who", "who = (who + 1) % choice")}, tmp_path)
    assert lost(result, ROWS) == {f"{row}?" for row in ROWS}


def test_a_pinned_dialect_settles_what_discovery_cannot(tmp_path):
    macros = {
        "OPEN": asks("Password: ", "%s", "word")
        + 'if (strcmp(word, "swordfish")) return 1;'
        + SIZE,
        "ON_WIN": 'puts(who ? "Blorp" : "Zing"); break;',
    }
    assert lost(judged(tmp_path, **macros), ROWS) == ALL_REVIEW
    file = tmp_path / "dialect.toml"
    file.write_text('opening = ["swordfish", "{size}"]\nfirst_wins = "zing"\nsecond_wins = "blorp"')
    assert lost(judged(tmp_path, dialect.load(file), **macros), ROWS) == set()
    assert lost(judged(tmp_path, dialect.load(file)), ROWS) == ALL_REVIEW


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('moves = ["{row}"]', "moves is not part of a dialect"),
        ('move = ["{row}"]', "must hold {row} and {column}"),
        ('move = ["{row} {col}"]', "has {col}"),
        ('base = "one"', "base is 'one'"),
        ("move = {row}", "not valid TOML"),
    ],
)
def test_a_bad_dialect_file_names_the_cause(text, complaint, tmp_path):
    (tmp_path / "d.toml").write_text(text)
    with pytest.raises(UserError) as error:
        dialect.load(tmp_path / "d.toml")
    assert complaint in str(error.value)


def test_verdicts_printed_on_every_turn_earn_no_more_than_silence(tmp_path):
    silent = {"ON_WIN": "break;", "ON_TIE": "break;"}
    noisy = judged(tmp_path, **silent, AFTER_MOVE=EVERY_VERDICT)
    assert points(noisy, "win-detection") <= points(judged(tmp_path, **silent), "win-detection") < 3


def test_a_pin_of_the_opening_alone_keeps_the_move_syntax_that_is_discovered(tmp_path):
    opening = asks("Password: ", "%s", "word") + 'if (strcmp(word, "swordfish")) return 1;' + SIZE
    move = asks("Cell: ", "%d", "&choice") + "row = choice < 0 ? -1 : choice / n; col = choice % n;"
    result = judged(tmp_path, {"opening": ("swordfish", "{size}")}, OPEN=opening, ASK=move)
    assert lost(result, ROWS) == set()
    assert "one cell number from 0" in result.understood


def test_nine_numbered_cells_are_not_said_to_go_on_as_letters(tmp_path):
    ask = 'printf("A number, not a letter: "); scanf("%d", &choice); choice--;'
    place = "row = choice < 0 ? -1 : choice / n; col = choice % n;"
    result = judged(tmp_path, OPEN="n = 3;", ASK=ask + place)
    assert "one cell number from 1;" in result.understood
