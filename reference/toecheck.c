/* Author: The toegrade maintainers
 * Assignment: Lab 1 and Project 2, tic-tac-toe
 * Overview: reads a board from a file or from standard input, and says who won. With
 * --validate it first says whether the board is valid, which is Project 2. The size line is
 * optional, and spaces, blank lines and letter case do not matter. */

#include "board.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF" /* some Windows editors start a file with this */

enum { MAX_SIZE = 1000 };
enum { JUDGED = 0, REFUSED = 1, UNREADABLE = 2 }; /* exit statuses */
typedef enum { PLAIN, VALIDATE, REACHABLE } Mode;

typedef struct {
    FILE *file;
    long lines_read;
    long line;               /* the number of the last line that was not blank */
    int length;              /* over MAX_SIZE if that line was too long to store */
    char text[MAX_SIZE + 2]; /* that line, without its spaces */
} Reader;

/* Returns the next character of `file`, with every kind of line end as '\n'. */
static int read_character(FILE *file)
{
    int c = getc(file);
    if (c != '\r')
        return c;
    c = getc(file);
    if (c != '\n')
        ungetc(c, file);
    return '\n';
}

/* Moves `reader` to the next line that is not blank. Returns false if there is none. */
static bool next_line(Reader *reader)
{
    int c = 0;
    reader->length = 0;
    while (reader->length == 0 && c != EOF) {
        reader->lines_read++;
        while (reader->length <= MAX_SIZE && (c = read_character(reader->file)) != EOF &&
               c != '\n') {
            if (!isspace(c))
                reader->text[reader->length++] = (char)c;
            if (reader->line == 0 && reader->length == 3 &&
                memcmp(reader->text, BYTE_ORDER_MARK, 3) == 0)
                reader->length = 0;
        }
    }
    reader->text[reader->length] = '\0';
    if (reader->length > 0)
        reader->line = reader->lines_read;
    return reader->length > 0;
}

/* Returns the board's size, and leaves `reader` on the first row. If the size is unusable,
 * says why and returns 0. */
static int read_size(Reader *reader)
{
    if (!next_line(reader)) {
        fprintf(stderr, "line 1: the file %s\n",
                ferror(reader->file) ? "cannot be read" : "is empty");
        return 0;
    }
    char *end;
    long number = strtol(reader->text, &end, 10);
    bool has_size_line = end == reader->text + reader->length;
    long size = has_size_line ? number : reader->length;
    if (size < 1 || size > MAX_SIZE) {
        fprintf(stderr, "line %ld: the size must be from 1 to %d\n", reader->line, MAX_SIZE);
        return 0;
    }
    if (has_size_line)
        next_line(reader);
    return (int)size;
}

/* Copies the line that `reader` is on into `row` of `board`. If that line is no row of this
 * board, says why and returns false. */
static bool store_row(const Reader *reader, Board *board, int row)
{
    for (int column = 0; column < reader->length; column++) {
        int c = (unsigned char)reader->text[column];
        int mark = c == '_' || c == '.' ? EMPTY : toupper(c);
        if (mark != 'X' && mark != 'O' && mark != EMPTY) {
            fprintf(stderr, "line %ld: unknown mark ", reader->line);
            fprintf(stderr, isprint(c) ? "'%c'; use X, O or -\n" : "0x%02X; use X, O or -\n", c);
            return false;
        }
        if (column < board->size)
            board_set(board, row, column, (char)mark);
    }
    if (reader->length != board->size) {
        fprintf(stderr, "line %ld: expected %d cells, found %d%s\n", reader->line, board->size,
                reader->length, reader->length > MAX_SIZE ? " or more" : "");
        return false;
    }
    return true;
}

/* Fills `board` from the rest of `reader`. If that fails, says why and returns false. */
static bool read_rows(Reader *reader, Board *board)
{
    for (int row = 0; row < board->size; row++) {
        if (reader->length == 0) {
            fprintf(stderr, "line %ld: a missing row; found %d of %d\n", reader->line + 1, row,
                    board->size);
            return false;
        }
        if (!store_row(reader, board, row))
            return false;
        next_line(reader);
    }
    if (reader->length > 0)
        fprintf(stderr, "line %ld: an extra row, after the %d expected\n", reader->line,
                board->size);
    return reader->length == 0;
}

/* Prints where the winning line of `board` is, if it has one. Returns nothing. */
static void print_winning_line(const Board *board)
{
    Line line = {0};
    if (board_lines(board, 'X', &line) == 0 && board_lines(board, 'O', &line) == 0)
        return;
    if (line.down == 0)
        printf("Winning line: row %d\n", line.row + 1);
    else if (line.across == 0)
        printf("Winning line: column %d\n", line.column + 1);
    else
        printf("Winning line: the diagonal from top %s\n", line.across > 0 ? "left" : "right");
}

/* Prints the answer for `board` under the rule that `mode` names. Returns the exit status. */
static int judge(const Board *board, Mode mode)
{
    if (mode == PLAIN) {
        if (board_lines(board, 'X', NULL) > 0 && board_lines(board, 'O', NULL) > 0) {
            fprintf(stderr, "both players have a line\n");
            return REFUSED;
        }
        printf("%s\n", board_verdict(board));
        return JUDGED;
    }
    const char *reason = mode == VALIDATE ? board_why_invalid(board) : board_why_unreachable(board);
    if (reason != NULL) {
        printf("invalid: %s\n", reason);
        return REFUSED;
    }
    printf("valid\n%s\n", board_finished(board) ? board_verdict(board) : "No winner yet");
    return JUDGED;
}

/* Reads the board in `file` and judges it under `mode`, adding the winning line if `explain`
 * is true. Returns the exit status. */
static int check(FILE *file, Mode mode, bool explain)
{
    Reader reader = {.file = file};
    int size = read_size(&reader);
    if (size == 0)
        return UNREADABLE;
    Board board = board_new(size);
    int status = read_rows(&reader, &board) ? judge(&board, mode) : UNREADABLE;
    if (status == JUDGED && explain)
        print_winning_line(&board);
    board_free(&board);
    return status;
}

/* Takes the options and the file's name from the `argc` words of `argv`. Returns JUDGED,
 * REFUSED for a board that breaks the rule, or UNREADABLE. */
int main(int argc, char *argv[])
{
    Mode mode = PLAIN;
    bool explain = false;
    const char *path = NULL;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--validate") == 0 && mode != REACHABLE) {
            mode = VALIDATE;
        } else if (strcmp(argv[i], "--reachable") == 0 && mode != VALIDATE) {
            mode = REACHABLE;
        } else if (strcmp(argv[i], "--explain") == 0) {
            explain = true;
        } else if (strncmp(argv[i], "--", 2) != 0 && path == NULL) {
            path = argv[i];
        } else {
            fprintf(stderr, "usage: toecheck [--validate | --reachable] [--explain] [FILE]\n");
            return UNREADABLE;
        }
    }
    if (path == NULL || strcmp(path, "-") == 0)
        return check(stdin, mode, explain);

    FILE *file = fopen(path, "r");
    if (file == NULL) {
        perror(path);
        return UNREADABLE;
    }
    int status = check(file, mode, explain);
    fclose(file);
    return status;
}

/* Output:
 *
 * $ printf 'o--\nxox\nx-o\n' | ./toecheck --validate
 * valid
 * O wins
 *
 * $ printf 'xo-\n-x-\n---\n' | ./toecheck --validate
 * valid
 * No winner yet
 *
 * $ printf 'xxx\nooo\n---\n' | ./toecheck --validate
 * invalid: both players have a line
 */
