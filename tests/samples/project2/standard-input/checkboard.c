/*
 * Sample submission, Project 2
 * The board file is redirected in:  ./checkboard < game.txt
 */
#include <stdio.h>
#include <stdlib.h>
#include <stdbool.h>

/* read_grid: fills the grid from standard input
 *   grid (char[3][3]) - receives the marks
 *   returns (bool)    - true if nine marks were found
 */
bool read_grid(char grid[3][3])
{
	int n = 0, c;
	while (n < 9 && (c = getchar()) != EOF) {
		if (c == 'x' || c == 'o' || c == '-') {
			grid[n / 3][n % 3] = c;
			n++;
		}
	}
	return n == 9;
}

/* tally: counts a player's marks
 *   grid (char[3][3]) - the board
 *   p (char)          - the player
 *   returns (int)     - how many squares p holds
 */
int tally(char grid[3][3], char p)
{
	int t = 0;
	for (int k = 0; k < 9; k++)
		t += grid[k / 3][k % 3] == p;
	return t;
}

/* line_for: searches for a finished line
 *   grid (char[3][3]) - the board
 *   p (char)          - the player
 *   returns (bool)    - true if p has three in a row
 */
bool line_for(char grid[3][3], char p)
{
	int d1 = 0, d2 = 0;
	for (int i = 0; i < 3; i++) {
		int across = 0, down = 0;
		for (int j = 0; j < 3; j++) {
			across += grid[i][j] == p;
			down += grid[j][i] == p;
		}
		if (across == 3 || down == 3)
			return true;
		d1 += grid[i][i] == p;
		d2 += grid[i][2 - i] == p;
	}
	return d1 == 3 || d2 == 3;
}

/* main: prints the report. No parameters; returns (int) the exit status */
int main(void)
{
	char grid[3][3];
	if (!read_grid(grid)) {
		printf("Not enough input\n");
		return 1;
	}
	int xs = tally(grid, 'x'), os = tally(grid, 'o');
	bool xl = line_for(grid, 'x'), ol = line_for(grid, 'o');
	bool ok = abs(xs - os) <= 1 && !(xl && ol);

	printf("x count: %d\no count: %d\n", xs, os);
	printf("Valid: %s\n", ok ? "yes" : "no");
	if (ok)
		printf("Winner: %s\n", xl ? "x" : ol ? "o" : "none");
	return 0;
}

/*
 * Sample runs
 *
 * % ./checkboard < game.txt
 * x count: 3
 * o count: 2
 * Valid: yes
 * Winner: x
 *
 * % ./checkboard < game2.txt
 * x count: 1
 * o count: 4
 * Valid: no
 */
