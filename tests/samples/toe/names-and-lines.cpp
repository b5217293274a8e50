/**
 * Sample submission
 * Lab 1: toe
 *
 * A very polite game of tic-tac-toe. Reads whole lines, so players can use
 * their full names and write a move as "2,3", "(2, 3)" or "2 3".
 */
#include <cstdlib>
#include <iostream>
#include <map>
#include <sstream>
#include <string>

struct Guest {
    std::string name;
    char mark;
};

using Table = std::map<std::pair<int, int>, char>;

std::string enquire(const std::string& question)
{
    std::cout << question << "\n> ";
    std::string reply;
    if (!std::getline(std::cin, reply)) {
        std::exit(0);
    }
    return reply;
}

char at(const Table& table, int row, int col)
{
    auto found = table.find({row, col});
    return found == table.end() ? ' ' : found->second;
}

void present(const Table& table, int n)
{
    std::string rule = "      +";
    std::cout << "\n     ";
    for (int col = 1; col <= n; ++col) {
        std::cout << "  C" << col;
        rule += "---+";
    }
    std::cout << "\n" << rule << "\n";
    for (int row = 1; row <= n; ++row) {
        std::cout << "   R" << row << " |";
        for (int col = 1; col <= n; ++col) {
            std::cout << ' ' << at(table, row, col) << " |";
        }
        std::cout << "\n" << rule << "\n";
    }
}

/** Counts the marks on a line, recursively, until it leaves the marks behind. */
int run(const Table& table, char mark, int row, int col, int down, int right)
{
    if (at(table, row, col) != mark) {
        return 0;
    }
    return 1 + run(table, mark, row + down, col + right, down, right);
}

int main()
{
    enquire("Good evening, and welcome to Tic-Tac-Toe. Press Enter to begin.");
    int n = 0;
    while (n < 3 || n > 9) {
        n = std::atoi(enquire("What size of board would you care for (3 to 9)?").c_str());
    }
    Guest now{enquire("May I have the first player's name?"), 'X'};
    Guest next{enquire("And the second player's name?"), 'O'};

    Table table;
    present(table, n);
    while (static_cast<int>(table.size()) < n * n) {
        std::string reply = enquire(now.name + " (" + now.mark + "), your (row, column), if you please.");
        for (char& ch : reply) {
            if (ch == ',' || ch == '(' || ch == ')') {
                ch = ' ';
            }
        }
        std::istringstream words(reply);
        int row, col;
        if (!(words >> row >> col)) {
            std::cout << "I beg your pardon?\n";
        } else if (row < 1 || row > n || col < 1 || col > n) {
            std::cout << "I am afraid the board does not extend that far.\n";
        } else if (at(table, row, col) != ' ') {
            std::cout << "Regrettably, that square is spoken for.\n";
        } else {
            table[{row, col}] = now.mark;
            present(table, n);
            if (run(table, now.mark, row, 1, 0, 1) == n || run(table, now.mark, 1, col, 1, 0) == n
                || run(table, now.mark, 1, 1, 1, 1) == n || run(table, now.mark, 1, n, 1, -1) == n) {
                std::cout << "My condolences, " << next.name << ". " << now.name << " has prevailed.\n";
                return 0;
            }
            std::swap(now, next);
        }
    }
    std::cout << "It appears that neither of you has won. Good night.\n";
}
