/******************************************
 Sample submission
 Project 2 - Tic Tac Toe
 Checks a saved game and names the winner
******************************************/
#include <iostream>
#include <fstream>
#include <string>
using namespace std;

/* Function: isValid
   Parameters: char g[3][3] - the game board
   Returns: bool - true if the counts are close enough and
            no more than one player has a line */
bool isValid(char g[3][3]);

/* Function: findWinner
   Parameters: char g[3][3] - a valid game board
   Returns: char - 'X' or 'O' for the winner, 'N' for none */
char findWinner(char g[3][3]);

/* Function: main
   Parameters: none
   Returns: int - 0 if the file opened, otherwise 1 */
int main()
{
    string fileName;
    char g[3][3];
    cout << "Welcome to the Tic Tac Toe checker!" << endl;
    cout << "Which file do you want to check? ";
    getline(cin, fileName);
    ifstream inFile(fileName);
    if (inFile.fail())
    {
        cout << "Error opening file." << endl;
        return 1;
    }
    for (int i = 0; i < 3; i++)
    {
        inFile >> g[i][0] >> g[i][1] >> g[i][2];
        cout << " " << g[i][0] << " | " << g[i][1] << " | " << g[i][2] << endl;
        if (i < 2) cout << "---+---+---" << endl;
    }
    if (isValid(g))
    {
        cout << "Valid board!" << endl;
        char w = findWinner(g);
        if (w == 'N') cout << "No one wins." << endl;
        else cout << "Player " << w << " wins!" << endl;
    }
    else
        cout << "Invalid board!" << endl;
    return 0;
}

bool isValid(char g[3][3])
{
    int x = 0, o = 0;
    bool xFull = false, oFull = false;
    // two different players can only both have lines in rows or in columns
    for (int i = 0; i < 3; i++)
    {
        for (int j = 0; j < 3; j++)
        {
            if (g[i][j] == 'x') x++;
            else if (g[i][j] == 'o') o++;
        }
        if (g[i][0] == g[i][1] && g[i][1] == g[i][2])
        {
            if (g[i][0] == 'x') xFull = true;
            if (g[i][0] == 'o') oFull = true;
        }
        if (g[0][i] == g[1][i] && g[1][i] == g[2][i])
        {
            if (g[0][i] == 'x') xFull = true;
            if (g[0][i] == 'o') oFull = true;
        }
    }
    return x - o <= 1 && o - x <= 1 && !(xFull && oFull);
}

char findWinner(char g[3][3])
{
    char w = '-';
    for (int i = 0; i < 3; i++)
    {
        if (g[i][0] != '-' && g[i][0] == g[i][1] && g[i][1] == g[i][2]) w = g[i][0];
        if (g[0][i] != '-' && g[0][i] == g[1][i] && g[1][i] == g[2][i]) w = g[0][i];
    }
    if (g[1][1] != '-' && g[0][0] == g[1][1] && g[1][1] == g[2][2]) w = g[1][1];

    if (w == 'x') return 'X';
    if (w == 'o') return 'O';
    return 'N';
}

/************** PROGRAM OUTPUT **************
Welcome to the Tic Tac Toe checker!
Which file do you want to check? test.txt
 o | - | -
---+---+---
 x | o | x
---+---+---
 x | - | o
Valid board!
Player O wins!
********************************************/
