// Sample submission
// proj2, tic tac toe validator. give the file name on the command line
#include <iostream>
#include <fstream>
#include <string>
#include <algorithm>
using namespace std;

string slurp(const char* path) {
    ifstream f(path);
    string s, piece;
    while (f >> piece) s += piece;
    return s;
}

bool run3(const string& s, int start, int step, char c) {
    return s[start] == c && s[start + step] == c && s[start + 2 * step] == c;
}

bool wins(const string& s, char c) {
    for (int k = 0; k < 3; k++)
        if (run3(s, 3 * k, 1, c) || run3(s, k, 3, c)) return true;
    return run3(s, 0, 4, c) || run3(s, 2, 2, c);
}

bool okBoard(const string& s) {
    int d = count(s.begin(), s.end(), 'x') - count(s.begin(), s.end(), 'o');
    return d * d <= 1 && !(wins(s, 'x') && wins(s, 'o'));
}

int main(int argc, char** argv) {
    if (argc != 2) {
        cerr << "need a file name" << endl;
        return 1;
    }
    string s = slurp(argv[1]);
    if (s.size() != 9) {
        cerr << "bad file" << endl;
        return 1;
    }
    if (!okBoard(s)) {
        cout << "invalid" << endl;
        return 0;
    }
    cout << "valid" << endl;
    if (wins(s, 'x')) cout << "x won" << endl;
    else if (wins(s, 'o')) cout << "o won" << endl;
    else cout << "neither player won" << endl;
}

/* output:
./a.out t1
valid
o won
./a.out t2
invalid
*/
