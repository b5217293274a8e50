/**
 * Sample submission
 * Lab 1: N x N Tic Tac Toe
 *
 * A Game class holds the grid and knows the rules. main() shows a small menu
 * and starts the game. The screen is cleared after each move.
 */

#include <iostream>
#include <string>
#include <vector>

using std::cin;
using std::cout;
using std::endl;

class Game {
 public:
  explicit Game(int n) : n_(n), rows_(n, std::string(n, '.')) {}

  void Draw() const {
    cout << "\033[2J\033[H" << "TIC TAC TOE\n\n    ";
    for (int c = 0; c < n_; c++) cout << c << "  ";
    cout << "\n";
    for (int r = 0; r < n_; r++) {
      cout << r << " | ";
      for (char cell : rows_[r]) cout << cell << "  ";
      cout << "\n";
    }
    cout << endl;
  }

  bool Inside(int r, int c) const { return r >= 0 && r < n_ && c >= 0 && c < n_; }
  bool Free(int r, int c) const { return rows_[r][c] == '.'; }
  void Place(int r, int c, char mark) { rows_[r][c] = mark; }

  bool Won(char mark) const {
    for (int i = 0; i < n_; i++) {
      if (Run(i, 0, 0, 1, mark) || Run(0, i, 1, 0, mark)) return true;
    }
    return Run(0, 0, 1, 1, mark) || Run(0, n_ - 1, 1, -1, mark);
  }

 private:
  // Walks from (r, c) to the edge and sees whether it is all one mark.
  bool Run(int r, int c, int dr, int dc, char mark) const {
    for (; Inside(r, c); r += dr, c += dc) {
      if (rows_[r][c] != mark) return false;
    }
    return true;
  }

  int n_;
  std::vector<std::string> rows_;
};

void Play() {
  int n = 0;
  while (n < 3 || n > 9) {
    cout << "Grid size (3-9): ";
    cin >> n;
  }
  Game game(n);
  game.Draw();
  for (int move = 1; move <= n * n; move++) {
    char mark = move % 2 == 1 ? 'X' : 'O';
    int r, c;
    for (;;) {
      cout << "Move " << move << " [" << mark << "] row col: ";
      cin >> r >> c;
      if (!game.Inside(r, c)) {
        cout << "Error: coordinates out of range." << endl;
      } else if (!game.Free(r, c)) {
        cout << "Error: cell is not empty." << endl;
      } else {
        break;
      }
    }
    game.Place(r, c, mark);
    game.Draw();
    if (game.Won(mark)) {
      cout << "*** " << mark << " WINS ***" << endl;
      return;
    }
  }
  cout << "*** DRAW ***" << endl;
}

int main() {
  int choice = 0;
  while (choice != 3) {
    cout << "\n1) New game\n2) How to play\n3) Quit\nChoice: ";
    if (!(cin >> choice)) break;
    if (choice == 1) {
      Play();
    } else if (choice == 2) {
      cout << "Take turns. Fill a row, column or diagonal to win." << endl;
    }
  }
  return 0;
}
