#include "workspace/state.h"

#include "base/error.h"

#include <string.h>

enum {
    UNDO_STEPS = 64,
    UNDO_BYTES = 256 << 20, /* that steps before the newest may keep alive */
};

typedef struct {
    Workspace *snapshot;
    char *what;
    guint64 bytes; /* of arrays that it alone keeps alive; known once there is a newer one */
} Checkpoint;

static void checkpoint_free(gpointer data) {
    Checkpoint *checkpoint = data;
    workspace_free(checkpoint->snapshot);
    g_free(checkpoint->what);
    g_free(checkpoint);
}

static void entry_clear(gpointer data) {
    Entry *entry = data;
    g_free(entry->name);
    g_free(entry->history);
    value_clear(&entry->value);
}

static void entry_unref(gpointer entry) {
    g_rc_box_release_full(entry, entry_clear);
}

gboolean dimension_lookup(const char *name, const char *prefix, Dim3 size, Value *value) {
    if (!g_str_has_prefix(name, prefix))
        return FALSE;
    static const char *const members[] = {"", ".x", ".y", ".z"};
    const gint64 sizes[] = {(gint64)dim3_volume(size), size.x, size.y, size.z};
    for (gsize i = 0; i < G_N_ELEMENTS(members); i++)
        if (g_str_equal(name + strlen(prefix), members[i])) {
            *value = (Value){.number = NUMBER_OF_INTEGER(sizes[i])};
            return TRUE;
        }
    return FALSE;
}

static gboolean scope_call(void *data, const char *name, const ExprArgument *arguments, int count,
                           Value *value, GError **error) {
    Workspace *workspace = data;
    for (const LaunchCount *row = workspace->settings.counts; row && row->name; row++)
        if (g_str_equal(row->name, name)) {
            Launch *last = workspace_last(workspace, error);
            if (!last)
                g_prefix_error(error, "`%s` is counted in a launch, but ", name);
            return last && row->compute(&(CountQuery){row, last, arguments, count}, value, error);
        }
    return FALSE;
}

static gboolean scope_lookup(void *data, const char *name, Value *value, GError **error) {
    Workspace *workspace = data;
    const Entry *entry = workspace_find(workspace, name);
    if (entry) {
        *value = value_copy(&entry->value);
        return TRUE;
    }
    if (g_str_has_prefix(name, "gridDim") || g_str_has_prefix(name, "blockDim")) {
        const Launch *last = workspace_last(workspace, error);
        if (!last)
            g_prefix_error(error, "%s is the last launch's, but ", name);
        return last && (dimension_lookup(name, "gridDim", last->grid, value) ||
                        dimension_lookup(name, "blockDim", last->block, value));
    }
    return scope_call(data, name, NULL, 0, value, error);
}

static GStrv scope_names(void *data) {
    const Workspace *workspace = data;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < workspace->entries->len; i++)
        g_strv_builder_add(names, ((Entry *)workspace->entries->pdata[i])->name);
    for (const LaunchCount *row = workspace->settings.counts; row && row->name; row++)
        g_strv_builder_add(names, row->name);
    g_strv_builder_add(names, "gridDim.x");
    g_strv_builder_add(names, "blockDim.x");
    return g_strv_builder_end(names);
}

Workspace *workspace_new(const Settings *settings) {
    Workspace *workspace = g_new0(Workspace, 1);
    workspace->entries = g_ptr_array_new_with_free_func(entry_unref);
    workspace->listings = g_ptr_array_new_with_free_func((GDestroyNotify)listing_unref);
    workspace->helpers = g_ptr_array_new_with_free_func((GDestroyNotify)g_ref_string_release);
    workspace->settings = *settings;
    workspace->scope = (ExprScope){
        .lookup = scope_lookup, .call = scope_call, .names = scope_names, .data = workspace};
    return workspace;
}

void workspace_reset(Workspace *workspace) {
    g_ptr_array_set_size(workspace->entries, 0);
    g_ptr_array_set_size(workspace->listings, 0);
    g_ptr_array_set_size(workspace->helpers, 0);
    workspace_set_last(workspace, NULL);
    workspace->scope.draws = 0;
}

void workspace_free(Workspace *workspace) {
    workspace_set_last(workspace, NULL);
    g_ptr_array_unref(workspace->entries);
    g_ptr_array_unref(workspace->listings);
    g_ptr_array_unref(workspace->helpers);
    g_queue_clear_full(&workspace->checkpoints, checkpoint_free);
    g_free(workspace);
}

Settings *workspace_settings(Workspace *workspace) {
    return &workspace->settings;
}

void workspace_restore(Workspace *workspace, const Workspace *snapshot) {
    workspace_reset(workspace);
    for (guint i = 0; i < snapshot->entries->len; i++)
        g_ptr_array_add(workspace->entries, g_rc_box_acquire(snapshot->entries->pdata[i]));
    for (guint i = 0; i < snapshot->listings->len; i++)
        g_ptr_array_add(workspace->listings, g_rc_box_acquire(snapshot->listings->pdata[i]));
    for (guint i = 0; i < snapshot->helpers->len; i++)
        g_ptr_array_add(workspace->helpers, g_ref_string_acquire(snapshot->helpers->pdata[i]));
    workspace->last = launch_ref(snapshot->last);
    workspace->attempt = launch_ref(snapshot->attempt);
    workspace->scope.draws = snapshot->scope.draws;
}

Workspace *workspace_copy(const Workspace *workspace) {
    Workspace *copy = workspace_new(&workspace->settings);
    workspace_restore(copy, workspace);
    return copy;
}

static guint64 size_if_new(GHashTable *seen, Array *array) {
    return array && g_hash_table_add(seen, array) ? array_size(array) : 0;
}

/* The bytes of the arrays that a snapshot holds and `seen` does not list yet. */
static guint64 bytes_held(const Workspace *snapshot, GHashTable *seen) {
    guint64 bytes = 0;
    for (guint i = 0; i < snapshot->entries->len; i++)
        bytes += size_if_new(seen, ((Entry *)snapshot->entries->pdata[i])->value.array);
    for (guint i = 0; snapshot->last && i < snapshot->last->buffers->len; i++)
        bytes += size_if_new(seen, launch_buffer(snapshot->last, i)->before);
    return bytes;
}

void workspace_checkpoint(Workspace *workspace, const char *what) {
    Checkpoint *newest = g_queue_peek_head(&workspace->checkpoints);
    if (newest) {
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        bytes_held(workspace, seen);
        newest->bytes = bytes_held(newest->snapshot, seen);
    }
    guint kept = 0;
    guint64 bytes = 0;
    for (GList *link = workspace->checkpoints.head; link && kept < UNDO_STEPS - 1;
         link = link->next)
        kept += (bytes += ((Checkpoint *)link->data)->bytes) <= UNDO_BYTES;
    while (workspace->checkpoints.length > kept)
        checkpoint_free(g_queue_pop_tail(&workspace->checkpoints));

    Checkpoint checkpoint = {workspace_copy(workspace), g_strdup(what), 0};
    g_queue_push_head(&workspace->checkpoints, g_memdup2(&checkpoint, sizeof checkpoint));
}

void workspace_adopt(Workspace *workspace, const Workspace *changed, const char *what) {
    workspace_checkpoint(workspace, what);
    workspace_restore(workspace, changed);
}

char *workspace_undo(Workspace *workspace) {
    Checkpoint *checkpoint = g_queue_pop_head(&workspace->checkpoints);
    if (!checkpoint)
        return NULL;
    workspace_restore(workspace, checkpoint->snapshot);
    char *what = g_steal_pointer(&checkpoint->what);
    checkpoint_free(checkpoint);
    return what;
}

const Entry *workspace_find(const Workspace *workspace, const char *name) {
    for (guint i = 0; i < workspace->entries->len; i++) {
        const Entry *entry = workspace->entries->pdata[i];
        if (g_str_equal(entry->name, name))
            return entry;
    }
    return NULL;
}

const GPtrArray *workspace_entries(const Workspace *workspace) {
    return workspace->entries;
}

void workspace_set(Workspace *workspace, const Entry *entry) {
    Entry *copy = g_rc_box_dup(sizeof *entry, (Entry *)entry);
    copy->name = g_strdup(entry->name);
    copy->history = g_strdup(entry->history);
    copy->value = value_copy(&entry->value);
    guint place = workspace->entries->len;
    if (g_ptr_array_find(workspace->entries, workspace_find(workspace, entry->name), &place))
        g_ptr_array_remove_index(workspace->entries, place);
    g_ptr_array_insert(workspace->entries, (int)place, copy);
}

gboolean workspace_remove(Workspace *workspace, const char *name) {
    return g_ptr_array_remove(workspace->entries, (gpointer)workspace_find(workspace, name));
}

ExprScope *workspace_scope(Workspace *workspace) {
    workspace->scope.seed = workspace->settings.seed;
    return &workspace->scope;
}

Launch *workspace_last(const Workspace *workspace, GError **error) {
    if (!workspace->last)
        fail(error, CUTOR_ERROR_INPUT,
             "nothing has been launched yet\ntry: launch blocksum grid=64 block=256");
    return workspace->last;
}

Launch *workspace_attempt(const Workspace *workspace) {
    return workspace->attempt ? workspace->attempt : workspace->last;
}

void workspace_set_last(Workspace *workspace, Launch *launch) {
    launch_ref(launch);
    launch_unref(workspace->last);
    g_clear_pointer(&workspace->attempt, launch_unref);
    workspace->last = launch;
}
