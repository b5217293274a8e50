// Sample submission -- Project 2 -- x's and o's
// I keep each player's squares as bits in an int.

#include <fstream>
#include <iostream>
#include <string>

const std::string BOARD_FILE = "tictactoe.dat";

// Given the string cells (all nine squares) and the char player, returns an
// int with one bit set for each square that belongs to that player.
int maskOf(const std::string& cells, char player) {
    int mask = 0;
    for (int i = 0; i < 9; i++)
        if (cells[i] == player) mask |= 1 << i;
    return mask;
}

// Given the int mask of a player's squares, returns as an int how many there are.
int moves(int mask) {
    int n = 0;
    for (; mask > 0; mask /= 2) n += mask % 2;
    return n;
}

// Given the int mask of a player's squares, returns the bool true when they
// cover one of the eight lines.
bool covers(int mask) {
    const int patterns[8] = {7, 56, 448, 73, 146, 292, 273, 84};
    for (int p : patterns)
        if ((mask & p) == p) return true;
    return false;
}

// Has no parameters. Prints the report, and returns the int 0, or 1 on a read error.
int main() {
    std::ifstream source(BOARD_FILE);
    std::string top, middle, bottom;
    if (!(source >> top >> middle >> bottom)) {
        std::cout << "Problem reading " << BOARD_FILE << std::endl;
        return 1;
    }
    int x = maskOf(top + middle + bottom, 'x');
    int o = maskOf(top + middle + bottom, 'o');
    int lead = moves(x) - moves(o);
    bool valid = lead >= -1 && lead <= 1 && !(covers(x) && covers(o));

    std::cout << std::boolalpha << "Is the board valid? " << valid << std::endl;
    if (valid) {
        std::cout << "Did x win? " << covers(x) << std::endl;
        std::cout << "Did o win? " << covers(o) << std::endl;
    }
    return 0;
}

// Is the board valid? true
// Did x win? true
// Did o win? false
