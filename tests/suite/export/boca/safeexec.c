/* A stand-in for BOCA's safeexec, with its options and exit statuses. It changes neither user nor
 * root folder, and signals nobody. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *options[128];

static void limit(int resource, rlim_t value) {
    struct rlimit limits;
    getrlimit(resource, &limits);
    if (value < limits.rlim_max) limits.rlim_cur = value;
    setrlimit(resource, &limits);
}

static void start(char **command) {
    if (!freopen(options['o'], "w", stdout) || !freopen(options['e'], "w", stderr)) exit(6);
    if (!freopen(options['i'], "r", stdin)) exit(6);
    limit(RLIMIT_CPU, (rlim_t)atof(options['t']) + 1);
    limit(RLIMIT_DATA, atoll(options['d']) * 1024);
    limit(RLIMIT_FSIZE, atoll(options['f']) * 1024);
    limit(RLIMIT_CORE, 0);
    /* The tests share the machine, so this is only a guard against hanging. */
    alarm(atoi(options['T']) + 120);
    execv(command[0], command);
    exit(6);
}

int main(int count, char **words) {
    char folder[4096];
    struct rusage usage;
    int option, status;
    while ((option = getopt(count, words, "r:d:m:f:F:t:T:u:n:i:o:e:C:R:G:U:")) != -1) {
        if (option == '?') return 5;
        options[option] = optarg;
    }
    if (optind == count || atoi(options['U']) == 0 || atoi(options['G']) == 0) return 4;
    const char *root = atoi(options['n']) ? options['R'] : "";
    fprintf(stderr, "root=%s;\n", root);
    snprintf(folder, sizeof folder, "%s%s", root, options['C']);
    if (chdir(folder) != 0) return 4;

    pid_t child = fork();
    if (child == 0) start(words + optind);
    if (wait4(child, &status, 0, &usage) != child) return 4;
    double seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec;
    seconds += (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    if (seconds >= atof(options['t'])) return 3;
    if (WIFSIGNALED(status)) return 2;
    if (WEXITSTATUS(status) == 0) return 0;
    fputs("safeexec: PROGRAM EXITED WITH NONZERO CODE\n", stderr);
    return WEXITSTATUS(status) + 10;
}
