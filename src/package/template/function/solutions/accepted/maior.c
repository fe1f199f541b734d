int maior(int a, int b) {
    return a > b ? a : b;
}
