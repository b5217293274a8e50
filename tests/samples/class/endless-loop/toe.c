/*****************************************************
 * Sample submission
 * Lab 1: toe
 * Two player tic-tac-toe on an n by n board. Uses a
 * variable length array and an enum for the result.
 *****************************************************/
#include <stdio.h>

enum result { PLAYING, WIN, TIE };

static void print_board(int n, char b[n][n])
{
        for (int r = 0; r < n; r++) {
                for (int c = 0; c < n; c++)
                        printf(c ? " | %c" : " %c", b[r][c]);
                printf("\n");
                if (r != n - 1) {
                        for (int c = 0; c < 4 * n - 1; c++)
                                printf("-");
                        printf("\n");
                }
        }
}

static enum result judge(int n, char b[n][n], char who)
{
        int blanks = 0, down = 1, up = 1;

        for (int r = 0; r < n; r++) {
                int horiz = 1, vert = 1;
                for (int c = 0; c < n; c++) {
                        horiz &= b[r][c] == who;
                        vert &= b[c][r] == who;
                        blanks += b[r][c] == ' ';
                }
                if (horiz || vert)
                        return WIN;
                down &= b[r][r] == who;
                up &= b[n - 1 - r][r] == who;
        }
        if (down || up)
                return WIN;
        return blanks ? PLAYING : TIE;
}

int main(void)
{
        int n;
        printf("Enter board size: ");
        scanf("%d", &n);

        char b[n][n];
        for (int r = 0; r < n; r++)
                for (int c = 0; c < n; c++)
                        b[r][c] = ' ';

        char who = 'X';
        enum result state = PLAYING;
        while (state == PLAYING) {
                int r, c;
                printf("\n");
                print_board(n, b);
                printf("\nPlayer %c enter your move: ", who);
                scanf("%d%d", &r, &c);
                if (r < 0 || r >= n || c < 0 || c >= n || b[r][c] != ' ') {
                        printf("Illegal move.\n");
                        continue;
                }
                b[r][c] = who;
                state = judge(n, b, who);
                if (state == PLAYING)
                        who = who == 'X' ? 'O' : 'X';
        }

        printf("\n");
        print_board(n, b);
        if (state == WIN)
                printf("Player %c won!\n", who);
        else
                printf("Draw!\n");
        return 0;
}
