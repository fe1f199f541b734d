#include <stdio.h>

#include "funcoes.h"

int main(void) {
    int a, b;
    if (scanf("%d %d", &a, &b) != 2) return 1;
    printf("%d\n", maior(a, b));
    return 0;
}
