/*
  Sample submission
  Lab 1, toe.c
  Plays one game of N by N tic-tac-toe between X and O. Moves are typed
  as row,col and the first to fill a line wins.
*/
#include <stdio.h>

#define MAX 12

void draw(char g[MAX][MAX], int n) {
  printf("\n");
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      printf("%c ", g[i][j]);
    printf("\n");
  }
  printf("\n");
}

int check(char g[MAX][MAX], int n, char p) {
  int count;
  /* across */
  for (int i = 0; i < n; i++) {
    count = 0;
    for (int j = 0; j < n; j++)
      if (g[i][j] == p) count++;
    if (count == n) return 1;
  }
  /* down */
  for (int j = 0; j < n; j++) {
    count = 0;
    for (int i = 0; i < n; i++)
      if (g[i][j] == p) count++;
    if (count == n) return 1;
  }
  /* diagonals */
  count = 0;
  for (int i = 0; i < n; i++)
    if (g[i][i] == p) count++;
  if (count == n) return 1;
  count = 0;
  for (int i = n - 1; i >= 0; i--)
    if (g[i][i] == p) count++;
  return count == n;
}

int main(void) {
  char g[MAX][MAX];
  int n, r, c;

  printf("N = ");
  scanf("%d", &n);
  for (r = 0; r < n; r++)
    for (c = 0; c < n; c++)
      g[r][c] = '-';

  for (int turn = 0; turn < n * n; turn++) {
    char p = turn % 2 ? 'O' : 'X';
    draw(g, n);
    printf("%c's move (row,col): ", p);
    scanf("%d,%d", &r, &c);
    while (r < 1 || c < 1 || r > n || c > n || g[r-1][c-1] != '-') {
      printf("Invalid move, enter another: ");
      scanf("%d,%d", &r, &c);
    }
    g[r-1][c-1] = p;
    if (check(g, n, p)) {
      draw(g, n);
      printf("%c wins\n", p);
      return 0;
    }
  }
  draw(g, n);
  printf("Tie\n");
  return 0;
}
