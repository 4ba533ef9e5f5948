/* data.c - alloc, let, print and expect. */
#include "base/error.h"
#include "commands/launch.h"
#include "view/array.h"
#include "view/verdict.h"
#include "workspace/syntax.h"

#include <string.h>

enum {
    LONGEST_NAME = 64,
    MOST_NAMES = 4096,
    LONGEST_HISTORY = 200,
    MOST_JSON_ELEMENTS = 32 << 20,
};

static char *find_file(void *session, const char *name) {
    return session_input_path(session, name);
}

/* A copy, so that a command that fails has drawn no random numbers. */
static ExprScope scope_of(const Call *call) {
    ExprScope scope = *workspace_scope(call->workspace);
    scope.find_file = find_file;
    scope.find_file_data = call->session;
    return scope;
}

static void keep_draws(const Call *call, const ExprScope *scope) {
    workspace_scope(call->workspace)->draws = scope->draws;
}

/* The name that the command defines. *rest is what follows it. */
static char *new_name(const Call *call, const char **rest, GError **error) {
    g_autofree char *name = g_strndup(call->text, name_length(call->text));
    *rest = skip_spaces(call->text + strlen(name));
    ElementType type;
    if (!*name)
        call_usage_error(call, error, "%s needs a name first", call->command->name);
    else if (strlen(name) > LONGEST_NAME)
        fail(error, CUTOR_ERROR_INPUT, "a name has at most %d letters", LONGEST_NAME);
    else if (workspace_entries(call->workspace)->len >= MOST_NAMES &&
             !workspace_find(call->workspace, name))
        fail(error, CUTOR_ERROR_INPUT, "a workspace holds at most %s names\ntry: free NAME · reset",
             COUNT(MOST_NAMES));
    else if (element_parse(name, &type))
        call_usage_error(call, error, "%s is a type, and the name comes first", name);
    else if (expr_is_reserved(name) || g_str_equal(name, "gridDim") ||
             g_str_equal(name, "blockDim"))
        fail(error, CUTOR_ERROR_INPUT,
             "%s has a meaning of its own in expressions; choose another name", name);
    else
        return g_steal_pointer(&name);
    return NULL;
}

static void store(Call *call, const ExprScope *scope, Entry entry, const char *text) {
    const char *sign = strchr(text, '=');
    g_autofree char *history = sign ? g_strndup(sign, LONGEST_HISTORY) : NULL;
    g_autofree char *line = call_line(call);
    workspace_checkpoint(call->workspace, line);
    keep_draws(call, scope);
    entry.history = history;
    workspace_set(call->workspace, &entry);

    const Array *array = entry.value.array;
    json_object_set_new(call->json, "name", json_string(entry.name));
    if (!array) {
        json_object_set_new(call->json, "value", json_from_value(&entry.value));
        screen_line(call->screen, ROLE_PLAIN, "  %s = %s", entry.name,
                    number_spelt(entry.value.number, entry.value.type).text);
        return;
    }
    json_object_set_new(call->json, "type", json_string(element_name(array->type)));
    json_object_set_new(call->json, "shape", json_from_shape(array->shape));
    g_autofree char *type = array_type_text(array);
    if (!screen_is_brief(call->screen))
        screen_paragraph(call->screen, ROLE_PLAIN, 2, "%s: %s, %s%s", entry.name, type,
                         number_bytes(array_size(array)).text, sign ? "" : ", uninitialised");
}

static gboolean cmd_alloc(Call *call, GError **error) {
    const char *text;
    g_autofree char *name = new_name(call, &text, error);
    if (!name)
        return FALSE;
    if (!*text)
        return call_usage_error(call, error, "%s needs a type and a size, or a value", name);
    ExprScope scope = scope_of(call);
    g_autoptr(Array) array = expr_allocate(text, &scope, error);
    if (!array)
        return FALSE;
    store(call, &scope, (Entry){.name = name, .value = {.array = array}}, text);
    if (scope.warning) {
        screen_paragraph(call->screen, ROLE_WARNING, 2, "%s", scope.warning);
        json_object_set_new(call->json, "warning", json_string(scope.warning));
    }
    return TRUE;
}

static gboolean cmd_let(Call *call, GError **error) {
    const char *text;
    g_autofree char *name = new_name(call, &text, error);
    if (!name)
        return FALSE;
    if (*text != '=' || !text[1])
        return call_usage_error(call, error, "%s needs = and a value", name);
    ExprScope scope = scope_of(call);
    g_auto(Value) value = {0};
    if (!expr_compute(skip_spaces(text + 1), &scope, &value, error))
        return FALSE;
    store(call, &scope, (Entry){.name = name, .value = value}, text);
    return TRUE;
}

static gboolean print_text(Call *call) {
    g_autofree char *text = unquoted(call->text);
    json_object_set_new(call->json, "text", json_from_text(text));
    screen_paragraph(call->screen, ROLE_PLAIN, 0, "%s", text);
    return TRUE;
}

static gboolean cmd_print(Call *call, GError **error) {
    const char *text = call->text;
    if (!*text)
        return call_usage_error(call, error, "print what?");
    if (*text == '"' && !*skip_group(text))
        return print_text(call);
    gboolean all = g_str_has_prefix(text, "all ") && name_length(skip_spaces(text + 3)) > 0;
    ExprScope scope = scope_of(call);
    g_auto(Value) value = {0};
    if (!expr_compute(all ? skip_spaces(text + 3) : text, &scope, &value, error))
        return FALSE;
    if (call->wants_json && value.array && value.array->length > MOST_JSON_ELEMENTS)
        return fail(error, CUTOR_ERROR_INPUT,
                    "print lists at most %s elements as JSON\ntry: a slice · save NAME \"out.npy\"",
                    COUNT(MOST_JSON_ELEMENTS));
    keep_draws(call, &scope);
    if (call->wants_json)
        json_object_set_new(call->json, "value", json_from_value(&value));
    if (!value.array) {
        screen_line(call->screen, ROLE_PLAIN, "%s", number_text(value.number, value.type).text);
        return TRUE;
    }
    json_object_set_new(call->json, "shape", json_from_shape(value.array->shape));
    if (!screen_is_silent(call->screen))
        view_array(call->screen, value.array, all);
    return TRUE;
}

static gboolean cmd_expect(Call *call, GError **error) {
    const char *text = call->text;
    if (!*text)
        return call_usage_error(call, error, "expect what?");
    if (g_regex_match_simple("^(finding($| +\\w)|no findings?$)", text, G_REGEX_RAW, 0))
        return expect_finding(call, *text == 'f' ? skip_spaces(text + name_length(text)) : NULL,
                              error);
    ExprScope scope = scope_of(call);
    Launch *launch = workspace_last(call->workspace, NULL);
    g_autoptr(Expectation) expectation = expectation_judge(text, &scope, launch, error);
    if (!expectation)
        return FALSE;
    keep_draws(call, &scope);
    call->failed = !expectation->verdict.passed;
    json_object_update_new(call->json, verdict_to_json(&expectation->verdict, text));
    if (call->failed) {
        report_failure(call, launch, expectation, call->json);
        return TRUE;
    }
    g_autofree char *phrase = verdict_phrase(&expectation->verdict, text);
    screen_label(call->screen, ROLE_GOOD, "PASSED");
    screen_line(call->screen, ROLE_PLAIN, "%s", phrase);
    return TRUE;
}

static void complete_expression(Workspace *workspace, const char *before, GPtrArray *words) {
    complete_names(workspace, before, words);
    for (int i = 0; expr_function(i); i++)
        g_ptr_array_add(words, g_strconcat(expr_function(i)->name, "(", NULL));
    for (const LaunchCount *count = launch_counts; count->name; count++)
        g_ptr_array_add(words, g_strdup(count->name));
}

static void complete_allocation(Workspace *workspace, const char *before, GPtrArray *words) {
    static const char *const types[] = {"float", "double", "int",    "unsigned", "short",  "char",
                                        "int8",  "uint8",  "uint16", "int64",    "uint64", NULL};
    if (strpbrk(before, "=["))
        complete_expression(workspace, before, words);
    else if (!*before)
        complete_names(workspace, before, words);
    else
        for (const char *const *type = types; *type; type++)
            g_ptr_array_add(words, g_strconcat(*type, "[", NULL));
}

static void complete_expectation(Workspace *workspace, const char *before, GPtrArray *words) {
    if (!g_str_equal(before, "finding"))
        complete_expression(workspace, before, words);
    if (!*before)
        g_ptr_array_add(words, g_strdup("finding"));
    for (int kind = 0; g_str_equal(before, "finding") && kind < FINDING_KIND_COUNT; kind++)
        g_ptr_array_add(words, g_strdup(finding_kind_names[kind]));
}

const Command data_commands[] = {
    {.name = "alloc",
     .usage = "alloc NAME TYPE[SIZE] [= VALUE]\nalloc NAME [TYPE] = \"FILE\"",
     .help = "Make an array, from a formula, a list or a file.",
     .details = "TYPE is `float`, `double` or an integer type of 8 to 64 bits, such as `int` or "
                "`uint8`. SIZE has one to three dimensions; K is 1024 and M is 1024 K. In VALUE, "
                "`i`, `row` and `col` are the element's place. Without a value the array is "
                "uninitialised, as after cudaMalloc, and a kernel that uses it gets a finding.\n\n"
                "A FILE is CSV, TSV, plain columns, .npy, .raw, PGM, PPM or PNG. It gives the size "
                "and the type if they are left out.",
     .example = "alloc a float[1M] = i % 7\nalloc table int[8, 8] = row * col\n"
                "alloc few double = {1, 2, 3}\nalloc out float[1000]",
     .handler = cmd_alloc,
     .completer = complete_allocation},
    {.name = "let",
     .usage = "let NAME = EXPRESSION",
     .help = "Name a value. A kernel's parameter of that name takes it.",
     .example = "let n = 1e6\nlet blocks = (n + 255) / 256",
     .handler = cmd_let,
     .completer = complete_expression},
    {.name = "print",
     .usage = "print [all] EXPRESSION\nprint \"TEXT\"",
     .help = "Show a number or an array.",
     .details = "Up to 256 elements are listed. A longer array is summed up with a sparkline, and "
                "one of two or three dimensions is drawn as a heat map. `all` lists every element. "
                "An uninitialised element shows as ?. See `help expressions`.",
     .example = "alloc a float[1000] = sin(i / 100.0)\nprint a\nprint a[0:4]\nprint max(a)",
     .handler = cmd_print,
     .completer = complete_expression},
    {.name = "expect",
     .usage = "expect CONDITION\nexpect finding KIND\nexpect no findings",
     .help = "Check a result, or that the last launch made a mistake.",
     .details = "A condition on arrays must hold for every element. `==` is exact; `~=` allows "
                "1e-4 of the larger side plus 1e-6, or what `tol=` says. NaN and uninitialised "
                "elements never pass. A failure shows the first wrong element, the pattern of the "
                "wrong ones and the thread that wrote it.\n\n"
                "`expect finding KIND` passes if the last launch had such a finding. Once every "
                "kind of error in a launch has been expected, neither they nor its wrong result "
                "count against the exit status.",
     .example = "launch blocksum grid=64 block=256\nexpect sum(partial) ~= sum(in)\n"
                "launch blocksum block=2048\nexpect finding launch",
     .handler = cmd_expect,
     .completer = complete_expectation},
    {0},
};
