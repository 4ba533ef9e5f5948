/* limited.c - time is limited by the processor's seconds, which a busy machine does not stretch.
 * Output goes to files, so the limit on a file's size bounds it and nobody has to drain a pipe. */
#include "course/lab/limited.h"

#include "base/error.h"
#include "base/interrupt.h"
#include "base/parent.h"
#include "compile/process.h"
#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LARGEST_FILE_MIB = 64,
    POLL_MICROSECONDS = 2000,
    GRACE_MICROSECONDS = 1000000, /* after Ctrl-C, to end what it started itself */
};

void limited_clear(Limited *child) {
    g_clear_pointer(&child->output, g_free);
    g_clear_pointer(&child->errors, g_free);
}

static void set_limit(int resource, rlim_t soft, rlim_t hard) {
    setrlimit(resource, &(struct rlimit){soft, hard});
}

static rlim_t hard_limit(int resource) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit.rlim_max;
}

/* cutor's own limits cannot be raised for a child. The last second is kept back, since a process
 * that reaches the hard limit is killed just as one that ran out of memory is. */
static void fit_own_limits(Limited *child) {
    child->cpu_seconds = MIN(child->cpu_seconds, MAX(hard_limit(RLIMIT_CPU), 2) - 1);
    rlim_t memory = MIN(hard_limit(RLIMIT_DATA), hard_limit(RLIMIT_AS));
    child->memory_mib = MIN(child->memory_mib, memory >> 20);
}

static void prepare(gpointer data) {
    const Limited *child = data;
    setpgid(0, 0);
    end_with_parent(); /* in its own group, it would not hear what ends cutor */
    set_limit(RLIMIT_CORE, 0, 0);
    set_limit(RLIMIT_CPU, child->cpu_seconds, child->cpu_seconds + 1);
    set_limit(RLIMIT_FSIZE, LARGEST_FILE_MIB << 20, LARGEST_FILE_MIB << 20);
    /* A sanitizer maps terabytes before main begins. */
    if (!*SANITIZERS)
        set_limit(RLIMIT_DATA, (rlim_t)child->memory_mib << 20, (rlim_t)child->memory_mib << 20);
}

static gboolean start(Limited *child, const char *output, const char *errors, GPid *pid,
                      GError **error) {
    g_autofree char **argv = command_argv(child->command);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", child->scratch, TRUE);
    for (const LimitedVariable *each = child->variables; each && each->name; each++)
        environment = g_environ_setenv(environment, each->name, each->value, TRUE);
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
    int out = open(output, flags, 0600), err = open(errors, flags, 0600);
    gboolean started =
        out < 0 || err < 0
            ? fail(error, CUTOR_ERROR_MISSING, "%s: %s", child->scratch, g_strerror(errno))
            : g_spawn_async_with_fds(child->in_scratch ? child->scratch : NULL, argv, environment,
                                     G_SPAWN_DO_NOT_REAP_CHILD, prepare, child, pid, -1, out, err,
                                     error);
    close(out);
    close(err);
    return started;
}

/* It is left unreaped, so that its id still names its group. */
static gboolean has_ended(GPid pid) {
    siginfo_t info = {0};
    return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 ? info.si_pid != 0
                                                                       : errno != EINTR;
}

static void await(Limited *child, GPid pid) {
    gint64 deadline = child->wall_seconds
                          ? g_get_monotonic_time() + (gint64)child->wall_seconds * G_USEC_PER_SEC
                          : G_MAXINT64;
    gboolean told = FALSE;
    while (!has_ended(pid) && !(child->out_of_time = g_get_monotonic_time() > deadline)) {
        if (!told && (told = interrupt_pending())) {
            kill(-pid, SIGINT);
            deadline = g_get_monotonic_time() + GRACE_MICROSECONDS;
        }
        g_usleep(POLL_MICROSECONDS);
    }
    kill(-pid, SIGKILL);
    struct rusage usage = {0};
    while (wait4(pid, &child->status, 0, &usage) < 0 && errno == EINTR)
        continue;
    child->out_of_time |= WIFSIGNALED(child->status) &&
                          (WTERMSIG(child->status) == SIGXCPU ||
                           usage.ru_utime.tv_sec + usage.ru_stime.tv_sec >= child->cpu_seconds);
}

static char *read_or_empty(const char *path) {
    char *text = NULL;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, NULL, NULL)
               ? text
               : g_strdup("");
}

gboolean limited_run(Limited *child, GError **error) {
    g_autofree char *output = g_build_filename(child->scratch, ".stdout", NULL);
    g_autofree char *errors = g_build_filename(child->scratch, ".stderr", NULL);
    GPid pid = 0;
    fit_own_limits(child);
    if (!interrupt_check(error) || !start(child, output, errors, &pid, error))
        return FALSE;
    await(child, pid);
    child->output = read_or_empty(output);
    child->errors = read_or_empty(errors);
    return interrupt_check(error);
}

gboolean limited_ran_out(const Limited *child, Loss *loss) {
    int signal = WIFSIGNALED(child->status) ? WTERMSIG(child->status) : 0;
    if (child->out_of_time)
        loss_add(loss, REASON_TIME, "it was stopped at the limit of %u second%s: it may be endless",
                 child->cpu_seconds, PLURAL(child->cpu_seconds));
    else if (signal == SIGXFSZ)
        loss_add(loss, REASON_MEMORY, "it wrote more than %d MiB of output", LARGEST_FILE_MIB);
    else if (signal == SIGKILL) /* as the system ends a process when memory runs out */
        loss_add(loss, REASON_MEMORY, "it needs more memory than the machine has");
    else if (signal && (strstr(child->errors, "failed to allocate") ||
                        strstr(child->errors, "std::bad_alloc")))
        loss_add(loss, REASON_MEMORY, "it needs more than %s MiB of memory",
                 COUNT(child->memory_mib));
    else
        return FALSE;
    return TRUE;
}
