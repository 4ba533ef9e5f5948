/* progress.c - the progress file.
 * A writer locks a file beside it, reads, merges and renames a new file into place, so a reader
 * needs no lock. A damaged file is set aside, and one from a later cutor is left as it is. */
#include "course/progress.h"
#include "base/error.h"
#include "view/json.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    PROGRESS_VERSION = 1
};

static char *progress_path(const char *suffix) {
    return g_strconcat(g_get_user_state_dir(), "/cutor/progress.json", suffix, NULL);
}

static json_int_t version_of(const json_t *root) {
    return json_integer_value(json_object_get(root, "version"));
}

json_t *progress_read(const char *section) {
    g_autofree char *path = progress_path("");
    g_autoptr(json_t) root = json_load_file(path, 0, NULL);
    json_t *records = json_object_get(root, section);
    if (version_of(root) != PROGRESS_VERSION || !json_is_object(records))
        return json_object();
    return json_incref(records);
}

/* The object at `key`, made if need be, and moved to the end of its parent. */
static json_t *touch_member(json_t *parent, const char *key) {
    json_t *member = json_object_get(parent, key);
    member = json_is_object(member) ? json_incref(member) : json_object();
    json_object_del(parent, key);
    json_object_set_new(parent, key, member);
    return member;
}

static gboolean merge(const char *section, const char *name, json_t *fields, GError **error) {
    g_autofree char *path = progress_path("");
    g_autoptr(json_t) root = json_load_file(path, 0, NULL);
    if (version_of(root) > PROGRESS_VERSION)
        return fail(error, CUTOR_ERROR_INPUT, "%s was written by a later cutor", path);
    if (version_of(root) != PROGRESS_VERSION) {
        g_autofree char *aside = progress_path(".damaged");
        if (rename(path, aside) != 0 && errno != ENOENT)
            return fail(error, CUTOR_ERROR_INPUT, "%s: %s", path, g_strerror(errno));
        json_decref(root);
        root = json_pack("{s:i}", "version", PROGRESS_VERSION);
    }
    g_autofree char *key = g_utf8_make_valid(name, -1);
    json_object_update(touch_member(touch_member(root, section), key), fields);
    g_autofree char *text = json_dumps(root, JSON_INDENT(2));
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

gboolean progress_update(const char *section, const char *name, json_t *fields, GError **error) {
    g_autofree char *lock_path = progress_path(".lock");
    g_autofree char *folder = g_path_get_dirname(lock_path);
    int lock = -1;
    if (g_mkdir_with_parents(folder, 0700) == 0)
        lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0)
        return fail(error, CUTOR_ERROR_INPUT, "%s: %s", folder, g_strerror(errno));
    flock(lock, LOCK_EX); /* where a file system has no locks, the rename still keeps it whole */
    gboolean saved = merge(section, name, fields, error);
    close(lock);
    return saved;
}
