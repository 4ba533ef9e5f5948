/* threads.h - which thread touched which element, as text and JSON. */
#pragma once
#include "analysis/thread_table.h"
#include "view/choice.h"
#include "view/json.h"
#include "view/screen.h"

typedef struct {
    gboolean all;         /* every thread of the blocks drawn, and more passes */
    gint64 block, thread; /* to include, or NOT_CHOSEN */
    gint64 element;       /* that was asked about, or NOT_CHOSEN */
    gint64 pass;          /* in which that thread touched it, from 0; or NOT_CHOSEN */
} ThreadsChoice;

const char *threads_verb(int kind); /* "read", "wrote"; for ANY_ACCESS, "touched" */

/* The table that threads_show needs. */
ThreadTable *threads_table_for(const Subject *subject, const ThreadPattern *pattern,
                               const ThreadsChoice *choice, GError **error);
void threads_show(Screen *screen, const Subject *subject, const ThreadMap *map,
                  const ThreadPattern *pattern, const ThreadTable *table,
                  const ThreadsChoice *choice, GString *next);
void threads_to_json(json_t *object, const Subject *subject, const ThreadMap *map,
                     const ThreadPattern *pattern, const ThreadTable *table,
                     const ThreadsChoice *choice);
