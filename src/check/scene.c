/* scene.c - threads and arrays in the student's own names. */
#include "check/scene.h"

#include "check/flow.h"

#include <string.h>

enum {
    MOST_PLACES = 6
};

Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static Phrase say_place(const char *noun, Dim3 size, guint64 index) {
    Dim3 at = dim3_at(size, index);
    if (size.z > 1)
        return phrase("%s (%u, %u, %u)", noun, at.x, at.y, at.z);
    return size.y > 1 ? phrase("%s (%u, %u)", noun, at.x, at.y) : phrase("%s %u", noun, at.x);
}

Phrase say_block(const Scene *scene, guint64 block) {
    return say_place("block", scene->launch->grid, block);
}

Phrase say_thread(const Scene *scene, guint thread) {
    return say_place("thread", scene->launch->block, thread);
}

Phrase say_who(const Scene *scene, ThreadId who) {
    Phrase thread = say_thread(scene, who.thread);
    if (dim3_volume(scene->launch->grid) == 1)
        return thread;
    return phrase("%s of %s", thread.text, say_block(scene, who.block).text);
}

Phrase say_threads(const Scene *scene, ThreadId first, guint64 count) {
    Phrase who = say_who(scene, first);
    return count > 1 ? phrase("%s, and %s more", who.text, COUNT(count - 1)) : who;
}

Phrase say_lanes(LaneMask lanes) {
    g_autoptr(GString) text = g_string_new(LANE_COUNT(lanes) == 1 ? "lane" : "lanes");
    for (guint runs = 0; lanes; runs++) {
        if (runs == 4)
            return phrase("%s and %d more", text->str, LANE_COUNT(lanes));
        guint first = FIRST_LANE(lanes), last = first;
        for (lanes &= lanes - 1; lanes && FIRST_LANE(lanes) == (int)last + 1; lanes &= lanes - 1)
            last++;
        g_string_append_printf(text, "%s %u", runs ? "," : "", first);
        if (last > first)
            g_string_append_printf(text, "-%u", last);
    }
    return phrase("%s", text->str);
}

const char *say_sync(SyncKind kind) {
    static const char *const names[] = {
        [SYNC_WARP] = "__syncwarp",
        [SYNC_INDEX] = "__shfl_sync",
        [SYNC_UP] = "__shfl_up_sync",
        [SYNC_DOWN] = "__shfl_down_sync",
        [SYNC_XOR] = "__shfl_xor_sync",
        [SYNC_BALLOT] = "__ballot_sync",
        [SYNC_ANY] = "__any_sync",
        [SYNC_ALL] = "__all_sync",
        [SYNC_UNIFORM] = "__uni_sync",
        [SYNC_MATCH_ANY] = "__match_any_sync",
        [SYNC_MATCH_ALL] = "__match_all_sync",
        [SYNC_REDUCE] = "__reduce_*_sync",
    };
    return names[kind];
}

const char *say_access(AccessKind kind) {
    return kind == ACCESS_LOAD ? "read" : kind == ACCESS_STORE ? "write" : "atomic update";
}

const char *say_accesses(AccessKind kind) {
    return kind == ACCESS_LOAD ? "reads" : kind == ACCESS_STORE ? "writes" : "atomically updates";
}

const char *say_space(const Region *region) {
    return region->space == PTX_SHARED  ? "shared "
           : region->space == PTX_LOCAL ? "local "
           : region->space == PTX_CONST ? "constant "
                                        : "";
}

static CParameter parameter(const Scene *scene, guint index) {
    return ptx_kernel_parameter(scene->launch->module, scene->launch->kernel, index);
}

const char *parameter_name(const Scene *scene, guint index) {
    return parameter(scene, index).name;
}

gboolean parameter_value(const Scene *scene, guint index, CTypeKind kind, gint64 *value) {
    const CType *type = parameter(scene, index).type;
    const guint8 *bytes = scene->launch->argument_bytes[index];
    gsize size = scene->launch->kernel->parameters[index]->size;
    if (!type || (type->kind == CTYPE_UNSIGNED ? CTYPE_SIGNED : type->kind) != kind)
        return FALSE;
    gint32 narrow;
    if (size == sizeof narrow) {
        memcpy(&narrow, bytes, size);
        *value = narrow;
    } else if (size == sizeof *value) {
        memcpy(value, bytes, size);
    }
    return size == sizeof narrow || size == sizeof *value;
}

/* Of the parameters that point into the region, the last that starts at or before `offset`. */
static void name_by_parameter(const Scene *scene, gint64 offset, ArrayName *array) {
    gboolean found = FALSE;
    for (guint i = 0; i < scene->launch->kernel->parameter_count; i++) {
        gint64 address;
        if (scene->launch->arguments[i] != array->region ||
            !parameter_value(scene, i, CTYPE_POINTER, &address))
            continue;
        gint64 base = address - (gint64)array->region->address;
        if (found && (base > offset || (array->base <= offset && base <= array->base)))
            continue;
        found = TRUE;
        array->base = base;
        array->element = parameter(scene, i).type->target;
        if (parameter_name(scene, i))
            array->name = parameter_name(scene, i);
    }
}

static void name_by_declaration(const Scene *scene, ArrayName *array) {
    const Region *region = array->region;
    const PtxModule *module = scene->launch->module;
    if (region->space == PTX_LOCAL) {
        const SourceVariable *local =
            region->function ? ptx_local_variable(module, region->function, region->offset) : NULL;
        array->type = local ? local->type : NULL;
    } else {
        array->type = ptx_variable_type(module, region->variable);
    }
    if (array->type)
        array->element = ctype_element(array->type);
}

/* For memory that no parameter leads to, such as a row of a table or a block from malloc. */
static void name_by_pointer(const Scene *scene, const Site *site, ArrayName *array) {
    const SourceVariable *pointer = site_pointer(scene->launch->module, site);
    if (pointer && !array->name)
        array->name = pointer->name;
    if (pointer && !array->element)
        array->element = pointer->type->target;
}

ArrayName name_array(const Scene *scene, const Site *site, const Region *region, gint64 offset,
                     guint size) {
    ArrayName array = {.region = region, .name = region->name};
    if (region->variable)
        name_by_declaration(scene, &array);
    else
        name_by_parameter(scene, offset, &array);
    if (site && !(array.name && array.element))
        name_by_pointer(scene, site, &array);
    if (!array.name)
        array.name = region->space == PTX_LOCAL ? "(a temporary)" : "(an unnamed array)";
    if (array.element && array.element->size == 0)
        array.element = NULL;
    array.element_size = array.element ? array.element->size : MAX(size, 1);
    return array;
}

gint64 array_index(const ArrayName *array, gint64 offset) {
    gint64 bytes = offset - array->base, size = array->element_size;
    return bytes / size - (bytes % size < 0);
}

gint64 array_length(const ArrayName *array) {
    return MAX(array_index(array, (gint64)array->region->size), 0);
}

Phrase say_element(const ArrayName *array, gint64 offset, guint size) {
    g_autoptr(GString) text = g_string_new(array->name);
    gint64 index = array_index(array, offset);
    if (array->type && (array->type->kind == CTYPE_ARRAY || index == 0)) {
        ctype_append_path(text, array->type, offset, size);
    } else {
        g_string_append_printf(text, "[%" G_GINT64_FORMAT "]", index);
        if (array->element)
            ctype_append_path(text, array->element,
                              offset - array->base - index * array->element_size, size);
    }
    return phrase("%s", text->str);
}

void add_other_place(Finding *finding, const char *file, int line, const char *label) {
    for (guint i = 0; i < finding->places->len; i++) {
        const FindingPlace *place = finding_place(finding, i);
        if (place->line == line && g_strcmp0(place->file, file) == 0)
            return;
    }
    if (line > 0 && finding->places->len < MOST_PLACES)
        finding_add_place(finding, file, line, "%s", label);
}

void add_allocation(Finding *finding, const ArrayName *array) {
    add_other_place(finding, array->region->file, array->region->line,
                    phrase("%s is allocated here", array->name).text);
}

Finding *advise(Finding *finding, Phrase cause, Phrase advice) {
    finding_set(&finding->cause, "%s", cause.text);
    finding_set(&finding->advice, "%s", advice.text);
    return finding;
}

void sign_finding(const Scene *scene, Finding *finding, ThreadId first, guint64 count) {
    const LaunchInfo *launch = scene->launch;
    finding_set(&finding->kernel, "%s", launch->kernel->source_name);
    finding->count = count;
    finding->block = dim3_at(launch->grid, first.block);
    finding->thread = dim3_at(launch->block, first.thread);
    if (scene->options.line > 0)
        finding_add_place(finding, scene->options.file, scene->options.line, "launched here");
}
