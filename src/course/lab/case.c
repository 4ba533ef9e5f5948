/* case.c - the names that a lab's expressions see. */
#include "course/lab/case.h"

#include "base/error.h"
#include "course/lab/usage.h"
#include "view/verdict.h"

#include <math.h>
#include <string.h>

enum {
    MOST_NAMES = 500 /* bounds the depth of names that wait for one another */
};

static void value_free(gpointer value) {
    if (value)
        value_clear(value);
    g_free(value);
}

Case case_new(const Lab *lab, const LabCase *lab_case, guint64 seed) {
    const guint64 spread = G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return (Case){
        .lab = lab,
        .lab_case = lab_case,
        .seed = (seed * spread + (guint64)lab->seed) * spread + lab_case->number,
        .values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, value_free),
        .answers =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)array_unref),
    };
}

void case_clear(Case *self) {
    g_hash_table_unref(self->values);
    g_hash_table_unref(self->answers);
}

void case_set_answer(Case *self, const char *name, Array *array) {
    g_hash_table_insert(self->answers, g_strdup(name), array_ref(array));
}

gboolean case_shape(Case *self, const char *name, Dim3 *shape, GError **error) {
    g_auto(Value) value = {0};
    if (!case_value(self, name, &value, error))
        return FALSE;
    gint64 sizes[] = {1, 1, 1};
    for (gsize i = 0; i < (value.array ? value.array->length : 1); i++)
        if (i == G_N_ELEMENTS(sizes) ||
            !number_integer(value.array ? array_get(value.array, i) : value.number, &sizes[i]) ||
            sizes[i] < 1 || sizes[i] > G_MAXINT32)
            return fail(error, CUTOR_ERROR_INPUT, "%s must be one to three counts above 0", name);
    *shape = (Dim3){sizes[0], sizes[1], sizes[2]};
    return TRUE;
}

/* gridDim.x to blockDim.z */
static gboolean lookup_dimension(Case *self, const char *name, Value *value, GError **error) {
    Dim3 shape;
    if (!g_regex_match_simple("^(grid|block)Dim\\.[xyz]$", name, 0, 0) ||
        !case_shape(self, *name == 'g' ? "grid" : "block", &shape, error))
        return FALSE;
    const guint32 sizes[] = {shape.x, shape.y, shape.z};
    *value = (Value){.number = NUMBER_OF_INTEGER(sizes[name[strlen(name) - 1] - 'x'])};
    return TRUE;
}

static gboolean lookup_before(void *data, const char *name, Value *value, GError **error) {
    Case *self = data;
    return g_hash_table_contains(self->values, name) ||
                   lab_definition(self->lab, self->lab_case, name)
               ? case_value(self, name, value, error)
               : lookup_dimension(self, name, value, error);
}

static char *find_file(void *data, const char *name) {
    return lab_path(((Case *)data)->lab, name);
}

static gboolean evaluate(Case *self, const LabLine *line, Value *value, GError **error) {
    ExprScope scope = {.lookup = lookup_before,
                       .data = self,
                       .find_file = find_file,
                       .find_file_data = self,
                       .seed = self->seed,
                       .draws = (guint64)g_str_hash(line->name) << 16};
    if (line->kind == LINE_LET ? expr_compute(line->text, &scope, value, error)
                               : (value->array = expr_allocate(line->text, &scope, error)) != NULL)
        return TRUE;
    g_prefix_error(error, "%s: ", line->place);
    return FALSE;
}

gboolean case_value(Case *self, const char *name, Value *value, GError **error) {
    Value *known = g_hash_table_lookup(self->values, name);
    if (!known) {
        const LabLine *line = lab_definition(self->lab, self->lab_case, name);
        if (!line)
            return fail(error, CUTOR_ERROR_INPUT, "nothing gives `%s` a value", name);
        if (g_hash_table_size(self->values) == MOST_NAMES)
            return fail(error, CUTOR_ERROR_INPUT, "a case has at most %d names", MOST_NAMES);
        if (!g_hash_table_insert(self->values, g_strdup(name), NULL))
            return fail(error, CUTOR_ERROR_INPUT, "%s depends on itself", name);
        Value made = {0};
        if (!evaluate(self, line, &made, error))
            return FALSE;
        known = g_memdup2(&made, sizeof made);
        g_hash_table_insert(self->values, g_strdup(name), known);
    }
    *value = value_copy(known);
    return TRUE;
}

static const Buffer *buffer_holding(const Launch *launch, const Array *array) {
    for (guint i = 0; array && i < launch->buffers->len; i++)
        if (launch_buffer(launch, i)->before == array || launch_buffer(launch, i)->after == array)
            return launch_buffer(launch, i);
    return NULL;
}

/* reads(a), writes(a), most_reads(a) and most_writes(a) */
static gboolean count_usage(Launch *launch, const char *name, const ExprArgument *arguments,
                            int count, Value *value, GError **error) {
    const Buffer *buffer = count == 1 ? buffer_holding(launch, arguments[0].value.array) : NULL;
    Usage usage;
    if (!buffer)
        return fail(error, CUTOR_ERROR_INPUT, "%s() takes one of the kernel's arrays", name);
    if (!usage_count(launch, buffer, &usage, error))
        return FALSE;
    gboolean reads = g_str_has_suffix(name, "reads");
    guint64 counted = g_str_has_prefix(name, "most")
                          ? (reads ? usage.most_reads : usage.most_writes)
                          : (reads ? usage.reads : usage.writes);
    *value = (Value){.number = NUMBER_OF_INTEGER((gint64)counted)};
    return TRUE;
}

static gboolean call_count(void *data, const char *name, const ExprArgument *arguments, int count,
                           Value *value, GError **error) {
    Launch *launch = ((Case *)data)->launch;
    if (!launch)
        return FALSE;
    if (g_regex_match_simple("^(most_)?(reads|writes)$", name, 0, 0))
        return count_usage(launch, name, arguments, count, value, error);
    for (const LaunchCount *row = launch->settings.counts; row && row->name; row++)
        if (g_str_equal(row->name, name)) {
            gboolean counted = row->compute(launch, name, arguments, count, value, error);
            /* A share is judged as it is shown: to a thousandth. */
            if (counted && !value->array && value->number.kind == NUMBER_REAL)
                value->number.real = round(value->number.real * 1000) / 1000;
            return counted;
        }
    return FALSE;
}

static gboolean lookup_after(void *data, const char *name, Value *value, GError **error) {
    Array *answer = g_hash_table_lookup(((Case *)data)->answers, name);
    if (answer) {
        *value = (Value){.array = array_ref(answer)};
        return TRUE;
    }
    g_autoptr(GError) failure = NULL;
    if (lookup_before(data, name, value, &failure))
        return TRUE;
    if (!failure)
        return call_count(data, name, NULL, 0, value, error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

/* The line's text with the lab's tolerance, unless it has one of its own. */
static char *with_tolerance(const Lab *lab, const char *text) {
    if (lab->tolerance < 0 || !strstr(text, "~=") || strstr(text, "tol="))
        return g_strdup(text);
    Word tolerance = number_text(NUMBER_OF_REAL(lab->tolerance), ELEMENT_F64);
    g_autofree char *replacement = g_strdup_printf("\\0 tol=%s ", tolerance.text);
    g_autoptr(GRegex) right_side = g_regex_new("~=.*?(?=&&|\\|\\||$)", 0, 0, NULL);
    return g_regex_replace(right_side, text, -1, 0, replacement, 0, NULL);
}

/* In a list of tests, the first wrong element says more than the line that it fails. */
static void note_first_wrong(const Verdict *verdict, Loss *loss) {
    const VerdictSample *first = verdict->samples;
    if (verdict->reason || verdict->shape.rank == 0 || !verdict->relation)
        return;
    g_autofree char *summary = g_strdup_printf(
        "%s%s %s%s (%s of %s wrong)", verdict->left, shape_place(verdict->shape, first->index).text,
        first->left_defined ? "is " : "was never written",
        first->left_defined ? number_text(first->left, verdict->left_type).text : "",
        COUNT(verdict->failed), COUNT(verdict->count));
    loss_note(loss, REASON_WRONG, summary);
}

static void explain(const Case *self, const LabLine *line, const Verdict *verdict, Loss *loss) {
    VerdictLaunch launch = {0};
    if (self->launch)
        launch = (VerdictLaunch){dim3_volume(self->launch->grid), dim3_volume(self->launch->block)};
    g_autofree char *phrase = verdict_phrase(verdict, line->text);
    g_autofree char *pattern = line->kind == LINE_EXPECT ? verdict_pattern(verdict, launch) : NULL;
    if (line->kind == LINE_RUBRIC) {
        loss_add(loss, REASON_RUBRIC, "the answer is right; %s", phrase);
    } else {
        note_first_wrong(verdict, loss);
        loss_add(loss, REASON_WRONG, "%s", phrase);
    }
    if (pattern)
        screen_paragraph(loss->detail, ROLE_PLAIN, 0, "%s", pattern);
    if (line->reason)
        screen_paragraph(loss->detail, ROLE_PLAIN, 0, "%s", line->reason);
}

static gboolean judge_line(Case *self, const LabLine *line, Loss *loss, GError **error) {
    g_autofree char *text = with_tolerance(self->lab, line->text);
    g_autoptr(Expr) expr = expr_parse(text, error);
    ExprScope scope = {.lookup = lookup_after, .call = call_count, .data = self};
    g_auto(Verdict) verdict = {0};
    if (!expr || !expr_test(expr, &scope, &verdict, error)) {
        g_prefix_error(error, "%s: ", line->place);
        return FALSE;
    }
    if (!verdict.passed)
        explain(self, line, &verdict, loss);
    return TRUE;
}

gboolean case_judge(Case *self, LineKind kind, Loss *loss, GError **error) {
    const GPtrArray *lists[] = {self->lab->lines, self->lab_case->test->lines};
    for (gsize list = 0; list < G_N_ELEMENTS(lists); list++)
        for (guint i = 0; i < lists[list]->len; i++) {
            const LabLine *line = lists[list]->pdata[i];
            if (line->kind == kind && !judge_line(self, line, loss, error))
                return FALSE;
        }
    return TRUE;
}

gboolean case_judge_against(Case *self, Array *expected, Loss *loss, GError **error) {
    gboolean is_image = g_str_equal(self->lab->answer_type, "image");
    LabLine line = {.kind = LINE_EXPECT,
                    .text = is_image ? "output ~= expected abs=1" /* pixels are rounded */
                            : element_kind(expected->type) == NUMBER_REAL ? "output ~= expected"
                                                                          : "output == expected",
                    .place = self->lab_case->text};
    case_set_answer(self, "expected", expected);
    return judge_line(self, &line, loss, error);
}
