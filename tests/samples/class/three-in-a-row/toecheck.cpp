// Sample submission
// Lab 1: toecheck
// Overview: Reads a board and prints who has won it, or that it is a tie.

#include <iostream>
#include <string>
#include <vector>
using namespace std;

// Whether mark fills the line that starts at (row, col) and goes in steps of (down, across).
bool fills(const vector<string> &grid, char mark, int row, int col, int down, int across) {
    for (size_t i = 0; i < grid.size(); i++, row += down, col += across) {
        if (grid[row][col] != mark) return false;
    }
    return true;
}

// Whether mark has a row, a column or a diagonal.
bool wins(const vector<string> &grid, char mark) {
    int n = grid.size();
    for (int i = 0; i < n; i++) {
        if (fills(grid, mark, i, 0, 0, 1) || fills(grid, mark, 0, i, 1, 0)) return true;
    }
    return fills(grid, mark, 0, 0, 1, 1) || fills(grid, mark, 0, n - 1, 1, -1);
}

int main() {
    int n;
    cin >> n;
    vector<string> grid(n, string(n, '-'));
    for (string &row : grid) {
        for (char &cell : row) cin >> cell;
    }
    cout << (wins(grid, 'X') ? "X wins" : wins(grid, 'O') ? "O wins" : "Tie") << endl;
    return 0;
}
