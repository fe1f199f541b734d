int maior(int a, int b) {
    return a > b ? b : a;
}
