// Sample submission
// Lab 1 (toe)
// Garden tic tac toe. Two gardeners plant in an N x N flower bed, using the
// first letter of their plant (Rose or Tulip). A full line of one plant wins.

#include <iostream>
#include <string>
using namespace std;

char bed[8][8];
int plots;

void showGarden() {
  cout << "\n  ~*~ our garden ~*~\n";
  for (int y = 0; y < plots; y++) {
    cout << "   ";
    for (int x = 0; x < plots; x++) { cout << " " << bed[y][x] << " "; }
    cout << "\n";
  }
  cout << "\n";
}

bool inBloom(char plant) {
  bool found = false;
  int diagonalOne = 0;
  int diagonalTwo = 0;
  for (int i = 0; i < plots; i++) {
    int horizontal = 0;
    int vertical = 0;
    for (int j = 0; j < plots; j++) {
      if (bed[i][j] == plant) { horizontal += 1; }
      if (bed[j][i] == plant) { vertical += 1; }
    }
    if (horizontal == plots || vertical == plots) { found = true; }
    if (bed[i][i] == plant) { diagonalOne += 1; }
    if (bed[i][plots - 1 - i] == plant) { diagonalTwo += 1; }
  }
  return found || diagonalOne == plots || diagonalTwo == plots;
}

bool roomLeft() {
  for (int y = 0; y < plots; y++) {
    for (int x = 0; x < plots; x++) {
      if (bed[y][x] == '.') { return true; }
    }
  }
  return false;
}

int main() {
  cout << "Hi!! :) What size should the garden grid be (up to 8)? ";
  cin >> plots;
  for (int y = 0; y < plots; y++) {
    for (int x = 0; x < plots; x++) { bed[y][x] = '.'; }
  }
  cout << "Type x,y to plant. 1,1 is the top left and x goes across.\n";

  string gardener = "Rose";
  while (roomLeft()) {
    showGarden();
    int x, y;
    char comma;
    cout << gardener << "'s turn <3 x,y: ";
    cin >> x >> comma >> y;
    while (x < 1 || x > plots || y < 1 || y > plots) {
      cout << "Oopsie, that's the neighbour's lawn! x,y: ";
      cin >> x >> comma >> y;
    }
    if (bed[y - 1][x - 1] != '.') {
      cout << "Oopsie, something is already growing there! Try again :)\n";
    }
    bed[y - 1][x - 1] = gardener[0];
    if (inBloom(gardener[0])) {
      showGarden();
      cout << "Yay!! First prize goes to " << gardener << " :D\n";
      return 0;
    }
    gardener = (gardener == "Rose") ? "Tulip" : "Rose";
  }
  showGarden();
  cout << "The garden is full, so you're both winners :)\n";
  return 0;
}
