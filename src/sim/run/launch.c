/* launch.c - a launch from its arguments to its result: a trial where one is possible, and an
 * ordered pass where it is not or the trial fails (see trace/events.h). */
#include "base/error.h"
#include "sim/run/machine.h"

enum {
    MAX_WORKERS = 256
};

void sim_result_clear(SimResult *result) {
    if (result->output)
        g_string_free(result->output, TRUE);
    *result = (SimResult){0};
}

static guint worker_count(const Pass *pass) {
    static guint cores;
    if (!g_atomic_int_get(&cores))
        g_atomic_int_set(&cores, g_get_num_processors());
    return MIN(MIN(pass->launch->jobs ? pass->launch->jobs : cores, MAX_WORKERS), pass->blocks);
}

static gboolean allows_trial(const Pass *pass) {
    const SimLaunch *launch = pass->launch;
    for (guint i = 0; i < launch->observer_count && !launch->unchecked; i++)
        if (!launch->observers[i]->clean)
            return FALSE;
    return !pass->code->waits && !pass->only_watched && !mixes_atomics(pass) &&
           !(launch->unchecked && worker_count(pass) == 1);
}

static void begin_pass(Pass *pass, gboolean trial) {
    const SimLaunch *launch = pass->launch;
    pass->info.trial = trial;
    pass->info.workers = trial ? worker_count(pass) : 1;
    g_string_truncate(pass->result->output, 0);
    *pass->result = (SimResult){.output = pass->result->output};
    for (guint i = 0; i < launch->observer_count; i++) {
        g_atomic_int_set(&launch->observers[i]->enough, FALSE);
        if (launch->observers[i]->pass_begin)
            launch->observers[i]->pass_begin(launch->observers[i], &pass->info);
    }
}

static gboolean trial_succeeds(Pass *pass) {
    const SimLaunch *launch = pass->launch;
    begin_pass(pass, TRUE);
    journal_open(pass);
    run_trial(pass);
    gboolean clean = pass->first_failed == pass->blocks;
    for (guint i = 0; clean && i < launch->observer_count && !launch->unchecked; i++)
        clean = !g_atomic_int_get(&launch->observers[i]->enough) &&
                launch->observers[i]->clean(launch->observers[i]);
    journal_close(pass, !clean);
    pass->over_budget = pass->failed_on_budget ? pass->first_failed : G_MAXUINT64;
    pass->redoing = !clean;
    pass->result->blocks_independent = clean && !launch->unchecked;
    return clean;
}

static void run_passes(Pass *pass) {
    gint64 start = g_get_monotonic_time();
    fill_launch_banks(pass);
    if (!(allows_trial(pass) && trial_succeeds(pass)) && !pass->error) {
        Worker worker = {.pass = pass, .leads = TRUE};
        begin_pass(pass, FALSE);
        worker_init(&worker);
        run_blocks(&worker, 0, pass->blocks);
        worker_clear(&worker);
    }
    for (guint i = 0; i < pass->launch->observer_count; i++)
        if (pass->launch->observers[i]->launch_end)
            pass->launch->observers[i]->launch_end(pass->launch->observers[i]);
    pass->result->ms = (double)(g_get_monotonic_time() - start) / 1000;
}

/* Sets what the observers want, and returns the style of code that gives it. */
static CodeStyle survey_observers(const SimLaunch *launch, Wanted *wanted) {
    gboolean counts = FALSE,
             several_threads = dim3_volume(launch->grid) > 1 || dim3_volume(launch->block) > 1;
    for (guint i = 0; i < launch->observer_count && !launch->unchecked; i++) {
        const Observer *observer = launch->observers[i];
        wanted->contested_access |= observer->access && several_threads;
        wanted->every_access |=
            (observer->access && !observer->only_contested) || observer->other_access;
        wanted->branch |= observer->branch != NULL;
        wanted->step |= observer->step != NULL;
        wanted->undefined |= observer->undefined != NULL;
        wanted->zero_divisor |= observer->zero_divisor != NULL;
        counts |= observer->run != NULL;
    }
    return launch->literal ? CODE_LITERAL : counts ? CODE_COUNTED : CODE_FAST;
}

static LaunchInfo describe(const Pass *pass, Region *const *arguments) {
    const SimLaunch *launch = pass->launch;
    const Code *code = pass->code;
    guint threads = dim3_volume(launch->block);
    return (LaunchInfo){.module = pass->module->ptx,
                        .kernel = launch->kernel,
                        .grid = launch->grid,
                        .block = launch->block,
                        .threads = threads,
                        .warps = (threads + WARP_SIZE - 1) / WARP_SIZE,
                        .shared_size =
                            code->reserved_size + code->shared_size + launch->dynamic_shared_size,
                        .dynamic_shared_size = launch->dynamic_shared_size,
                        .shared = (Region *const *)code->shared->pdata,
                        .shared_count = code->shared->len,
                        .arguments = arguments,
                        .argument_bytes = (const guint8 *const *)launch->arguments,
                        .sites = (const Site *const *)code->sites->pdata,
                        .site_count = code->sites->len,
                        .synchronises = code->synchronises};
}

static void plan_pass(Pass *pass, Region *const *arguments) {
    const SimLaunch *launch = pass->launch;
    pass->info = describe(pass, arguments);
    pass->only_watched = launch->only_watched && launch->watched_count && !pass->code->waits;
    pass->blocks = pass->only_watched ? launch->watched_count : dim3_volume(launch->grid);
    pass->first_failed = pass->blocks;
    pass->over_budget = G_MAXUINT64;
    pass->budget = launch->budget ? launch->budget : SIM_DEFAULT_BUDGET;
    pass->run_warp = run_warp_portable;
    pass->exchange_values = exchange_values_portable;
#ifdef __x86_64__
    if (pass->module->avx2) {
        pass->run_warp = run_warp_avx2;
        pass->exchange_values = exchange_values_avx2;
    }
#endif
}

gboolean sim_launch(SimModule *module, const SimLaunch *launch, SimResult *result, GError **error) {
    g_assert(launch->observer_count <= MAX_OBSERVERS);
    sim_result_clear(result);
    result->output = g_string_new(NULL);
    Pass pass = {.launch = launch, .module = module, .result = result};
    if (!(pass.code =
              module_code(module, launch->kernel, survey_observers(launch, &pass.wanted), error)))
        return FALSE;
    g_autofree char *refusal = sim_refusal(launch, pass.code->shared_size);
    if (refusal)
        return fail(error, CUTOR_ERROR_INPUT, "%s", refusal);

    g_autofree Region **arguments = g_new0(Region *, launch->kernel->parameter_count + 1);
    plan_pass(&pass, arguments);
    g_mutex_init(&pass.lock);
    g_cond_init(&pass.claims_changed);
    pass.thread_banks = registers_new((gsize)pass.info.warps * pass.code->bank_sizes[BANK_THREAD]);
    if (prepare_arrays(&pass, arguments, &pass.error))
        run_passes(&pass);
    finish_arrays(&pass);
    g_aligned_free(pass.thread_banks);
    g_mutex_clear(&pass.lock);
    g_cond_clear(&pass.claims_changed);
    if (pass.error)
        g_propagate_error(error, pass.error);
    return !pass.error;
}
