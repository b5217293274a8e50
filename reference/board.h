/* Author: The toegrade maintainers
 * Assignment: Lab 1 and Project 2, tic-tac-toe
 * Overview: an N x N board and the rules of the game, shared by toe and toecheck.
 * Rows and columns are counted from 0, and a mark is 'X', 'O' or EMPTY. */

#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>

#define EMPTY '-'

typedef struct {
    int size;
    char *cells; /* size * size marks, row by row */
} Board;

/* A row, column or diagonal: its first cell, and the step from one cell to the next. */
typedef struct {
    int row, column;
    int down, across;
} Line;

/* Returns an empty board of `size` rows and columns. Exits if there is no memory for it. */
Board board_new(int size);

/* Gives back the memory of `board`. Returns nothing. */
void board_free(Board *board);

/* Returns the mark at `row` and `column` of `board`. */
char board_get(const Board *board, int row, int column);

/* Puts `mark` at `row` and `column` of `board`. Returns nothing. */
void board_set(Board *board, int row, int column, char mark);

/* Returns how many cells of `board` hold `mark`. */
int board_count(const Board *board, char mark);

/* Returns how many whole lines `mark` has on `board`. If `first` is not NULL, the first of
 * those lines is stored there. */
int board_lines(const Board *board, char mark, Line *first);

/* Returns "X wins" or "O wins" if that player has a line on `board`, and otherwise "Tie". */
const char *board_verdict(const Board *board);

/* Returns true if the game on `board` is over: someone has a line, or no cell is left. */
bool board_finished(const Board *board);

/* Returns why `board` breaks Project 2's rule, or NULL if it is valid. */
const char *board_why_invalid(const Board *board);

/* Returns why `board` cannot arise in a game that X starts, or NULL if it can. */
const char *board_why_unreachable(const Board *board);

#endif
