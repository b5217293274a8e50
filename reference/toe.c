/* Author: The toegrade maintainers
 * Assignment: Lab 1, tic-tac-toe
 * Overview: two people play one game on an N x N board. X moves first, and a move is a row
 * and a column, counted from 1. Input is read a whole line at a time, so that a bad entry
 * can be refused without upsetting the next one. */

#include "board.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { MIN_SIZE = 3, MAX_SIZE = 20, MAX_ENTRY = 200 };

/* Reads one line into `entry`, which has room for MAX_ENTRY characters and a terminator.
 * Returns false at the end of input. */
static bool read_entry(char *entry)
{
    fflush(stdout); /* a prompt has no newline, so it may not have been shown yet */
    int length = 0;
    int c;
    while ((c = getchar()) != EOF && c != '\n') {
        if (length == MAX_ENTRY || c == '\0')
            entry[0] = '?'; /* this line cannot be stored, so see that it is refused */
        else
            entry[length++] = c == ',' ? ' ' : (char)c;
    }
    entry[length] = '\0';
    return c != EOF || length > 0;
}

/* Stores `count` whole numbers from `entry` in `numbers`. Returns false if the entry holds
 * anything else. Unlike scanf, strtol is safe on a number that is too large. */
static bool parse_numbers(const char *entry, long *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtol(entry, &end, 10);
        if (end == entry)
            return false;
        entry = end;
    }
    while (isspace((unsigned char)*entry))
        entry++;
    return *entry == '\0';
}

/* Asks until it is given a usable size. Returns that size, or 0 at the end of input. */
static int ask_size(void)
{
    char entry[MAX_ENTRY + 1];
    long size;
    while (true) {
        printf("Board size (%d to %d): ", MIN_SIZE, MAX_SIZE);
        if (!read_entry(entry))
            return 0;
        if (parse_numbers(entry, &size, 1) && size >= MIN_SIZE && size <= MAX_SIZE)
            return (int)size;
        printf("The size must be a whole number from %d to %d.\n", MIN_SIZE, MAX_SIZE);
    }
}

/* Prints `board` with its row and column numbers. Returns nothing. */
static void draw(const Board *board)
{
    printf("\n  ");
    for (int column = 0; column < board->size; column++)
        printf("%3d", column + 1);
    printf("\n");
    for (int row = 0; row < board->size; row++) {
        printf("%2d", row + 1);
        for (int column = 0; column < board->size; column++)
            printf("%3c", board_get(board, row, column));
        printf("\n");
    }
    printf("\n");
}

/* Asks `player` until they name a free cell, and marks it on `board`. Returns false at the
 * end of input. */
static bool take_turn(Board *board, char player)
{
    char entry[MAX_ENTRY + 1];
    long move[2];
    while (true) {
        printf("Player %c, enter row and column: ", player);
        if (!read_entry(entry))
            return false;
        if (!parse_numbers(entry, move, 2)) {
            printf("That is not a move. Type two numbers, such as 1 3.\n");
        } else if (move[0] < 1 || move[0] > board->size || move[1] < 1 || move[1] > board->size) {
            printf("That cell is off the board. Use numbers from 1 to %d.\n", board->size);
        } else if (board_get(board, move[0] - 1, move[1] - 1) != EMPTY) {
            printf("That cell is taken. Choose an empty one.\n");
        } else {
            board_set(board, move[0] - 1, move[1] - 1, player);
            return true;
        }
    }
}

/* Plays a game on an empty board of `size` rows. Returns false if the input ended first. */
static bool play(int size)
{
    Board board = board_new(size);
    char player = 'X';
    draw(&board);
    while (!board_finished(&board) && take_turn(&board, player)) {
        draw(&board);
        player = player == 'X' ? 'O' : 'X';
    }
    bool finished = board_finished(&board);
    if (finished)
        printf("%s\n", board_verdict(&board));
    board_free(&board);
    return finished;
}

/* Returns 0 after a whole game, and 1 if the input ended first. */
int main(void)
{
    int size = ask_size();
    if (size == 0 || !play(size)) {
        printf("\nThe input ended before the game did.\n");
        return 1;
    }
    return 0;
}
