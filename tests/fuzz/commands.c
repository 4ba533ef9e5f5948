/* commands.c - the text as a script, as a line to complete, and as the arguments of every command.
 * Only commands that touch no file and start no compiler are run. */
#include "targets.h"

#include "commands/complete.h"
#include "commands/habits.h"
#include "commands/options.h"
#include "commands/script.h"
#include "workspace/kernel.h"
#include "workspace/request.h"

#include <string.h>

static void parse_options(const Call *call) {
    g_autoptr(Options) options = options_parse(call, 2, NULL);
    gint64 values[3];
    int count;
    if (options)
        options_integers(options, "block", values, &count, NULL);
}

static void take_command(Session *session, const char *text) {
    static const char *const harmless[] = {"alloc", "let",  "print", "expect", "arrays",
                                           "free",  "undo", "reset", "help",   NULL};
    Call call = {.workspace = session->workspace, .text = text};
    call.command = habits_find(session->workspace, &call.text, NULL);
    if (!call.command)
        return;
    parse_options(&call);
    g_autoptr(Request) request = request_parse(call.text, NULL);
    /* A statement is cut again as it runs, so the text must hold only this one. */
    gboolean may_reach_further = g_regex_match_simple("[;'\"]|[^ -~]", text, G_REGEX_RAW, 0);
    if (g_strv_contains(harmless, call.command->name) && !may_reach_further)
        session_run(session, text);
}

static void drop_result(json_t *result G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED) {
}

void fuzz_commands(const char *text, size_t size) {
    g_autoptr(Workspace) workspace = workspace_new(&(Settings){.device = DEVICE_SIM});
    g_autoptr(Screen) screen = screen_new_buffer(SCREEN_MIN_WIDTH + (int)(size % 64));
    Session session = {
        .workspace = workspace, .screen = screen, .errors = screen, .on_result = drop_result};
    g_autoptr(Script) script = script_new(text, NULL, NULL);
    for (Statement statement; script_next(script, &statement); g_free(statement.text))
        if (statement.is_cuda)
            g_free(definition_name(statement.text));
        else
            take_command(&session, statement.text);
    gboolean files;
    g_ptr_array_unref(complete_line(workspace, text, "", &files));
}
