/* debug.c - `debug`: a prompt of its own on the last launch (see docs/debug.md).
 * Each line typed there is reported as a command is, so scripts and --json work as anywhere else.
 * A line that is none of the debugger's words goes to cutor's own commands. */
#include "commands/debug/prompt.h"

#include "base/error.h"
#include "base/interrupt.h"
#include "commands/complete.h"
#include "commands/replay.h"
#include "commands/script.h"

/* Every move replays the block, so one that is known to hang is not followed to its full budget. */
#define BUDGET_AFTER_HANG G_GUINT64_CONSTANT(2000000)

static gboolean replay_literally(void *data, Observer *observer, const guint64 *block,
                                 GError **error) {
    Launch *launch = data;
    SimLaunch how = {.observers = &observer,
                     .observer_count = 1,
                     .literal = TRUE,
                     .budget = launch->end == SIM_HUNG ? BUDGET_AFTER_HANG : 0,
                     .watched = block,
                     .watched_count = block != NULL,
                     .only_watched = block && launch->blocks_independent};
    g_autoptr(Replay) replay = launch_replay(launch, COMPILE_FAITHFUL, &how, error);
    return replay != NULL;
}

static Debugger *debug_launch(Launch *launch, const Subject *subject, GError **error) {
    PtxModule *module;
    if (!kernel_build(launch->kernel, COMPILE_FAITHFUL, &module, error))
        return NULL;
    return debugger_new((Debuggee){module, subject, replay_literally, .data = launch}, error);
}

static void display_clear(gpointer display) {
    g_free(((Display *)display)->text);
}

static void prompt_clear(Prompt *prompt) {
    g_clear_pointer(&prompt->debugger, debugger_free);
    g_array_unref(prompt->displays);
    launch_unref(prompt->launch);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Prompt, prompt_clear)

/* What follows `debug` is where to start: the debugger's own words for a finding or a thread. */
static gboolean start(Prompt *prompt, const Call *call, GError **error) {
    g_autofree char *name = line_first_word(call->text);
    const DebugWord *word = debug_word_find(name);
    if (*call->text && (!word || (word->handler != word_switch && word->handler != word_finding)))
        return call_usage_error(call, error,
                                "debug steps the last launch, and takes only a place to start");
    prompt->debugger = debug_launch(prompt->launch, &prompt->subject, error);
    if (!prompt->debugger)
        return FALSE;
    screen_paragraph(prompt->screen, ROLE_DIM, 2,
                     "A replay of %s on the simulator, without optimisation.",
                     prompt->launch->kernel->name);
    if (!word)
        prompt_show_stop(prompt);
    else if (!prompt_run(prompt, word, call->text, error))
        return FALSE;
    screen_next(prompt->screen, "next · back · print threadIdx.x · locals · %shelp · quit",
                !word && prompt->launch->findings->items->len > 0 ? "finding · " : "");
    return TRUE;
}

/* The debugger belongs to one launch, and ends if another takes its place. */
static Status run_outside(Prompt *prompt, Session *session, const char *line) {
    Status status = session_run(session, line);
    prompt->done = workspace_last(prompt->workspace, NULL) != prompt->launch;
    if (prompt->done)
        screen_paragraph(prompt->screen, ROLE_DIM, 2,
                         "The last launch has changed, so the debugger has closed.");
    return status;
}

static Status run_line(Prompt *prompt, Session *session, const char *line) {
    g_autofree char *name = line_first_word(line);
    const DebugWord *word = debug_word_find(name);
    if (!word && !g_str_equal(name, "debug") && (command_find(name) || strstr(line, "<<<")))
        return run_outside(prompt, session, line);
    g_autoptr(json_t) json = json_object();
    g_autoptr(GError) error = NULL;
    prompt->json = json;
    if (!(word ? prompt_run(prompt, word, line, &error) : debug_word_unknown(name, &error)))
        return session_report_error(session, name, error);
    session_emit(session, name, TRUE, json);
    return STATUS_OK;
}

static gboolean is_move(const char *line) {
    g_autofree char *name = line_first_word(line);
    const DebugWord *word = debug_word_find(name);
    return word && word->direction;
}

/* What was typed may be several commands. Bad input ends a script, as it does outside. */
static void run_lines(Prompt *prompt, Session *session, const char *text) {
    g_autoptr(Script) script = script_new(text, NULL, NULL);
    for (Statement statement; !prompt->done && !session->quit && script_next(script, &statement);) {
        g_autofree char *line = statement.text;
        if (run_line(prompt, session, line) == STATUS_BAD_INPUT) {
            session->quit = !session->interactive;
            return;
        }
    }
}

static void converse(Prompt *prompt, Session *session) {
    g_autofree char *last_move = g_strdup("");
    while (!prompt->done && !session->quit) {
        g_autofree char *line = session_read_line(session, "(debug) ");
        if (!line && !(session->interactive && interrupt_pending()))
            return;
        if (!line)
            continue;
        g_strstrip(line);
        run_lines(prompt, session, *line || !session->interactive ? line : last_move);
        if (is_move(line)) {
            g_free(last_move);
            last_move = g_steal_pointer(&line);
        }
    }
}

static void complete_word(gpointer data, const char *before, GPtrArray *words) {
    const Debugger *debugger = data;
    if (!*before) {
        g_auto(GStrv) names = debug_word_names();
        for (char **name = names; *name; name++)
            g_ptr_array_add(words, g_strdup(*name));
        return;
    }
    g_autoptr(GPtrArray) variables =
        frame_variables(debugger->debuggee.module, debugger_frame(debugger));
    for (guint k = 0; k < variables->len; k++)
        g_ptr_array_add(words, g_strdup(((const SourceVariable *)variables->pdata[k])->name));
}

static gboolean cmd_debug(Call *call, GError **error) {
    Launch *launch = call_started_launch(call, error);
    if (!launch)
        return FALSE;
    g_auto(Prompt) prompt = {call->workspace,
                             call->screen,
                             launch_ref(launch),
                             launch_subject(launch),
                             .displays = g_array_new(FALSE, FALSE, sizeof(Display)),
                             .json = call->json};
    g_array_set_clear_func(prompt.displays, display_clear);
    if (!start(&prompt, call, error))
        return FALSE;
    session_emit(call->session, "debug", TRUE, call->json);
    call->emitted = TRUE;
    complete_inside(complete_word, prompt.debugger);
    converse(&prompt, call->session);
    complete_inside(NULL, NULL);
    return TRUE;
}

const Command debug_commands[] = {
    {.name = "debug",
     .usage = "debug [block=B] [warp=W] [thread=T]\ndebug finding [N]",
     .help = "Step the last launch line by line, forwards and backwards.",
     .details =
         "Opens a prompt with gdb's words: `break 14 if i == 100`, `step`, `next`, `continue`, "
         "`print`, `watch` and `backtrace`. It follows one warp at a time and prints a variable "
         "in all 32 lanes. `back` steps backwards, `barrier` and `shuffle` run to the next one, "
         "`block`, `warp` and `thread` switch, and `finding` goes to a mistake. `help` there "
         "lists them all, and `quit` leaves.",
     .example = "launch warpsum grid=2 block=64\ndebug\nshuffle\nprint sum\nback\nquit",
     .handler = cmd_debug,
     .options = "finding block= warp= thread="},
    {0},
};
