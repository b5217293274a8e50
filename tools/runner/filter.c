/* The seccomp filter. It refuses what Landlock does not cover, makes sleeps return at once, and
 * hands a few calls to the runner. Rules are tried in order, and a call with no rule is allowed. */
#define _GNU_SOURCE
#include "confine.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __aarch64__
#define ARCH AUDIT_ARCH_AARCH64
#else
#define ARCH AUDIT_ARCH_X86_64
#endif

#define FAIL(error) (SECCOMP_RET_ERRNO | (error))
#define PRETEND FAIL(0) /* report success, and do nothing */
#define ALLOW SECCOMP_RET_ALLOW
#define ASK SECCOMP_RET_USER_NOTIF
#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { FIRST_NEW_CALL = 424, ACCESS_2 = 439, CHMOD_AT_2 = 452 };

/* clang-format off */
static const int refused[] = {
    /* the network */
    SYS_socket, SYS_connect, SYS_bind, SYS_sendto, SYS_sendmmsg,
    /* leaving the process group, which is how we find and end every descendant */
    SYS_setsid, SYS_setpgid, SYS_unshare, SYS_setns,
    /* reaching other processes */
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo, SYS_setpriority, SYS_ioprio_set, SYS_sched_setaffinity,
    SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr, SYS_perf_event_open,
    /* things that outlive a run, or hold memory past its limit */
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_semget,
    SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink, SYS_add_key, SYS_keyctl,
    SYS_request_key, SYS_memfd_create, SYS_bpf, SYS_userfaultfd, SYS_syslog,
    /* changes to files that Landlock does not see */
    SYS_truncate, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_setxattr, SYS_lsetxattr,
    SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, SYS_inotify_add_watch,
#ifdef SYS_chown
    SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat,
#endif
};
static const int pretended[] = {
    /* a pause between turns is correct, and we play a thousand turns */
    SYS_nanosleep, SYS_clock_nanosleep,
    /* linkers insist that these succeed; the driver marks their output executable */
    SYS_fchmod, SYS_fchmodat, CHMOD_AT_2,
#ifdef SYS_chmod
    SYS_chmod,
#endif
};
static const int forks[] = {
    SYS_clone,
#ifdef SYS_fork
    SYS_fork, SYS_vfork,
#endif
};
static const int signals[] = {SYS_kill, SYS_tkill, SYS_tgkill};
/* clang-format on */

struct program {
    struct sock_filter code[512];
    unsigned short length;
};

static void emit(struct program *to, unsigned short code, unsigned value, unsigned char if_true,
                 unsigned char if_false)
{
    to->code[to->length++] = (struct sock_filter){code, if_true, if_false, value};
}

static void load(struct program *to, size_t offset)
{
    emit(to, BPF_LD | BPF_W | BPF_ABS, (unsigned)offset, 0, 0);
}

static void rule(struct program *to, int call, unsigned action)
{
    emit(to, BPF_JMP | BPF_JEQ, (unsigned)call, 0, 1);
    emit(to, BPF_RET, action, 0, 0);
}

static void rules(struct program *to, const int *calls, size_t count, unsigned action)
{
    for (size_t i = 0; i < count; i++)
        rule(to, calls[i], action);
}

/* A rule that holds when (the call's argument & mask) == value. */
static void rule_if(struct program *to, int call, size_t argument, unsigned mask, unsigned value,
                    unsigned action)
{
    emit(to, BPF_JMP | BPF_JEQ, (unsigned)call, 0, 5);
    load(to, offsetof(struct seccomp_data, args) + 8 * argument);
    emit(to, BPF_ALU | BPF_AND, mask, 0, 0);
    emit(to, BPF_JMP | BPF_JEQ, value, 0, 1);
    emit(to, BPF_RET, action, 0, 0);
    load(to, offsetof(struct seccomp_data, nr));
}

int filter_calls(const struct sandbox *box)
{
    struct program filter = {.length = 0}, *to = &filter;
    load(to, offsetof(struct seccomp_data, arch));
    emit(to, BPF_JMP | BPF_JEQ, ARCH, 1, 0);
    emit(to, BPF_RET, SECCOMP_RET_KILL_PROCESS, 0, 0);
    load(to, offsetof(struct seccomp_data, nr));

    if (box->notify && box->terminal) {
        rule_if(to, SYS_read, 0, ~0u, STDIN_FILENO, ASK);
        rule_if(to, SYS_readv, 0, ~0u, STDIN_FILENO, ASK);
    }
    if (box->notify)
        rules(to, forks, COUNT(forks), ASK);
    if (box->landlock < 6) /* from ABI 6, Landlock keeps signals inside the sandbox */
        rules(to, signals, COUNT(signals), box->notify ? ASK : FAIL(EPERM));
    rules(to, refused, COUNT(refused), FAIL(EPERM));
    rule(to, SYS_fallocate, FAIL(EOPNOTSUPP)); /* it can reserve disk past the file limit */
    rules(to, pretended, COUNT(pretended), PRETEND);

    /* Waiting on no descriptors is another way to sleep. */
    rule_if(to, SYS_pselect6, 0, ~0u, 0, PRETEND);
    rule_if(to, SYS_ppoll, 1, ~0u, 0, PRETEND);
#ifdef SYS_poll
    rule_if(to, SYS_select, 0, ~0u, 0, PRETEND);
    rule_if(to, SYS_poll, 1, ~0u, 0, PRETEND);
    rule_if(to, SYS_open, 1, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC, FAIL(EPERM));
#endif
    /* Before ABI 3, this open empties a file that may only be read. */
    rule_if(to, SYS_openat, 2, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC, FAIL(EPERM));
    /* A datagram pair could be sent to any named socket, and an owner gets SIGIO. */
    rule_if(to, SYS_socketpair, 1, 2, 2, FAIL(EPERM));
    rule_if(to, SYS_fcntl, 1, ~0u, F_SETOWN, FAIL(EPERM));
    rule_if(to, SYS_fcntl, 1, ~0u, F_SETOWN_EX, FAIL(EPERM));
    rule_if(to, SYS_prlimit64, 0, ~0u, 0, ALLOW);
    rule(to, SYS_prlimit64, FAIL(EPERM));
    /* Terminal settings only, and none that fakes input or disables the terminal. */
    rule_if(to, SYS_ioctl, 1, ~0u, TIOCSTI, FAIL(EPERM));
    rule_if(to, SYS_ioctl, 1, ~0u, TIOCSETD, FAIL(EPERM));
    rule_if(to, SYS_ioctl, 1, 0xff00, 'T' << 8, ALLOW);
    rule(to, SYS_ioctl, FAIL(ENOTTY));

    /* The C library falls back when a newer call (clone3, io_uring, pidfd...) seems missing. */
    rule(to, ACCESS_2, ALLOW);
    emit(to, BPF_JMP | BPF_JGE, FIRST_NEW_CALL, 0, 1);
    emit(to, BPF_RET, FAIL(ENOSYS), 0, 0);
    emit(to, BPF_RET, ALLOW, 0, 0);

    struct sock_fprog whole = {filter.length, filter.code};
    unsigned flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW; /* its mitigation would slow compilers */
    if (box->notify)
        flags |= SECCOMP_FILTER_FLAG_NEW_LISTENER;
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &whole);
}
