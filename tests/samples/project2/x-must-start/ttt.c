/* Sample submission - Project 2
 * usage: ./ttt boardfile
 */
#include <stdio.h>

/**
 * @brief Tells whether a player has three in a row.
 * @param b const char array, the nine squares left to right, top to bottom
 * @param p char, the player's mark
 * @return int, 1 if p has a line and 0 if not
 */
int won(const char b[9], char p)
{
    static const int L[8][3] = {{0,1,2},{3,4,5},{6,7,8},{0,3,6},
                                {1,4,7},{2,5,8},{0,4,8},{2,4,6}};
    for (int i = 0; i < 8; i++) {
        if (b[L[i][0]] == p && b[L[i][1]] == p && b[L[i][2]] == p)
            return 1;
    }
    return 0;
}

/**
 * @brief Decides whether a board is legal.
 * @param b const char array, the nine squares
 * @return int, 1 for legal and 0 for illegal
 */
int legal(const char b[9])
{
    int nx = 0, no = 0;
    for (int i = 0; i < 9; i++) {
        if (b[i] == 'x') nx++;
        if (b[i] == 'o') no++;
    }
    if (nx != no && nx != no + 1)
        return 0;
    return !(won(b, 'x') && won(b, 'o'));
}

/**
 * @brief Reads the board and prints the verdict.
 * @param argc int, number of arguments
 * @param argv char*[], argv[1] is the board file
 * @return int, 0 on success
 */
int main(int argc, char *argv[])
{
    char b[9] = {0};
    if (argc < 2) {
        fprintf(stderr, "usage: %s boardfile\n", argv[0]);
        return 1;
    }
    FILE *f = fopen(argv[1], "r");
    if (!f) {
        perror(argv[1]);
        return 1;
    }
    for (int i = 0; i < 9; i++)
        fscanf(f, " %c", &b[i]);
    fclose(f);

    if (!legal(b))
        puts("Illegal board");
    else if (won(b, 'x'))
        puts("Legal board, X wins");
    else if (won(b, 'o'))
        puts("Legal board, O wins");
    else
        puts("Legal board, no winner");
    return 0;
}

/*
$ ./ttt a.txt
Legal board, O wins
$ ./ttt b.txt
Illegal board
*/
