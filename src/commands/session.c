/* session.c - the loop over statements, and the one place where a command's outcome becomes an exit
 * status and a line of JSON. Bad input ends the loop; a failed check does not. */
#include "commands/session.h"

#include "base/error.h"
#include "base/interrupt.h"
#include "commands/habits.h"
#include "commands/kernel.h"
#include "commands/script.h"
#include "view/prose.h"
#include "workspace/syntax.h"

#include <string.h>

enum {
    LONGEST_NAME = 64
};

Session session_nested(Session *parent, Workspace *workspace, Screen *screen) {
    return (Session){.workspace = workspace,
                     .screen = screen,
                     .errors = screen == parent->screen ? parent->errors : screen,
                     .on_result = parent->on_result,
                     .result_data = parent->result_data,
                     .read_line = parent->read_line,
                     .edit = parent->edit,
                     .interactive = parent->interactive,
                     .confined = parent->confined,
                     .folder = parent->folder,
                     .parent = parent};
}

void session_emit(Session *session, const char *command, gboolean ok, json_t *result) {
    if (!session->on_result)
        return;
    g_autoptr(json_t) whole = json_pack("{s:o}", "command", json_from_text(command));
    json_object_set_new(whole, "ok", json_boolean(ok));
    json_object_update_missing(whole, result);
    session->on_result(whole, session->result_data);
}

static Status report_error(Session *session, const char *command, json_t *result,
                           const GError *error) {
    g_autofree char *place = session->origin && session->line > 0
                                 ? g_strdup_printf("%s:%d", session->origin, session->line)
                                 : NULL;
    screen_flush(session->screen);
    view_error(session->errors, place, error);
    json_object_set_new(result, "error", json_from_text(error->message));
    session_emit(session, command, FALSE, result);
    return session->status = STATUS_BAD_INPUT;
}

Status session_report_error(Session *session, const char *command, const GError *error) {
    g_autoptr(json_t) result = json_object();
    return report_error(session, command, result, error);
}

void session_conclude(Session *session, const char *name, const Call *call) {
    if (call->failed) {
        session->failures++;
        session->status = MAX(session->status, STATUS_FAILED);
    }
    if (!call->emitted)
        session_emit(session, name, !call->failed, call->json);
    /* With a closed pipe or a full disk nobody would see what further commands say. */
    session->quit |= screen_flush(session->screen) != 0;
}

/* Returns FALSE for bad input. */
static gboolean run_call(Session *session, const char *name, Call call) {
    g_autoptr(json_t) result = json_pack("{s:o}", "command", json_from_text(name));
    call.session = session;
    call.workspace = session->workspace;
    call.screen = session->screen;
    call.json = result;
    call.wants_json = session->on_result != NULL;
    g_autoptr(GError) error = NULL;
    if (!interrupt_check(&error) || !call.command->handler(&call, &error)) {
        report_error(session, name, result, error);
        return FALSE;
    }
    session_conclude(session, name, &call);
    return TRUE;
}

/* What JSON calls a statement: its first word as typed, so `exit` is not "quit". */
static char *statement_name(const Statement *statement) {
    const char *text = statement->text;
    g_autofree char *word =
        statement->is_cuda ? g_strndup(text, strcspn(text, " \t\n")) : habits_first_word(text);
    return g_strndup(word ? word : "launch", LONGEST_NAME);
}

static gboolean run_statement(Session *session, const Statement *statement) {
    const char *text = statement->text;
    g_autofree char *name = statement_name(statement);
    g_autoptr(GError) error = NULL;
    Call call = {.text = text};
    if (strlen(text) >= SCRIPT_MOST_BYTES)
        fail(&error, CUTOR_ERROR_INPUT, "a command can be at most %s long",
             number_bytes(SCRIPT_MOST_BYTES).text);
    else if (statement->unfinished)
        fail(&error, CUTOR_ERROR_INPUT, "the CUDA code was dropped, since %s",
             interrupt_pending() ? "you pressed Ctrl-C"
                                 : "it does not end: a }, ) or ; is missing");
    else
        call.command =
            statement->is_cuda ? &typed_cuda : habits_find(session->workspace, &call.text, &error);
    if (call.command)
        return run_call(session, name, call);
    session_report_error(session, name, error);
    return FALSE;
}

static Status status_since(const Session *session, guint failures, gboolean accepted) {
    return !accepted ? STATUS_BAD_INPUT : session->failures > failures ? STATUS_FAILED : STATUS_OK;
}

static char *read_input(const Session *session, const char *prompt) {
    screen_flush(session->screen);
    return session->read_line ? session->read_line(prompt) : NULL;
}

/* A script's own end is the end: only text that was itself a line of input goes on there. */
static char *read_more(gpointer data) {
    const Session *session = data;
    return session->origin || session->whole_text ? NULL : read_input(session, SESSION_MORE_PROMPT);
}

Status session_run(Session *session, const char *text) {
    g_autoptr(Script) script = script_new(text, read_more, session);
    Script *outer = session->script;
    session->script = script;
    guint failures = session->failures;
    gboolean accepted = TRUE;
    for (Statement statement; accepted && !session->quit && script_next(script, &statement);) {
        if (!outer)
            session->line = statement.line;
        accepted = run_statement(session, &statement);
        g_free(statement.text);
    }
    session->script = outer;
    return status_since(session, failures, accepted);
}

Status session_run_words(Session *session, char **words) {
    g_autofree char *text = g_strjoinv(" ", words + 1);
    Call call = {.command = command_find(words[0]), .text = text, .words = words + 1};
    if (!call.command)
        return session_run(session, words[0]);
    guint failures = session->failures;
    return status_since(session, failures, run_call(session, call.command->name, call));
}

char *session_read_line(Session *session, const char *prompt) {
    Session *owner = session;
    for (Statement statement;; owner = owner->parent) {
        if (owner->script && script_next(owner->script, &statement)) {
            owner->line = statement.line;
            return statement.text;
        }
        if (!owner->parent)
            return read_input(session, prompt);
    }
}
