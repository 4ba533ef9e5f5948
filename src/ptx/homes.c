/* homes.c - from a register or a place in the depot back to the source variable that lives there.
 */
#include "ptx/debug.h"

const SourceVariable *ptx_register_variable(const PtxModule *module, const PtxFunction *function,
                                            guint register_index) {
    guint count;
    const SourceVariable *variables = ptx_source_variables(module, function, &count);
    for (guint i = 0; i < count; i++)
        for (guint h = 0; h < variables[i].home_count; h++) {
            const VariableHome *home = &variables[i].homes[h];
            if (home->kind == HOME_REGISTER && home->register_index == register_index)
                return &variables[i];
        }
    return NULL;
}

/* Its home in the depot, or NULL. */
static const VariableHome *local_home(const SourceVariable *variable) {
    for (guint i = 0; i < variable->home_count; i++) {
        const VariableHome *home = &variable->homes[i];
        if (home->kind == HOME_MEMORY && home->variable->space == PTX_LOCAL &&
            variable->type->size > 0 && home->offset + variable->type->size <= home->variable->size)
            return home;
    }
    return NULL;
}

const SourceVariable *ptx_local_variable(const PtxModule *module, const PtxFunction *function,
                                         gsize offset) {
    guint count;
    const SourceVariable *variables = ptx_source_variables(module, function, &count);
    const SourceVariable *largest = NULL;
    for (guint i = 0; i < count; i++) {
        const VariableHome *home = local_home(&variables[i]);
        if (home && (gsize)home->offset == offset &&
            (!largest || variables[i].type->size > largest->type->size))
            largest = &variables[i];
    }
    return largest;
}

static int compare_slots(gconstpointer a, gconstpointer b) {
    const PtxLocalSlot *one = a, *other = b;
    if (one->offset != other->offset)
        return one->offset < other->offset ? -1 : 1;
    return (one->size < other->size) - (one->size > other->size);
}

/* Variables whose lives do not overlap may share bytes. They then share one slot. */
static void merge_overlaps(GArray *slots) {
    guint kept = 0;
    for (guint i = 0; i < slots->len; i++) {
        PtxLocalSlot slot = g_array_index(slots, PtxLocalSlot, i);
        PtxLocalSlot *last = kept ? &g_array_index(slots, PtxLocalSlot, kept - 1) : NULL;
        if (last && slot.offset < last->offset + last->size)
            last->size = MAX(last->size, slot.offset + slot.size - last->offset);
        else
            g_array_index(slots, PtxLocalSlot, kept++) = slot;
    }
    g_array_set_size(slots, kept);
}

GArray *ptx_local_slots(const PtxModule *module, const PtxFunction *function) {
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(PtxLocalSlot));
    guint count;
    const SourceVariable *variables = ptx_source_variables(module, function, &count);
    for (guint i = 0; i < count; i++) {
        const VariableHome *home = local_home(&variables[i]);
        if (!home)
            continue;
        PtxLocalSlot slot = {variables[i].name, home->offset, variables[i].type->size};
        g_array_append_val(slots, slot);
    }
    g_array_sort(slots, compare_slots);
    merge_overlaps(slots);
    return slots;
}
