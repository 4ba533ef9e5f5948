/* worker.c - what one thread of the host keeps while it runs blocks.
 * An ordered pass has one worker, and a trial up to one for each core. */
#include "sim/run/reach.h"

void worker_init(Worker *worker) {
    const Pass *pass = worker->pass;
    worker->next_tick = TICK_STEPS;
    worker->scratch = registers_new(pass->code->bank_sizes[BANK_SCRATCH]);
    worker->patterns = g_new0(struct Pattern *, pass->code->access_count);
    worker->running = g_ptr_array_new();
    worker->deferred = deferred_new();
    worker->output = g_string_new(NULL);
}

void worker_forget_patterns(Worker *worker) {
    for (guint i = 0; i < worker->pass->code->access_count; i++)
        g_clear_pointer(&worker->patterns[i], g_aligned_free);
}

void worker_clear(Worker *worker) {
    worker->pass->result->steps += worker->steps;
    worker->pass->result->blocks_run += worker->blocks_run;
    for (Block *block; (block = worker->spare_blocks); block_free(block))
        worker->spare_blocks = block->next_spare;
    for (Storage *storage; (storage = worker->spare_storage); storage_free(storage))
        worker->spare_storage = storage->next_spare;
    worker_forget_patterns(worker);
    g_free(worker->patterns);
    g_free(worker->budget.walks);
    g_aligned_free(worker->scratch);
    g_ptr_array_unref(worker->running);
    g_array_unref(worker->deferred);
    g_string_free(worker->output, TRUE);
}

void worker_fail(Worker *worker, GError *error) {
    Pass *pass = worker->pass;
    if (!g_atomic_pointer_compare_and_exchange(&pass->error, NULL, error))
        g_error_free(error);
    if (pass->info.trial)
        trial_fail_at(worker, 0, FALSE);
    worker->stopped = TRUE;
}

void worker_print(Worker *worker, const GString *text) {
    SimResult *result = worker->pass->result;
    if (!worker->leads && worker->output->len > SIM_OUTPUT_LIMIT)
        trial_take_lead(worker);
    if (!worker->leads) {
        g_string_append_len(worker->output, text->str, worker->stopped ? 0 : (gssize)text->len);
        return;
    }
    gsize kept = MIN(text->len, SIM_OUTPUT_LIMIT - result->output->len);
    g_string_append_len(result->output, text->str, (gssize)kept);
    result->output_dropped += text->len - kept;
}
