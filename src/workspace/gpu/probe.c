/* probe.c - runs a launch on its GPU once more, with probes. Timed runs never carry them. */
#include "workspace/gpu.h"

#include "base/error.h"
#include "gpu/probes.h"
#include "workspace/gpu/outline.h"
#include "workspace/gpu/stage.h"

enum {
    FIRST_WORDS = 1 << 20, /* room for records; if that was too little, the run is repeated */
    MOST_WORDS = 32 << 20,
    WORDS_PER_MIB = (1 << 20) / sizeof(guint64),
};

/* Runs the stage with control->capacity zeroed words to record in, and updates control->used.
 * Gives the first `wanted` words, or with 0 those that were used, as far as there was room. */
static guint64 *run_probed(Stage *stage, ProbeControl *control, guint64 wanted, GError **error) {
    guint64 size = control->capacity * sizeof(guint64);
    GpuAddress variable;
    control->address = control->used = 0;
    gboolean ran = gpu_find_variable(stage->ptx, PROBE_CONTROL, &variable, error) &&
                   gpu_allocate(size, &control->address, error) &&
                   gpu_fill(control->address, 0, size, error) &&
                   gpu_write(variable, control, sizeof *control, error) &&
                   gpu_launch(&stage->gpu, NULL, NULL, error) &&
                   gpu_read(&control->used, variable + offsetof(ProbeControl, used),
                            sizeof control->used, error);
    guint64 count = MIN(wanted ? wanted : control->used, control->capacity);
    g_autofree guint64 *words = g_new(guint64, count + 1);
    ran = ran && gpu_read(words, control->address, count * sizeof(guint64), error);
    gpu_free(control->address);
    return ran ? g_steal_pointer(&words) : NULL;
}

static guint64 *record(Stage *stage, ProbeControl *control, GError **error) {
    for (control->capacity = FIRST_WORDS;; control->capacity = MIN(2 * control->used, MOST_WORDS)) {
        g_autofree guint64 *words = run_probed(stage, control, 0, error);
        if (!words || control->used <= control->capacity)
            return g_steal_pointer(&words);
        if (control->used > MOST_WORDS) {
            fail(error, CUTOR_ERROR_MEMORY, "the probes would record %s MiB, and %d is their limit",
                 COUNT(control->used / WORDS_PER_MIB), MOST_WORDS / WORDS_PER_MIB);
            return NULL;
        }
        if (!stage_fill(stage, POISON, error))
            return NULL;
    }
}

static GArray *placements_of(const Stage *stage, const Replay *replay) {
    GArray *placements = g_array_new(FALSE, FALSE, sizeof(Placement));
    for (guint index = 0; index < replay->regions->len; index++) {
        Placement placement = {replay->regions->pdata[index], stage->addresses[index]};
        if (placement.region && placement.address)
            g_array_append_val(placements, placement);
    }
    return placements;
}

gboolean launch_probe(Launch *launch, Observer *observer, const guint64 *blocks, guint block_count,
                      GError **error) {
    g_autoptr(Outline) outline = outline_new(launch, error);
    if (!outline)
        return FALSE;
    g_autoptr(GArray) probes = probes_choose(&outline->info, observer);
    g_autofree char *ptx = probes_insert(outline->replay->ptx, probes, error);
    g_autoptr(Stage) stage = ptx ? stage_new(launch, launch->device, ptx, NULL, error) : NULL;
    ProbeControl control = {.first_block = block_count ? blocks[0] : 0,
                            .last_block = block_count ? blocks[block_count - 1] : G_MAXUINT64};
    g_autofree guint64 *words = stage ? record(stage, &control, error) : NULL;
    if (!words)
        return FALSE;
    g_autoptr(GArray) placements = placements_of(stage, outline->replay);
    Recording recording = {.launch = &outline->info,
                           .probes = probes,
                           .placements = placements,
                           .words = words,
                           .word_count = control.used,
                           .blocks = blocks,
                           .block_count = block_count};
    return recording_play(&recording, observer, error);
}

static Timeline *timeline_of(const BlockTimes *times, guint64 blocks, const GpuInfo *gpu) {
    guint64 origin = G_MAXUINT64;
    for (guint64 block = 0; block < blocks; block++)
        origin = MIN(origin, times[block].start);
    Timeline *timeline = timeline_new(blocks, gpu->sm_count);
    timeline->gpu = g_intern_string(gpu->name);
    timeline->recorded = TRUE;
    for (guint64 block = 0; block < blocks; block++) {
        const BlockTimes *ran = &times[block];
        /* A stray store may have hit the records, so an SM's number is not trusted. */
        timeline->spans[block] = (BlockSpan){.sm = MIN(ran->sm, 2ull * gpu->sm_count),
                                             .start = (ran->start - origin) / 1e3,
                                             .end = (MAX(ran->start, ran->end) - origin) / 1e3};
    }
    timeline_finish(timeline);
    return timeline;
}

Timeline *launch_timeline(Launch *launch, GError **error) {
    guint64 blocks = dim3_volume(launch->grid);
    if (!timeline_can_hold(blocks, error))
        return NULL;
    PtxModule *module;
    const PtxFunction *function = kernel_build(launch->kernel, COMPILE_OPTIMISED, &module, error);
    g_autofree char *ptx = function ? probes_for_timeline(module, function) : NULL;
    g_autoptr(Stage) stage = ptx ? stage_new(launch, launch->device, ptx, NULL, error) : NULL;
    /* The first run of new code waits for its instructions, so the second is the one shown. */
    ProbeControl control = {.capacity = blocks * sizeof(BlockTimes) / sizeof(guint64)};
    g_autofree guint64 *first = stage ? run_probed(stage, &control, 0, error) : NULL;
    if (!first || !stage_fill(stage, POISON, error))
        return NULL;
    g_autofree guint64 *words = run_probed(stage, &control, control.capacity, error);
    return words ? timeline_of((const BlockTimes *)words, blocks, gpu_info(launch->device, NULL))
                 : NULL;
}
