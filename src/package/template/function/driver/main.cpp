#include <iostream>

#include "funcoes.h"

int main() {
    int a, b;
    std::cin >> a >> b;
    std::cout << maior(a, b) << '\n';
}
