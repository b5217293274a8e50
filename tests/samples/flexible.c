/* Sample submission
 * Lab 1: toe
 * Overview: A correct game. A test changes one part by defining its macro above this file. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

int n, moves, who, row, col, choice;
char cells[12][12], marks[] = "XO", word[99], names[2][99];

#ifndef OPEN
#define OPEN printf("Size: "); scanf("%d", &n);
#endif
#ifndef ASK
#define ASK printf("%c, your row and column: ", marks[who]); scanf("%d %d", &row, &col); row--, col--;
#endif
#ifndef OFF_BOARD
#define OFF_BOARD row < 0 || row >= n || col < 0 || col >= n
#endif
#ifndef TAKEN
#define TAKEN cells[row][col]
#endif
#ifndef ON_OFF_BOARD
#define ON_OFF_BOARD puts("That is off the board."); continue;
#endif
#ifndef ON_TAKEN
#define ON_TAKEN puts("That cell is taken."); continue;
#endif
#ifndef CELL
#define CELL printf("%c ", cells[r][c] ? cells[r][c] : '-');
#endif
#ifndef END_ROW
#define END_ROW puts("");
#endif
#ifndef SHOW
#define SHOW draw();
#endif
#ifndef AFTER_MOVE
#define AFTER_MOVE
#endif
#ifndef WON
#define WON across() || down() || falling() || rising()
#endif
#ifndef TIED
#define TIED moves == n * n
#endif
#ifndef ON_WIN
#define ON_WIN printf("%c wins\n", marks[who]); break;
#endif
#ifndef ON_TIE
#define ON_TIE puts("Tie"); break;
#endif
#ifndef CLOSE
#define CLOSE
#endif

/* How many cells of a line the mover holds. */
int held(int r, int c, int dr, int dc)
{
    int count = 0;
    for (int i = 0; i < n; i++)
        count += cells[r + i * dr][c + i * dc] == marks[who];
    return count;
}

int across(void) { return held(row, 0, 0, 1) == n; }
int down(void) { return held(0, col, 1, 0) == n; }
int falling(void) { return held(0, 0, 1, 1) == n; }
int rising(void) { return held(0, n - 1, 1, -1) == n; }

void draw(void)
{
    for (int r = 0; r < n; r++) {
        for (int c = 0; c < n; c++) {
            CELL
        }
        END_ROW
    }
}

int main(void)
{
    OPEN
    if (n < 3 || n > 9)
        return 1;
again:
    memset(cells, 0, sizeof cells);
    for (moves = 0;;) {
        SHOW
        ASK
        if (OFF_BOARD) {
            ON_OFF_BOARD
        }
        if (TAKEN) {
            ON_TAKEN
        }
        cells[row][col] = marks[who];
        moves++;
        AFTER_MOVE
        if (WON) {
            ON_WIN
        }
        if (TIED) {
            ON_TIE
        }
        who = !who;
    }
    CLOSE
    return 0;
}
