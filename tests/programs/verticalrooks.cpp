#include "verticalrooks.h"

#include <cstdlib>

std::string verticalRooks(std::vector<int> r1, std::vector<int> r2) {
    int gaps = 0;
    for (size_t column = 0; column < r1.size(); ++column) gaps ^= std::abs(r1[column] - r2[column]) - 1;
    return gaps ? "player-2" : "player-1";
}
