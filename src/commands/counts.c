/* counts.c - what the views show, as values in expressions: `expect conflicts == 0`.
 * Each comes from the same analysis as its view, so the two cannot disagree. */
#include "analysis/partials.h"
#include "analysis/shared.h"
#include "analysis/shuffles.h"
#include "analysis/thread_table.h"
#include "base/error.h"
#include "commands/choose.h"
#include "commands/replay.h"

#include <string.h>

/* name, what must be counted, its value from a Tally `t`, help */
#define TALLIES(X)                                                                                 \
    X(requests, PROFILE, WHOLE(GLOBAL.requests), "global loads, stores and atomics, by warps")     \
    X(global_loads, PROFILE, WHOLE(t->global[ACCESS_LOAD].requests), "of those, the loads")        \
    X(global_stores, PROFILE, WHOLE(t->global[ACCESS_STORE].requests), "and the stores")           \
    X(sectors, PROFILE, WHOLE(GLOBAL.sectors), "32-byte sectors moved; sectors(line=12)")          \
    X(load_sectors, PROFILE, WHOLE(t->global[ACCESS_LOAD].sectors), "of those, by loads")          \
    X(store_sectors, PROFILE, WHOLE(t->global[ACCESS_STORE].sectors), "and by stores")             \
    X(excess_sectors, PROFILE, WHOLE(GLOBAL.sectors - GLOBAL.least_sectors),                       \
      "sectors that side-by-side data would save")                                                 \
    X(sectors_per_request, PROFILE, RATIO(GLOBAL.sectors, GLOBAL.requests, 0),                     \
      "4 for coalesced floats")                                                                    \
    X(bytes_used, PROFILE, RATIO(GLOBAL.bytes, GLOBAL.sectors *SECTOR_SIZE, 1),                    \
      "the share of the sectors' bytes, 0 to 1")                                                   \
    X(elements_loaded, PROFILE, WHOLE(t->global[ACCESS_LOAD].lanes), "global loads, by threads")   \
    X(elements_stored, PROFILE, WHOLE(t->global[ACCESS_STORE].lanes), "global stores, by threads") \
    X(shared_requests, PROFILE, WHOLE(SHARED.requests), "shared accesses, by warps")               \
    X(shared_loads, PROFILE, WHOLE(t->shared[ACCESS_LOAD].requests), "of those, the loads")        \
    X(shared_stores, PROFILE, WHOLE(t->shared[ACCESS_STORE].requests), "and the stores")           \
    X(wavefronts, PROFILE, WHOLE(SHARED.wavefronts), "passes through the shared banks")            \
    X(conflicts, PROFILE, WHOLE(SHARED.conflicts), "passes that bank conflicts added")             \
    X(atomics, PROFILE, WHOLE(t->global[ACCESS_ATOMIC].lanes + t->shared[ACCESS_ATOMIC].lanes),    \
      "atomics, by threads")                                                                       \
    X(global_atomics, PROFILE, WHOLE(t->global[ACCESS_ATOMIC].lanes), "on global memory")          \
    X(shared_atomics, PROFILE, WHOLE(t->shared[ACCESS_ATOMIC].lanes), "on shared memory")          \
    X(instructions, PROFILE, WHOLE(t->instructions), "PTX instructions, by warps")                 \
    X(lane_use, PROFILE, NUMBER_OF_REAL(tally_lane_use(t)), "the share of their lanes, 0 to 1")    \
    X(barriers, PROFILE, WHOLE(t->barriers), "block barriers, by warps")                           \
    X(shuffles, PROFILE, WHOLE(t->shuffles), "shuffles, by warps")                                 \
    X(votes, PROFILE, WHOLE(t->votes), "ballots and other votes, by warps")                        \
    X(branches, DIVERGENCE, WHOLE(t->branches), "branches in the source, by warps")                \
    X(divergent, DIVERGENCE, WHOLE(t->divergent), "of those, the ones that split the warp")

#define GLOBAL traffic_total(t->global)
#define SHARED traffic_total(t->shared)
#define WHOLE(count) NUMBER_OF_INTEGER((gint64)(count))
#define RATIO(a, b, empty) NUMBER_OF_REAL((b) > 0 ? (double)(a) / (double)(b) : (empty))

static gboolean give(Value *value, Number number) {
    *value =
        (Value){.number = number, .type = number.kind == NUMBER_REAL ? ELEMENT_F64 : ELEMENT_I64};
    return TRUE;
}

static Number number_of(Scalar scalar) {
    if (ptx_type_is_float(scalar.type))
        return NUMBER_OF_REAL(scalar_real(scalar));
    return (Number){.kind = scalar.type == PTX_U64 ? NUMBER_UNSIGNED : NUMBER_SIGNED,
                    .integer = scalar_integer(scalar)};
}

static gboolean give_scalar(Value *value, Scalar scalar) {
    give(value, number_of(scalar));
    value->type = scalar.type == PTX_F32 ? ELEMENT_F32 : value->type;
    return TRUE;
}

/* One call, as in shared_value(3, barrier=2). */
typedef struct {
    Launch *launch;
    const char *name;
    const ExprArgument *arguments;
    int count;
} Question;

/* Fills `numbers` from arguments that are named in `keys` or stand in their order. */
static gboolean take(const Question *question, const char *keys, gint64 *numbers, GError **error) {
    g_auto(GStrv) names = g_strsplit(keys, " ", -1);
    int known = (int)g_strv_length(names);
    for (int i = 0; i < question->count; i++) {
        const ExprArgument *argument = &question->arguments[i];
        int at = argument->name ? 0 : i;
        while (argument->name && at < known && !g_str_equal(names[at], argument->name))
            at++;
        if (at >= known) {
            g_autofree char *listed = g_strjoinv("=, ", names);
            return fail(error, CUTOR_ERROR_INPUT, "%s takes %s%s%s", question->name,
                        known ? "only " : "no arguments", listed, known ? "=" : "");
        }
        if (argument->value.array || !number_integer(argument->value.number, &numbers[at]))
            return fail(error, CUTOR_ERROR_INPUT, "in %s, %s= is a whole number", question->name,
                        names[at]);
    }
    return launch_check_started(question->launch, error);
}

/* A line that is not the kernel's would count as 0, and so pass any upper limit. */
static gboolean check_line(const Question *question, const Counts *counts, gint64 line,
                           GError **error) {
    for (guint i = 0; i < counts->lines->len; i++) {
        CodePlace place = g_array_index(counts->lines, LineTally, i).place;
        g_autofree char *text = line > 0 && line <= G_MAXINT
                                    ? kernel_line(question->launch->kernel, place.file, (int)line)
                                    : NULL;
        if (text || place.line == line)
            return TRUE;
    }
    return fail(error, CUTOR_ERROR_INPUT, "%s has no line %" G_GINT64_FORMAT "\ntry: source",
                question->launch->kernel->name, line);
}

/* The whole launch's, or one line's. */
static gboolean find_tally(const Question *question, CountParts parts, Tally *tally,
                           GError **error) {
    gint64 line = 0;
    const Counts *counts =
        take(question, "line", &line, error) ? launch_count(question->launch, parts, error) : NULL;
    if (!counts || (question->count > 0 && !check_line(question, counts, line, error)))
        return FALSE;
    *tally = question->count > 0 ? counts_of_line(counts, (int)line) : counts->total;
    return TRUE;
}

#define COMPUTE(function)                                                                          \
    static gboolean function(Launch *launch, const char *name, const ExprArgument *arguments,      \
                             int count, Value *value, GError **error)
#define QUESTION (&(Question){launch, name, arguments, count})

#define DEFINE_TALLY(id, parts, number, help)                                                      \
    COMPUTE(compute_##id) {                                                                        \
        Tally tally, *t = &tally;                                                                  \
        return find_tally(QUESTION, COUNT_##parts, t, error) && give(value, number);               \
    }
TALLIES(DEFINE_TALLY)

COMPUTE(compute_busy) {
    const Counts *counts =
        take(QUESTION, "", NULL, error) ? launch_count(launch, COUNT_THREADS, error) : NULL;
    return counts && give(value, WHOLE(g_str_equal(name, "busy_threads") ? counts->busy_threads
                                                                         : counts->most_accesses));
}

COMPUTE(compute_partials) {
    Subject subject = launch_subject(launch);
    g_autoptr(Partials) partials =
        take(QUESTION, "", NULL, error) ? partials_find(&subject, NULL, 0, error) : NULL;
    if (!partials)
        return FALSE;
    if (partials->outputs->len == 0)
        return fail(error, CUTOR_ERROR_INPUT, "there are no partials: %s wrote no global memory",
                    subject.kernel);
    const PartialOutput *output = partials->outputs->pdata[0];
    PtxType type = output->parts[output->first_block].value.type;
    ElementType element = type == PTX_F64   ? ELEMENT_F64
                          : type == PTX_U64 ? ELEMENT_U64
                                            : ELEMENT_I64;
    Array *array =
        array_new(element, SHAPE_1D(partials->blocks), partial_output_adds(output), error);
    for (guint64 block = 0; array && block < partials->blocks; block++)
        if (output->parts[block].writes > 0)
            array_set(array, block, number_of(output->parts[block].value));
    *value = (Value){.array = array, .type = element};
    return array != NULL;
}

/* The pattern that `threads`, `threads reads` or `threads writes` would show. */
static gboolean find_pattern(const Subject *subject, int kind, ThreadPattern *pattern,
                             GError **error) {
    g_autoptr(ThreadMap) map = threads_find(subject, NULL, 0, error);
    const ThreadPattern *chosen = map ? thread_map_choose(map, NULL, kind, 0) : NULL;
    if (chosen)
        *pattern = *chosen;
    else if (map)
        fail(error, CUTOR_ERROR_INPUT, "%s %s no global memory", subject->kernel,
             kind < 0              ? "touched"
             : kind == ACCESS_LOAD ? "read"
                                   : "wrote");
    return chosen != NULL;
}

COMPUTE(compute_passes) {
    enum {
        BLOCK,
        THREAD,
        PASS
    };
    gboolean counts_passes = g_str_equal(name, "passes");
    int kind = counts_passes ? -1 : g_str_equal(name, "element_read") ? ACCESS_LOAD : ACCESS_STORE;
    Subject subject = launch_subject(launch);
    gint64 at[] = {0, 0, 1};
    ThreadPattern pattern;
    if (!take(QUESTION, counts_passes ? "block thread" : "block thread pass", at, error) ||
        !choose_place("block", subject.grid, &at[BLOCK], 1, &at[BLOCK], error) ||
        !choose_place("thread", subject.block, &at[THREAD], 1, &at[THREAD], error) ||
        !find_pattern(&subject, kind, &pattern, error))
        return FALSE;
    g_autoptr(ThreadTable) table = threads_tabulate(&subject, &pattern, (guint64 *)&at[BLOCK], 1,
                                                    CLAMP(at[PASS], 0, G_MAXINT), error);
    if (!table)
        return FALSE;
    const ThreadPasses *own = &table->passes[at[THREAD]];
    if (counts_passes)
        return give(value, WHOLE(own->count));
    return choose_numbered("pass", at[PASS], 1, MIN(own->count, G_MAXINT), "this thread", error) &&
           give(value, WHOLE(own->elements[at[PASS] - 1]));
}

COMPUTE(compute_owner) {
    Subject subject = launch_subject(launch);
    gint64 element = 0;
    ThreadPattern pattern;
    if (!take(QUESTION, "element", &element, error) ||
        !find_pattern(&subject, ACCESS_STORE, &pattern, error))
        return FALSE;
    g_autoptr(ThreadMap) map = threads_find(&subject, pattern.array.name, element, error);
    if (!map)
        return FALSE;
    for (guint i = 0; i < map->touches->len; i++) {
        const Touch *touch = &g_array_index(map->touches, Touch, i);
        if (thread_map_pattern(map, touch->pattern)->kind != ACCESS_LOAD)
            return give(value,
                        WHOLE(g_str_equal(name, "owner_block") ? touch->block : touch->thread));
    }
    return fail(error, CUTOR_ERROR_INPUT, "no thread wrote %s[%" G_GINT64_FORMAT "]",
                pattern.array.name, element);
}

COMPUTE(compute_shared_value) {
    enum {
        ELEMENT,
        BARRIER,
        BLOCK,
        ARRAY
    };
    Subject subject = launch_subject(launch);
    gint64 at[] = {0, 1, 0, 0};
    if (!take(QUESTION, "element barrier block array", at, error) ||
        !choose_place("block", subject.grid, &at[BLOCK], 1, &at[BLOCK], error))
        return FALSE;
    g_autoptr(SharedHistory) history =
        shared_find(&subject, at[BLOCK], MAX(at[BARRIER], 1), 1, error);
    if (!history ||
        !choose_numbered("array", at[ARRAY], 0, history->arrays->len, "shared memory", error) ||
        !choose_numbered("barrier", at[BARRIER], 1, history->moment_count, "this block", error))
        return FALSE;
    const SharedArray *array = shared_array(history, at[ARRAY]);
    if (!choose_numbered("element", at[ELEMENT], 0, array->used, "the part in use", error))
        return FALSE;
    const SharedCell *cell = &shared_moment(history, 0)->states[at[ARRAY]].cells[at[ELEMENT]];
    if (!cell->defined)
        return fail(error, CUTOR_ERROR_INPUT, "nothing has set %s[%d] by barrier %d",
                    array->facts.name, (int)at[ELEMENT], (int)at[BARRIER]);
    return give_scalar(value, (Scalar){cell->type, cell->bits});
}

COMPUTE(compute_shuffle) {
    enum {
        STAGE,
        LANE,
        BLOCK,
        WARP
    };
    Subject subject = launch_subject(launch);
    gint64 at[] = {1, 0, 0, 0};
    if (!take(QUESTION, "stage lane block warp", at, error) ||
        !choose_place("block", subject.grid, &at[BLOCK], 1, &at[BLOCK], error) ||
        !choose_numbered("warp", at[WARP], 0, subject_warps(&subject), "a block", error) ||
        !choose_numbered("lane", at[LANE], 0, WARP_SIZE, "a warp", error))
        return FALSE;
    g_autoptr(Shuffles) shuffles = shuffles_find(&subject, at[BLOCK], (int)at[WARP], error);
    if (!shuffles ||
        !choose_numbered("stage", at[STAGE], 1, shuffles->stages->len, "this warp", error))
        return FALSE;
    StageRow row = g_str_has_suffix(name, "sent")       ? ROW_SENT
                   : g_str_has_suffix(name, "source")   ? ROW_SOURCE
                   : g_str_has_suffix(name, "received") ? ROW_RECEIVED
                                                        : ROW_HOLDS;
    Scalar scalar;
    if (!stage_value(shuffles->stages->pdata[at[STAGE] - 1], row, at[LANE], &scalar))
        return fail(error, CUTOR_ERROR_INPUT,
                    "%s is undefined for lane %d in stage %d\ntry: shuffles stage=%d", name,
                    (int)at[LANE], (int)at[STAGE], (int)at[STAGE]);
    return give_scalar(value, scalar);
}

#define TALLY_ROW(id, parts, number, help) {#id, help, compute_##id},

const LaunchCount launch_counts[] = {
    TALLIES(TALLY_ROW) /* each also takes line= */
    {"busy_threads", "threads that touched global memory", compute_busy},
    {"most_accesses", "the most global accesses by one thread", compute_busy},
    {"partials", "each block's value, as an array", compute_partials},
    {"passes", "passes(block=0, thread=3), as in `threads`", compute_passes},
    {"element_read", "element_read(block=0, thread=3, pass=1)", compute_passes},
    {"element_written", "element_written(block=0, thread=3, pass=1)", compute_passes},
    {"owner_block", "owner_block(13): it first wrote element 13", compute_owner},
    {"owner_thread", "owner_thread(13), within that block", compute_owner},
    {"shared_value", "shared_value(3, barrier=1, block=0, array=0)", compute_shared_value},
    {"shuffle_sent", "shuffle_sent(stage=1, lane=0, block=0, warp=0)", compute_shuffle},
    {"shuffle_source", "likewise: the lane that it read", compute_shuffle},
    {"shuffle_received", "likewise: what it got", compute_shuffle},
    {"shuffle_holds", "likewise: what it made of the two", compute_shuffle},
    {0},
};
