/* rules.c - a comment is a rule only if it starts with a keyword and the rest parses, so ordinary
 * prose needs no escaping. Rules are kept as text, and worked out anew for each launch. */
#include "workspace/bind/rules.h"

#include "workspace/syntax.h"

#include <string.h>

static void rule_free(Rule *rule) {
    g_free(rule->name);
    g_free(rule->text);
    g_free(rule->reason);
    g_free(rule->place);
    g_free(rule);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rule, rule_free)

GPtrArray *rules_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)rule_free);
}

GHashTable *rules_renames(const Kernel *kernel) {
    GHashTable *renames = g_hash_table_new(g_str_hash, g_str_equal);
    if (!kernel->template_arguments || !kernel->scan)
        return renames;
    guint given = g_strv_length(kernel->template_arguments);
    for (guint i = 0; i < kernel->scan->templates->len; i++) {
        const ScanParameter *parameter = &g_array_index(kernel->scan->templates, ScanParameter, i);
        g_hash_table_insert(renames, parameter->name,
                            i < given ? kernel->template_arguments[i] : parameter->fallback);
    }
    return renames;
}

static char *renamed(const char *text, GHashTable *renames) {
    GString *out = g_string_new(NULL);
    while (*text) {
        const char *end = text;
        while (is_name_char(*end) || *end == '.')
            end++;
        if (end == text)
            end = *text == '"' ? skip_group(text) : text + 1;
        g_autofree char *word = g_strndup(text, end - text);
        const char *other = g_hash_table_lookup(renames, word);
        g_string_append(out, other ? other : word);
        text = end;
    }
    return g_string_free(out, FALSE);
}

/* keyword [name [=]] text [# reason] */
static Rule *split_rule(const char *comment, GHashTable *renames) {
    static const char *const keywords[] = {"let ", "alloc ", "require ", "expect "};
    g_autoptr(Rule) rule = g_new0(Rule, 1);
    while (!g_str_has_prefix(comment, keywords[rule->kind]))
        if (++rule->kind == G_N_ELEMENTS(keywords))
            return NULL;
    const char *start = comment + strlen(keywords[rule->kind]), *end = start;
    while (*end && *end != '#' && !g_str_has_prefix(end, "//"))
        end = skip_group(end);
    if (*end)
        rule->reason = g_strstrip(g_strdup(end + strspn(end, "#/")));
    g_autofree char *body = trimmed(start, end);
    if (g_str_has_suffix(body, ";"))
        body[strlen(body) - 1] = '\0';
    g_autofree char *text = renamed(body, renames);
    const char *at = text;
    if (rule->kind == RULE_LET || rule->kind == RULE_ALLOC) {
        rule->name = g_strndup(at, name_length(at));
        at = skip_spaces(at + name_length(at));
        if (!*rule->name || (rule->kind == RULE_LET && *at++ != '='))
            return NULL;
    }
    rule->text = g_strdup(skip_spaces(at));
    return is_name(rule->text) && !rule->name ? NULL : g_steal_pointer(&rule);
}

static gboolean parses(const Rule *rule, GError **error) {
    if (rule->kind == RULE_ALLOC) {
        g_auto(GStrv) names = expr_allocation_names(rule->text, error);
        return names != NULL;
    }
    g_autoptr(Expr) expr = expr_parse(rule->text, error);
    /* A shape such as 16,16 and a struct's value are no expressions. */
    return expr || (rule->kind == RULE_LET && strchr(rule->text, ','));
}

void rules_add(GPtrArray *rules, const Source *source, const ScanKernel *scan, GHashTable *renames,
               Findings *findings) {
    for (guint i = 0; scan && i < scan->comments->len; i++) {
        const ScanComment *comment = &g_array_index(scan->comments, ScanComment, i);
        g_autoptr(Rule) rule = split_rule(comment->text, renames);
        if (!rule)
            continue;
        rule->line = comment->line;
        rule->place = g_strdup_printf("%s:%d", source->path, comment->line);
        g_autoptr(GError) error = NULL;
        if (parses(rule, &error))
            g_ptr_array_add(rules, g_steal_pointer(&rule));
        else if (strpbrk(comment->text, "=["))
            findings_add_note(findings, "The comment at %s is ignored: %.*s.", rule->place,
                              (int)strcspn(error->message, "\n"), error->message);
    }
}

const Rule *rules_find(const GPtrArray *rules, const char *name) {
    for (guint i = 0; i < rules->len; i++) {
        const Rule *rule = rules->pdata[i];
        if (g_strcmp0(rule->name, name) == 0)
            return rule;
    }
    return NULL;
}
