// Sample submission
// Lab 1: toe
// Overview: Two people play tic tac toe on an N x N grid. The board is kept
// in a 2D vector and is checked for a winner after every move.

#include <iostream>
#include <vector>
using namespace std;

typedef vector<vector<char> > Board;

void printBoard(const Board &board) {
    int n = board.size();
    cout << endl << "   ";
    for (int c = 0; c < n; c++) {
        cout << " " << c + 1 << "  ";
    }
    cout << endl;
    for (int r = 0; r < n; r++) {
        cout << r + 1 << "  ";
        for (int c = 0; c < n; c++) {
            cout << " " << board[r][c] << " ";
            if (c < n - 1) cout << "|";
        }
        cout << endl;
        if (r < n - 1) {
            cout << "   ";
            for (int c = 0; c < n; c++) {
                cout << "---";
                if (c < n - 1) cout << "+";
            }
            cout << endl;
        }
    }
    cout << endl;
}

// true if the player owns a whole row, column or diagonal
bool hasWon(const Board &board, char player) {
    int n = board.size();
    bool diag = true, anti = true;
    for (int i = 0; i < n; i++) {
        bool row = true, col = true;
        for (int j = 0; j < n; j++) {
            if (board[i][j] != player) row = false;
            if (board[j][i] != player) col = false;
        }
        if (row || col) return true;
        if (board[i][i] != player) diag = false;
        if (board[i][n - 1 - i] != player) anti = false;
    }
    return diag || anti;
}

int main() {
    int n;
    cout << "Enter the grid size: ";
    cin >> n;

    Board board(n, vector<char>(n, ' '));
    char player = 'X';
    int moves = 0;
    printBoard(board);

    while (moves < n * n) {
        int row, col;
        cout << "Player " << player << ", enter row and column: ";
        cin >> row >> col;
        if (row < 1 || row > n || col < 1 || col > n) {
            cout << "That cell is not on the board. Try again." << endl;
            continue;
        }
        if (board[row - 1][col - 1] != ' ') {
            cout << "That cell is already taken. Try again." << endl;
            continue;
        }
        board[row - 1][col - 1] = player;
        moves++;
        printBoard(board);
        if (hasWon(board, player)) {
            cout << "Player " << player << " wins!" << endl;
            return 0;
        }
        player = (player == 'X') ? 'O' : 'X';
    }
    cout << "It's a tie!" << endl;
    return 0;
}
