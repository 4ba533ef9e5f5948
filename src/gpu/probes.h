/* probes.h - PTX rewritten so that the hardware records what it does, and the records as events. */
#pragma once
#include "trace/events.h"

/* The variable that probed PTX gains. The host fills it in before a launch. */
#define PROBE_CONTROL "cutor_probe"

typedef struct {
    guint64 address;  /* of the 64-bit words that records go to */
    guint64 capacity; /* in words */
    guint64 first_block, last_block;
    guint64 used; /* words asked for; records past the capacity are lost */
} ProbeControl;

/* A record is one thread's: its block, then thread << 32 | probe, then a word per operand. */
enum {
    PROBE_HEADER_WORDS = 2
};

/* A sync probe's operands. Only a shuffle has the last two. */
enum {
    PROBE_RECEIVED,
    PROBE_SENT,
    PROBE_MASK,
    PROBE_ARGUMENT,
    PROBE_CLAMP,
    PROBE_SHUFFLE_OPERANDS
};

typedef enum {
    PROBE_SYNC,  /* a shuffle, a vote or their like */
    PROBE_WRITE, /* a global store or atomic: its operands are the address, then the values */
    PROBE_STEP,  /* arithmetic on what a shuffle gave: the results, then the sources */
} ProbeKind;

enum {
    PROBE_MOST_OPERANDS = 5
};

typedef struct {
    const Site *site;
    ProbeKind kind;
    SyncKind sync;
    const PtxOperand *operands[PROBE_MOST_OPERANDS];
    guint operand_count, result_count; /* the results come first */
} Probe;

/* The Probes, in the order of the text, for what `observer` has hooks for. */
GArray *probes_choose(const LaunchInfo *launch, const Observer *observer);

/* The module's text with those probes in it. */
char *probes_insert(const PtxModule *module, const GArray *probes, GError **error);

/* What one block records under probes_for_timeline, at its index in ProbeControl.address, which
 * must start as zeros. Times are the GPU's, in nanoseconds. */
typedef struct {
    guint64 start, end, sm;
} BlockTimes;

char *probes_for_timeline(const PtxModule *module, const PtxFunction *kernel);

/* Where a region lay on the GPU. */
typedef struct {
    const Region *region;
    guint64 address;
} Placement;

typedef struct {
    const LaunchInfo *launch;
    const GArray *probes;
    const GArray *placements; /* Placement */
    const guint64 *words;
    guint64 word_count;
    const guint64 *blocks; /* rising; with block_count 0, all */
    guint block_count;
} Recording;

/* Tells the observer of the records, as one ordered pass in which a block's warps come one after
 * the other. Fails if a stray store of the kernel's has damaged them. */
gboolean recording_play(const Recording *recording, Observer *observer, GError **error);
