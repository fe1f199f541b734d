/* Misbehaves in the way that its input's first letter names, and otherwise prints "ok". */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char block[1 << 16];

static void *spin(void *unused) {
    for (volatile int forever = 1; forever;) {}
    return unused;
}

int main(void) {
    pthread_t thread;
    switch (getchar()) {
    case 'w': puts("wrong"); return 0;
    case 'p': printf(" "); break;
    case 'b': fwrite("\xff\0\033[2J", 6, 1, stdout); break;
    case 'x': return 3;
    case 'k': raise(SIGKILL); break;
    case 'c': puts("ok"); fclose(stdout); return 0;
    case 'd': if (!fork()) { setsid(); fork(); sleep(100); _exit(0); } break;
    case 'f': for (int i = 0; i < 9; i++) if (mkdir("d", 0700) || chdir("d") || creat("f", 0) < 0) return 1; break;
    case 'e': for (int i = 0; i < 50; i++) fwrite(block, sizeof block, 1, stderr); break;
    case 'o': for (;;) fwrite(block, sizeof block, 1, stdout);
    case 'm': for (int i = 0; i < 1000; i++) { volatile char *p = malloc(1 << 20); for (int at = 0; at < 1 << 20; at += 4096) p[at] = 1; } break;
    case 't': pthread_create(&thread, NULL, spin, NULL); spin(NULL); break;
    case 's': sleep(100); break;
    case 'n': for (int i = 0; i < 300; i++) if (!fork()) { sleep(100); _exit(0); } sleep(100); break;
    }
    puts("ok");
}
