/* inspect.c - partials, shuffles, shared and threads: each replays the last launch with a recorder
 * on, and hands the facts to src/view/inside. */
#include "base/error.h"
#include "commands/choose.h"
#include "commands/replay.h"
#include "view/partials/partials.h"
#include "view/places.h"
#include "view/shared/shared.h"
#include "view/shuffles/shuffles.h"
#include "view/threads/threads.h"

#include <string.h>

enum {
    FEW_BARRIERS = 24,
};

/* What every one of these commands starts from. */
typedef struct {
    Call *call;
    Options *options;
    Launch *launch;
    Subject subject;
    char *name; /* of an array, as typed; or NULL */
    gboolean all;
    gint64 block; /* or NOT_CHOSEN */
    GString *next;
} Look;

static void look_clear(Look *look) {
    g_clear_pointer(&look->options, options_free);
    g_free(look->name);
    g_string_free(look->next, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Look, look_clear)

static gboolean look_begin(Look *look, Call *call, int max_words, GError **error) {
    *look = (Look){.call = call, .block = NOT_CHOSEN, .next = g_string_new(NULL)};
    look->options = options_parse(call, max_words, error);
    look->launch = look->options ? call_started_launch(call, error) : NULL;
    if (!look->launch)
        return FALSE;
    look->subject = launch_subject(look->launch);
    look->name = options_other_words(look->options);
    look->all = options_has_word(look->options, "all");
    return options_place(look->options, "block", look->subject.grid, &look->block, error);
}

static gboolean look_end(const Look *look, gboolean from_gpu) {
    return call_close_view(look->call, look->launch, from_gpu, look->next);
}

/* " block=3", for suggestions that stay with the block. */
static Word block_option(const Look *look) {
    if (look->block == NOT_CHOSEN)
        return word_printf("%s", "");
    return word_printf(" block=%s", place_text(look->subject.grid, look->block).text);
}

static gboolean cmd_partials(Call *call, GError **error) {
    g_auto(Look) look;
    if (!look_begin(&look, call, 1, error))
        return FALSE;
    g_autoptr(GArray) rows = partials_rows(dim3_volume(look.subject.grid), look.block, look.all);
    g_autoptr(Partials) partials =
        partials_find(&look.subject, (guint64 *)rows->data, rows->len, error);
    if (!partials)
        return FALSE;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < partials->outputs->len; i++)
        g_ptr_array_add(names, (char *)((PartialOutput *)partials->outputs->pdata[i])->array.name);
    gint64 index = 0;
    if (look.name && !choose_name(call, choose_label(look.launch, look.name), names,
                                  "array that the launch wrote", &index, error))
        return FALSE;
    if (names->len == 0) {
        call_show_nothing(call, "No block of %s wrote to global memory, so none gave a result.",
                          look.subject.kernel);
        json_object_set_new(call->json, "values", json_array());
        suggest(look.next, "source · launch blocksum grid=64 block=256");
    } else {
        const PartialOutput *output = partials->outputs->pdata[index];
        partials_show(call->screen, &look.subject, partials, output, look.block, look.next);
        if (call->wants_json)
            partials_to_json(call->json, partials, output);
    }
    return look_end(&look, partials->from_gpu);
}

static void explain_no_shuffles(const Look *look, const Shuffles *shuffles, gint64 warp) {
    const char *kernel = look->subject.kernel;
    if (!shuffles->in_kernel) {
        call_show_nothing(look->call, "%s has no shuffle or vote%s.", kernel,
                          shuffles->has_shared ? ": its threads meet in shared memory" : "");
        suggest(look->next, "%s · launch warpsum grid=64 block=256",
                shuffles->has_shared ? "shared" : "threads");
    } else if (shuffles->busy_warps) {
        call_show_nothing(look->call, "Warp %d of block %s reached no shuffle or vote.", (int)warp,
                          place_text(look->subject.grid, shuffles->block).text);
        suggest(look->next, "shuffles%s", block_option(look).text);
    } else if (look->block != NOT_CHOSEN) {
        call_show_nothing(look->call, "No warp of block %s reached a shuffle or vote.",
                          place_text(look->subject.grid, look->block).text);
        suggest(look->next, "shuffles · branches");
    } else {
        call_show_nothing(look->call, "%s has shuffles or votes, but %s reached one.", kernel,
                          warp == NOT_CHOSEN ? "no warp" : "in no block has that warp");
        suggest(look->next, "branches · source");
    }
}

static gboolean cmd_shuffles(Call *call, GError **error) {
    g_auto(Look) look;
    gint64 warp = NOT_CHOSEN;
    if (!look_begin(&look, call, 0, error) ||
        !options_numbered(look.options, "warp", 0, subject_warps(&look.subject), "a block", &warp,
                          error))
        return FALSE;
    g_autoptr(Shuffles) shuffles = shuffles_find(&look.subject, look.block, (int)warp, error);
    if (!shuffles)
        return FALSE;
    Word where = block_option(&look);
    if (warp != NOT_CHOSEN)
        where = word_printf("%s warp=%d", where.text, (int)warp);
    ShufflesChoice choice = {look.all, NOT_CHOSEN, NOT_CHOSEN, where.text};
    if (shuffles->stages->len == 0)
        explain_no_shuffles(&look, shuffles, warp);
    else if (options_text(look.options, "round") && options_text(look.options, "stage"))
        return call_usage_error(call, error, "give round= or stage=, not both");
    else if (options_numbered(look.options, "round", 1, shuffles->rounds->len, "this warp",
                              &choice.round, error) &&
             options_numbered(look.options, "stage", 1, shuffles->stages->len, "this warp",
                              &choice.stage, error))
        shuffles_show(call->screen, &look.subject, shuffles, &choice, look.next);
    else
        return FALSE;
    if (call->wants_json)
        shuffles_to_json(call->json, shuffles, &choice);
    return look_end(&look, shuffles->from_gpu);
}

static void explain_no_shared(const Look *look, const SharedHistory *history) {
    if (!history->declared) {
        call_show_nothing(look->call, "%s has no shared memory.", look->subject.kernel);
        suggest(look->next, "%s · launch blocksum grid=1 block=8 n=8",
                history->has_shuffles ? "shuffles" : "threads");
        return;
    }
    call_show_nothing(look->call, "Block %s never %s its shared memory.",
                      place_text(look->subject.grid, history->block).text,
                      history->arrays->len > 0 ? "wrote to" : "used");
    suggest(look->next, "access · branches");
}

static gboolean choose_in_history(const Look *look, const SharedHistory *history,
                                  SharedChoice *choice, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    gint64 longest = 0, from = 0;
    for (guint i = 0; i < history->arrays->len; i++) {
        const SharedArray *array = shared_array(history, i);
        g_ptr_array_add(names, (char *)array->facts.name);
        longest = MAX(longest, array->used);
    }
    if ((look->name && !choose_name(look->call, look->name, names,
                                    "shared array that this block used", &choice->array, error)) ||
        !options_integer(look->options, "from", 0, longest - 1, &from, error))
        return FALSE;
    choice->from = from;
    gint64 barrier;
    return options_numbered(look->options, "barrier", 1, history->moment_count, "this block",
                            &barrier, error);
}

static gboolean cmd_shared(Call *call, GError **error) {
    g_auto(Look) look;
    SharedChoice choice = {.array = NOT_CHOSEN, .moment = NOT_CHOSEN};
    if (!look_begin(&look, call, 1, error) ||
        !options_integer(look.options, "barrier", G_MININT64, G_MAXINT64, &choice.moment, error))
        return FALSE;
    Word where = block_option(&look);
    choice.all = look.all;
    choice.block = where.text;
    /* The barrier before a chosen one tells what its writes did. */
    guint most = choice.moment > 0                            ? 2
                 : look.all || screen_is_silent(call->screen) ? G_MAXUINT
                                                              : FEW_BARRIERS;
    g_autoptr(SharedHistory) history =
        shared_find(&look.subject, MAX(look.block, 0), MAX(choice.moment, 2) - 1, most, error);
    if (!history)
        return FALSE;
    if (history->moment_count == 0)
        explain_no_shared(&look, history);
    else if (choose_in_history(&look, history, &choice, error))
        shared_show(call->screen, &look.subject, history, &choice, look.next);
    else
        return FALSE;
    if (call->wants_json)
        shared_to_json(call->json, history, &choice);
    return look_end(&look, FALSE);
}

/* Splits "out[13]" into the kernel's name for the array, and the element. */
static gboolean choose_target(const Look *look, const char **array, gint64 *element,
                              GError **error) {
    if (!look->name)
        return TRUE;
    char *subscripts = strchr(look->name, '[');
    if (subscripts)
        *subscripts++ = '\0';
    const Buffer *buffer = launch_find_buffer(look->launch, g_strstrip(look->name));
    if (!*look->name || g_ascii_isdigit(*look->name))
        return call_usage_error(look->call, error,
                                "name the element with its array, as in out[13]");
    if (buffer) {
        *array = buffer->label;
        return !subscripts ||
               choose_element(look->call->workspace, buffer, subscripts, element, error);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < look->launch->buffers->len; i++)
        g_ptr_array_add(names, launch_buffer(look->launch, i)->label);
    return choose_name(look->call, look->name, names, "global array of the last launch", element,
                       error);
}

/* Turns the table to the thread that touched the element, and to the line at which it did. */
static const ThreadPattern *follow_touch(const ThreadMap *map, const ThreadPattern *preferred,
                                         gboolean may_switch, ThreadsChoice *choice) {
    const Touch *found = NULL;
    for (guint i = map->touches->len; i-- > 0;) {
        const Touch *touch = &g_array_index(map->touches, Touch, i);
        if (thread_map_pattern(map, touch->pattern) == preferred ||
            (may_switch && (!found || thread_map_pattern(map, found->pattern) != preferred)))
            found = touch;
    }
    if (!found)
        return preferred;
    choice->block = (gint64)found->block;
    choice->thread = found->thread;
    choice->pass = (gint64)found->pass;
    return thread_map_pattern(map, found->pattern);
}

static void explain_no_threads(const Look *look, const char *array, int kind, gint64 line) {
    call_show_nothing(look->call, "No thread of %s %s %s%s.", look->subject.kernel,
                      kind < 0              ? "touched"
                      : kind == ACCESS_LOAD ? "read"
                                            : "wrote",
                      array ? array : "global memory",
                      line ? word_printf(" at line %d", (int)line).text : "");
    json_object_set_new(look->call->json, "sites", json_array());
    suggest(look->next, array || kind >= 0 || line ? "threads · access"
                                                   : "source · launch strided grid=2 block=4 n=20");
}

static gboolean cmd_threads(Call *call, GError **error) {
    g_auto(Look) look;
    ThreadsChoice choice = {.thread = NOT_CHOSEN, .element = NOT_CHOSEN, .pass = NOT_CHOSEN};
    const char *array = NULL;
    gint64 line = 0;
    if (!look_begin(&look, call, G_MAXINT, error) ||
        !options_place(look.options, "thread", look.subject.block, &choice.thread, error) ||
        !options_integer(look.options, "line", 1, G_MAXINT, &line, error) ||
        !choose_target(&look, &array, &choice.element, error))
        return FALSE;
    gboolean asks_element = choice.element != NOT_CHOSEN;
    if (asks_element && (look.block != NOT_CHOSEN || choice.thread != NOT_CHOSEN))
        return call_usage_error(call, error, "give an element or a thread, not both");
    choice.all = look.all;
    choice.block = choice.thread == NOT_CHOSEN ? look.block : MAX(look.block, 0);
    int kind = options_has_word(look.options, "writes")  ? ACCESS_STORE
               : options_has_word(look.options, "reads") ? ACCESS_LOAD
                                                         : -1;
    g_autoptr(ThreadMap) map =
        threads_find(&look.subject, asks_element ? array : NULL, choice.element, error);
    if (!map)
        return FALSE;
    const ThreadPattern *pattern = thread_map_choose(map, array, kind, (int)line);
    if (!pattern) {
        explain_no_threads(&look, array, kind, line);
        return look_end(&look, FALSE);
    }
    pattern = follow_touch(map, pattern, kind < 0 && line == 0, &choice);
    g_autoptr(ThreadTable) table = threads_table_for(&look.subject, pattern, &choice, error);
    if (!table)
        return FALSE;
    threads_show(call->screen, &look.subject, map, pattern, table, &choice, look.next);
    if (launch_has_bad_access(look.launch))
        screen_paragraph(call->screen, ROLE_PLAIN, 2,
                         "A thread shown as idle may have made a bad access instead.");
    threads_to_json(call->json, &look.subject, map, pattern, table, &choice);
    return look_end(&look, FALSE);
}

static void complete_arrays(Workspace *workspace, G_GNUC_UNUSED const char *before,
                            GPtrArray *words) {
    const Launch *launch = workspace_last(workspace, NULL);
    for (guint i = 0; launch && i < launch->buffers->len; i++)
        g_ptr_array_add(words, g_strdup(launch_buffer(launch, i)->label));
}

const Command inspect_commands[] = {
    {.name = "partials",
     .usage = "partials [ARRAY] [all] [block=B]",
     .help = "Show what each block stored or added to global memory.",
     .details = "A bar per block, the total, and which elements a block covered. For an atomic, a "
                "block's value is its operands combined. If a block writes many elements, it is "
                "their sum. `block=` adds all that one block read and wrote, and `all` lists up "
                "to 4,096 blocks.",
     .example = "launch blocksum grid=64 block=256\npartials\npartials block=40",
     .handler = cmd_partials,
     .options = "all block=",
     .completer = complete_arrays},
    {.name = "shuffles",
     .usage = "shuffles [all] [block=B] [warp=W] [round=R] [stage=S]",
     .help = "Show a warp's shuffles and ballots, lane by lane.",
     .details =
         "A stage is one shuffle or vote. A round is the stages that each send what the one "
         "before left, such as the five of a warp's sum. The first round is drawn, as far as "
         "it reaches lane 0; `all` draws every lane of every round. In a table, the row "
         "marked ← is the lane that each lane read.",
     .example = "alloc in float[32] = i + 1\nlaunch warpsum grid=1 block=32\nshuffles\n"
                "shuffles stage=2",
     .handler = cmd_shuffles,
     .options = "all block= warp= round= stage="},
    {.name = "shared",
     .usage = "shared [ARRAY] [all] [block=B] [barrier=N] [from=I]",
     .help = "Show a block's shared arrays at each barrier.",
     .details = "Brackets mark what was written since the barrier before. Of a long array you see "
                "the elements that fit, starting at `from=`. `barrier=` draws all of the array at "
                "one barrier, and `all` at each. A __syncwarp counts as a barrier while only one "
                "warp is writing, and so does the block's end.",
     .example = "alloc in float = {3, 1, 4, 1, 5, 9, 2, 6}\nlaunch blocksum grid=1 block=8\nshared",
     .handler = cmd_shared,
     .options = "all block= barrier= from="},
    {.name = "threads",
     .usage = "threads [ARRAY] [reads|writes] [line=N] [all] [block=B] [thread=T]\n"
              "threads ARRAY[INDEX]",
     .help = "Show which thread touched which element.",
     .details = "It follows one load or store of the source: the busiest, unless you choose. A "
                "thread's passes are the times that it ran it. The formula is inferred from the "
                "accesses, and shown only if it gives every thread's element. Name an element to "
                "find its threads, or a thread to see its elements.",
     .example = "launch strided grid=2 block=4 n=20\nthreads\nthreads out[13]\n"
                "threads block=1 thread=2",
     .handler = cmd_threads,
     .options = "all reads writes block= thread= line=",
     .completer = complete_arrays},
    {0},
};
