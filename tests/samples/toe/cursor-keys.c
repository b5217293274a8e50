/* Sample submission
 * Lab 1: toe
 * Overview: Move a cursor with w, a, s and d, and place a mark with p. */
#include <stdio.h>
#include <string.h>

int main(void)
{
    char cells[25], key, mark = 'X';
    int n, at = 0, left;
    printf("Size: ");
    if (scanf("%d", &n) != 1 || n < 3 || n > 5)
        return 1;
    memset(cells, '.', sizeof cells);
    for (left = n * n; left > 0;) {
        for (int i = 0; i < n * n; i++)
            printf(i == at ? "[%c]%s" : " %c %s", cells[i], i % n == n - 1 ? "\n" : "");
        printf("%c: w, a, s, d or p? ", mark);
        if (scanf(" %c", &key) != 1)
            return 1;
        at = (at + n * n + (key == 'd') - (key == 'a') + n * ((key == 's') - (key == 'w'))) % (n * n);
        if (key != 'p' || cells[at] != '.')
            continue;
        cells[at] = mark;
        int row = 0, column = 0, falling = 0, rising = 0;
        for (int i = 0; i < n; i++) {
            row += cells[at / n * n + i] == mark;
            column += cells[i * n + at % n] == mark;
            falling += cells[i * n + i] == mark;
            rising += cells[i * n + n - 1 - i] == mark;
        }
        if (row == n || column == n || falling == n || rising == n)
            return printf("%c wins\n", mark) < 0;
        mark = mark == 'X' ? 'O' : 'X';
        left--;
    }
    puts("Tie");
    return 0;
}
