// A solution of Following Nim that shares no method with the solver's: for each size, it tabulates the Nim heaps
// beside which a player who is forced into that pile wins.
#include "followingnim.h"

#include <algorithm>

const int MOON = 128;

int FollowingNim::countWinningMoves(std::vector<int> piles, std::vector<int> special) {
    bool forced_wins[101][MOON + 1] = {};
    int value[101];
    auto wins = [&](int size, int take, int beside) {
        if (std::count(special.begin(), special.end(), take)) return !forced_wins[size - take][beside];
        return beside != MOON && value[size - take] == beside;
    };
    for (int size = 0; size <= 100; ++size) {
        for (int beside = 0; beside <= MOON; ++beside) {
            for (int take = 1; take <= size; ++take) forced_wins[size][beside] |= wins(size, take, beside);
        }
        value[size] = std::find(forced_wins[size], forced_wins[size] + MOON, false) - forced_wins[size];
    }
    int count = 0;
    for (size_t pile = 0; pile < piles.size(); ++pile) {
        int beside = 0;
        for (size_t other = 0; other < piles.size() && beside != MOON; ++other) {
            if (other != pile) beside = value[piles[other]] == MOON ? MOON : beside ^ value[piles[other]];
        }
        for (int take = 1; take <= piles[pile]; ++take) count += wins(piles[pile], take, beside);
    }
    return count;
}
