"""The referee, on one game with its conventions and faults changed a piece at a time."""

import pytest

from helpers import flexible, grade, lost, points
from toegrade.errors import UserError
from toegrade.play import dialect, referee

SIZE = 'printf("Size: "); scanf("%d", &n);'
PAUSE = 'printf("Press Enter to continue"); getchar();'
SKIP_LINE = "while (getchar() != '\\n');"
TURN = 'printf("%c> ", marks[who]);'
ALL_REVIEW = {f"{row}?" for row in referee.ROWS}


def judged(tmp_path, pinned=None, **macros):
    return grade({"toe.c": flexible(**macros)}, tmp_path, dialect=pinned)


def asks(question, form, *places):
    return f'printf("{question}"); scanf("{form}", {", ".join(places)});'


CORRECT = {
    "from 0, column first": (
        {"ASK": asks("x y: ", "%d %d", "&col", "&row")},
        "column and row from 0; X starts",
    ),
    "two prompts, and only the column again": (
        {
            "ASK": asks("Row: ", "%d", "&row") + asks("Column: ", "%d", "&col") + "row--, col--;"
            f'while (col < 0 || col >= n) {{ {asks("No. Column: ", "%d", "&col")} col--; }}'
        },
        "row then column, at two prompts, from 1",
    ),
    "a number pad": (
        {
            "ASK": asks("Key: ", "%d", "&choice")
            + "row = choice < 1 ? -1 : n - 1 - (choice - 1) / n; col = (choice - 1) % n;",
            "CELL": 'cells[r][c] ? printf("%c|", cells[r][c]) : printf("%d|", (n-1-r) * n + c + 1);',
        },
        "one cell number from 1, counted from the bottom",
    ),
    "a digit and a letter": (
        {"ASK": asks("Like 2b: ", "%d%c", "&row", "word") + "row--; col = *word - 'a';"},
        'row and column letter from 1 (as in "1b")',
    ),
    "a menu, names, and a winner by name": (
        {
            "OPEN": asks("1) Against the computer\\n2) With a friend\\n3) Quit\\n", "%d", "&choice")
            + "if (choice != 2) return 0;"
            + asks("Who are you? ", "%s", "names[0]")
            + asks("And you? ", "%s", "names[1]")
            + SIZE,
            "ON_WIN": 'printf("Sorry %s, %s takes it.\\nWell done %s\\n", "pal", names[who], names[who]); break;',
        },
        "row and column from 1",
    ),
    "a menu of sizes": (
        {"OPEN": asks("1. 3x3\\n2. 4x4\\n3. 5x5\\nChoice: ", "%d", "&n") + "n += 2;"},
        "X starts",
    ),
    "a random starter": (
        {"OPEN": SIZE + "srand(time(0)); who = rand() % 2; memcpy(marks, who ? \"xo\" : \"ox\", 2);"},
        "o starts",
    ),
    "a pause after every move, and a verdict behind it": (
        {"AFTER_MOVE": f"draw(); {SKIP_LINE} {PAUSE}", "SHOW": 'system("clear"); draw(); sleep(1);'},
        "X starts",
    ),
    "each move confirmed": (
        {"ASK": asks("Move: ", "%d %d", "&row", "&col") + asks("Sure? (y/n) ", "%s", "word") + "if (*word != 'y') continue;"},
        "from 0",
    ),
    "blank cells in colour, in a Windows box": (
        {"CELL": 'printf("\\xb3\\033[31m %c \\033[0m", cells[r][c] ? cells[r][c] : 32);',
         "SHOW": 'system("cls"); draw();', "CLOSE": 'system("pause");'},
        "X starts",
    ),
    "a board drawn once and updated in place": (
        {
            "SHOW": 'if (!moves) { printf("\\033[2J\\033[H"); draw(); } printf("\\033[12;1H\\033[K");',
            "AFTER_MOVE": 'printf("\\033[%d;%dH%c\\033[14;1H", row + 1, 2 * col + 1, marks[who]);',
        },
        "X starts",
    ),
    "a board of digits": (
        {"CELL": "printf(\"%d \", !cells[r][c] ? 0 : cells[r][c] == 'X' ? 1 : 2);",
         "ON_WIN": 'printf("Player %d won\\n", who + 1); break;'},
        "1 starts",
    ),
    "prompts full of noise": (
        {"SHOW": 'puts("X wins 3 in a row, O wins too, or it is a tie. No winner yet."); draw();',
         "ON_TIE": 'puts("Nobody wins"); break;'},
        "X starts",
    ),
    "a scoreboard and another game unasked": (
        {"CLOSE": 'printf("X wins: %d  O wins: 0  Ties: 0\\n", ++choice); who = 0; goto again;'},
        "X starts",
    ),
    "silent refusals, and -1 to quit": (
        {"ASK": asks("Row and column, or -1 to quit: ", "%d", "&row") + 'if (row == -1) return 0; scanf("%d", &col);',
         "ON_OFF_BOARD": "continue;", "ON_TAKEN": "continue;"},
        "from 0",
    ),
    "the loser is named as such": ({"ON_WIN": 'printf("%c loses\\n", marks[!who]); break;'}, ""),
    "a language that we do not know": (
        {"ON_WIN": 'printf("%c voitti pelin\\n", marks[who]); break;', "ON_TIE": 'puts("Tasapeli"); break;'},
        "",
    ),
    "a tie called once no line is left": (
        {"TIED": "({ int open = 0, was = who; for (who = 0; who < 2; who++) { open |= !held(0, 0, 1, 1)"
         " || !held(0, n - 1, 1, -1); for (int i = 0; i < n; i++) open |= !held(i, 0, 0, 1)"
         " || !held(0, i, 1, 0); } who = was; !open || moves == n * n; })"},
        "",
    ),
    "words that run into the board": (
        {"SHOW": 'printf(moves % 2 ? "Board now" : "ok here it is"); draw();',
         "END_ROW": 'if (r < n - 1) puts("");',
         "ON_WIN": 'draw(); printf("%s player won", who ? "2nd" : "1st"); break;'},
        "X starts",
    ),
    "each player has prompts of their own": (
        {"ASK": 'printf(who ? "the next move is for player two: " : "player one, go on: "); scanf("%d %d", &row, &col);',
         "ON_WIN": 'printf("checking for a win...PLAYER %s IS THE WINNER", who ? "TWO" : "ONE"); break;'},
        "from 0",
    ),
    "packed marks that spell words": (
        {"OPEN": SIZE + 'strcpy(marks, "AB");', "CELL": "putchar(cells[r][c] ? cells[r][c] : '.');"},
        "A starts",
    ),
    "each player's turn draws the board its own way": (
        {"CELL": 'printf(who ? "| %c " : "%c,", cells[r][c] ? cells[r][c] : 32);'},
        "",
    ),
    "players numbered in a language that we do not know": (
        {"ASK": 'printf("Pelaaja %d (1-3): ", who + 1); scanf("%d %d", &row, &col);',
         "ON_WIN": 'printf("Pelaaja %d voitti\\n", who + 1); break;'},
        "from 0",
    ),
    "a zero for a mark": ({"OPEN": SIZE + "marks[1] = '0';"}, "X starts"),
    "a lettered menu of sizes, and numbered cells": (
        {"OPEN": asks("a) 3x3\\nb) 4x4\\nc) 5x5\\n", "%s", "word") + "n = *word - 'a' + 3;",
         "ASK": asks("Box: ", "%d", "&choice") + "row = choice < 0 ? -1 : choice / n; col = choice % n;",
         "ON_TAKEN": 'puts("box is full"); continue;'},
        "one cell number from 0",
    ),
    "an idle loop after the verdict": ({"CLOSE": "for (;;) sleep(1);"}, ""),
    "a crash after the verdict": ({"CLOSE": "abort();"}, ""),
}  # fmt: skip

FAULTY = {
    "missed diagonal": (
        {"WON": "across() || down() || falling()"},
        {"win-detection"},
        "misses a win on the diagonal from top right to bottom left, for both players, at every size",
    ),
    "last column, for O": (
        {"WON": "across() || (down() && !(who && col == n - 1)) || falling() || rising()"},
        {"win-detection"},
        "misses a win in the last column, for O only, at every size",
    ),
    "names the loser": ({"ON_WIN": 'printf("%c wins\\n", marks[!who]); break;'}, {"win-detection"}, "wrong winner"),
    "no tie message": ({"ON_TIE": "break;", "CLOSE": 'puts("Bye");'}, {"win-detection"}, "does not report a tie"),
    "plays on": ({"ON_WIN": 'printf("%c wins\\n", marks[who]);'}, {"win-detection"}, "plays on"),
    "an empty line wins, and play goes on": (
        {"AFTER_MOVE": 'if (moves > 2 && !cells[2][0] && !cells[2][1] && !cells[2][2]) puts("- wins");'},
        {"win-detection"},
        "names a winner when nobody has a line",
    ),
    "an empty diagonal wins": (
        {"WON": "across() || down() || falling() || rising() || ({ int i = 0; while (i < n && !cells[i][n - 1 - i]) i++; i == n; })",
         "AFTER_MOVE": "draw();", "SHOW": ""},
        {"win-detection"},
        "names a winner when nobody has a line",
    ),
    "crashes on a column": (
        {"AFTER_MOVE": "if (down()) *(volatile int *)0 = 0;"},
        {"win-detection"},
        "crashed (segmentation fault) at toe.c:",
    ),
    "loops on a tie": ({"ON_TIE": "for (;;);"}, {"win-detection"}, "CPU time limit"),
    "four win on 5x5": ({"WON": "across() || down() || falling() || rising() || held(row, 0, 0, 1) == 4"}, {"size-5"}, "on 5x5"),
    "a tie after nine moves": ({"TIED": "moves == 9"}, {"size-4", "size-5"}, "calls a tie"),
    "ignores the size": ({"OPEN": SIZE + "n = 3;"}, {"size-4", "size-5"}, "refuses a free cell"),
    "refuses size 5": ({"OPEN": f"do {{ {SIZE} }} while (n > 4);"}, {"size-5"}, "refuses to play on 5x5"),
    "one past the edge": ({"OFF_BOARD": "row < 0 || row > n || col < 0 || col > n"}, {"invalid-cell"}, "accepts a cell off"),
    "quits off the board": ({"ON_OFF_BOARD": 'puts("No."); return 1;'}, {"invalid-cell"}, "quits on"),
    "scolds and overwrites": ({"ON_TAKEN": 'puts("Taken!");'}, {"taken-cell"}, "accepts a taken cell"),
    "loses the turn": ({"ON_TAKEN": 'puts("Taken!"); who = !who; continue;'}, {"taken-cell"}, "loses the turn"),
    "a refusal counts as a move": ({"ON_TAKEN": 'puts("Taken!"); moves++; continue;'}, {"taken-cell"}, "ends wrongly"),
    "the retry is read from 0": (
        {"ON_TAKEN": f'while (TAKEN) {{ {asks("Taken! Again: ", "%d %d", "&row", "&col")} }}'},
        {"taken-cell"},
        "wrong place",
    ),
    "no board": ({"SHOW": ""}, {"board"}, "draws no board"),
    "no board, and overwrites": ({"SHOW": "", "TAKEN": "0"}, {"board", "taken-cell"}, "accepts a taken"),
    "a board on one line": ({"END_ROW": ""}, {"board"}, "one row to a line"),
    "no last row": ({"CELL": "if (r < n - 1) printf(\"%c \", cells[r][c] ? cells[r][c] : '-');"}, {"board"}, "leaves some cells"),
    "both drawn as X": ({"CELL": "printf(\"%c \", cells[r][c] ? 'X' : '-');"}, {"board"}, "alike"),
}  # fmt: skip


@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_game_keeps_every_point(name, tmp_path):
    macros, understood = CORRECT[name]
    result = judged(tmp_path, **macros)
    assert lost(result, referee.ROWS) == set()
    assert understood in result.understood


@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_costs_its_own_row_and_is_named(name, tmp_path):
    macros, rows, words = FAULTY[name]
    result = judged(tmp_path, **macros)
    assert lost(result, referee.ROWS) == rows
    failed = [check for check in result.checks if check.status == "fail" and check.row in rows]
    assert words in " ".join(f"{check.message} {check.evidence.ending}" for check in failed)


def test_one_missed_diagonal_keeps_most_points_and_shows_the_shortest_game(tmp_path):
    result = judged(tmp_path, **FAULTY["missed diagonal"][0])
    (failed,) = [c for c in result.checks if c.row == "win-detection" and c.status == "fail"]
    assert 3.5 <= points(result, "win-detection") < 5
    assert len(failed.evidence.moves) == 5
    assert set(failed.evidence.highlight) == {(0, 2), (1, 1), (2, 0)}


EVERY_VERDICT = 'puts("X wins"); puts("O wins"); puts("Tie");'


@pytest.mark.parametrize(
    "macros",
    [
        {"ON_WIN": "break;", "ON_TIE": "break;", "CLOSE": EVERY_VERDICT},
        {"ON_WIN": "break;", "ON_TIE": "break;", "AFTER_MOVE": EVERY_VERDICT},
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
        ({"AFTER_MOVE": "if (n == 5) pause();"}, {"size-5?"}),
        ({"ON_WIN": 'puts(who ? "Blorp" : "Zing"); break;'}, {"win-detection?", "size-4?", "size-5?"}),
        ({"CELL": "printf(\"\\033[4%dm  \\033[0m\", cells[r][c] % 7);"}, {"board?"}),
    ],
)  # fmt: skip
def test_what_cannot_be_told_is_for_review_with_a_transcript(macros, rows, tmp_path):
    result = judged(tmp_path, **macros)
    assert lost(result, referee.ROWS) == rows
    assert all(check.evidence.steps for check in result.checks if check.status == "review")


def test_a_pinned_dialect_settles_what_discovery_cannot(tmp_path):
    macros = {
        "OPEN": asks("Password: ", "%s", "word")
        + 'if (strcmp(word, "swordfish")) return 1;'
        + SIZE,
        "ON_WIN": 'puts(who ? "Blorp" : "Zing"); break;',
    }
    assert lost(judged(tmp_path, **macros), referee.ROWS) == ALL_REVIEW
    file = tmp_path / "dialect.toml"
    file.write_text('opening = ["swordfish", "{size}"]\nfirst_wins = "zing"\nsecond_wins = "blorp"')
    assert lost(judged(tmp_path, dialect.load(file), **macros), referee.ROWS) == set()
    assert lost(judged(tmp_path, dialect.load(file)), referee.ROWS) == ALL_REVIEW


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
