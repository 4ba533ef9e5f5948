/* manual.c - the command table as Markdown. */
#include "commands/help.h"

static void add_summaries(GString *page, const Command *table) {
    for (const Command *row = table; row->name; row++)
        g_string_append_printf(page, "| [`%s`](#%s) | %s |\n", row->name, row->name, row->help);
}

static void add_sections(GString *page, const Command *table) {
    for (const Command *row = table; row->name; row++) {
        g_string_append_printf(page, "\n### %s\n\n%s\n", row->name, row->help);
        if (row->usage)
            g_string_append_printf(page, "\n```text\n%s\n```\n", row->usage);
        g_autoptr(GString) details = g_string_new(row->details);
        g_string_replace(details, "\n  ", "\n- ", 0);
        if (details->len > 0)
            g_string_append_printf(page, "\n%s\n", details->str);
        if (row->example)
            g_string_append_printf(page, "\nExample:\n\n```cutor\n%s\n```\n", row->example);
    }
}

char *manual_markdown(void) {
    GString *page = g_string_new(
        "# Commands\n\n"
        "`help NAME` shows the same text in the shell. [shell.md](shell.md) covers the command "
        "line, JSON and the limits.\n`make docs` makes this page from the command table in "
        "`src/commands`, and the tests run every example.\n\n| Command | |\n|---|---|\n");
    for (const CommandGroup *group = command_groups; group->title; group++)
        for (const Command *const *table = group->tables; *table; table++)
            add_summaries(page, *table);
    for (const CommandGroup *group = command_groups; group->title; group++) {
        g_string_append_printf(page, "\n## %s\n", group->title);
        for (const Command *const *table = group->tables; *table; table++)
            add_sections(page, *table);
    }
    g_string_append(page, "\n## Topics\n");
    add_sections(page, help_topics);
    return g_string_free(page, FALSE);
}
