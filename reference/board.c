/* Author: The toegrade maintainers
 * Assignment: Lab 1 and Project 2, tic-tac-toe
 * Overview: stores a board and judges it. Every row, column and diagonal is described as a
 * Line, so one loop checks them all. board.h says what each public function does. */

#include "board.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Board board_new(int size)
{
    size_t count = (size_t)size * size;
    Board board = {size, malloc(count)};
    if (board.cells == NULL) {
        fprintf(stderr, "There is no memory for the board.\n");
        exit(2);
    }
    memset(board.cells, EMPTY, count);
    return board;
}

void board_free(Board *board)
{
    free(board->cells);
    board->cells = NULL;
}

char board_get(const Board *board, int row, int column)
{
    return board->cells[row * board->size + column];
}

void board_set(Board *board, int row, int column, char mark)
{
    board->cells[row * board->size + column] = mark;
}

int board_count(const Board *board, char mark)
{
    int count = 0;
    for (int row = 0; row < board->size; row++) {
        for (int column = 0; column < board->size; column++) {
            if (board_get(board, row, column) == mark)
                count++;
        }
    }
    return count;
}

/* Returns line number `n` of a board of `size` rows. The rows come first, then the columns,
 * then the diagonal from top left, then the diagonal from top right. */
static Line nth_line(int size, int n)
{
    if (n < size)
        return (Line){.row = n, .column = 0, .down = 0, .across = 1};
    if (n < 2 * size)
        return (Line){.row = 0, .column = n - size, .down = 1, .across = 0};
    if (n == 2 * size)
        return (Line){.row = 0, .column = 0, .down = 1, .across = 1};
    return (Line){.row = 0, .column = size - 1, .down = 1, .across = -1};
}

/* Returns true if `mark` fills line number `n` of `board`. */
static bool fills(const Board *board, char mark, int n)
{
    Line line = nth_line(board->size, n);
    for (int i = 0; i < board->size; i++) {
        if (board_get(board, line.row + i * line.down, line.column + i * line.across) != mark)
            return false;
    }
    return true;
}

int board_lines(const Board *board, char mark, Line *first)
{
    int count = 0;
    for (int n = 0; n < 2 * board->size + 2; n++) {
        if (fills(board, mark, n)) {
            if (count == 0 && first != NULL)
                *first = nth_line(board->size, n);
            count++;
        }
    }
    return count;
}

const char *board_verdict(const Board *board)
{
    if (board_lines(board, 'X', NULL) > 0)
        return "X wins";
    if (board_lines(board, 'O', NULL) > 0)
        return "O wins";
    return "Tie";
}

bool board_finished(const Board *board)
{
    bool won = board_lines(board, 'X', NULL) > 0 || board_lines(board, 'O', NULL) > 0;
    return won || board_count(board, EMPTY) == 0;
}

const char *board_why_invalid(const Board *board)
{
    int lead = board_count(board, 'X') - board_count(board, 'O');
    if (lead > 1 || lead < -1)
        return "the counts of X and O differ by more than one";
    if (board_lines(board, 'X', NULL) > 0 && board_lines(board, 'O', NULL) > 0)
        return "both players have a line";
    return NULL;
}

/* Returns true if one move can have completed every line that `mark` has on `board`, which
 * means that they all pass through one cell. */
static bool won_in_one_move(const Board *board, char mark)
{
    int size = board->size;
    Line line = {0};
    int total = board_lines(board, mark, &line);
    for (int i = 0; i < size; i++) {
        int row = line.row + i * line.down;
        int column = line.column + i * line.across;
        int through = fills(board, mark, row) + fills(board, mark, size + column);
        if (row == column)
            through += fills(board, mark, 2 * size);
        if (row + column == size - 1)
            through += fills(board, mark, 2 * size + 1);
        if (through == total)
            return true;
    }
    return false;
}

const char *board_why_unreachable(const Board *board)
{
    const char *reason = board_why_invalid(board);
    if (reason != NULL)
        return reason;
    int lead = board_count(board, 'X') - board_count(board, 'O');
    if (lead < 0)
        return "O has moved more often than X";
    if (board_lines(board, 'X', NULL) > 0 && (lead != 1 || !won_in_one_move(board, 'X')))
        return "play went on after X had won";
    if (board_lines(board, 'O', NULL) > 0 && (lead != 0 || !won_in_one_move(board, 'O')))
        return "play went on after O had won";
    return NULL;
}
