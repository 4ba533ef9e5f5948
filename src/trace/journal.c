/* journal.c - an entry whose value is an object, or a note, joins the list of its name. */
#include "trace/journal.h"

#include <glib.h>
#include <stdio.h>

static void add_entry(json_t *report, json_t *entry) {
    const char *field;
    json_t *value;
    json_object_foreach (entry, field, value) {
        if (!json_is_object(value) && !g_str_equal(field, "notes")) {
            json_object_set(report, field, value);
            continue;
        }
        if (!json_object_get(report, field))
            json_object_set_new(report, field, json_array());
        json_array_append(json_object_get(report, field), value);
    }
}

json_t *journal_read(const char *path) {
    json_t *report = json_pack("{s:[], s:[], s:[]}", "launches", "findings", "notes");
    FILE *file = fopen(path, "re");
    if (!file)
        return report;
    for (json_t *entry; (entry = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL));
         json_decref(entry))
        add_entry(report, entry);
    fclose(file);
    return report;
}
