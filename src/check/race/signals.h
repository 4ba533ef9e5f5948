/* signals.h - order that threads build themselves, from a fence and an atomic or a flag. */
#pragma once
#include "check/flow.h"
#include "check/race/order.h"

typedef struct Signals Signals;

Signals *signals_new(void);
void signals_free(Signals *signals);

void signals_barrier(BlockOrder *order);
void signals_sync(BlockOrder *order, const WarpEvent *at);
void signals_fence(BlockOrder *order, const WarpEvent *at, MemoryScope widest);

/* An atomic, volatile or ordered access, after it has been checked. */
void signals_access(BlockOrder *order, const AccessEvent *event, ValueUse use);

/* Has `thread` had a signal that was sent after `earlier`? A plain access needs a fence between
 * itself and the signal, and a `strong` one does not. */
gboolean signals_order(const BlockOrder *order, Moment earlier, gboolean strong, guint thread);

/* The most that any thread of the block has made of a flag or counter. */
ValueUse signals_use(const BlockOrder *order);
/* Is this the word that `thread` has waited for? */
gboolean signals_awaited(const BlockOrder *order, guint thread, const Region *region,
                         guint64 offset);
/* Is this the word whose atomic's result a thread of the block has tested last? */
gboolean signals_counted(const BlockOrder *order, const Region *region, guint64 offset);
/* Has a signal been sent after `earlier`, behind a fence that is wide enough to reach here? */
gboolean signals_fenced(const BlockOrder *order, Moment earlier);
