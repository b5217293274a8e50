/*****************************************************
 * Sample submission
 * Lab 1 - toe
 * Tic tac toe where each free square has a letter.
 * A key is printed beside the board so you can see
 * which letter to type. Works for sizes up to 5.
 *****************************************************/
#include <stdio.h>
#include <ctype.h>

char squares[25];

void printBoth(int n)
{
        int r, c;

        printf("\n  %-*s    KEY\n", 3 * n, "BOARD");
        for (r = 0; r < n; r++)
        {
                printf("  ");
                for (c = 0; c < n; c++)
                        printf("(%c)", squares[r * n + c] ? squares[r * n + c] : ' ');
                printf("    ");
                for (c = 0; c < n; c++)
                        printf("%c ", squares[r * n + c] ? '*' : 'a' + r * n + c);
                printf("\n");
        }
}

/* 1 if n squares, starting at first and gap apart, all match */
int same(int n, int first, int gap)
{
        int k;

        for (k = 1; k < n; k++)
                if (squares[first + k * gap] != squares[first])
                        return 0;
        return squares[first] != 0;
}

int main(void)
{
        int n = 0, used = 0, pick;
        char mark, letter;

        while (n < 3 || n > 5)
        {
                printf("Pick a size: [3] classic  [4] big  [5] huge : ");
                scanf("%d", &n);
        }
        do
        {
                printf("Who goes first, X or O? ");
                scanf(" %c", &mark);
                mark = toupper(mark);
        } while (mark != 'X' && mark != 'O');

        printBoth(n);
        while (used < n * n)
        {
                printf("Letter for %c: ", mark);
                scanf(" %c", &letter);
                pick = tolower(letter) - 'a';
                if (pick < 0 || pick >= n * n)
                {
                        printf("'%c' isn't on the key.\n", letter);
                        continue;
                }
                if (squares[pick])
                {
                        printf("'%c' is gone.\n", letter);
                        continue;
                }
                squares[pick] = mark;
                used++;
                printBoth(n);
                if (same(n, pick / n * n, 1) || same(n, pick % n, n) ||
                    same(n, 0, n + 1) || same(n, n - 1, n - 1))
                {
                        printf("\\(^_^)/  %c got %d in a row!\n", mark, n);
                        return 0;
                }
                mark = (mark == 'X') ? 'O' : 'X';
        }
        printf("(-_-)  Out of squares, so it's a tie.\n");
        return 0;
}
