// Sample submission. Project 2, reads input.txt and checks the game in it.
#include <stdio.h>

#define FILENAME "input.txt"

char b[3][8];

// count takes the char m (the mark to look for) and returns an int,
// the number of times m is on the board
int count(char m) {
   int i, j, n = 0;
   for (i = 0; i < 3; i++)
      for (j = 0; j < 3; j++)
         if (b[i][j] == m)
            n = n + 1;
   return n;
}

// check takes the char m (the player) and returns an int,
// 1 if that player got 3 in a row or else 0
int check(char m) {
   if (b[0][0]==m && b[0][1]==m && b[0][2]==m) return 1;
   if (b[1][0]==m && b[1][1]==m && b[1][2]==m) return 1;
   if (b[2][0]==m && b[2][1]==m && b[2][2]==m) return 1;
   if (b[0][0]==m && b[1][0]==m && b[2][0]==m) return 1;
   if (b[0][1]==m && b[1][1]==m && b[2][1]==m) return 1;
   if (b[0][2]==m && b[1][2]==m && b[2][2]==m) return 1;
   if (b[0][0]==m && b[1][1]==m && b[2][2]==m) return 1;
   if (b[0][2]==m && b[1][1]==m && b[2][0]==m) return 1;
   return 0;
}

// main takes nothing, prints the answer and returns the int 0 (1 if no file)
int main() {
   FILE *fp = fopen(FILENAME, "r");
   if (fp == NULL) {
      printf("%s not found\n", FILENAME);
      return 1;
   }
   fscanf(fp, "%7s %7s %7s", b[0], b[1], b[2]);
   fclose(fp);

   int x = count('x');
   int o = count('o');
   printf("There are %d x's and %d o's.\n", x, o);
   if (x > o + 1 || o > x + 1) {
      printf("That is not a valid board.\n");
      return 0;
   }
   printf("That is a valid board.\n");
   if (check('x'))
      printf("x won the game.\n");
   else if (check('o'))
      printf("o won the game.\n");
   else
      printf("No one won the game.\n");
   return 0;
}

/* My output

There are 3 x's and 2 o's.
That is a valid board.
x won the game.

*/
