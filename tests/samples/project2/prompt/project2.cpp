// Sample submission
// Project 2: Tic-tac-toe board checker
// Asks for a file, loads the board in it and says if it is valid and who won.

#include <iostream>
#include <fstream>
#include <string>
#include <cstdlib>
using namespace std;

const int SIZE = 3;

// Loads a board from a file.
// Pre:  name (string) is the file to open, board (char[3][3]) is where it goes
// Post: board is filled in. Returns a bool, false if the file could not be read
bool loadBoard(string name, char board[][SIZE]);

// Counts one player's marks.
// Pre:  board (char[3][3]) is loaded, mark (char) is 'x' or 'o'
// Post: returns an int, the number of squares holding mark
int countMarks(char board[][SIZE], char mark);

// Looks for three in a row.
// Pre:  board (char[3][3]) is loaded, mark (char) is 'x' or 'o'
// Post: returns a bool, true if mark fills a row, column or diagonal
bool hasLine(char board[][SIZE], char mark);

// Runs the program.
// Pre:  none
// Post: the result is printed. Returns an int, 0 normally and 1 for a bad file
int main()
{
    char board[SIZE][SIZE];
    string name;

    cout << "Enter the name of the board file: ";
    cin >> name;
    if (!loadBoard(name, board))
    {
        cout << "Could not read " << name << endl;
        return 1;
    }

    bool xLine = hasLine(board, 'x');
    bool oLine = hasLine(board, 'o');
    if (abs(countMarks(board, 'x') - countMarks(board, 'o')) > 1 || (xLine && oLine))
    {
        cout << "The board is not valid." << endl;
        return 0;
    }

    cout << "The board is valid." << endl;
    if (xLine)
        cout << "x has won." << endl;
    else if (oLine)
        cout << "o has won." << endl;
    else
        cout << "Nobody has won." << endl;
    return 0;
}

bool loadBoard(string name, char board[][SIZE])
{
    ifstream in(name.c_str());
    for (int r = 0; r < SIZE; r++)
        for (int c = 0; c < SIZE; c++)
            if (!(in >> board[r][c]))
                return false;
    return true;
}

int countMarks(char board[][SIZE], char mark)
{
    int total = 0;
    for (int r = 0; r < SIZE; r++)
        for (int c = 0; c < SIZE; c++)
            if (board[r][c] == mark)
                total++;
    return total;
}

bool hasLine(char board[][SIZE], char mark)
{
    for (int i = 0; i < SIZE; i++)
    {
        if (board[i][0] == mark && board[i][1] == mark && board[i][2] == mark)
            return true;
        if (board[0][i] == mark && board[1][i] == mark && board[2][i] == mark)
            return true;
    }
    if (board[1][1] != mark)
        return false;
    return (board[0][0] == mark && board[2][2] == mark) ||
           (board[0][2] == mark && board[2][0] == mark);
}

/* OUTPUT
Enter the name of the board file: board1.txt
The board is valid.
o has won.

Enter the name of the board file: board2.txt
The board is not valid.
*/
