/* Every source of a sanitized build starts with this, and the linker keeps one copy. */
#ifndef __ASSEMBLER__
#pragma GCC system_header
#ifdef __cplusplus
extern "C" {
#endif

int __real_main(int, char **, char **);
int __juiz_process_id(void) __asm__("getpid");
__attribute__((weak)) int __juiz_first_process;

/* Only the first process may read its own entries in /proc, which the search for leaks needs. */
__attribute__((weak)) int __lsan_is_turned_off(void) {
    return __juiz_first_process && __juiz_first_process != __juiz_process_id();
}

__attribute__((weak, noinline, no_sanitize_address, zero_call_used_regs("all")))
void __juiz_clear_stack(void) {
    volatile long __words[8192];
    int __at;
    for (__at = 0; __at < 8192; __at++) __words[__at] = 0;
}

__attribute__((weak, no_sanitize_address))
int __wrap_main(int __count, char **__arguments, char **__environment) {
    int __status;
    __juiz_first_process = __juiz_process_id();
    __status = __real_main(__count, __arguments, __environment);
    __juiz_clear_stack();
    return __status;
}

#ifdef __cplusplus
}
#endif
#endif
