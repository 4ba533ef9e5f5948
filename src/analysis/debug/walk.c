/* walk.c - follows each lane from line to line, and from one home of a variable to the next.
 * nvcc describes a variable that moves between registers by ranges of the code as it is laid out,
 * which is wrong after a jump: in an `else`, it names the register that the `if` part set. So the
 * home that counts is the one whose range the lane has most recently entered at its start. */
#include "analysis/debug/walk.h"

enum {
    MOST_WARPS = 32
};

typedef struct {
    const char *file;
    int line;
    guint entry, at; /* the instruction by which the lane came to the line, and its latest */
} LinePlace;

typedef struct WarpTrail {
    const Walk *walk;
    Instant now;
    LinePlace places[STACK_LEVELS][WARP_SIZE];
    guint64 entered[][WARP_SIZE]; /* when, by the number of a home's start; 0 is no start */
} WarpTrail;

typedef struct {
    Walk *walk;
    guint64 index;
    WarpTrail *warps[MOST_WARPS];
} BlockTrail;

static guint start_number(const Walk *walk, const PtxInstruction *instruction) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(walk->starts, instruction));
}

static void number_starts(Walk *walk, const PtxFunction *function) {
    guint count;
    const SourceVariable *variables =
        ptx_source_variables(walk->debuggee->module, function, &count);
    for (const SourceVariable *each = variables; each < variables + count; each++)
        for (guint h = 0; h < each->home_count; h++) {
            const PtxInstruction *start = function->instructions + each->homes[h].first;
            if (each->homes[h].first > 0 && !start_number(walk, start))
                g_hash_table_insert(walk->starts, (void *)start,
                                    GUINT_TO_POINTER(g_hash_table_size(walk->starts) + 1));
        }
}

static void on_pass_begin(Observer *observer, const LaunchInfo *launch) {
    Walk *walk = (Walk *)observer;
    walk->launch = launch;
    for (guint k = 0; k < launch->site_count; k++)
        if (k == 0 || launch->sites[k]->function != launch->sites[k - 1]->function)
            number_starts(walk, launch->sites[k]->function);
    walk->site_starts = g_renew(guint, walk->site_starts, launch->site_count);
    for (guint k = 0; k < launch->site_count; k++)
        walk->site_starts[k] = start_number(walk, launch->sites[k]->instruction);
    g_ptr_array_set_size(walk->debuggee->stacks, (int)launch->site_count);
}

static void *on_block_begin(Observer *observer, const BlockEvent *event) {
    BlockTrail *block = g_new0(BlockTrail, 1);
    block->walk = (Walk *)observer;
    block->index = event->index;
    return block;
}

static void on_block_end(void *state) {
    BlockTrail *block = state;
    Walk *walk = block->walk;
    if (block->index >= walk->last_block || (walk->finish_block && block->index >= walk->block))
        walk_end(walk);
    for (int warp = 0; warp < MOST_WARPS; warp++)
        g_free(block->warps[warp]);
    g_free(block);
}

/* A lane starts a line when it comes from another, or goes round a loop that lies all on it.
 * Coming back from a call is neither, as each level remembers its own line. */
static gboolean move_lane(LinePlace *place, const Stack *stack) {
    const Frame *frame = &stack->frames[0];
    gboolean same = place->line == frame->line && place->file == frame->file;
    gboolean arrives = !same || (frame->at < place->at && frame->at >= place->entry);
    *place = (LinePlace){frame->file, stack->in_prologue ? -1 : frame->line,
                         same ? place->entry : frame->at, frame->at};
    return arrives && !stack->in_prologue;
}

static LaneMask move_lanes(WarpTrail *trail, const Stack *stack, LaneMask active) {
    LaneMask arriving = 0;
    FOR_EACH_LANE (lane, active) {
        arriving |= move_lane(&trail->places[stack->level][lane], stack) ? LANE_BIT(lane) : 0;
        if (stack->level + 1 < STACK_LEVELS) /* the next inlined call is a new one */
            trail->places[stack->level + 1][lane].line = -1;
    }
    return arriving;
}

static const Stack *stack_at(const Debuggee *debuggee, const Site *site) {
    void **stack = &debuggee->stacks->pdata[site->index];
    if (!*stack)
        *stack = stack_new(debuggee->module, site);
    return *stack;
}

static void on_before_step(void *state, const StepEvent *step) {
    BlockTrail *block = state;
    Walk *walk = block->walk;
    guint warp = step->at.warp;
    if ((walk->warp >= 0 && warp != (guint)walk->warp) || block->index < walk->block ||
        block->index > walk->last_block || walk->observer.enough)
        return;
    if (!block->warps[warp])
        block->warps[warp] = g_malloc0(sizeof(WarpTrail) + (g_hash_table_size(walk->starts) + 1) *
                                                               sizeof(guint64[WARP_SIZE]));
    WarpTrail *trail = block->warps[warp];
    const Stack *stack = stack_at(walk->debuggee, step->at.site);
    trail->walk = walk;
    trail->now = (Instant){block->index,
                           warp,
                           trail->now.time + 1,
                           step->at.active,
                           step->live,
                           move_lanes(trail, stack, step->at.active),
                           stack};
    guint start = walk->site_starts[step->at.site->index];
    FOR_EACH_LANE (lane, start ? step->at.active : 0)
        trail->entered[start][lane] = trail->now.time;
    walk->visit(walk, &(Scene){&trail->now, step, walk->launch, trail});
}

static void report(const BlockTrail *block, const WarpEvent *at, LaneMask lanes) {
    Walk *walk = block->walk;
    if (walk->mistake && block->warps[at->warp] && !walk->observer.enough)
        walk->mistake(walk, &block->warps[at->warp]->now, lanes);
}

static void on_fault(void *state, const FaultEvent *event) {
    report(state, &event->at, event->at.active);
}

static void on_undefined(void *state, const UndefinedEvent *event) {
    report(state, &event->at, event->at.active);
}

static void on_wrong_mask(void *state, const MaskEvent *event) {
    report(state, &event->at, event->at.active | event->missing);
}

static void on_assertion(void *state, const AssertEvent *event) {
    report(state, &event->at, event->at.active);
}

static void on_hang(void *state, const HangEvent *event G_GNUC_UNUSED) {
    ((BlockTrail *)state)->walk->hung = TRUE;
}

void walk_end(Walk *walk) {
    g_atomic_int_set(&walk->observer.enough, TRUE);
}

gboolean walk_run(Walk *walk, GError **error) {
    walk->observer = (Observer){.pass_begin = on_pass_begin,
                                .block_begin = on_block_begin,
                                .block_end = on_block_end,
                                .before_step = on_before_step,
                                .fault = on_fault,
                                .undefined = on_undefined,
                                .wrong_mask = on_wrong_mask,
                                .assertion = on_assertion,
                                .hang = on_hang};
    walk->last_block = MAX(walk->last_block, walk->block);
    walk->starts = g_hash_table_new(NULL, NULL);
    gboolean ok =
        walk->debuggee->replay(walk->debuggee->data, &walk->observer,
                               walk->last_block == walk->block ? &walk->block : NULL, error);
    g_clear_pointer(&walk->starts, g_hash_table_unref);
    g_clear_pointer(&walk->site_starts, g_free);
    if (ok && walk->error) {
        g_propagate_error(error, g_steal_pointer(&walk->error));
        return FALSE;
    }
    g_clear_error(&walk->error);
    return ok;
}

const VariableHome *scene_home(const Scene *scene, const Frame *frame,
                               const SourceVariable *variable, guint lane) {
    const VariableHome *latest = NULL;
    guint64 when = 0;
    for (const VariableHome *home = variable->homes; home < variable->homes + variable->home_count;
         home++) {
        guint start = start_number(scene->trail->walk, frame->function->instructions + home->first);
        guint64 entered = home->first > 0 ? scene->trail->entered[start][lane] : 1;
        if (entered > 0 && entered >= when) {
            latest = home;
            when = entered;
        }
    }
    return latest;
}
