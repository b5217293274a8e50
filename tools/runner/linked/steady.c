/* Linked into the student's program, so that the same keys always give the same screen: a fixed
 * clock and fixed seeds. Each definition is weak, and yields to a student's of the same name. */
#define _GNU_SOURCE
#include <spawn.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define REPLACES(name) __asm__(name) __attribute__((weak))

enum { EPOCH = 1700000000, STEP_MS = 250, NO_SUCH_PID = 5000000, NOT_FOUND = 127 << 8 };

time_t steady_time(time_t *now) REPLACES("time");
clock_t steady_clock(void) REPLACES("clock");
int steady_gettime(clockid_t which, struct timespec *now) REPLACES("clock_gettime");
int steady_timeofday(struct timeval *now, const void *zone) REPLACES("gettimeofday");
pid_t steady_pid(void) REPLACES("getpid");
int steady_kill(pid_t pid, int number) REPLACES("kill");
unsigned steady_device(void) REPLACES("_ZNSt13random_device9_M_getvalEv");
int quick_system(const char *command) REPLACES("system");

/* Time moves on each time it is read, so that a loop which waits on the clock soon ends. */
static long elapsed_ms(void)
{
    static long readings;
    return readings++ * STEP_MS;
}

time_t steady_time(time_t *now)
{
    time_t seconds = EPOCH + elapsed_ms() / 1000;
    if (now)
        *now = seconds;
    return seconds;
}

clock_t steady_clock(void)
{
    return elapsed_ms() * (CLOCKS_PER_SEC / 1000);
}

int steady_gettime(clockid_t which, struct timespec *now)
{
    long elapsed = elapsed_ms();
    (void)which;
    *now = (struct timespec){EPOCH + elapsed / 1000, elapsed % 1000 * 1000000};
    return 0;
}

int steady_timeofday(struct timeval *now, const void *zone)
{
    long elapsed = elapsed_ms();
    (void)zone;
    if (now)
        *now = (struct timeval){EPOCH + elapsed / 1000, elapsed % 1000 * 1000};
    return 0;
}

pid_t steady_pid(void)
{
    return NO_SUCH_PID;
}

int steady_kill(pid_t pid, int number)
{
    return (int)syscall(SYS_kill, pid == NO_SUCH_PID ? syscall(SYS_getpid) : pid, number);
}

/* std::random_device's source of numbers. */
unsigned steady_device(void)
{
    static unsigned state = 1;
    state = state * 1664525u + 1013904223u;
    return state ^ state >> 16;
}

/* A shell for every turn's system("clear") would cost more than all the games together. */
int quick_system(const char *command)
{
    static const char clear[] = "\033[H\033[2J";
    char *words[] = {"sh", "-c", (char *)command, NULL};
    int status = NOT_FOUND;
    pid_t shell;
    if (!command)
        return 1;
    if (!strcmp(command, "clear") || !strcmp(command, "cls||clear") ||
        !strcmp(command, "clear||cls") || !strcmp(command, "cls || clear") ||
        !strcmp(command, "clear || cls")) {
        syscall(SYS_write, STDOUT_FILENO, clear, sizeof clear - 1);
        return 0;
    }
    if (!strcasecmp(command, "cls") || !strcasecmp(command, "pause")) /* Windows only */
        return NOT_FOUND;
    if (posix_spawn(&shell, "/bin/sh", NULL, NULL, words, environ) == 0)
        syscall(SYS_wait4, shell, &status, 0, NULL);
    return status;
}
