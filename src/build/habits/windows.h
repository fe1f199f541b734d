/* The console's calls do nothing. Programs count on windows.h for these three headers too. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
typedef void *HANDLE;
typedef int BOOL;
typedef short SHORT;
typedef unsigned short WORD;
typedef unsigned int UINT;
typedef unsigned long DWORD;
typedef struct { SHORT X, Y; } COORD;
typedef struct { DWORD dwSize; BOOL bVisible; } CONSOLE_CURSOR_INFO;
#define TRUE 1
#define FALSE 0
#define CP_UTF8 65001
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 4
enum { FOREGROUND_BLUE = 1, FOREGROUND_GREEN = 2, FOREGROUND_RED = 4, FOREGROUND_INTENSITY = 8 };
enum { BACKGROUND_BLUE = 16, BACKGROUND_GREEN = 32, BACKGROUND_RED = 64, BACKGROUND_INTENSITY = 128 };
/* Its argument is taken, so that no variable seems unused. */
static __inline__ BOOL juiz_done(size_t size) { return size > 0; }
#define Sleep(milliseconds) ((void)(milliseconds))
#define Beep(frequency, milliseconds) juiz_done(1)
#define GetStdHandle(which) ((HANDLE)0)
#define GetConsoleCP() CP_UTF8
#define GetConsoleOutputCP() CP_UTF8
#define SetConsoleCP(page) juiz_done(sizeof(page))
#define SetConsoleOutputCP(page) juiz_done(sizeof(page))
#define SetConsoleTitle(title) juiz_done(1)
#define SetConsoleTitleA(title) juiz_done(1)
#define SetConsoleTextAttribute(console, colour) juiz_done(sizeof(console))
#define SetConsoleCursorPosition(console, ...) juiz_done(sizeof(console))
#define GetConsoleCursorInfo(console, info) juiz_done(sizeof(console))
#define SetConsoleCursorInfo(console, info) juiz_done(sizeof(console) + sizeof(info))
#define GetConsoleMode(console, mode) juiz_done(sizeof(console) + (*(mode) = 0))
#define SetConsoleMode(console, mode) juiz_done(sizeof(console))
