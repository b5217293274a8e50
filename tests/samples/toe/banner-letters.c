/* Sample submission
   Lab 1: toe
   Tic tac toe with giant pieces. Every X and O is drawn three lines tall so
   you can see it from across the room. Cells are numbered left to right. */

#include <stdio.h>
#include <stdlib.h>

const char *ART[2][3] = {
   { " \\ / ", "  X  ", " / \\ " },
   { " .-. ", "( O )", " '-' " }
};

void wall(int n) {
   for (int i = 0; i < 6 * n + 1; i++)
      putchar('#');
   putchar('\n');
}

/* owner is -1 for nobody, 0 for X, 1 for O */
void poster(int n, int owner[n][n]) {
   wall(n);
   for (int r = 0; r < n; r++) {
      for (int slice = 0; slice < 3; slice++) {
         for (int c = 0; c < n; c++) {
            if (owner[r][c] >= 0)
               printf("#%s", ART[owner[r][c]][slice]);
            else if (slice == 1)
               printf("# %2d  ", r * n + c + 1);
            else
               printf("#     ");
         }
         printf("#\n");
      }
      wall(n);
   }
}

int completes(int n, int owner[n][n], int r, int c) {
   int missing[4] = { n, n, n, n };
   for (int k = 0; k < n; k++) {
      missing[0] -= owner[r][k] == owner[r][c];
      missing[1] -= owner[k][c] == owner[r][c];
      missing[2] -= owner[k][k] == owner[r][c];
      missing[3] -= owner[k][n - k - 1] == owner[r][c];
   }
   return !missing[0] || !missing[1] || !missing[2] || !missing[3];
}

int readNumber(void) {
   char text[64];
   if (fgets(text, sizeof(text), stdin) == NULL)
      exit(1);
   return atoi(text);
}

int main(void) {
   printf("JUMBO TIC TAC TOE\nHow many cells per side? ");
   int n = readNumber();
   if (n < 1) {
      printf("Very funny.\n");
      return 1;
   }
   int owner[n][n];
   for (int k = 0; k < n * n; k++)
      owner[k / n][k % n] = -1;

   poster(n, owner);
   int turn = 0;
   while (turn < n * n) {
      printf("Player %s, which cell? ", turn % 2 ? "Two" : "One");
      int k = readNumber() - 1;
      if (k < 0 || k >= n * n) {
         printf("Nice try.\n");
      } else if (owner[k / n][k % n] != -1) {
         printf("No stealing!\n");
      } else {
         owner[k / n][k % n] = turn % 2;
         poster(n, owner);
         if (completes(n, owner, k / n, k % n)) {
            printf("P L A Y E R   %s   W I N S !\n", turn % 2 ? "T W O" : "O N E");
            return 0;
         }
         turn++;
      }
   }
   printf("T I E   G A M E\n");
   return 0;
}
