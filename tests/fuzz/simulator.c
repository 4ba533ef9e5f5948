/* simulator.c - the text as PTX, whose first kernel is launched checked, unchecked and literally.
 * Every 8-byte parameter gets a small array, and every other one a small number. */
#include "targets.h"

#include "check/check.h"
#include "sim/sim.h"

enum {
    ARRAY_SIZE = 4096,
    SMALL_NUMBER = 40,
    BUDGET = 20000,
    LARGEST_PARAMETER = 4096,
};

static void *make_argument(SimMemory *memory, const PtxVariable *parameter) {
    guint64 *bytes = g_malloc0(parameter->size + sizeof *bytes);
    Region *array = parameter->size == sizeof *bytes
                        ? sim_memory_allocate(memory, "array", ARRAY_SIZE, NULL)
                        : NULL;
    if (array)
        region_define(array, 0, ARRAY_SIZE / 2);
    *bytes = array ? array->address : SMALL_NUMBER;
    return bytes;
}

static void ignore_step(void *state G_GNUC_UNUSED, const StepEvent *step G_GNUC_UNUSED) {
}

static void run(SimModule *module, SimLaunch launch) {
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(Checks) checks = checks_new(&(CheckOptions){.unchecked = launch.unchecked}, findings);
    Observer stepper = {.before_step = ignore_step}, *steppers[] = {&stepper};
    launch.observer_count = G_N_ELEMENTS(steppers);
    launch.observers = launch.literal ? steppers : checks_observers(checks, &launch.observer_count);
    g_auto(SimResult) result = {0};
    sim_launch(module, &launch, &result, NULL);
}

static void launch_kernel(PtxModule *ptx, const PtxFunction *kernel) {
    g_autoptr(SimMemory) memory = sim_memory_new();
    g_autoptr(SimModule) module = sim_module_new(memory, ptx, NULL);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    for (guint k = 0; module && k < kernel->parameter_count; k++) {
        if (kernel->parameters[k]->size > LARGEST_PARAMETER)
            return;
        g_ptr_array_add(arguments, make_argument(memory, kernel->parameters[k]));
    }
    SimLaunch launch = {.kernel = kernel,
                        .grid = {2, 1, 1},
                        .block = {SMALL_NUMBER, 1, 1},
                        .arguments = (const void *const *)arguments->pdata,
                        .dynamic_shared_size = 256,
                        .jobs = 1,
                        .budget = BUDGET};
    for (int way = 0; module && way < 3; way++) {
        launch.unchecked = way == 1;
        launch.literal = way == 2;
        run(module, launch);
    }
}

void fuzz_simulator(const char *text, size_t size G_GNUC_UNUSED) {
    g_autoptr(PtxModule) ptx = ptx_parse(text, NULL);
    for (guint k = 0; ptx && k < ptx->functions->len; k++) {
        const PtxFunction *function = ptx->functions->pdata[k];
        if (function->is_kernel && function->has_body) {
            launch_kernel(ptx, function);
            return;
        }
    }
}
