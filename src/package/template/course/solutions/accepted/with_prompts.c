#include <stdio.h>

int main(void) {
    double sum = 0, grade;
    for (int i = 1; i <= 2; i++) {
        printf("Digite a nota %d: ", i);
        if (scanf("%lf", &grade) != 1) return 1;
        sum += grade;
    }
    printf("A média foi %.2f.\n", sum / 2);
    return 0;
}
