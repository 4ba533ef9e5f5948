/* module.c - PTX's types, and questions about a parsed module. */
#include "ptx/private.h"

#include <string.h>

static const struct {
    const char *name;
    guint size;
} types[PTX_TYPE_COUNT] = {
    [PTX_NO_TYPE] = {"", 0},      [PTX_PRED] = {"pred", 0}, [PTX_B8] = {"b8", 1},
    [PTX_B16] = {"b16", 2},       [PTX_B32] = {"b32", 4},   [PTX_B64] = {"b64", 8},
    [PTX_B128] = {"b128", 16},    [PTX_U8] = {"u8", 1},     [PTX_U16] = {"u16", 2},
    [PTX_U32] = {"u32", 4},       [PTX_U64] = {"u64", 8},   [PTX_S8] = {"s8", 1},
    [PTX_S16] = {"s16", 2},       [PTX_S32] = {"s32", 4},   [PTX_S64] = {"s64", 8},
    [PTX_F16] = {"f16", 2},       [PTX_BF16] = {"bf16", 2}, [PTX_F16X2] = {"f16x2", 4},
    [PTX_BF16X2] = {"bf16x2", 4}, [PTX_F32] = {"f32", 4},   [PTX_F64] = {"f64", 8},
};

const char *const debug_section_names[SECTION_COUNT] = {".debug_info", ".debug_abbrev",
                                                        ".debug_loc"};

guint ptx_type_size(PtxType type) {
    return types[type].size;
}

const char *ptx_type_name(PtxType type) {
    return types[type].name;
}

gboolean ptx_type_is_signed(PtxType type) {
    return type >= PTX_S8 && type <= PTX_S64;
}

gboolean ptx_type_is_float(PtxType type) {
    return type >= PTX_F16 && type <= PTX_F64;
}

PtxType ptx_type_from_name(const char *name, gsize length) {
    for (PtxType type = PTX_PRED; type < PTX_TYPE_COUNT; type++)
        if (strncmp(types[type].name, name, length) == 0 && types[type].name[length] == '\0')
            return type;
    return PTX_NO_TYPE;
}

gboolean ptx_has_modifier(const PtxInstruction *instruction, const char *modifier) {
    return g_strv_contains(instruction->modifiers, modifier);
}

PtxModule *ptx_module_ref(PtxModule *module) {
    return g_atomic_rc_box_acquire(module);
}

static void module_clear(gpointer data) {
    PtxModule *module = data;
    debug_facts_free(module->facts);
    if (module->debug)
        g_array_unref(module->debug->labels);
    g_ptr_array_unref(module->functions);
    g_ptr_array_unref(module->variables);
    g_ptr_array_unref(module->files);
    arena_free(module->arena);
    g_free(module->text);
}

void ptx_module_unref(PtxModule *module) {
    if (module)
        g_atomic_rc_box_release_full(module, module_clear);
}

const PtxFunction *ptx_find_function(const PtxModule *module, const char *name) {
    const PtxFunction *by_source = NULL;
    for (guint i = 0; i < module->functions->len; i++) {
        const PtxFunction *function = module->functions->pdata[i];
        if (g_str_equal(function->name, name))
            return function;
        gboolean better = !by_source || (function->is_kernel && !by_source->is_kernel);
        if (better && g_str_equal(function->source_name, name))
            by_source = function;
    }
    return by_source;
}

const PtxVariable *ptx_find_variable(const PtxModule *module, const char *name) {
    const PtxVariable *by_source = NULL;
    for (guint i = 0; i < module->variables->len; i++) {
        const PtxVariable *variable = module->variables->pdata[i];
        if (g_str_equal(variable->name, name))
            return variable;
        if (!by_source && g_str_equal(variable->source_name, name))
            by_source = variable;
    }
    return by_source;
}

/* Nothing else reads these registers. */
gboolean ptx_may_sync_grid(const PtxModule *module) {
    return strstr(module->text, "%envreg") != NULL;
}
