// Makes a new table of 270 kB for each grid, and never frees one.
#include <cstdio>
#include <vector>

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    for (int k = 1; k <= n; k++) {
        auto &seen = *new std::vector<std::vector<char>>(27, std::vector<char>(10000));
        bool solved = true;
        for (int i = 0, v; i < 81 && std::scanf("%d", &v) == 1; i++)
            if (v < 1 || v > 9 || seen[i / 9][v]++ || seen[9 + i % 9][v]++ || seen[18 + i / 27 * 3 + i % 9 / 3][v]++)
                solved = false;
        std::printf("Instancia %d\n%s\n\n", k, solved ? "SIM" : "NAO");
    }
}
