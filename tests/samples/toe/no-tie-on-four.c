/* Sample submission
 * Lab 1, program 1 (toe)
 * N x N tic tac toe. The cells are numbered from 0 and kept in a malloc'd
 * array. Each round is X then O, and the game stops on a win or a full board.
 */

#include <stdio.h>
#include <stdlib.h>

void printCells(char *cells, int n)
{
    int i;
    for (i = 0; i < n * n; i++)
    {
        if (cells[i] == 0)
            printf("%4d", i);
        else
            printf("%4c", cells[i]);
        if ((i + 1) % n == 0)
            printf("\n");
    }
}

int countLine(char *cells, int n, int from, int gap, char m)
{
    int i, total = 0;
    for (i = 0; i < n; i++)
        if (cells[from + i * gap] == m)
            total++;
    return total;
}

/* does one move for m and ends the program if it won */
void turn(char *cells, int n, char m)
{
    int k, i, win = 0;

    printf("Cell number for %c: ", m);
    scanf("%d", &k);
    while (k < 0 || k >= n * n || cells[k] != 0)
    {
        printf("Cell %d is not available.\nCell number for %c: ", k, m);
        scanf("%d", &k);
    }
    cells[k] = m;
    printCells(cells, n);

    for (i = 0; i < n; i++)
        if (countLine(cells, n, i * n, 1, m) == n || countLine(cells, n, i, n, m) == n)
            win = 1;
    if (countLine(cells, n, 0, n + 1, m) == n || countLine(cells, n, n - 1, n - 1, m) == n)
        win = 1;
    if (win)
    {
        printf("GAME OVER - %c WINS\n", m);
        free(cells);
        exit(0);
    }
}

int main()
{
    int n, moves = 0;
    char *cells;

    printf("Input grid size N: ");
    scanf("%d", &n);
    cells = calloc(n * n, 1);
    printCells(cells, n);

    while (1)
    {
        turn(cells, n, 'X');
        moves++;
        if (moves == n * n)
            break;
        turn(cells, n, 'O');
        moves++;
    }
    printf("GAME OVER - TIE\n");
    free(cells);
    return 0;
}
