/* table.c - all the commands, in the groups and the order of `help`. */
#include "commands/command.h"

const CommandGroup command_groups[] = {
    {"Launch", {launch_commands, device_commands}},
    {"Look inside", {inspect_commands, profile_commands, debug_commands, report_commands}},
    {"Arrays and values", {data_commands, expect_commands, workspace_commands}},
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
