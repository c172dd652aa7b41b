/*
 * Preloaded into orcplan to make the system misbehave. The environment says how:
 *
 *   FAULT=count         write the number of allocations to the file FAULT_LOG, and fail none
 *   FAULT=allocation    fail allocation number FAULT_AT, from 1
 *   FAULT=memory        fail that one and all after it
 *   FAULT=short         give reads a few bytes at a time
 *   FAULT=eintr         interrupt every other open, pread and wait on a ring
 *   FAULT=eio           fail reads of the file or directory named FAULT_AT, after its first FAULT_AFTER
 *   FAULT=ring          fail every wait on a ring
 *   FAULT=no-rings      forbid io_uring, as a container's seccomp profile does
 *   FAULT=pause         stop the process, for the test to continue, as it opens the file named FAULT_AT
 *   FAULT=clock         run the clocks ahead by as many seconds as the file FAULT_AT has bytes
 *
 * With FAULT_OWN set, only the program's own allocations count, and not those of its libraries.
 * FAULT_LOG is created when a fault is first injected, so that a test can tell that it was.
 */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <liburing.h>
#include <link.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { SHORT_READ_BYTES = 7 };

/* The function that this file's own of the same name hides. */
#define NEXT(name)                                              \
    __extension__({                                             \
        static __typeof__(name) *_Atomic next;                  \
        if (!next)                                              \
            next = (__typeof__(name) *)dlsym(RTLD_NEXT, #name); \
        (__typeof__(name) *)next;                               \
    })

static const char *fault = "", *target = "", *log_path;
static long fail_at, reads_allowed;
static atomic_long allocations;
static uintptr_t code_start, code_end = UINTPTR_MAX; /* of the callers whose allocations count */

static bool is_fault(const char *name)
{
    return strcmp(fault, name) == 0;
}

static void write_log(long number)
{
    char text[24];
    const long fd = syscall(SYS_openat, AT_FDCWD, log_path, O_WRONLY | O_CREAT, 0600);
    syscall(SYS_write, fd, text, snprintf(text, sizeof text, "%ld", number));
    syscall(SYS_close, fd);
}

static bool inject(int code)
{
    static atomic_flag logged = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&logged))
        write_log(1);
    errno = code;
    return true;
}

static bool allocation_fails(const void *caller)
{
    if (!*fault || (uintptr_t)caller < code_start || (uintptr_t)caller >= code_end)
        return false;
    const long number = ++allocations;
    return (is_fault("allocation") ? number == fail_at : is_fault("memory") && number >= fail_at) &&
           inject(ENOMEM);
}

void *malloc(size_t size)
{
    return allocation_fails(__builtin_return_address(0)) ? NULL : NEXT(malloc)(size);
}

void *calloc(size_t count, size_t size)
{
    static _Thread_local volatile bool is_looking; /* an old dlsym() calls this, and can do without */
    if (is_looking || allocation_fails(__builtin_return_address(0)))
        return NULL;
    is_looking = true;
    __typeof__(calloc) *real = NEXT(calloc);
    is_looking = false;
    return real(count, size);
}

void *realloc(void *block, size_t size)
{
    return size && allocation_fails(__builtin_return_address(0)) ? NULL : NEXT(realloc)(block, size);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    const int result = NEXT(clock_gettime)(clock, now);
    struct stat skipped;
    if (is_fault("clock") && stat(target, &skipped) == 0)
        now->tv_sec += skipped.st_size;
    return result;
}

static bool is_interrupted(void)
{
    static _Thread_local bool was;
    return is_fault("eintr") && (was = !was) && inject(EINTR);
}

static bool is_target(const char *path)
{
    const char *slash = strrchr(path, '/');
    return strcmp(slash ? slash + 1 : path, target) == 0;
}

static bool path_fails(const char *path)
{
    static atomic_long reads;
    return is_fault("eio") && is_target(path) && reads++ >= reads_allowed && inject(EIO);
}

static bool read_fails(int fd)
{
    if (!is_fault("eio"))
        return false;
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return readlink(link, path, sizeof path - 1) > 0 && path_fails(path);
}

static size_t read_size(size_t size)
{
    return is_fault("short") && size > SHORT_READ_BYTES && inject(0) ? SHORT_READ_BYTES : size;
}

ssize_t read(int fd, void *buffer, size_t size)
{
    return read_fails(fd) ? -1 : NEXT(read)(fd, buffer, read_size(size));
}

ssize_t pread(int fd, void *buffer, size_t size, off_t offset)
{
    return is_interrupted() || read_fails(fd) ? -1 : NEXT(pread)(fd, buffer, read_size(size), offset);
}

struct dirent *readdir(DIR *directory)
{
    return read_fails(dirfd(directory)) ? NULL : NEXT(readdir)(directory);
}

static void pause_at(const char *path)
{
    static atomic_flag paused = ATOMIC_FLAG_INIT;
    if (is_fault("pause") && is_target(path) && !atomic_flag_test_and_set(&paused) && inject(0))
        raise(SIGSTOP);
}

int openat(int directory, const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    pause_at(path);
    return is_interrupted() ? -1 : NEXT(openat)(directory, path, flags, mode);
}

/* Spoils the queued reads, so that it is the kernel that completes them short or with an error. */
int io_uring_submit_and_wait(struct io_uring *ring, unsigned count)
{
    if (is_interrupted() || (is_fault("ring") && inject(EIO)))
        return -errno;
    const char *opened = ""; /* by the entry before */
    for (unsigned at = ring->sq.sqe_head; at != ring->sq.sqe_tail; at++) {
        struct io_uring_sqe *entry = &ring->sq.sqes[at & *ring->sq.kring_mask];
        if (entry->opcode == IORING_OP_OPENAT2) {
            opened = (const char *)(uintptr_t)entry->addr; /* NOLINT(performance-no-int-to-ptr) */
            pause_at(opened);
            continue;
        }
        entry->len = (unsigned)read_size(entry->len);
        if (entry->flags & IOSQE_FIXED_FILE ? path_fails(opened) : read_fails(entry->fd))
            entry->fd = -1;
    }
    return NEXT(io_uring_submit_and_wait)(ring, count);
}

static void forbid_rings(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog filter = { sizeof rules / sizeof *rules, rules };
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0)
        inject(0);
}

/* The first object is the program. */
static int find_own_code(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size, (void)context;
    code_start = code_end = object->dlpi_addr;
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_flags & PF_X)
            code_end = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr + object->dlpi_phdr[i].p_memsz;
    return 1;
}

typedef int main_function(int count, char **arguments, char **environment);
static main_function *real_main;
int __libc_start_main(main_function *program, int count, char **arguments, void *init, void *fini,
                      void *loader_fini, void *stack_end);

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

/* Faults last as long as main(): what libraries do as they load and unload is not orcplan's to check. */
static int faulty_main(int count, char **arguments, char **environment)
{
    log_path = getenv("FAULT_LOG");
    target = variable("FAULT_AT");
    fail_at = strtol(target, NULL, 10);
    reads_allowed = strtol(variable("FAULT_AFTER"), NULL, 10);
    if (getenv("FAULT_OWN"))
        dl_iterate_phdr(find_own_code, NULL);
    fault = variable("FAULT");
    if (is_fault("no-rings"))
        forbid_rings();
    const int status = real_main(count, arguments, environment);
    if (is_fault("count"))
        write_log(allocations);
    fault = "";
    return status;
}

int __libc_start_main(main_function *program, int count, char **arguments, void *init, void *fini,
                      void *loader_fini, void *stack_end)
{
    real_main = program;
    return NEXT(__libc_start_main)(faulty_main, count, arguments, init, fini, loader_fini, stack_end);
}
