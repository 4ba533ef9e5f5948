/* launch_report.c - a launch as rows: its findings, where each argument came from, its shape, its
 * device and time, and the verdict. The same facts go into the JSON as each row is written. */
#include "commands/launch.h"
#include "view/array.h"
#include "view/finding/finding.h"
#include "view/verdict.h"
#include "workspace/gpu.h"

#include <string.h>

enum {
    MOST_OUTPUT_LINES = 2000, /* of device printf, shown on a terminal */
};

typedef struct {
    Call *call;
    Screen *screen;
    Launch *launch;
} Report;

static const char *source_text(const char *file, gpointer kernel) {
    return kernel_file_text(kernel, file);
}

static void report_output(const Report *report) {
    const Launch *launch = report->launch;
    const char *output = launch->output ? launch->output : "", *end = output;
    json_object_set_new(report->call->json, "output", json_from_text(output));
    gboolean limited = screen_is_terminal(report->screen);
    for (int lines = 0; *end && !(limited && lines == MOST_OUTPUT_LINES); lines++) {
        int length = (int)strcspn(end, "\n");
        screen_line(report->screen, ROLE_PLAIN, "%.*s", length, end);
        end += length + (end[length] == '\n');
    }
    if (*end)
        screen_row(report->screen, "printf",
                   "%s more is left out here; a pipe or --json gets it all",
                   number_bytes(strlen(end)).text);
    if (launch->output_dropped > 0) {
        json_object_set_new(report->call->json, "output_dropped",
                            json_integer((json_int_t)launch->output_dropped));
        screen_row(report->screen, "printf", "%s more was dropped, past the limit of %s a launch",
                   number_bytes(launch->output_dropped).text, number_bytes(SIM_OUTPUT_LIMIT).text);
    }
}

static void report_findings(const Report *report) {
    const Launch *launch = report->launch;
    json_object_set_new(report->call->json, "findings", findings_to_json(launch->findings));
    json_object_set_new(report->call->json, "notes", finding_notes_to_json(launch->findings));
    view_findings(report->screen, launch->findings,
                  &(FindingStyle){source_text, launch->kernel, .in_shell = TRUE});
}

static const Buffer *buffer_of(const Launch *launch, const Argument *argument) {
    return argument->value.array && argument->pointers->len == 1
               ? launch_buffer(launch, g_array_index(argument->pointers, Pointer, 0).buffer)
               : NULL;
}

static char *array_phrase(const Launch *launch, const Argument *argument, const Buffer *buffer) {
    g_autofree char *type = array_type_text(buffer->before);
    gboolean per_block = buffer->before->length == dim3_volume(launch->grid) && !buffer->is_input &&
                         buffer->before->length > 1;
    if (argument->text && !g_str_equal(argument->text, argument->name))
        return g_strdup_printf("%s, %s", argument->text, type);
    if (buffer->recipe)
        return g_strdup_printf("%s %s", type, buffer->recipe);
    return g_strconcat(type, buffer->made && per_block ? ", one per block" : "", NULL);
}

static char *number_phrase(const Argument *argument) {
    gboolean is_plain = !argument->value.array && !strchr(argument->type, '*') &&
                        !(argument->text && strpbrk(argument->text, "{,"));
    if (!is_plain)
        return g_strdup_printf("%s = %s", argument->name, argument->text ? argument->text : "…");
    Word number = number_spelt(argument->value.number,
                               g_str_equal(argument->type, "float") ? ELEMENT_F32 : ELEMENT_F64);
    return argument->origin == ARGUMENT_LENGTH
               ? g_strdup_printf("%s = %s, the length of %s", argument->name, number.text,
                                 argument->text)
               : g_strdup_printf("%s = %s", argument->name, number.text);
}

static int widest_label(const Launch *launch) {
    int width = 0;
    for (guint i = 0; i < launch->buffers->len; i++)
        width = MAX(width, text_width(launch_buffer(launch, i)->label));
    return width;
}

/* An array a line, then the numbers together. */
static void report_origin(const Report *report, const char *label, ArgumentOrigin origin) {
    const Launch *launch = report->launch;
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (guint i = 0; i < launch->arguments->len; i++) {
        const Argument *argument = launch_argument(launch, i);
        const Buffer *buffer = buffer_of(launch, argument);
        if ((argument->origin == ARGUMENT_LENGTH ? ARGUMENT_WORKSPACE : argument->origin) != origin)
            continue;
        g_autofree char *phrase =
            buffer ? array_phrase(launch, argument, buffer) : number_phrase(argument);
        if (!buffer) {
            g_string_append_printf(numbers, "%s%s", numbers->len ? " · " : "", phrase);
            continue;
        }
        screen_row(report->screen, label, "%-*s  %s", widest_label(launch), argument->name, phrase);
        label = "";
    }
    if (numbers->len > 0)
        screen_row(report->screen, label, "%s", numbers->str);
}

static void report_arguments(const Report *report) {
    static const char *const origins[] = {[ARGUMENT_GIVEN] = "given",
                                          [ARGUMENT_WORKSPACE] = "workspace",
                                          [ARGUMENT_LENGTH] = "length",
                                          [ARGUMENT_DEFAULT] = "default"};
    const Launch *launch = report->launch;
    json_t *list = json_array();
    json_object_set_new(report->call->json, "arguments", list);
    for (guint i = 0; i < launch->arguments->len; i++) {
        const Argument *argument = launch_argument(launch, i);
        json_array_append_new(
            list, json_pack("{s:o, s:o, s:s}", "name", json_from_text(argument->name), "type",
                            json_from_text(argument->type), "from", origins[argument->origin]));
    }
    if (launch->kernel->template_arguments)
        screen_row(report->screen, "kernel", "%s", launch->kernel->name);
    if (!screen_is_brief(report->screen)) {
        report_origin(report, "given", ARGUMENT_GIVEN);
        report_origin(report, "found", ARGUMENT_WORKSPACE);
    }
    report_origin(report, "made", ARGUMENT_DEFAULT);
    for (guint i = 0; i < launch->buffers->len; i++) {
        const Buffer *buffer = launch_buffer(launch, i);
        g_autofree char *type = array_type_text(buffer->before);
        if (buffer->variable && buffer->recipe)
            screen_row(report->screen, "variable", "%-*s  %s, %s", widest_label(launch),
                       buffer->label, type, buffer->recipe);
    }
}

static void put_size(Screen *screen, Dim3 size, const char *noun) {
    screen_put(screen, ROLE_PLAIN, "%s", COUNT(size.x));
    if (size.y > 1 || size.z > 1)
        screen_put(screen, ROLE_PLAIN, "×%s", COUNT(size.y));
    if (size.z > 1)
        screen_put(screen, ROLE_PLAIN, "×%s", COUNT(size.z));
    screen_put(screen, ROLE_PLAIN, " %s%s", noun, PLURAL(dim3_volume(size)));
}

/* n, if it is the length of one of the arrays; else 0. */
static guint64 element_count(const Launch *launch) {
    for (guint i = 0; i < launch->arguments->len; i++)
        for (guint k = 0; k < launch->buffers->len; k++) {
            const Argument *argument = launch_argument(launch, i);
            guint64 length = launch_buffer(launch, k)->before->length;
            if (g_str_equal(argument->name, "n") && !argument->value.array &&
                number_real(argument->value.number) == (double)length)
                return length;
        }
    return 0;
}

static void report_shape(const Report *report) {
    const Launch *launch = report->launch;
    Screen *screen = report->screen;
    guint64 threads = dim3_volume(launch->grid) * dim3_volume(launch->block);
    guint64 elements = element_count(launch);
    screen_label(screen, ROLE_DIM, launch->ran && launch->end == SIM_FINISHED ? "ran" : "shape");
    put_size(screen, launch->grid, "block");
    screen_put(screen, ROLE_PLAIN, dim3_volume(launch->grid) == launch->grid.x ? " × " : " of ");
    put_size(screen, launch->block, "thread");
    screen_put(screen, ROLE_PLAIN, " = %s thread%s", COUNT(threads), PLURAL(threads));
    if (launch->grid_covers)
        screen_put(screen, ROLE_PLAIN, ", to\u00A0cover\u00A0%s", launch->grid_covers);
    else if (elements > threads && elements % threads == 0)
        screen_put(screen, ROLE_PLAIN, ", one per %s elements", COUNT(elements / threads));
    if (launch->shared > 0)
        screen_put(screen, ROLE_PLAIN, "\n%s of dynamic shared memory a block",
                   number_bytes(launch->shared).text);
    screen_end(screen);
}

/* Returns whether an array that started unset was left partly so. */
static gboolean report_coverage(const Report *report) {
    gboolean partly = FALSE;
    for (guint i = 0; report->launch->end == SIM_FINISHED && i < report->launch->buffers->len;
         i++) {
        const Buffer *buffer = launch_buffer(report->launch, i);
        gsize written = array_count_defined(buffer->after);
        if (buffer->is_input || written == buffer->after->length ||
            array_count_defined(buffer->before) > 0)
            continue;
        screen_row(report->screen, "wrote", "%s of %s elements of %s; the rest are uninitialised",
                   COUNT(written), COUNT(buffer->after->length), buffer->name);
        partly = TRUE;
    }
    return partly;
}

/* An estimate costs a compile and a few blocks, which a failed launch is spared. */
static gboolean wants_estimate(const Report *report) {
    gboolean is_read = report->call->wants_json || !screen_is_silent(report->screen);
    return is_read && report->launch->end == SIM_FINISHED && !launch_has_errors(report->launch);
}

static void report_simulator(const Report *report) {
    const Launch *launch = report->launch;
    screen_row(report->screen, "on", "the simulator (sm_%d), %s %s", launch->capability,
               number_duration(launch->ms).text,
               launch->settings.check ? "with all checks" : "without checks");
    if (!wants_estimate(report))
        return;
    const Workload *workload = launch_workload_if_quick(report->launch);
    if (!workload) {
        screen_row(report->screen, "", "`bench` estimates the time on a GPU, in a second run");
        return;
    }
    Estimate estimate = estimate_time(workload, NULL);
    json_object_set_new(report->call->json, "estimate_ms", json_from_double(estimate.ms));
    screen_row(report->screen, "", "estimate for an %s: %s, %s GB/s", estimate.gpu->name,
               number_duration(estimate.ms).text, number_rough(estimate.gbps).text);
}

static void report_gpu(const Report *report) {
    const Launch *launch = report->launch;
    screen_label(report->screen, ROLE_DIM, "on");
    screen_put(report->screen, ROLE_PLAIN, "%s (sm_%d)", launch->device_name, launch->capability);
    if (launch->ms > 0) {
        double gbps = launch_bytes(report->launch) / launch->ms / 1e6;
        json_object_set_new(report->call->json, "gbps", json_from_double(gbps));
        screen_put(report->screen, ROLE_PLAIN, ", %s, %s GB/s", number_duration(launch->ms).text,
                   number_rough(gbps).text);
    }
    screen_end(report->screen);
    guint64 blocks = dim3_volume(launch->grid);
    json_object_set_new(report->call->json, "blocks_checked",
                        json_integer((json_int_t)launch->blocks_checked));
    if (launch->blocks_checked == blocks)
        screen_row(report->screen, "", "checked on the simulator first");
    else if (launch->blocks_checked > 0)
        screen_row(report->screen, "", "%s of %s blocks were checked on the simulator first",
                   COUNT(launch->blocks_checked), COUNT(blocks));
}

static char *findings_phrase(const Launch *launch) {
    guint count = launch->findings->items->len + launch->findings->dropped;
    if (count > 0)
        return g_strdup_printf("%s finding%s", COUNT(count), PLURAL(count));
    return g_strdup(launch->settings.check ? "no findings" : "not checked for mistakes");
}

static void report_verdict(const Report *report) {
    Launch *launch = report->launch;
    json_t *list = json_array();
    json_object_set_new(report->call->json, "expectations", list);
    for (guint i = 0, failures = 0; i < launch->expectations->len; i++) {
        const Expectation *expectation = launch->expectations->pdata[i];
        json_t *json = verdict_to_json(&expectation->verdict, expectation->text);
        json_array_append_new(list, json);
        /* After a finding, further failures tell nothing new. */
        if (!expectation->verdict.passed && (failures++ == 0 || !launch_has_errors(launch)))
            report_failure(report->call, launch, expectation, json);
    }
    if (launch->expectations->len > 0)
        json_object_set_new(report->call->json, "passed", json_boolean(launch_passed(launch)));
    if (!launch_passed(launch))
        return;
    g_autofree char *findings = findings_phrase(launch);
    const Expectation *first = launch->expectations->len ? launch->expectations->pdata[0] : NULL;
    g_autofree char *phrase = first ? verdict_phrase(&first->verdict, first->text) : NULL;
    if (launch_has_errors(launch)) {
        screen_label(report->screen, ROLE_BAD, "FAILED");
        screen_line(report->screen, ROLE_PLAIN, "%s%s", findings,
                    first ? ", though the result came out right this time" : "");
    } else if (first) {
        screen_label(report->screen, ROLE_GOOD, "PASSED");
        const VerdictSample *sides = first->verdict.samples;
        gboolean rounded = first->verdict.shape.rank == 0 &&
                           !g_strcmp0(first->verdict.relation, "~=") &&
                           number_real(sides->left) != number_real(sides->right);
        screen_line(report->screen, ROLE_PLAIN, "%s, %s; %s", phrase,
                    rounded ? "within tolerance of the CPU's" : "as on the CPU", findings);
    } else if (!screen_is_brief(report->screen) || launch->findings->items->len > 0) {
        screen_row(report->screen, "done", "%s; the result was not verified", findings);
    }
}

/* Whether the kernel's own lines hold one of the words. */
static gboolean kernel_mentions(Kernel *kernel, const char *pattern) {
    const ScanKernel *scan = kernel->scan;
    g_auto(GStrv) lines = g_strsplit(kernel->source->text, "\n", scan ? scan->last_line + 1 : 1);
    g_autoptr(GRegex) words = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (int i = 0; scan && i < scan->last_line && lines[i]; i++)
        if (i + 1 >= scan->first_line && g_regex_match(words, lines[i], 0, NULL))
            return TRUE;
    return FALSE;
}

/* The views that have most to show of this launch. */
static void report_next(const Report *report, gboolean partly_written) {
    Launch *launch = report->launch;
    const Buffer *output = NULL;
    for (guint i = launch->buffers->len; i-- > 0;)
        if (launch_buffer(launch, i)->after != launch_buffer(launch, i)->before)
            output = launch_buffer(launch, i);
    g_autoptr(GString) next = g_string_new(NULL);
    if (output && output->after->length <= dim3_volume(launch->grid) &&
        dim3_volume(launch->block) > 1)
        g_string_append(next, "partials · ");
    else if (output)
        g_string_append_printf(next, "print %s · ", output->name);
    if (kernel_mentions(launch->kernel, "shfl|ballot|cg::reduce"))
        g_string_append(next, "shuffles · ");
    if (kernel_mentions(launch->kernel, "__shared__"))
        g_string_append(next, "shared · ");
    gboolean is_exhibit = partly_written && launch->kernel->source->kind == SOURCE_BUILT_IN;
    screen_next(report->screen, "%s%s%s", next->str, launch->buffers->len > 0 ? "threads · " : "",
                is_exhibit ? "lesson strides" : "source");
}

static json_t *json_from_size(Dim3 size) {
    return json_pack("[I, I, I]", (json_int_t)size.x, (json_int_t)size.y, (json_int_t)size.z);
}

void report_launch(Call *call, Launch *launch) {
    const Report report = {call, call->screen, launch};
    json_object_update_new(
        call->json, json_pack("{s:o, s:o, s:i, s:o, s:o, s:b, s:f}", "kernel",
                              json_from_text(launch->kernel->name), "device",
                              json_from_text(launch->device_name), "capability", launch->capability,
                              "grid", json_from_size(launch->grid), "block",
                              json_from_size(launch->block), "ran", launch->ran, "ms", launch->ms));
    report_output(&report);
    report_findings(&report);
    if (launch_is_refused(launch))
        return;
    report_arguments(&report);
    report_shape(&report);
    if (!launch->ran || launch->end == SIM_HUNG) {
        screen_label(call->screen, ROLE_BAD, "FAILED");
        screen_line(call->screen, ROLE_PLAIN, "%s, and no array has changed",
                    launch->end == SIM_HUNG ? "it never ended"
                                            : "it was not sent to the GPU (check=off sends it)");
        return;
    }
    gboolean partly_written = report_coverage(&report);
    if (!screen_is_brief(call->screen))
        (launch->device == DEVICE_SIM ? report_simulator : report_gpu)(&report);
    report_verdict(&report);
    if (!launch_has_errors(launch))
        report_next(&report, partly_written);
}
