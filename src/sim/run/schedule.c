/* schedule.c - one worker runs a range of blocks.
 * A block runs alone to its end, unless it waits for another. Then further blocks start, as many as
 * the device holds, and all take turns. */
#include "base/interrupt.h"
#include "sim/run/reach.h"

enum {
    PROGRESS_MICROSECONDS = 100000
};

typedef struct {
    Worker *worker;
    guint64 next, end;
    guint resident;
    RepeatSearch search;
} Schedule;

void report_progress(Pass *pass, guint64 blocks_done) {
    const SimLaunch *launch = pass->launch;
    if (!launch->progress || g_get_monotonic_time() < pass->next_progress)
        return;
    if (pass->next_progress)
        launch->progress(blocks_done, pass->blocks, pass->redoing, launch->progress_data);
    pass->next_progress = g_get_monotonic_time() + PROGRESS_MICROSECONDS;
}

static gboolean observers_have_enough(const SimLaunch *launch) {
    for (guint i = 0; i < launch->observer_count; i++)
        if (g_atomic_int_get(&launch->observers[i]->enough))
            return TRUE;
    return FALSE;
}

static void stop_for_observers(Worker *worker) {
    if (worker->pass->info.trial) {
        trial_fail_at(worker, 0, FALSE);
    } else if (!worker->stopped) {
        worker->pass->result->end = SIM_STOPPED;
        worker->stopped = TRUE;
    }
}

/* What is too slow to do after every turn. */
static void tick(Worker *worker, const Block *block) {
    Pass *pass = worker->pass;
    GError *error = NULL;
    worker->next_tick = worker->steps + TICK_STEPS;
    if (!interrupt_check(&error))
        worker_fail(worker, error);
    if (pass->info.trial) {
        trial_tick(worker, block);
        return;
    }
    for (guint i = 0; i < pass->launch->observer_count; i++)
        pass->slow_observer |= pass->launch->observers[i]->slow;
    report_progress(pass, worker->blocks_run);
}

static void hang(Schedule *schedule, Block *block, HangKind kind) {
    Worker *worker = schedule->worker;
    if (worker->pass->info.trial) {
        trial_fail_at(worker, block->event.index, kind == HANG_BUDGET);
        return;
    }
    report_hang(block, kind, schedule->end - schedule->next);
    block_stop(&block->warps[0], SIM_HUNG);
}

/* Their number doubles, so that a barrier of the whole grid takes few rounds. */
static void start_blocks(Schedule *schedule) {
    Worker *worker = schedule->worker;
    const Pass *pass = worker->pass;
    guint wanted = CLAMP(2 * worker->running->len, 1, schedule->resident);
    for (; worker->running->len < wanted && schedule->next < schedule->end; schedule->next++) {
        guint64 index = pass->only_watched ? pass->launch->watched[schedule->next] : schedule->next;
        g_ptr_array_add(worker->running, block_start(worker, index));
    }
}

/* Gives each running block a turn. TRUE if all of them wait for another block. */
static gboolean run_turns(Schedule *schedule) {
    Worker *worker = schedule->worker;
    GPtrArray *running = worker->running;
    gboolean all_wait = TRUE, changed = FALSE;
    guint kept = 0;
    for (guint i = 0; i < running->len; i++) {
        Block *block = running->pdata[i];
        guint64 before = block->steps;
        guint live = block->live_threads;
        worker->changed = FALSE;
        BlockState state = worker->stopped ? BLOCK_BUSY : block_run(block);
        worker->steps += block->steps - before + (state == BLOCK_DONE ? 0 : STEPS_PER_TURN);
        changed |= worker->changed || state == BLOCK_DONE;
        all_wait &= state == BLOCK_WAITING;
        if (block->live_threads < live)
            budget_restart(worker);
        if (state == BLOCK_DEADLOCKED)
            hang(schedule, block, HANG_DEADLOCK);
        if (state == BLOCK_DONE) {
            block_finish(block);
            worker->confirming_hang = FALSE;
        } else {
            running->pdata[kept++] = block;
        }
        if (observers_have_enough(worker->pass->launch))
            stop_for_observers(worker);
        if (worker->steps >= worker->next_tick)
            tick(worker, block);
    }
    g_ptr_array_set_size(running, (gint)kept);
    if (changed)
        schedule->search = (RepeatSearch){.sampled_at = worker->steps};
    return all_wait;
}

/* A repeated state is a hang only once every warp has had its turn and stores have been watched. */
static void watch_for_hang(Schedule *schedule, gboolean all_wait) {
    Worker *worker = schedule->worker;
    const Pass *pass = worker->pass;
    Block *first = worker->running->pdata[0];
    if (budget_is_spent(worker, first)) {
        hang(schedule, first, HANG_BUDGET);
    } else if (state_repeats(&schedule->search, worker, all_wait)) {
        if (worker->confirming_hang || pass->info.trial)
            hang(schedule, first, HANG_REPEATS);
        worker->confirming_hang = TRUE;
        worker_forget_patterns(worker);
        schedule->search = (RepeatSearch){.sampled_at = worker->steps};
    }
}

void run_blocks(Worker *worker, guint64 first, guint64 end) {
    const LaunchInfo *info = &worker->pass->info;
    GPtrArray *running = worker->running;
    Schedule schedule = {
        .worker = worker,
        .next = first,
        .end = end,
        .resident =
            info->trial
                ? 1
                : MAX(sim_resident_blocks(info->threads,
                                          info->shared_size - worker->pass->code->reserved_size),
                      1),
        .search.sampled_at = worker->steps};
    gboolean all_wait = FALSE;
    while (!worker->stopped && (running->len > 0 || schedule.next < end)) {
        if (running->len == 0 ||
            (all_wait && running->len < schedule.resident && schedule.next < end))
            start_blocks(&schedule);
        else
            watch_for_hang(&schedule, all_wait);
        all_wait = run_turns(&schedule);
    }
    for (guint i = 0; i < running->len; i++)
        block_finish(running->pdata[i]);
    g_ptr_array_set_size(running, 0);
}
