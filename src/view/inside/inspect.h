/* inspect.h - what a launch computed, as text and JSON: partials, shuffles, shared and threads.
 * Each *_show draws facts that are not empty, and adds what to look at next to `next` (see
 * text.h). Each *_to_json adds its fields to `object`. */
#pragma once
#include "analysis/partials.h"
#include "analysis/shared.h"
#include "analysis/shuffles.h"
#include "analysis/thread_table.h"
#include "view/numbers.h"

enum {
    NOT_CHOSEN = -1
};

/* The blocks that get a row (guint64, rising): those to give partials_find. */
GArray *partials_rows(guint64 blocks, gint64 chosen, gboolean all);
void partials_show(Screen *screen, const Subject *subject, const Partials *partials,
                   const PartialOutput *output, gint64 chosen, GString *next);
void partials_to_json(json_t *object, const Partials *partials, const PartialOutput *output);

typedef struct {
    gboolean all;        /* every lane, and every round unless one is chosen */
    gint64 round, stage; /* from 0, or NOT_CHOSEN */
    const char *warp;    /* the options that led to this warp, for suggestions: " block=3" */
} ShufflesChoice;

void shuffles_show(Screen *screen, const Subject *subject, const Shuffles *shuffles,
                   const ShufflesChoice *choice, GString *next);
void shuffles_to_json(json_t *object, const Shuffles *shuffles, const ShufflesChoice *choice);

typedef struct {
    gboolean all;      /* every element */
    gint64 array;      /* its index, or NOT_CHOSEN */
    gint64 moment;     /* its number, or NOT_CHOSEN */
    guint from;        /* the first element drawn */
    const char *block; /* as ShufflesChoice.warp */
} SharedChoice;

void shared_show(Screen *screen, const Subject *subject, const SharedHistory *history,
                 const SharedChoice *choice, GString *next);
void shared_to_json(json_t *object, const SharedHistory *history, const SharedChoice *choice);

typedef struct {
    gboolean all;         /* every thread of the blocks drawn, and more passes */
    gint64 block, thread; /* to include, or NOT_CHOSEN */
    gint64 element;       /* that was asked about, or NOT_CHOSEN */
    gint64 pass;          /* in which that thread touched it, from 0; or NOT_CHOSEN */
} ThreadsChoice;

/* The table that threads_show needs. */
ThreadTable *threads_table_for(const Subject *subject, const ThreadPattern *pattern,
                               const ThreadsChoice *choice, GError **error);
void threads_show(Screen *screen, const Subject *subject, const ThreadMap *map,
                  const ThreadPattern *pattern, const ThreadTable *table,
                  const ThreadsChoice *choice, GString *next);
void threads_to_json(json_t *object, const Subject *subject, const ThreadMap *map,
                     const ThreadPattern *pattern, const ThreadTable *table,
                     const ThreadsChoice *choice);
