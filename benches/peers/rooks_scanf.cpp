// Vertical Rooks as a contestant writes it.
#include <stdio.h>
#include <stdlib.h>

static int first[5000000];

int main(void) {
    int boards, n, second;
    if (scanf("%d", &boards) != 1) return 1;
    while (boards-- && scanf("%d", &n) == 1) {
        int gaps = 0;
        for (int i = 0; i < n; i++) {
            if (scanf("%d", &first[i]) != 1) return 1;
        }
        for (int i = 0; i < n; i++) {
            if (scanf("%d", &second) != 1) return 1;
            gaps ^= abs(first[i] - second) - 1;
        }
        puts(gaps ? "player-2" : "player-1");
    }
    return 0;
}
