int maior(int a, int b);
