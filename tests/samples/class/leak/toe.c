// Sample submission
// Lab 1 - noughts and crosses
// Asks for a size and who starts, then plays a game. Instead of searching the
// board I keep a running tally of each player's marks in every line.

#include <stdio.h>
#include <stdbool.h>

struct player {
    const char *title;
    char mark;
    int inRow[9], inCol[9], inDiag, inAnti;
};

char cell[9][9];

void show(int n){
    puts("");
    printf("y\\x");
    for(int x = 1; x <= n; x++) printf(" %d", x);
    puts("");
    for(int y = 0; y < n; y++){
        printf(" %d ", y + 1);
        for(int x = 0; x < n; x++) printf(" %c", cell[y][x] ? cell[y][x] : '_');
        puts("");
    }
    puts("");
}

// records the move, returns true if it finished a line
bool record(struct player *p, int x, int y, int n){
    cell[y][x] = p->mark;
    p->inRow[y]++;
    p->inCol[x]++;
    if(x == y) p->inDiag++;
    if(x + y == n - 1) p->inAnti++;
    return p->inRow[y] == n || p->inCol[x] == n || p->inDiag == n || p->inAnti == n;
}

int main(){
    struct player players[2] = {{"Crosses", 'X'}, {"Noughts", 'O'}};
    int n, first;

    do{
        printf("How many squares per side (max 9)? ");
        scanf("%d", &n);
    }while(n < 1 || n > 9);
    do{
        printf("Who starts? 1 = Crosses, 2 = Noughts: ");
        scanf("%d", &first);
    }while(first != 1 && first != 2);

    show(n);
    for(int go = 0; go < n * n; go++){
        struct player *p = &players[(go + first - 1) % 2];
        int x, y;
        bool legal = false;
        while(!legal){
            printf("%s, enter x y: ", p->title);
            scanf("%d %d", &x, &y);
            if(x < 1 || x > n || y < 1 || y > n) puts("You missed the board! Have another go.");
            else if(cell[y-1][x-1]) puts("That one's gone. Have another go.");
            else legal = true;
        }
        bool finished = record(p, x - 1, y - 1, n);
        show(n);
        if(finished){
            printf("%s win. Well played!\n", p->title);
            return 0;
        }
    }
    puts("It's a draw.");
    return 0;
}
