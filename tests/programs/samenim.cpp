// A solution of Same Nim. FORGETS_PAIR and NEVER_PASSES each put a fault into it.
#include <algorithm>
#include <vector>

#include "samenim.h"

using namespace std;

static bool keeps_pair(int n, int a[], int pile, int left) {
    vector<int> after(a, a + n);
    after[pile] = left;
    sort(after.begin(), after.end());
    return adjacent_find(after.begin(), after.end()) != after.end();
}

void init(int, int[]) {}

pair<int, int> move(int n, int a[]) {
    int total = 0;
    for (int pile = 0; pile < n; ++pile) total ^= a[pile];
    for (int pile = 0; pile < n; ++pile) {
        const int left = a[pile] ^ total;
        if (left >= a[pile]) continue;
#ifndef FORGETS_PAIR
        if (!keeps_pair(n, a, pile, left)) continue;
#endif
        return {pile + 1, a[pile] - left};
    }
#ifdef NEVER_PASSES
    for (int pile = 0; pile < n; ++pile) {
        for (int left = 0; left < a[pile]; ++left) {
            if (keeps_pair(n, a, pile, left)) return {pile + 1, a[pile] - left};
        }
    }
    return {1, 1};
#else
    return {0, 0};
#endif
}
