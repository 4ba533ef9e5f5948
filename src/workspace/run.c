/* run.c - which device runs a launch, and on which build.
 * The simulator runs the faithful build under every check, or the optimised one without. A GPU
 * hides most mistakes and cannot be stopped in an endless loop, so a launch is checked on the
 * simulator before it goes there: all of it if that is quick, else its first, middle and last
 * blocks. */
#include "base/error.h"
#include "check/check.h"
#include "workspace/bind/binding.h"
#include "workspace/gpu.h"
#include "workspace/replay.h"
#include "workspace/syntax.h"

#include <string.h>

enum {
    SAMPLE_BLOCKS = 4,
    WHOLE_CHECK_STEPS = 150000, /* a few milliseconds */
};

static gboolean has_gpu(int device, GError **error) {
    g_autoptr(GError) absence = NULL;
    if (gpu_count(&absence) == 0)
        return fail(error, absence->code,
                    "there is no GPU %d to use: %s\ntry: --device sim · cutor doctor", device,
                    absence->message);
    return gpu_info(device, error) != NULL;
}

gboolean device_parse(const char *text, int *device, GError **error) {
    guint64 number = 0;
    if (g_ascii_strcasecmp(text, "auto") == 0)
        *device = DEVICE_AUTO;
    else if (g_ascii_strcasecmp(text, "sim") == 0 || g_ascii_strcasecmp(text, "simulator") == 0)
        *device = DEVICE_SIM;
    else if (g_ascii_strcasecmp(text, "gpu") != 0 &&
             !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &number, NULL))
        return fail(error, CUTOR_ERROR_INPUT,
                    "a device is auto, sim, gpu or a GPU's number, not `%s`", text);
    else if (!has_gpu((int)number, error))
        return FALSE;
    else
        *device = (int)number;
    return TRUE;
}

int settings_device(Settings *settings) {
    if (settings->device == DEVICE_AUTO)
        settings->device = gpu_count(NULL) > 0 ? 0 : DEVICE_SIM;
    return settings->device;
}

gboolean launch_refuse(Launch *launch, guint static_shared_size) {
    const Kernel *kernel = launch->kernel;
    const PtxFunction *function = kernel_build(launch->kernel, COMPILE_FAITHFUL, NULL, NULL);
    SimLaunch shape = replay_shape(launch, function, &(SimLaunch){0});
    g_autofree char *refusal = function ? sim_refusal(&shape, static_shared_size) : NULL;
    if (!refusal)
        return FALSE;
    if (g_str_has_suffix(refusal, "."))
        refusal[strlen(refusal) - 1] = '\0';
    Finding *finding =
        finding_new(FINDING_LAUNCH, "%s was not launched: %s", kernel->name, refusal);
    finding_set(&finding->kernel, "%s", kernel->name);
    finding_add_place(finding, kernel->source->path, kernel->scan ? kernel->scan->first_line : 0,
                      "%s", "");
    if (dim3_volume(launch->block) > SIM_THREADS_PER_BLOCK)
        finding_set(&finding->advice, "more blocks of fewer threads, such as block=%s",
                    launch->block.y > 1 ? "16,16" : "256");
    else if (dim3_volume(launch->grid) == 0)
        finding_set(&finding->advice, "round the grid up: (n + 255) / 256, not n / 256");
    findings_add(launch->findings, finding);
    return TRUE;
}

static gboolean mentions(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, name)); at++)
        if ((at == text || !is_name_char(at[-1])) && at[strlen(name)] == '[')
            return TRUE;
    return FALSE;
}

/* A finding speaks as the kernel does; the student may know the array by another name. */
static void add_workspace_names(const Launch *launch) {
    for (guint i = 0; i < launch->findings->items->len; i++) {
        Finding *finding = launch->findings->items->pdata[i];
        for (guint k = 0; k < launch->buffers->len; k++) {
            const Buffer *buffer = launch_buffer(launch, k);
            if (g_str_equal(buffer->name, buffer->label) ||
                !mentions(finding->message, buffer->label))
                continue;
            g_autofree char *message = g_steal_pointer(&finding->message);
            finding_set(&finding->message, "%s (%s is the array %s)", message, buffer->label,
                        buffer->name);
        }
    }
}

/* Runs on the simulator, with `how`'s blocks, and adds what is found to `findings`. */
static gboolean run_observed(Replay *replay, SimLaunch how, Findings *findings, GError **error) {
    const Launch *launch = replay->launch;
    g_autoptr(GPtrArray) left_over = g_ptr_array_new();
    for (guint i = 0; i < launch->buffers->len; i++)
        if (launch_buffer(launch, i)->left_over)
            g_ptr_array_add(left_over, replay->regions->pdata[i]);
    CheckOptions options = {.unchecked = !launch->settings.check,
                            .left_over = (const Region *const *)left_over->pdata,
                            .left_over_count = left_over->len};
    g_autoptr(Checks) checks = checks_new(&options, findings);
    guint count;
    Observer *const *checkers = checks_observers(checks, &count);
    g_autofree Observer **observers = g_new(Observer *, count + how.observer_count);
    for (guint i = 0; i < count + how.observer_count; i++)
        observers[i] = i < count ? checkers[i] : how.observers[i - count];
    how.observers = observers;
    how.observer_count += count;
    how.unchecked = options.unchecked;
    return replay_run(replay, &how, error);
}

static gboolean run_on_simulator(Launch *launch, Replay *replay, GError **error) {
    if (!run_observed(replay, (SimLaunch){0}, launch->findings, error))
        return FALSE;
    const SimResult *result = &replay->result;
    launch->ran = TRUE;
    launch->end = result->end;
    launch->ms = result->ms;
    launch->output = g_strdup(result->output ? result->output->str : "");
    launch->output_dropped = result->output_dropped;
    launch->blocks_checked = launch->settings.check ? dim3_volume(launch->grid) : 0;
    launch->blocks_independent = result->blocks_independent;
    for (guint i = 0; result->end != SIM_HUNG && i < launch->buffers->len; i++)
        launch_buffer(launch, i)->after = replay_take(replay, i);
    return TRUE;
}

/* Blocks that may wait for each other cannot run alone, so there the sample is the first two. */
typedef struct {
    Observer observer;
    guint wanted, ended;
} Sampler;

static void sampler_begin(Observer *self, const LaunchInfo *launch) {
    ((Sampler *)self)->wanted = launch->synchronises ? 2 : SAMPLE_BLOCKS;
}

static void sampler_count(void *state) {
    Sampler *sampler = state;
    if (++sampler->ended == sampler->wanted && sampler->wanted < SAMPLE_BLOCKS)
        g_atomic_int_set(&sampler->observer.enough, TRUE);
}

static gboolean check_before_gpu(Launch *launch, Replay *replay, GError **error) {
    guint64 blocks = dim3_volume(launch->grid);
    const guint64 sample[SAMPLE_BLOCKS] = {0, 1, blocks / 2, blocks - 1};
    g_autoptr(Replay) whole = NULL;
    if (blocks > SAMPLE_BLOCKS) {
        g_autoptr(Findings) found = findings_new();
        Sampler sampler = {.observer = {.pass_begin = sampler_begin, .block_end = sampler_count}};
        SimLaunch some = {.observers = (Observer *[]){&sampler.observer},
                          .observer_count = 1,
                          .watched = sample,
                          .watched_count = SAMPLE_BLOCKS,
                          .only_watched = TRUE};
        if (!run_observed(replay, some, found, error))
            return FALSE;
        double steps = (double)replay->result.steps / (double)MAX(replay->result.blocks_run, 1);
        SimEnd end = replay->result.end == SIM_STOPPED ? SIM_FINISHED : replay->result.end;
        if (steps * (double)blocks > WHOLE_CHECK_STEPS || end != SIM_FINISHED) {
            findings_merge(launch->findings, found);
            launch->blocks_checked = sampler.wanted;
            launch->end = end;
            return TRUE;
        }
        if (!(replay = whole = replay_new(launch, COMPILE_FAITHFUL, error)))
            return FALSE;
    }
    if (!run_observed(replay, (SimLaunch){0}, launch->findings, error))
        return FALSE;
    launch->blocks_checked = blocks;
    launch->blocks_independent = replay->result.blocks_independent;
    launch->end = replay->result.end;
    return TRUE;
}

static gboolean run_on_device(Launch *launch, GError **error) {
    int device = settings_device(&launch->settings);
    if (launch_is_refused(launch) || launch_refuse(launch, 0))
        return TRUE;
    if (device != DEVICE_SIM && !launch->settings.check)
        return launch_run_on_gpu(launch, device, error);

    g_autoptr(Replay) replay = replay_new(launch, launch->build, error);
    SimKernelInfo info;
    if (!replay || !sim_kernel_info(replay->module, replay->function, &info, error)) {
        if (device != DEVICE_SIM && replay)
            g_prefix_error(error, "only check=off can send this to the GPU, since ");
        return FALSE;
    }
    if (launch_refuse(launch, info.shared_size))
        return TRUE;
    if (device == DEVICE_SIM)
        return run_on_simulator(launch, replay, error);
    return check_before_gpu(launch, replay, error) &&
           (launch_has_errors(launch) || launch_run_on_gpu(launch, device, error));
}

gboolean launch_run(Launch *launch, GError **error) {
    launch->build = launch->settings.check ? COMPILE_FAITHFUL : COMPILE_OPTIMISED;
    if (!run_on_device(launch, error))
        return FALSE;
    if (launch->device == DEVICE_SIM) {
        launch->device_name = g_strdup("simulator");
        launch->capability = SIM_COMPUTE_CAPABILITY;
    }
    if (!launch->output)
        launch->output = g_strdup("");
    for (guint i = 0; i < launch->buffers->len; i++) {
        Buffer *buffer = launch_buffer(launch, i);
        if (!buffer->after)
            buffer->after = array_ref(buffer->before);
    }
    add_workspace_names(launch);
    return TRUE;
}
