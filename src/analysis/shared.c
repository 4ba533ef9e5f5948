/* shared.c - replays one block twice: to survey it, then to keep the moments asked for.
 * The survey finds the arrays, how much of each is used, and the stretches between barriers in
 * which only one warp writes. There, and only there, a __syncwarp is a moment too: it is how the
 * last warp of a tree folds. */
#include "analysis/shared.h"

#include <string.h>

enum {
    MOST_CELLS = 1 << 20, /* over all kept moments */
    SEVERAL_WARPS = -2,
};

/* A thread's reads of one array since it last wrote there, or since the last moment. */
typedef struct {
    guint count;
    guint elements[SHARED_READS_KEPT];
    guint64 bits[SHARED_READS_KEPT];
} Reads;

typedef struct {
    guint32 offset;        /* in the block's memory */
    const CType *declared; /* or NULL */
    SharedArray array;
    SharedState state;
    Reads *reads; /* per thread */
} Followed;

typedef struct {
    Observer observer;
    SharedHistory *history;
    const PtxModule *module;
    gboolean surveying;
    guint64 first, last; /* the moments to keep */
    GArray *followed;
    GArray
        *lone_warps; /* gint8 per stretch: its one writing warp, SHARED_NOBODY or SEVERAL_WARPS */
    const guint8 *bytes, *defined;
    guint64 stretch, moments;
    gboolean written; /* since the last moment */
    CodePlace last_write;
} Recorder;

static Followed *followed_at(const Recorder *recorder, guint index) {
    return &g_array_index(recorder->followed, Followed, index);
}

static Followed *find_followed(Recorder *recorder, const AccessEvent *access) {
    guint at = 0, count = recorder->followed->len;
    while (at < count && followed_at(recorder, at)->offset < access->region->offset)
        at++;
    if (at < count && followed_at(recorder, at)->offset == access->region->offset)
        return followed_at(recorder, at);
    if (!recorder->surveying)
        return NULL;
    const PtxVariable *variable = access->region->variable;
    Followed followed = {.offset = access->region->offset,
                         .declared =
                             variable ? ptx_variable_type(recorder->module, variable) : NULL,
                         .array.facts = array_facts(NULL, recorder->module, access)};
    g_array_insert_val(recorder->followed, at, followed);
    return followed_at(recorder, at);
}

static gint8 *lone_warp(Recorder *recorder) {
    while (recorder->lone_warps->len <= recorder->stretch)
        g_array_append_vals(recorder->lone_warps, &(gint8){SHARED_NOBODY}, 1);
    return &g_array_index(recorder->lone_warps, gint8, recorder->stretch);
}

static void survey_access(Recorder *recorder, SharedArray *array, const AccessEvent *access) {
    const ArrayFacts *facts = &array->facts;
    guint row = facts->rank > 1 ? facts->extent[facts->rank - 1] : 1;
    FOR_EACH_LANE (lane, access->at.active) {
        guint last = (access_offset(access, lane) + access->size - 1) / facts->element_size;
        array->used = MAX(array->used, MIN((last / row + 1) * row, facts->length));
    }
    if (access->kind == ACCESS_LOAD)
        return;
    gint8 *warp = lone_warp(recorder);
    *warp = *warp == SHARED_NOBODY || *warp == (int)access->at.warp ? (gint8)access->at.warp
                                                                    : SEVERAL_WARPS;
}

static guint64 present_bits(const Recorder *recorder, const Followed *followed, guint element) {
    const ArrayFacts *facts = &followed->array.facts;
    const guint8 *bytes = recorder->bytes + followed->offset + element * facts->element_size;
    return scalar_load(followed->state.cells[element].type, bytes).bits;
}

static void note_write(SharedState *state, Reads *reads, guint thread, guint element) {
    SharedCell *cell = &state->cells[element];
    cell->writer = thread;
    cell->partner = SHARED_NOBODY;
    state->last_element = element;
    state->read_count = reads->count;
    guint others = 0;
    for (guint i = 0; i < MIN(reads->count, SHARED_READS_KEPT); i++) {
        state->read_elements[i] = reads->elements[i];
        state->read_bits[i] = reads->bits[i];
        if (reads->elements[i] != element)
            cell->partner = others++ == 0 ? (gint32)reads->elements[i] : SHARED_NOBODY;
    }
    reads->count = 0;
}

static void record_access(Recorder *recorder, Followed *followed, const AccessEvent *access) {
    guint size = followed->array.facts.element_size;
    FOR_EACH_LANE (lane, access->at.active) {
        guint thread = access->at.warp * WARP_SIZE + lane, offset = access_offset(access, lane);
        guint end = MIN((offset + access->size - 1) / size + 1, followed->array.used);
        Reads *reads = &followed->reads[thread];
        for (guint element = offset / size; element < end; element++) {
            if (access->kind != ACCESS_LOAD) {
                note_write(&followed->state, reads, thread, element);
            } else if (reads->count++ < SHARED_READS_KEPT) {
                reads->elements[reads->count - 1] = element;
                reads->bits[reads->count - 1] = present_bits(recorder, followed, element);
            }
        }
    }
    if (access->kind != ACCESS_LOAD) {
        recorder->written = TRUE;
        followed->state.writing[access->at.warp] |= access->at.active;
        recorder->last_write = followed->state.place = code_place(access->at.site);
        followed->state.atomic = access->kind == ACCESS_ATOMIC;
    }
}

static void on_access(void *state, const AccessEvent *access) {
    Recorder *recorder = state;
    Followed *followed =
        access->region->space == PTX_SHARED ? find_followed(recorder, access) : NULL;
    if (followed && recorder->surveying)
        survey_access(recorder, &followed->array, access);
    else if (followed)
        record_access(recorder, followed, access);
}

/* Reads are kept across a moment at which their thread wrote nothing, since a tree may read, wait,
 * and only then write; but a thread that goes on reading has moved on to something else. */
static void start_afresh(const Recorder *recorder, Followed *followed) {
    memset(followed->state.writing, 0, sizeof followed->state.writing);
    for (guint i = 0; i < followed->array.used; i++)
        followed->state.cells[i].writer = followed->state.cells[i].partner = SHARED_NOBODY;
    for (guint thread = 0; thread < recorder->history->threads; thread++)
        if (recorder->written || followed->reads[thread].count > SHARED_READS_KEPT)
            followed->reads[thread].count = 0;
}

static SharedState snapshot(const Recorder *recorder, const Followed *followed) {
    SharedState state = followed->state;
    state.cells = g_memdup2(state.cells, followed->array.used * sizeof(SharedCell));
    for (guint warp = 0; warp < G_N_ELEMENTS(state.writing); warp++)
        state.writers += LANE_COUNT(state.writing[warp]);
    for (guint element = 0; element < followed->array.used; element++) {
        SharedCell *cell = &state.cells[element];
        guint byte = followed->offset + element * followed->array.facts.element_size;
        cell->bits = present_bits(recorder, followed, element);
        cell->defined = cell->type != PTX_NO_TYPE &&
                        (!recorder->defined || recorder->defined[byte / 8] >> byte % 8 & 1);
        state.written += cell->writer != SHARED_NOBODY;
    }
    return state;
}

static void add_moment(Recorder *recorder, MomentKind kind, CodePlace place) {
    SharedHistory *history = recorder->history;
    guint64 number = ++recorder->moments;
    guint count = recorder->followed->len;
    if (number >= recorder->first) {
        /* Past the window there is one more place, which each later moment takes over. */
        if (number > recorder->last + 1)
            g_array_set_size(history->moments, history->moments->len - 1);
        SharedMoment moment = {kind, number, place, g_new0(SharedState, count + 1)};
        for (guint i = 0; i < count; i++)
            moment.states[i] = snapshot(recorder, followed_at(recorder, i));
        g_array_append_val(history->moments, moment);
    }
    for (guint i = 0; i < count; i++)
        start_afresh(recorder, followed_at(recorder, i));
    recorder->written = FALSE;
}

static void on_barrier(void *state, const BarrierEvent *event) {
    Recorder *recorder = state;
    recorder->stretch++;
    if (!recorder->surveying)
        add_moment(recorder, MOMENT_BARRIER, code_place(event->arrivals[0].site));
}

static void on_sync(void *state, const SyncEvent *event) {
    Recorder *recorder = state;
    if (event->kind == SYNC_WARP && recorder->written &&
        *lone_warp(recorder) == (int)event->at.warp)
        add_moment(recorder, MOMENT_WARP_SYNC, code_place(event->at.site));
}

static void *on_block_begin(Observer *self, const BlockEvent *block) {
    Recorder *recorder = (Recorder *)self;
    recorder->bytes = block->shared;
    recorder->defined = block->shared_defined;
    recorder->stretch = 0;
    return recorder;
}

static void on_block_end(void *state) {
    Recorder *recorder = state;
    if (recorder->written)
        add_moment(recorder, MOMENT_END, recorder->last_write);
}

static void on_pass_begin(Observer *self, const LaunchInfo *launch) {
    Recorder *recorder = (Recorder *)self;
    recorder->module = launch->module;
    recorder->history->threads = launch->threads;
    recorder->history->declared = launch->shared_count > 0;
    recorder->history->has_shuffles = launch_info_has_shuffles(launch);
    if (launch->shared_count == 0)
        g_atomic_int_set(&self->enough, TRUE);
}

static void followed_clear(gpointer data) {
    Followed *followed = data;
    g_free(followed->state.cells);
    g_free(followed->reads);
}

/* The states end with one that has no cells. */
static void moment_clear(gpointer data) {
    SharedMoment *moment = data;
    for (const SharedState *state = moment->states; state->cells; state++)
        g_free(state->cells);
    g_free(moment->states);
}

static void prepare_to_record(Recorder *recorder, guint most) {
    guint cells = 1;
    for (guint i = 0; i < recorder->followed->len; i++) {
        Followed *followed = followed_at(recorder, i);
        followed->state.cells =
            g_new0(SharedCell, followed->array.used = MAX(followed->array.used, 1));
        for (guint at = 0; at < followed->array.used; at++)
            followed->state.cells[at].type =
                array_type_at(&followed->array.facts, followed->declared, at);
        followed->reads = g_new0(Reads, recorder->history->threads);
        start_afresh(recorder, followed);
        g_array_append_val(recorder->history->arrays, followed->array);
        cells += followed->array.used;
    }
    recorder->last = recorder->first + MIN(most, MOST_CELLS / cells + 1) - 1;
    recorder->surveying = FALSE;
}

SharedHistory *shared_find(const Subject *subject, guint64 block, guint64 first, guint most,
                           GError **error) {
    g_autoptr(SharedHistory) history = g_new0(SharedHistory, 1);
    history->block = block;
    history->arrays = g_array_new(FALSE, FALSE, sizeof(SharedArray));
    history->moments = g_array_new(FALSE, FALSE, sizeof(SharedMoment));
    g_array_set_clear_func(history->moments, moment_clear);
    g_autoptr(GArray) followed = g_array_new(FALSE, FALSE, sizeof(Followed));
    g_array_set_clear_func(followed, followed_clear);
    g_autoptr(GArray) lone_warps = g_array_new(FALSE, FALSE, sizeof(gint8));
    Recorder recorder = {
        .observer = {.pass_begin = on_pass_begin,
                     .block_begin = on_block_begin,
                     .block_end = on_block_end,
                     .access = on_access,
                     .barrier = on_barrier,
                     .sync = on_sync,
                     .undefined = observer_ignores_undefined},
        .history = history,
        .surveying = TRUE,
        .first = MAX(first, 1),
        .followed = followed,
        .lone_warps = lone_warps,
    };
    /* Only the faithful build has the arrays' types, and every write that the source makes. */
    Rerun rerun = {REPLAY_FAITHFUL, &recorder.observer, &block, 1};
    if (!subject->replay(subject, &rerun, error))
        return NULL;
    if (followed->len > 0) {
        prepare_to_record(&recorder, most);
        if (!subject->replay(subject, &rerun, error))
            return NULL;
    }
    history->moment_count = recorder.moments;
    return g_steal_pointer(&history);
}

void shared_history_free(SharedHistory *history) {
    g_array_unref(history->arrays);
    g_array_unref(history->moments);
    g_free(history);
}
