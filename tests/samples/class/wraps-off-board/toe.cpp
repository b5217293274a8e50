/* Sample submission
 * Lab 1 - Tic Tac Toe
 * This program lets two players play tic tac toe on a board of any size.
 * I store the board in one long string and turn the row and column into
 * a position in the string.
 */
#include <iostream>
#include <string>
using namespace std;

string cells;
int n;

void show()
{
	for (int i = 0; i < n * n; i++)
	{
		cout << "[" << cells[i] << "]";
		if (i % n == n - 1)
			cout << "\n";
	}
}

// checks n cells beginning at start and jumping by step
bool line(int start, int step)
{
	if (cells[start] == ' ')
		return false;
	for (int k = 1; k < n; k++)
	{
		if (cells[start + k * step] != cells[start])
			return false;
	}
	return true;
}

bool winner()
{
	for (int i = 0; i < n; i++)
	{
		if (line(i * n, 1) || line(i, n))
			return true;
	}
	return line(0, n + 1) || line(n - 1, n - 1);
}

int main()
{
	cout << "How big should the board be? ";
	cin >> n;
	cells = string(n * n, ' ');
	int player = 1;

	while (true)
	{
		show();
		int row, col;
		cout << "Player " << player << "'s turn\n";
		cout << "Row (0-" << n - 1 << "): ";
		cin >> row;
		cout << "Column (0-" << n - 1 << "): ";
		cin >> col;
		int pos = row * n + col;

		if (pos < 0 || pos >= n * n)
			cout << "Out of bounds!\n";
		else if (cells[pos] != ' ')
			cout << "Someone is already there!\n";
		else
		{
			cells[pos] = player == 1 ? 'X' : 'O';
			if (winner())
			{
				show();
				cout << "Congratulations Player " << player << ", you won!\n";
				break;
			}
			if (cells.find(' ') == string::npos)
			{
				show();
				cout << "The game is a draw.\n";
				break;
			}
			player = 3 - player;
		}
	}
	return 0;
}
