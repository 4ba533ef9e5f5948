/* threads.c - `info threads`: a row for each group of lanes, or for a run of whole warps. */
#include "view/debug/debug.h"

#include "view/lanes.h"
#include "view/places.h"
#include "view/table.h"

enum {
    LANES_WIDTH = 16,
    CODE_COLUMN = 4,
};

static const char *const state_words[] = {
    [THREAD_HERE] = "here",
    [THREAD_ELSEWHERE] = "waiting",
    [THREAD_AT_BARRIER] = "at a barrier",
    [THREAD_UNSTARTED] = "not started",
    [THREAD_EXITED] = "exited",
};

static void add_row(Table *table, const Subject *subject, const ThreadGroup *group,
                    guint last_warp) {
    Role role = group->state == THREAD_HERE ? ROLE_STRONG : ROLE_PLAIN;
    table_add(table, role, last_warp > group->warp ? "%u-%u" : "%u", group->warp, last_warp);
    table_add(table, role, "%s", lanes_brief(group->lanes, LANES_WIDTH).text);
    table_add(table, role, "%s", state_words[group->state]);
    if (group->frame) {
        CodePlace place = {g_intern_string(group->frame->file), group->frame->line};
        g_autofree char *code = g_strchug(code_text(subject, place));
        table_add(table, role, "%d", place.line);
        table_add(table, ROLE_DIM, "%s", code);
    }
    table_end_row(table);
}

void view_thread_groups(Screen *screen, const Debugger *debugger, const GArray *groups) {
    static const char *const titles[] = {"warp", "lanes", "state", "line", "code", NULL};
    const Subject *subject = debugger->debuggee.subject;
    g_autoptr(Table) table = table_new(titles, CODE_COLUMN);
    const ThreadGroup *end = (const ThreadGroup *)groups->data + groups->len;
    for (const ThreadGroup *first = (const ThreadGroup *)groups->data, *last; first < end;
         first = last + 1) {
        last = first;
        while (last + 1 < end && (last[1].lanes & first->lanes) == ALL_LANES &&
               thread_groups_alike(first, last + 1))
            last++;
        add_row(table, subject, first, last->warp);
    }
    screen_line(screen, ROLE_STRONG, "  block %s",
                place_text(subject->grid, debugger->stop.at.block).text);
    table_show(table, screen);
}
