/* A wait for a key takes nothing from the input. A key that is used is the next character on a line. */
static __inline__ int juiz_key(void) {
    int key = JUIZ_READS_KEYS ? '\n' : 0;
    while (key == '\n') key = getchar();
    return key == EOF ? '\r' : key;
}
/* Every other look finds a key, so a loop that waits for one ends, and so does one that drains them. */
static __inline__ int juiz_has_key(void) {
    static int has_key = 1;
    return has_key = !has_key;
}
#define getch() juiz_key()
#define _getch() juiz_key()
#define getche() juiz_key()
#define _getche() juiz_key()
#define kbhit() juiz_has_key()
#define _kbhit() juiz_has_key()
#define putch(character) putchar(character)
#define _putch(character) putchar(character)
#define cprintf(...) printf(__VA_ARGS__)
#define cscanf(...) scanf(__VA_ARGS__)
#define cputs(text) fputs(text, stdout)
#define clrscr() ((void)0)
#define clreol() ((void)0)
#define gotoxy(column, row) ((void)0)
#define textcolor(colour) ((void)0)
#define textbackground(colour) ((void)0)
#define delay(milliseconds) ((void)0)
