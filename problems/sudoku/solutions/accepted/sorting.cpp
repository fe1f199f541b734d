#include <algorithm>
#include <array>
#include <iostream>

using Unit = std::array<int, 9>;

static bool has_each_digit(Unit unit) {
    std::sort(unit.begin(), unit.end());
    return unit == Unit{1, 2, 3, 4, 5, 6, 7, 8, 9};
}

int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    for (int k = 1; k <= n; k++) {
        std::array<Unit, 27> units;
        for (int r = 0; r < 9; r++) {
            for (int c = 0; c < 9; c++) {
                std::cin >> units[r][c];
                units[9 + c][r] = units[18 + r / 3 * 3 + c / 3][r % 3 * 3 + c % 3] = units[r][c];
            }
        }
        bool solved = std::all_of(units.begin(), units.end(), has_each_digit);
        std::cout << "Instancia " << k << '\n' << (solved ? "SIM" : "NAO") << "\n\n";
    }
}
