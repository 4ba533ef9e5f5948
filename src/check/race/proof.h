/* proof.h - a quick proof, on all cores at once, that a launch has no race.
 * It knows only barriers and whole-warp syncs, and names nothing: at the first thing that it cannot
 * show to be safe it sets `failed`, and the detector has the last word. */
#pragma once
#include "trace/events.h"

typedef struct Proof Proof;
typedef struct Prover Prover; /* one worker's part; begins with a TRUE gboolean */

Proof *proof_new(const LaunchInfo *launch, gint *failed);
void proof_free(Proof *proof);

Prover *proof_block_begin(Proof *proof, guint worker);
void proof_block_end(Prover *prover);
void proof_access(Prover *prover, const AccessEvent *event);
void proof_barrier(Prover *prover, const BarrierEvent *event);
void proof_sync(Prover *prover, const SyncEvent *event);
