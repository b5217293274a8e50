// Sample submission
// CS Lab 1, toe
// The user picks the dimension of the board and two players alternate putting
// down X and O. After each turn the program scans the board for a win.

#include <iostream>
using namespace std;

const int LIMIT = 15;

void output(char b[][LIMIT], int dim);
bool scan(char b[][LIMIT], int dim, char t);

int main()
{
    char b[LIMIT][LIMIT];
    int dim, row, column, filled = 0;
    char t = 'O';
    bool over = false;

    cout << "Please enter the dimension of the board: ";
    cin >> dim;
    for (int i = 0; i < dim; i++)
        for (int j = 0; j < dim; j++)
            b[i][j] = '*';

    while (!over && filled < dim * dim)
    {
        if (t == 'X') t = 'O';
        else t = 'X';
        output(b, dim);

        bool ok = false;
        while (!ok)
        {
            cout << t << " - enter the row: ";
            cin >> row;
            cout << t << " - enter the column: ";
            cin >> column;
            row--;
            column--;
            if (row < 0 || column < 0 || row >= dim || column >= dim)
                cout << "Not a valid position." << endl;
            else if (b[row][column] != '*')
                cout << "Position already chosen." << endl;
            else
                ok = true;
        }
        b[row][column] = t;
        filled++;
        over = scan(b, dim, t);
    }

    output(b, dim);
    if (over)
        cout << "The winner is " << t << endl;
    else
        cout << "There is no winner. Tie game." << endl;
    return 0;
}

// prints the board with tabs
void output(char b[][LIMIT], int dim)
{
    for (int i = 0; i < dim; i++)
    {
        for (int j = 0; j < dim; j++)
            cout << b[i][j] << "\t";
        cout << endl << endl;
    }
}

// looks in every direction from each of t's pieces
bool scan(char b[][LIMIT], int dim, char t)
{
    for (int i = 0; i < dim; i++)
    {
        for (int j = 0; j < dim; j++)
        {
            if (b[i][j] != t)
                continue;
            if (j + 2 < dim && b[i][j+1] == t && b[i][j+2] == t)
                return true;
            if (i + 2 < dim && b[i+1][j] == t && b[i+2][j] == t)
                return true;
            if (i + 2 < dim && j + 2 < dim && b[i+1][j+1] == t && b[i+2][j+2] == t)
                return true;
            if (i + 2 < dim && j >= 2 && b[i+1][j-1] == t && b[i+2][j-2] == t)
                return true;
        }
    }
    return false;
}
