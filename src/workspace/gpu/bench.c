/* bench.c - repeated timings on a GPU. */
#include "workspace/gpu.h"

#include "workspace/gpu/stage.h"

enum {
    WARM_UP_RUNS = 3,
    LEAST_RUNS = 5,
    MOST_RUNS = 101,
    TIME_ALLOWED_MS = 200, /* for warming up, and again for the runs past the least */
    COPY_SIZE = 512 << 20,
};

/* Every run must start from the inputs, or a kernel that works in place would see other data each
 * time. So the GPU keeps a spare of each input that the kernel may overwrite. */
static gboolean keep_spares(const Stage *stage, GpuAddress *spares, GError **error) {
    for (guint index = 0; index < stage->launch->buffers->len; index++) {
        const Buffer *buffer = launch_buffer(stage->launch, index);
        gsize size = array_size(buffer->before);
        if (!buffer->is_input && stage->addresses[index] &&
            array_count_defined(buffer->before) > 0 &&
            !(gpu_allocate(size, &spares[index], error) &&
              gpu_copy(spares[index], stage->addresses[index], size, NULL, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean run_once(const Stage *stage, const GpuAddress *spares, double *ms, GError **error) {
    for (guint index = 0; index < stage->launch->buffers->len; index++)
        if (spares[index] &&
            !gpu_copy(stage->addresses[index], spares[index],
                      array_size(launch_buffer(stage->launch, index)->before), NULL, error))
            return FALSE;
    return gpu_launch(&stage->gpu, ms, NULL, error);
}

static int by_time(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static Timing summarise(double *times, int runs) {
    qsort(times, runs, sizeof *times, by_time);
    return (Timing){.median = (times[(runs - 1) / 2] + times[runs / 2]) / 2,
                    .least = times[0],
                    .most = times[runs - 1],
                    .low = times[runs / 4],
                    .high = times[runs - 1 - runs / 4],
                    .runs = runs};
}

static gboolean repeat(const Stage *stage, const GpuAddress *spares, Timing *timing,
                       GError **error) {
    double times[MOST_RUNS], spent = 0;
    for (int run = 0; run < WARM_UP_RUNS && spent < TIME_ALLOWED_MS; run++) {
        if (!run_once(stage, spares, &times[0], error))
            return FALSE;
        spent += times[0];
    }
    int runs = 0;
    for (spent = 0; runs < LEAST_RUNS || (runs < MOST_RUNS && spent < TIME_ALLOWED_MS); runs++) {
        if (!run_once(stage, spares, &times[runs], error))
            return FALSE;
        spent += times[runs];
    }
    *timing = summarise(times, runs);
    return TRUE;
}

gboolean launch_bench(Launch *launch, int device, Timing *timing, GError **error) {
    g_autoptr(Stage) stage = stage_new(launch, device, NULL, NULL, error);
    g_autofree GpuAddress *spares = g_new0(GpuAddress, launch->buffers->len);
    gboolean timed =
        stage && keep_spares(stage, spares, error) && repeat(stage, spares, timing, error);
    for (guint index = 0; index < launch->buffers->len; index++)
        gpu_free(spares[index]);
    return timed;
}

gboolean gpu_copy_rate(int device, double *gbps, GError **error) {
    static int measured_device = -1;
    static double measured_gbps;
    if (device != measured_device) {
        GpuAddress both = 0;
        if (!gpu_open(device, NULL, error))
            return FALSE;
        guint64 size = MIN(COPY_SIZE, gpu_info(device, NULL)->memory / 8);
        double times[LEAST_RUNS];
        gboolean timed = gpu_allocate(2 * size, &both, error);
        for (int run = 0; timed && run < LEAST_RUNS; run++)
            timed = gpu_copy(both, both + size, size, &times[run], error);
        gpu_free(both);
        if (!timed)
            return FALSE;
        measured_gbps = 2.0 * size / summarise(times, LEAST_RUNS).median / 1e6;
        measured_device = device;
    }
    *gbps = measured_gbps;
    return TRUE;
}
