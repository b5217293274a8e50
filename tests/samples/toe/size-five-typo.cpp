// Sample submission
// Lab 1 tic-tac-toe
// Plays tic-tac-toe on a 3x3, 4x4 or 5x5 board. There is a separate function
// for each kind of win (rows, columns, diagonals).

#include <iostream>
using namespace std;

char spots[5][5];
int gridSize;

void printGrid() {
    cout << "\n";
    for (int r = 0; r < gridSize; r++) {
        cout << "Row " << r + 1 << ":  ";
        for (int c = 0; c < gridSize; c++) {
            cout << spots[r][c] << " ";
        }
        cout << "\n";
    }
    cout << "\n";
}

bool rowWin(char p) {
    for (int r = 0; r < gridSize; r++) {
        bool same = spots[r][0] == p && spots[r][1] == p && spots[r][2] == p;
        if (gridSize >= 4) same = same && spots[r][3] == p;
        if (gridSize == 5) same = same && spots[r][4] == p;
        if (same) return true;
    }
    return false;
}

bool columnWin(char p) {
    for (int c = 0; c < gridSize; c++) {
        bool same = spots[0][c] == p && spots[1][c] == p && spots[2][c] == p;
        if (gridSize >= 4) same = same && spots[3][c] == p;
        if (gridSize == 5) same = same && spots[3][c] == p;
        if (same) return true;
    }
    return false;
}

bool diagonalWin(char p) {
    int first = 0;
    int second = 0;
    for (int i = 0; i < gridSize; i++) {
        if (spots[i][i] == p) first++;
        if (spots[i][gridSize - 1 - i] == p) second++;
    }
    return first == gridSize || second == gridSize;
}

int main() {
    cout << "TIC-TAC-TOE\n";
    cout << "Choose a grid size (3, 4, or 5): ";
    cin >> gridSize;
    while (gridSize < 3 || gridSize > 5) {
        cout << "It has to be 3, 4, or 5: ";
        cin >> gridSize;
    }
    for (int i = 0; i < 25; i++) {
        spots[i / 5][i % 5] = '-';
    }

    char current = 'X';
    int turns = 0;
    bool done = false;
    printGrid();
    while (done == false) {
        int r, c;
        cout << current << "'s turn. Where do you want to go? (row column) ";
        cin >> r >> c;
        if (r > gridSize || c > gridSize || r <= 0 || c <= 0) {
            cout << "That spot doesn't exist.\n";
        }
        else if (spots[r - 1][c - 1] != '-') {
            cout << "You can't go there, pick an empty spot.\n";
        }
        else {
            spots[r - 1][c - 1] = current;
            turns++;
            printGrid();
            if (rowWin(current) || columnWin(current) || diagonalWin(current)) {
                cout << current << " wins the game! Good job!\n";
                done = true;
            }
            else if (turns == gridSize * gridSize) {
                cout << "Tie! Better luck next time.\n";
                done = true;
            }
            current = (current == 'X' ? 'O' : 'X');
        }
    }
    return 0;
}
