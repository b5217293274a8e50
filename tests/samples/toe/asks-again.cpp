// Sample submission
// Lab 1: toe
// Overview: Spreadsheet tic-tac-toe. You give a column letter and then a row
// number. The newest move is shown in brackets, a move history is printed,
// and the winning line is highlighted at the end.

#include <algorithm>
#include <cctype>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

class Sheet {
  public:
    Sheet(int size) : n(size), last(-1), data(size * size, '.') {}

    bool isFree(int row, int col) { return data[row * n + col] == '.'; }

    void put(int row, int col, char mark) {
        last = row * n + col;
        data[last] = mark;
    }

    // Remembers the winning cells so that print() can colour them
    bool findLine(char mark) {
        for (int i = 0; i < n; i++) {
            if (tryLine(i * n, 1, mark) || tryLine(i, n, mark)) { return true; }
        }
        return tryLine(0, n + 1, mark) || tryLine(n - 1, n - 1, mark);
    }

    void print() {
        cout << "\n\t";
        for (int col = 0; col < n; col++) { cout << " " << char('A' + col) << "\t"; }
        for (int i = 0; i < n * n; i++) {
            if (i % n == 0) { cout << "\n" << i / n + 1 << "\t"; }
            if (count(winning.begin(), winning.end(), i)) {
                cout << "\033[42m*" << data[i] << "*\033[0m\t";
            } else if (i == last) {
                cout << "[" << data[i] << "]\t";
            } else {
                cout << " " << data[i] << "\t";
            }
        }
        cout << "\n";
    }

  private:
    bool tryLine(int from, int stride, char mark) {
        vector<int> cells;
        for (int k = 0; k < n; k++) {
            if (data[from + k * stride] != mark) { return false; }
            cells.push_back(from + k * stride);
        }
        winning = cells;
        return true;
    }

    int n, last;
    string data;
    vector<int> winning;
};

int main() {
    int n;
    cout << "Number of rows and columns: ";
    cin >> n;
    Sheet sheet(n);
    string history, result = "Result: 1/2 - 1/2 (tie)";

    sheet.print();
    for (int turn = 0; turn < n * n; turn++) {
        char mark = turn % 2 == 0 ? 'X' : 'O';
        char letter;
        int row, col;
        cout << "--- " << mark << "'s turn ---\n";
        while (true) {
            do {
                cout << "Column (A-" << char('A' + n - 1) << "): ";
                cin >> letter;
                col = toupper(letter) - 'A';
            } while (col < 0 || col >= n);
            do {
                cout << "Row (1-" << n << "): ";
                cin >> row;
            } while (row < 1 || row > n);
            if (sheet.isFree(row - 1, col)) { break; }
            cout << "#REF! That cell has a value in it.\n";
        }
        sheet.put(row - 1, col, mark);
        history += string(" ") + mark + ":" + char('A' + col) + to_string(row);
        bool won = sheet.findLine(mark);
        sheet.print();
        cout << "History:" << history << "\n";
        if (won) {
            result = mark == 'X' ? "Result: 1 - 0 (winner: X)" : "Result: 0 - 1 (winner: O)";
            break;
        }
    }
    cout << result << endl;
    return 0;
}
