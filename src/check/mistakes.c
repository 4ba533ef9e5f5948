/* mistakes.c - the lists of causes. */
#include "check/mistakes.h"

enum {
    MOST_CAUSES = 2 * FINDINGS_LIMIT /* of one kind; several may yet become one finding */
};

static void cause_free(gpointer data) {
    Cause *cause = data;
    bitset_clear(&cause->threads);
    g_free(cause);
}

void *cause_new(GPtrArray **list, gsize size, const Site *site, ThreadId first) {
    if (!*list)
        *list = g_ptr_array_new_with_free_func(cause_free);
    if ((*list)->len == MOST_CAUSES)
        return NULL;
    Cause *cause = g_malloc0(size);
    *cause = (Cause){.site = site, .first = first};
    g_ptr_array_add(*list, cause);
    return cause;
}

void cause_add_threads(const Context *context, Cause *cause, guint64 block, const WarpEvent *at) {
    bitset_add(&cause->threads, block * context->launch->warps + at->warp, at->active);
}

void mistakes_clear(Mistakes *mistakes) {
    g_clear_pointer(&mistakes->faults, g_ptr_array_unref);
    g_clear_pointer(&mistakes->undefined, g_ptr_array_unref);
    g_clear_pointer(&mistakes->barriers, g_ptr_array_unref);
    g_clear_pointer(&mistakes->thin_barriers, g_ptr_array_unref);
    g_clear_pointer(&mistakes->masks, g_ptr_array_unref);
    g_clear_pointer(&mistakes->divisions, g_ptr_array_unref);
    g_clear_pointer(&mistakes->ending, finding_free);
}
