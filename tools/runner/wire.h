/* What the runner and the fork server (server.c, inside the student's program) say to each other.
 * The runner sends one byte to ask for a run. The server answers STARTED, and later an ENDED. */
#ifndef WIRE_H
#define WIRE_H

#define SERVER_FD 100

enum news_kind {
    STARTED,      /* value is the run's process id */
    ENDED,        /* value is its wait status */
    ENDED_UNTIDY, /* the same, and it left processes behind */
};

struct news {
    int kind;
    int value;
};

#endif
