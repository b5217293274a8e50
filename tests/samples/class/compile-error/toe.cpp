// Sample submission
// Lab 1 -- toe.cpp
// Generalized tic tac toe. Player 1 gets to choose X or O and goes first.
// The board is allocated dynamically once we know the size.

#include <iostream>
#include <cctype>
using namespace std;

void print(char** grid, int n) {
  string bar(4 * n + 1, '-');
  cout << bar << '\n';
  for (int y = 0; y < n; y++) {
    for (int x = 0; x < n; x++)
      cout << "| " << grid[y][x] << ' ';
    cout << "|\n" << bar << '\n';
  }
}

// keeps asking until the number is between 1 and n
int ask(const char* what, int n) {
  int value;
  cout << "  Which " << what << "? ";
  cin >> value;
  while (value < 1 || value > n) {
    cout << "  The " << what << " must be between 1 and " << n << ". Which " << what << "? ";
    cin >> value;
  }
  return value - 1;
}

bool victory(char** grid, int n, int y, int x) {
  char s = grid[y][x];
  int k;
  for (k = 0; k < n && grid[y][k] == s; k++) {}
  if (k == n) return true;
  for (k = 0; k < n && grid[k][x] == s; k++) {}
  if (k == n) return true;
  for (k = 0; k < n && grid[k][k] == s; k++) {}
  if (k == n) return true;
  for (k = 0; k < n && grid[k][n - k - 1] == s; k++) {}
  return k == n;
}

int main() {
  int n;
  cout << "Let's play tic tac toe!\nEnter a size for the grid: ";
  cin >> n;

  char symbol[2];
  do {
    cout << "Player 1, do you want to be X or O? ";
    cin >> symbol[0];
    symbol[0] = toupper(symbol[0]);
  } while (symbol[0] != 'X' && symbol[0] != 'O');
  symbol[1] = symbol[0] == 'X' ? 'O' : 'X';

  char** grid = new char*[n];
  for (int y = 0; y < n; y++) {
    grid[y] = new char[n];
    for (int x = 0; x < n; x++) grid[y][x] = ' ';
  }

  int winner = 0, count = 0;
  while (winner == 0 && count < n * n) {
    print(grid, n);
    cout << "Player " << count % 2 + 1 << " (" << symbol[count % 2] << "):\n";
    int y = ask("row", n);
    int x = ask("column", n);
    if (grid[y][x] != ' ') {
      cout << "Oops, there's an " << grid[y][x] << " there. Go again.\n";
    } else {
      grid[y][x] = symbol[count % 2];
      if (victory(grid, n, y, x)) winner = count % 2 + 1;
      count++;
    }
  }

  print(grid, n);
  if (winner) cout << "Player " << winner << " got " << n << " in a row and wins!\n";
  else cout << "Stalemate! The board is full.\n";

  for (int y = 0; y < n; y++) delete[] grid[y];
  delete[] grid;
}
