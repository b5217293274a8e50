/*
Sample submission
Lab 1
Overview - shows the rules, waits for enter, then two players play N x N
tic tac toe. Rows are letters and columns are numbers.
*/

#include <algorithm>
#include <cctype>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

void render(vector<string> &field)
  {
  cout << "\n ";
  for (size_t c = 1; c <= field.size(); c++)
    cout << "   " << c;
  cout << "\n";
  for (size_t r = 0; r < field.size(); r++)
    {
    cout << char('a' + r) << " ";
    for (char ch : field[r])
      cout << " (" << ch << ")";
    cout << "\n";
    }
  }

// collects every line on the board then looks for a complete one
bool anyLine(vector<string> &field, char token)
  {
  int n = field.size();
  vector<string> lines = field;
  lines.resize(2 * n + 2);
  for (int r = 0; r < n; r++)
    {
    for (int c = 0; c < n; c++)
      lines[n + c] += field[r][c];
    lines[2 * n] += field[r][r];
    lines[2 * n + 1] += field[r][n - r - 1];
    }
  return find(lines.begin(), lines.end(), string(n, token)) != lines.end();
  }

int main()
  {
  cout << "~~~ Tic Tac Toe ~~~\n"
       << "Get a whole row, column or diagonal to win.\n"
       << "If the board fills up it is a tie.\n"
       << "Press Enter to begin...";
  cin.get();

  int n;
  cout << "Grid size: ";
  cin >> n;
  vector<string> field(n, string(n, ' '));

  int placed = 0;
  char token = 'X';
  render(field);
  while (true)
    {
    char letter;
    int number;
    cout << "Player " << token << ", row letter and column number (ex: a 1): ";
    cin >> letter >> number;
    int r = tolower(letter) - 'a';
    int c = number - 1;
    if (r < 0 || r >= n || c < 0 || c >= n)
      {
      cout << "Invalid cell!\n";
      continue;
      }
    if (field[r][c] != ' ')
      {
      cout << "Cell in use!\n";
      continue;
      }
    field[r][c] = token;
    render(field);

    if (++placed == n * n)
      {
      cout << "The game ended in a tie.\n";
      break;
      }
    if (anyLine(field, token))
      {
      cout << "Player " << token << " has won.\n";
      break;
      }
    token = token == 'X' ? 'O' : 'X';
    }
  }
