/*
  Sample submission
  Project 2: decide if a tic tac toe board is valid and print the winner.
*/
#include <iostream>
#include <fstream>
#include <string>
#include <cmath>
using namespace std;

/// Checks one player for a win.
/// \param sq  char[3][3] holding the board
/// \param who char naming the player
/// \returns bool, true if the player has any line
bool didWin(char sq[3][3], char who)
{
  bool result = false;
  int n = 0;
  while (n < 3)
  {
    result = result || (sq[n][0] == who && sq[n][1] == who && sq[n][2] == who);
    result = result || (sq[0][n] == who && sq[1][n] == who && sq[2][n] == who);
    n++;
  }
  result = result || (sq[0][0] == who && sq[1][1] == who && sq[2][2] == who);
  result = result || (sq[2][0] == who && sq[1][1] == who && sq[0][2] == who);
  return result;
}

/// Reads the board and counts the marks as it goes.
/// \param in   ifstream& for the open file
/// \param sq   char[3][3] that receives the board
/// \param numX int& that receives the number of x marks
/// \param numO int& that receives the number of o marks
/// \returns nothing (void)
void getBoard(ifstream& in, char sq[3][3], int& numX, int& numO)
{
  numX = numO = 0;
  for (int a = 0; a < 3; a++)
    for (int b = 0; b < 3; b++)
    {
      in >> sq[a][b];
      if (sq[a][b] == 'x') numX++;
      if (sq[a][b] == 'o') numO++;
    }
}

/// Prompts for the file and prints the verdict. No parameters.
/// \returns int exit status
int main()
{
  string name;
  cout << "Please type the file name and press enter." << endl;
  cin >> name;
  ifstream in(name);
  if (!in.is_open())
  {
    cout << "Sorry, that file did not open." << endl;
    return 1;
  }

  char sq[3][3];
  int numX, numO;
  getBoard(in, sq, numX, numO);
  bool xWon = didWin(sq, 'x');
  bool oWon = didWin(sq, 'o');

  if (fabs(numX - numO) > 1 || (xWon && oWon))
    cout << "Your board is invalid." << endl;
  else if (xWon)
    cout << "Your board is valid and X won." << endl;
  else if (oWon)
    cout << "Your board is valid and O won." << endl;
  else
    cout << "Your board is valid and it has no winner." << endl;
  return 0;
} // end of main
