/* Sample submission. Lab 1, toe.
   A quiet noughts and crosses that acts like a shell. Type row and column
   (from 1) at the prompt. If the move is no good you just get the prompt back. */
#include <stdio.h>
#include <stdlib.h>

void dump(int n, const int *g)
{ for (int i = 0; i < n * n; i++)
    printf("%c%c", "o.x"[g[i] + 1], (i + 1) % n ? ' ' : '\n');
}

/* x counts +1 and o counts -1, so a finished line adds up to n or -n */
int done(int n, const int *g, int r, int c)
{ int across = 0, down = 0, d1 = 0, d2 = 0;
  for (int i = 0; i < n; i++)
  { across += g[r * n + i];
    down   += g[i * n + c];
    d1     += g[i * n + i];
    d2     += g[i * n + n - 1 - i];
  }
  return abs(across) == n || abs(down) == n || abs(d1) == n || abs(d2) == n;
}

int main(void)
{ int n, r, c, who = -1, over = 0;
  printf("size$ ");
  if (scanf("%d", &n) != 1) return 1;
  int *g = calloc(n * n, sizeof *g);

  /* noughts go first, it is in the name */
  for (int left = n * n; left && !over; left--, who = -who)
  { dump(n, g);
    do
    { printf("%c@toe:~$ ", "o.x"[who + 1]);
      if (scanf("%d%d", &r, &c) != 2) return 1;
      r--; c--;
    } while (r < 0 || r >= n || c < 0 || c >= n || g[r * n + c]);
    g[r * n + c] = who;
    if (done(n, g, r, c)) over = who;
  }
  dump(n, g);
  puts(over > 0 ? "gg. crosses win" : over < 0 ? "gg. noughts win" : "gg. drawn");
  free(g);
  return 0;
}
