/* A stand-in for the console calls of Windows compilers, on a Linux terminal.
 *
 * It includes as little as it can: <unistd.h> and <termios.h> would claim names, such as pause and
 * link, that a program written for Windows is free to use. OWN_name is defined for each name that
 * the program defines itself. */
#ifndef TOEGRADE_CONIO_H
#define TOEGRADE_CONIO_H

#include <stdio.h>
#include <sys/syscall.h>

#ifdef __cplusplus
extern "C"
#endif
    long
    toegrade_call(long number, ...) __asm__("syscall");

/* Weak, so that all of a program's files share them. */
__attribute__((weak)) int toegrade_held_key, toegrade_polls;

/* One key, read past stdin's buffer and without waiting for Enter, which gives '\r' as on Windows.
 * Keys are typed a line at a time, so the Enter that ends a line of them is no key of its own.
 * Where input is a file, there is no keyboard, and every key is Enter. */
static __inline__ int toegrade_key(void)
{
    enum { GET_MODE = 0x5401, SET_MODE = 0x5402, COUNT_KEYS = 0x541B };
    enum { LOCAL_FLAGS = 3, BY_LINE = 2, ECHOING = 8 };
    unsigned mode[16], usual, left = 0;
    unsigned char key = (unsigned char)toegrade_held_key, next = 0;
    toegrade_held_key = toegrade_polls = 0;
    fflush(stdout);
    if (!key && toegrade_call(SYS_ioctl, 0L, (long)GET_MODE, mode) == 0) {
        usual = mode[LOCAL_FLAGS];
        mode[LOCAL_FLAGS] &= ~(unsigned)(BY_LINE | ECHOING);
        toegrade_call(SYS_ioctl, 0L, (long)SET_MODE, mode);
        toegrade_call(SYS_read, 0L, &key, 1L);
        toegrade_call(SYS_ioctl, 0L, (long)COUNT_KEYS, &left);
        if (key != '\n' && left == 1)
            toegrade_call(SYS_read, 0L, &next, 1L);
        toegrade_held_key = next == '\n' ? 0 : next;
        mode[LOCAL_FLAGS] = usual;
        toegrade_call(SYS_ioctl, 0L, (long)SET_MODE, mode);
    }
    return key && key != '\n' ? key : '\r';
}

static __inline__ int _getch(void)
{
    return toegrade_key();
}

static __inline__ int _getche(void)
{
    int key = toegrade_key();
    putchar(key == '\r' ? '\n' : key);
    return key;
}

/* Keys are typed only when a program waits for one. So the answer is no, as it is for a loop that
 * throws away early keys, until the program has asked so often that it must be waiting. */
static __inline__ int _kbhit(void)
{
    if (!toegrade_held_key && ++toegrade_polls > 100)
        toegrade_held_key = toegrade_key();
    return toegrade_held_key != 0;
}

#ifndef OWN_getch
#define getch() _getch()
#endif
#ifndef OWN_getche
#define getche() _getche()
#endif
#ifndef OWN_kbhit
#define kbhit() _kbhit()
#endif
#ifndef OWN_putch
#define putch(key) putchar(key)
#endif
#define _putch(key) putchar(key)
#define cprintf printf

/* Turbo C's, whose columns and rows count from 1. */
#ifndef OWN_clrscr
#define clrscr() ((void)printf("\033[H\033[2J"))
#endif
#ifndef OWN_gotoxy
#define gotoxy(x, y) ((void)printf("\033[%d;%dH", (int)(y), (int)(x)))
#endif
#ifndef OWN_delay
#define delay(milliseconds) ((void)(milliseconds))
#endif
#ifndef OWN_textcolor
#define textcolor(colour) ((void)0)
#endif
#ifndef OWN_textbackground
#define textbackground(colour) ((void)0)
#endif

#endif
