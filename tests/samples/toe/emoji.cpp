// Sample submission
// Lab 1: toe
// Overview: tic tac toe with emoji and a sports commentator who says
// something after each move. Keeps score if you play more than once.

#include <algorithm>
#include <iostream>
#include <string>
#include <unistd.h>
#include <vector>
using namespace std;

const string ICON[3] = { "⬜", "❌", "⭕" };
const string CHATTER[4] = { "What a move!", "The crowd goes wild!",
                            "Didn't see that coming.", "Bold strategy, folks." };

void printField( const vector< vector<int> > &field ) {
    cout << endl;
    for ( const auto &row : field ) {
        for ( int spot : row ) {
            cout << ICON[spot] << " ";
        }
        cout << endl;
    }
}

bool scored( const vector< vector<int> > &field, int team ) {
    int n = field.size();
    vector< vector<int> > lines = field;
    lines.resize( 2 * n + 2 );
    for ( int i = 0; i < n; i++ ) {
        for ( int j = 0; j < n; j++ ) {
            lines[n + i].push_back( field[j][i] );
        }
        lines[2 * n].push_back( field[i][i] );
        lines[2 * n + 1].push_back( field[i][n - 1 - i] );
    }
    return find( lines.begin(), lines.end(), vector<int>( n, team ) ) != lines.end();
}

// returns the winning team, or 0 for a tie
int match( int n ) {
    vector< vector<int> > field( n, vector<int>( n ) );
    int moves = 0;
    printField( field );
    while ( true ) {
        int team = 1 + moves % 2, r, c;
        cout << "Team " << ICON[team] << " has the ball. Row and column (1-" << n << "): ";
        cin >> r >> c;
        if ( min( r, c ) < 1 || max( r, c ) > n ) {
            cout << "🚩 Out of bounds!" << endl;
        }
        else if ( field[r - 1][c - 1] != 0 ) {
            cout << "🚩 There's a player standing there!" << endl;
        }
        else {
            field[r - 1][c - 1] = team;
            cout << "🎙  " << CHATTER[moves++ % 4] << endl;
            usleep( 100000 );
            printField( field );
            if ( moves == n * n ) return 0;
            if ( scored( field, team ) ) return team;
        }
    }
}

int main() {
    int n, tally[3] = {};
    string answer;
    cout << "Welcome to the Tic Tac Toe World Cup! Grid size? ";
    cin >> n;
    do {
        int result = match( n );
        tally[result]++;
        if ( result ) {
            cout << "🏆 Team " << ICON[result] << " lifts the trophy!" << endl;
        }
        else {
            cout << "🤝 Full time, and honours are even." << endl;
        }
        cout << "SCORE  " << ICON[1] << " " << tally[1] << " - " << tally[2] << " " << ICON[2] << endl;
        cout << "Play again? (yes/no) ";
    } while ( cin >> answer && answer[0] == 'y' );
    return 0;
}
