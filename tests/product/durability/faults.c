/* Preloaded into the binary. It counts the calls that change a file, on every thread. With KILL_AT=n the process dies
 * just before the nth; with FULL_AT=n the disk is full from the nth on. The product has no code for either. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/types.h>

/* Declared here: their header would declare the functions below as well. */
int raise(int);
#define SIGKILL 9
struct iovec;
static long steps;

static int is_full(void) {
    long step = __atomic_add_fetch(&steps, 1, __ATOMIC_SEQ_CST);
    const char *kill_at = getenv("KILL_AT"), *full_at = getenv("FULL_AT");
    if (kill_at && step >= atol(kill_at)) raise(SIGKILL);
    return full_at && step >= atol(full_at);
}

#define STEP(type, name, parameters, arguments, fails)                 \
    type name parameters {                                             \
        if (fails) return errno = ENOSPC, -1;                          \
        return ((type(*) parameters)dlsym(RTLD_NEXT, #name))arguments; \
    }

STEP(ssize_t, write, (int fd, const void *data, size_t size), (fd, data, size), fd > 2 && is_full())
STEP(ssize_t, writev, (int fd, const struct iovec *parts, int count), (fd, parts, count), fd > 2 && is_full())
STEP(int, fsync, (int fd), (fd), is_full())
STEP(int, fdatasync, (int fd), (fd), is_full())
STEP(int, mkdir, (const char *path, mode_t mode), (path, mode), is_full() && 0)
STEP(int, rename, (const char *from, const char *to), (from, to), is_full() && 0)
STEP(int, unlink, (const char *path), (path), is_full() && 0)
STEP(int, unlinkat, (int fd, const char *path, int flags), (fd, path, flags), is_full() && 0)
STEP(ssize_t, pwrite, (int fd, const void *data, size_t size, off_t at), (fd, data, size, at), is_full())
STEP(ssize_t, pwrite64, (int fd, const void *data, size_t size, off64_t at), (fd, data, size, at), is_full())
