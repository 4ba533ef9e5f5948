/* table.c - all the commands, in the groups and the order of `help`. */
#include "base/error.h"
#include "commands/command.h"
#include "workspace/kernel.h"

const CommandGroup command_groups[] = {
    {"Launch", {launch_commands}},
    {"Look inside", {inspect_commands, profile_commands, debug_commands, report_commands}},
    {"Arrays and values", {data_commands, workspace_commands}},
    {"Kernels", {kernel_commands, listing_commands}},
    {"Measure", {measure_commands}},
    {"Learn", {lesson_commands, lab_commands, explain_commands}},
    {"The shell", {shell_commands}},
    {0},
};

const Command *command_at(guint index) {
    for (const CommandGroup *group = command_groups; group->title; group++)
        for (const Command *const *table = group->tables; *table; table++)
            for (const Command *command = *table; command->name; command++)
                if (index-- == 0)
                    return command;
    return NULL;
}

const Command *command_find(const char *name) {
    const Command *command;
    for (guint i = 0; (command = command_at(i)); i++)
        if (g_ascii_strcasecmp(command->name, name) == 0)
            break;
    return command;
}

char *call_line(const Call *call) {
    return g_strchomp(g_strdup_printf("%s %.200s", call->command->name, call->text));
}

gboolean call_usage_error(const Call *call, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) usage = g_string_new(call->command->usage);
    g_string_replace(usage, "\n", " · ", 0);
    return fail(error, CUTOR_ERROR_INPUT, "%s\nusage: %s\ntry: help %s", message, usage->str,
                call->command->name);
}

void complete_kernels(Workspace *workspace, const char *before, GPtrArray *words) {
    g_auto(GStrv) names = *before ? NULL : workspace_kernel_names(workspace);
    for (char **name = names; name && *name; name++)
        g_ptr_array_add(words, g_strdup(*name));
}

void complete_names(Workspace *workspace, G_GNUC_UNUSED const char *before, GPtrArray *words) {
    const GPtrArray *entries = workspace_entries(workspace);
    for (guint i = 0; i < entries->len; i++)
        g_ptr_array_add(words, g_strdup(((const Entry *)entries->pdata[i])->name));
}
