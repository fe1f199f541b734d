#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *volatile live[400];

int depth(int n) {
    volatile int below = n ? depth(n - 1) + 1 : 0;
    return below;
}

signed main(void) {
    int task, n;
    scanf("%d %d", &task, &n);
    if (task == 1 && depth(n) != n) return 1;
    for (int i = 0; task == 2 && i < 400; i++) {
        free(live[i % n]);
        live[i % n] = memset(malloc(1 << 20), 1, 1 << 20);
    }
#ifdef ONLINE_JUDGE
    puts("ok");
#endif
}
