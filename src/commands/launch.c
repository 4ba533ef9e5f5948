/* launch.c - launch, again and device. */
#include "commands/launch.h"

#include "base/error.h"
#include "commands/kernel.h"
#include "commands/options.h"
#include "gpu/gpu.h"
#include "workspace/bind.h"
#include "workspace/syntax.h"

#include <string.h>

static guint error_kinds(const Launch *launch) {
    guint kinds = launch->findings->dropped_error ? 1u << FINDING_KIND_COUNT : 0;
    for (guint i = 0; i < launch->findings->items->len; i++) {
        const Finding *finding = launch->findings->items->pdata[i];
        kinds |= (guint)(finding->severity == SEVERITY_ERROR) << finding->kind;
    }
    return kinds;
}

static void conclude(Call *call, Launch *launch, const char *what) {
    workspace_commit(call->workspace, launch, what);
    report_launch(call, launch);
    call->failed = launch_has_errors(launch) || !launch_passed(launch);
    call->session->unexcused = error_kinds(launch);
}

/* Takes the launch, which is NULL if it could not be bound. */
static gboolean perform(Call *call, Launch *bound, GError **error) {
    g_autoptr(Launch) launch = bound;
    if (!launch)
        return FALSE;
    report_source_news(call, launch->kernel->source);
    screen_flush(call->screen);
    if (!launch_run(launch, error) || !launch_verify(launch, error)) {
        if (g_error_matches(*error, CUTOR_ERROR, CUTOR_ERROR_INTERRUPTED))
            g_prefix_error(error, "the launch changed nothing, since it was ");
        return FALSE;
    }
    g_autofree char *line = call_line(call);
    conclude(call, launch, line);
    return TRUE;
}

static gboolean cmd_launch(Call *call, GError **error) {
    return perform(call, launch_bind(call->workspace, call->text, error), error);
}

static gboolean cmd_again(Call *call, GError **error) {
    const Launch *earlier = workspace_attempt(call->workspace);
    if (!earlier)
        return workspace_last(call->workspace, error) != NULL;
    return perform(call, launch_bind_again(call->workspace, earlier, call->text, error), error);
}

void session_inspect(Session *session, Launch *launch) {
    g_autoptr(json_t) result = json_object();
    Call call = {.session = session,
                 .workspace = session->workspace,
                 .screen = session->screen,
                 .json = result,
                 .wants_json = session->on_result != NULL};
    conclude(&call, launch, "the program's launch");
    session_conclude(session, "launch", &call);
}

/* The launch's failure is taken back once each of its kinds of error has been expected. */
static void excuse(Session *session, FindingKind kind) {
    if (session->unexcused != 1u << kind) {
        session->unexcused &= ~(1u << kind);
        return;
    }
    session->unexcused = 0;
    if (--session->failures == 0 && session->status == STATUS_FAILED)
        session->status = STATUS_OK;
}

static char *kinds_found(const Findings *findings) {
    GString *text = g_string_new(NULL);
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (findings_find(findings, kind))
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", finding_kind_names[kind]);
    return g_string_free(text, FALSE);
}

static gboolean refuse_kind(const char *typed, GError **error) {
    const char *nearest = word_nearest(typed, finding_kind_names);
    g_autofree char *all = g_strjoinv(", ", (char **)finding_kind_names);
    return nearest ? fail(error, CUTOR_ERROR_INPUT, "there is no finding %s; did you mean %s?",
                          typed, nearest)
                   : fail(error, CUTOR_ERROR_INPUT, "name a kind of finding: %s", all);
}

gboolean expect_finding(Call *call, const char *name, GError **error) {
    FindingKind kind = 0;
    if (name && !finding_kind_from_name(name, &kind))
        return refuse_kind(name, error);
    const Launch *launch = workspace_attempt(call->workspace);
    if (!launch)
        return workspace_last(call->workspace, error) != NULL;
    g_autofree char *found = kinds_found(launch->findings);
    call->failed = name ? !findings_find(launch->findings, kind) : *found != '\0';
    json_object_set_new(call->json, "passed", json_boolean(!call->failed));
    screen_label(call->screen, call->failed ? ROLE_BAD : ROLE_GOOD,
                 call->failed ? "FAILED" : "PASSED");
    if (!name)
        screen_line(call->screen, ROLE_PLAIN, "findings of %s: %s", launch->kernel->name,
                    *found ? found : "none");
    else
        screen_line(call->screen, ROLE_PLAIN, "%s had %s finding of the kind %s%s%s",
                    launch->kernel->name, call->failed ? "no" : "a", finding_kind_names[kind],
                    call->failed && *found ? ", only " : "", call->failed ? found : "");
    if (name && !call->failed)
        excuse(call->session, kind);
    return TRUE;
}

char *device_sentence(Settings *settings) {
    int device = settings_device(settings);
    const GpuInfo *gpu = device == DEVICE_SIM ? NULL : gpu_info(device, NULL);
    if (gpu)
        return g_strdup_printf("Kernels run on GPU %d, %s (sm_%d%d).", device, gpu->name,
                               gpu->major, gpu->minor);
    g_autoptr(GError) absence = NULL;
    if (gpu_count(&absence) > 0)
        return g_strdup_printf("Kernels run on the simulator (sm_%d).", SIM_COMPUTE_CAPABILITY);
    gboolean has_remedy = g_error_matches(absence, CUTOR_ERROR, CUTOR_ERROR_DEVICE);
    return g_strdup_printf("No %sGPU found, so kernels run on the simulator (sm_%d).%s%s",
                           has_remedy ? "usable " : "", SIM_COMPUTE_CAPABILITY,
                           has_remedy ? "\n" : "", has_remedy ? absence->message : "");
}

static void list_device(Call *call, int device, const GpuInfo *info, json_t *list) {
    g_autofree char *key = device == DEVICE_SIM ? g_strdup("sim") : g_strdup_printf("%d", device);
    gboolean chosen = device == settings_device(workspace_settings(call->workspace));
    json_t *json =
        json_pack("{s:s, s:o, s:i, s:i}", "id", key, "device", json_from_text(info->name),
                  "capability", info->major * 10 + info->minor, "sms", info->sm_count);
    if (chosen)
        json_object_update(call->json, json);
    json_array_append_new(list, json);
    screen_label(call->screen, chosen ? ROLE_STRONG : ROLE_DIM, key);
    screen_put(call->screen, ROLE_PLAIN, "%s, compute capability %d.%d, %d SMs of %s threads",
               info->name, info->major, info->minor, info->sm_count, COUNT(info->threads_per_sm));
    if (info->memory > 0)
        screen_put(call->screen, ROLE_PLAIN, ", %s", number_bytes(info->memory).text);
    screen_end(call->screen);
}

static gboolean cmd_device(Call *call, GError **error) {
    static const GpuInfo simulator = {.name = "simulator",
                                      .major = SIM_COMPUTE_CAPABILITY / 10,
                                      .minor = SIM_COMPUTE_CAPABILITY % 10,
                                      .sm_count = SIM_SM_COUNT,
                                      .threads_per_sm = SIM_THREADS_PER_SM};
    g_autoptr(Options) options = options_parse(call, 1, error);
    Settings *settings = workspace_settings(call->workspace), wanted = *settings;
    if (!options || !options_switch(options, "check", &wanted.check, error) ||
        (options_word(options, 0) &&
         !device_parse(options_word(options, 0), &wanted.device, error)))
        return FALSE;
    *settings = wanted;
    g_autofree char *sentence = device_sentence(settings);
    screen_paragraph(call->screen, ROLE_PLAIN, 2, "%s%s", sentence,
                     settings->check ? "" : " Checks are off.");
    json_t *list = json_array();
    list_device(call, DEVICE_SIM, &simulator, list);
    for (int device = 0; device < gpu_count(NULL); device++)
        list_device(call, device, gpu_info(device, NULL), list);
    json_object_update_new(call->json,
                           json_pack("{s:b, s:o}", "check", settings->check, "devices", list));
    return TRUE;
}

static void complete_parameters(Workspace *workspace, const char *kernel, const char *before,
                                GPtrArray *words) {
    g_autofree char *name = g_strndup(kernel, strcspn(kernel, " <("));
    const Source *source = workspace_peek_source(workspace, name);
    const ScanKernel *scan = source ? source_find_scan(source, name) : NULL;
    if (g_str_has_suffix(before, "like="))
        complete_kernels(workspace, "", words);
    else if (g_str_has_suffix(before, "=") || strstr(before, "<<<"))
        complete_names(workspace, before, words);
    else
        for (guint i = 0; scan && i < scan->parameters->len; i++)
            g_ptr_array_add(
                words,
                g_strconcat(g_array_index(scan->parameters, ScanParameter, i).name, "=", NULL));
}

static void complete_launch(Workspace *workspace, const char *before, GPtrArray *words) {
    complete_kernels(workspace, before, words);
    complete_parameters(workspace, before, before, words);
}

static void complete_again(Workspace *workspace, const char *before, GPtrArray *words) {
    const Launch *last = workspace_attempt(workspace);
    complete_parameters(workspace, last ? last->kernel->name : "", before, words);
}

#define LAUNCH_OPTIONS "grid= block= shared= like= verify= check= budget= fresh cooperative"

const Command launch_commands[] = {
    {.name = "launch",
     .usage = "launch KERNEL [grid=G] [block=B] [PARAMETER=VALUE]...\n"
              "KERNEL<<<G, B>>>(ARGUMENT, ...)",
     .help = "Run a kernel, check it for mistakes and verify its result.",
     .details =
         "A parameter takes what you give it here, else your own array or value of its name, else "
         "the kernel's default (see `help defaults`). Unless given, `n` is the length of your "
         "first array, `block` is 256, and `grid` covers `n`. A template's types follow its "
         "arrays, or are written out: `vecadd<int>`.\n\n"
         "  `grid=4,4 block=16,16`: up to three dimensions each\n"
         "  `shared=BYTES`: dynamic shared memory\n"
         "  `like=KERNEL`: borrow that kernel's defaults, checks and parameter names\n"
         "  `fresh`: ignore your arrays and values, and use the defaults\n"
         "  `verify=off`: skip the kernel's expect lines\n"
         "  `check=off`: run the optimised build, faster, and look for no mistakes\n"
         "  `budget=N`: instructions allowed before a block counts as endless\n"
         "  `cooperative`: a cooperative launch, for grid-wide barriers\n\n"
         "A launch with findings keeps its writes, so that the wrong result can be seen. One that "
         "is refused, hangs or is stopped with Ctrl-C changes nothing.",
     .example = "launch blocksum grid=64 block=256\nalloc a int[1000] = i\nalloc c int[1000]\n"
                "vecadd<<<4, 256>>>(a, a, c, 1000)",
     .handler = cmd_launch,
     .options = LAUNCH_OPTIONS,
     .completer = complete_launch},
    {.name = "again",
     .usage = "again [grid=G] [block=B] [PARAMETER=VALUE]...",
     .help = "Repeat the last launch from the same inputs, with changes.",
     .details = "It takes all that `launch` takes. A kernel whose file has changed is compiled "
                "anew, so the round is: edit, save, `again`.",
     .example = "launch blocksum grid=64 block=256\nagain block=128",
     .handler = cmd_again,
     .options = LAUNCH_OPTIONS,
     .completer = complete_again},
    {.name = "device",
     .usage = "device [auto|sim|gpu|N] [check=on|off]",
     .help = "List the devices, or choose where kernels run.",
     .details = "The simulator has an H100's shape. A launch for a GPU is first checked on the "
                "simulator, and held back if that finds an error. `check=off` turns the checks off "
                "for all later launches. Arrays stay as they are when the device changes.",
     .example = "device sim",
     .handler = cmd_device,
     .options = "check="},
    {0},
};
