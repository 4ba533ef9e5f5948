/* thread_table.h - the elements that each thread of a few blocks touched in one pattern. */
#pragma once
#include "analysis/threads.h"

typedef struct {
    guint64 count;
    guint64 last;      /* the element of its last pass */
    guint64 *elements; /* of the first MIN(count, ThreadTable.kept) */
} ThreadPasses;

typedef struct {
    guint64 *blocks;
    guint block_count, threads, kept;
    ThreadPasses *passes; /* block_count rows of `threads` */
} ThreadTable;

/* The first `kept` passes of every thread of some blocks (rising). */
ThreadTable *threads_tabulate(const Subject *subject, const ThreadPattern *pattern,
                              const guint64 *blocks, guint block_count, guint kept, GError **error);
void thread_table_free(ThreadTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThreadTable, thread_table_free)

/* NULL if the table lacks that block. */
const ThreadPasses *thread_table_passes(const ThreadTable *table, guint64 block, guint thread);
