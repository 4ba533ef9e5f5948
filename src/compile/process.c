/* process.c - a compiler runs in a process group of its own, so that Ctrl-C or a limit ends it
 * together with the programs it started. Its temporary files go to the scratch folder. */
#include "compile/process.h"

#include "base/error.h"
#include "base/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LIMITED_SECONDS = 120,
    LIMITED_MEMORY_GIB = 4,
    LIMITED_FILE_MIB = 512,
    MAX_LOG_BYTES = 16 << 20,
    POLL_MS = 50,
};

GPtrArray *command_new(const char *program) {
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    command_add(command, program, NULL);
    return command;
}

void command_add(GPtrArray *command, ...) {
    va_list words;
    va_start(words, command);
    for (const char *word; (word = va_arg(words, const char *));)
        g_ptr_array_add(command, g_strdup(word));
    va_end(words);
}

void command_extend(GPtrArray *command, const GPtrArray *words) {
    for (guint i = 0; i < words->len; i++)
        command_add(command, words->pdata[i], NULL);
}

char **command_argv(const GPtrArray *command) {
    char **argv = g_new0(char *, command->len + 1);
    return memcpy(argv, command->pdata, command->len * sizeof *argv);
}

static void prepare_child(gpointer data) {
    const Process *process = data;
    setpgid(0, 0);
    if (!process->limited)
        return;
    rlim_t memory = (rlim_t)LIMITED_MEMORY_GIB << 30, file = (rlim_t)LIMITED_FILE_MIB << 20;
    setrlimit(RLIMIT_AS, &(struct rlimit){memory, memory});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){file, file});
}

static gboolean start(Process *process, const GPtrArray *command, int output, GPid *pid,
                      GError **error) {
    g_autofree char **argv = command_argv(command);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", process->scratch, TRUE);
    environment = g_environ_setenv(environment, "LC_ALL", "C", TRUE); /* diagnostics are parsed */
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH;
    return g_spawn_async_with_fds(NULL, argv, environment, flags, prepare_child, process, pid, -1,
                                  output, output, error);
}

static gboolean read_log(Process *process, int input, GError **error) {
    gint64 deadline = g_get_monotonic_time() + (gint64)LIMITED_SECONDS * G_USEC_PER_SEC;
    while (interrupt_check(error)) {
        if (process->limited && g_get_monotonic_time() > deadline)
            return fail(error, CUTOR_ERROR_COMPILE, "the compiler was stopped after %d seconds",
                        LIMITED_SECONDS);
        if (process->log->len > MAX_LOG_BYTES)
            return fail(error, CUTOR_ERROR_COMPILE,
                        "the compiler was stopped after %d MiB of messages", MAX_LOG_BYTES >> 20);
        if (poll(&(struct pollfd){.fd = input, .events = POLLIN}, 1, POLL_MS) <= 0)
            continue;
        char chunk[16384];
        gssize size = read(input, chunk, sizeof chunk);
        if (size == 0)
            return TRUE;
        for (gssize i = 0; i < size; i++) /* a NUL would hide the rest from whoever reads it */
            g_string_append_c(process->log, chunk[i] ? chunk[i] : ' ');
    }
    return FALSE;
}

gboolean process_run(Process *process, const GPtrArray *command, GError **error) {
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return FALSE;
    GPid pid;
    gboolean started = start(process, command, ends[1], &pid, error);
    close(ends[1]);
    gboolean finished = started && read_log(process, ends[0], error);
    close(ends[0]);
    if (!started)
        return FALSE;
    if (!finished)
        kill(-pid, SIGKILL);
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    process->succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    if (WIFSIGNALED(status))
        g_string_append_printf(process->log, "\n%s was ended by a signal: %s\n",
                               (char *)command->pdata[0], g_strsignal(WTERMSIG(status)));
    return finished;
}
