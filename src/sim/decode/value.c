/* value.c - PTX operands as values: registers, literals, special registers and symbols. */
#include "sim/addresses.h"
#include "sim/decode/decoder.h"

guint type_width(PtxType type) {
    return type == PTX_PRED ? 0 : ptx_type_size(type) > 4 ? 8 : 4;
}

guint value_width(const Decoder *decoder, Value value) {
    return code_value(decoder->code, value)->width;
}

static Value value_add(Decoder *decoder, ValueInfo info) {
    g_array_append_val(decoder->code->values, info);
    return decoder->code->values->len - 1;
}

Value value_new(Decoder *decoder, guint width) {
    return value_add(decoder, (ValueInfo){.width = width, .place.bank = BANK_FRAME});
}

static guint input_hash(const void *key) {
    const ValueInfo *info = key;
    return g_int64_hash(&info->bits) + 31 * (guint)(info->bits >> 32) + 7919 * info->index;
}

static gboolean input_equal(const void *left, const void *right) {
    const ValueInfo *a = left, *b = right;
    return a->kind == b->kind && a->width == b->width && a->type == b->type && a->bits == b->bits &&
           a->index == b->index;
}

GHashTable *inputs_new(void) {
    return g_hash_table_new_full(input_hash, input_equal, g_free, NULL);
}

Value value_input(Decoder *decoder, ValueInfo info) {
    Value value = GPOINTER_TO_UINT(g_hash_table_lookup(decoder->inputs, &info));
    if (!value) {
        value = value_add(decoder, info);
        g_hash_table_insert(decoder->inputs, g_memdup2(&info, sizeof info),
                            GUINT_TO_POINTER(value));
    }
    return value;
}

Value value_constant(Decoder *decoder, guint width, guint64 bits) {
    bits = width == 8 ? bits : width == 4 ? (guint32)bits : bits != 0;
    return value_input(decoder, (ValueInfo){.kind = VALUE_CONSTANT, .width = width, .bits = bits});
}

Value value_register(Decoder *decoder, guint index) {
    Instance *instance = decoder->instance;
    PtxType type = instance->function->registers[index].type;
    if (type == PTX_B128)
        decoder_refuse(decoder, "the simulator has no 128-bit registers");
    if (!instance->registers[index]) {
        instance->registers[index] = value_new(decoder, type_width(type));
        code_value(decoder->code, instance->registers[index])->index = index;
    }
    return instance->registers[index];
}

Value code_register(const Site *frame, guint index) {
    const Instance *instance = ((const Place *)frame)->instance;
    return index < instance->function->register_count ? instance->registers[index] : 0;
}

Value value_resize(Decoder *decoder, Value value, PtxType type, guint width) {
    guint present = value_width(decoder, value);
    if (present == width)
        return value;
    if (present == 0 || width == 0) {
        decoder_refuse(decoder, "this PTX instruction mixes a predicate with a number");
        return value_new(decoder, width);
    }
    RowId extension = ptx_type_is_signed(type) ? ROW_extend_s32 : ROW_extend_u32;
    return add_row(decoder, width == 4 ? ROW_lower_word : extension, value, 0);
}

Value value_extend(Decoder *decoder, Value value, PtxType type) {
    gboolean is_signed = ptx_type_is_signed(type);
    switch (ptx_type_size(type)) {
    case 1:
        return add_row(decoder, is_signed ? ROW_extend_s8 : ROW_extend_u8, value, 0);
    case 2:
        return add_row(decoder, is_signed ? ROW_extend_s16 : ROW_extend_u16, value, 0);
    default:
        return value;
    }
}

const PtxOperand *operand_at(Decoder *decoder, guint index) {
    static const PtxOperand missing = {.kind = PTX_OPERAND_OTHER, .name = "a missing operand"};
    const PtxInstruction *instruction = decoder->instruction;
    return index < instruction->operand_count ? &instruction->operands[index] : &missing;
}

/* A symbol stands for its address in its own space. */
static Value symbol(Decoder *decoder, const PtxVariable *variable, gint64 offset) {
    Value address = variable_address(decoder, variable, offset, 0);
    if (variable->space != PTX_SHARED)
        return address;
    return add_row(decoder, ROW_sub64, address, value_constant(decoder, 8, SHARED_WINDOW));
}

static Value special(Decoder *decoder, Special which, Bank bank) {
    return value_input(
        decoder, (ValueInfo){.kind = VALUE_SPECIAL, .width = 4, .bits = which, .place.bank = bank});
}

static Value lane_mask(Decoder *decoder, const char *relation) {
    Value equal = special(decoder, SPECIAL_LANES_EQUAL, BANK_THREAD);
    Value below = special(decoder, SPECIAL_LANES_BELOW, BANK_THREAD);
    if (g_str_equal(relation, "eq"))
        return equal;
    gboolean through = g_str_equal(relation, "le") || g_str_equal(relation, "gt");
    Value low = through ? add_row(decoder, ROW_add32, below, equal) : below;
    return relation[0] == 'g' ? add_row(decoder, ROW_not32, low, 0) : low;
}

gboolean is_own_cluster(const Decoder *decoder) {
    const char *heading = decoder->module->ptx->text + decoder->code->kernel->text_start;
    return !g_strstr_len(heading, (gssize)strcspn(heading, "{"), ".reqnctapercluster");
}

static Value special_register(Decoder *decoder, const char *name) {
    static const struct {
        const char *name;
        Special which;
        Bank bank;
    } varying[] = {
        {"%tid.x", SPECIAL_THREAD, BANK_THREAD},
        {"%tid.y", SPECIAL_THREAD + 1, BANK_THREAD},
        {"%tid.z", SPECIAL_THREAD + 2, BANK_THREAD},
        {"%ctaid.x", SPECIAL_BLOCK, BANK_BLOCK},
        {"%ctaid.y", SPECIAL_BLOCK + 1, BANK_BLOCK},
        {"%ctaid.z", SPECIAL_BLOCK + 2, BANK_BLOCK},
        {"%ntid.x", SPECIAL_THREADS, BANK_LAUNCH},
        {"%ntid.y", SPECIAL_THREADS + 1, BANK_LAUNCH},
        {"%ntid.z", SPECIAL_THREADS + 2, BANK_LAUNCH},
        {"%nctaid.x", SPECIAL_BLOCKS, BANK_LAUNCH},
        {"%nctaid.y", SPECIAL_BLOCKS + 1, BANK_LAUNCH},
        {"%nctaid.z", SPECIAL_BLOCKS + 2, BANK_LAUNCH},
        {"%laneid", SPECIAL_LANE, BANK_THREAD},
        {"%warpid", SPECIAL_WARP, BANK_THREAD},
        {"%smid", SPECIAL_SM, BANK_BLOCK},
        {"%dynamic_smem_size", SPECIAL_DYNAMIC_SHARED, BANK_LAUNCH},
        {"%total_smem_size", SPECIAL_TOTAL_SHARED, BANK_LAUNCH},
        {"%envreg1", SPECIAL_GRID_STATE_HIGH, BANK_LAUNCH},
        {"%envreg2", SPECIAL_GRID_STATE_LOW, BANK_LAUNCH},
    };
    for (guint i = 0; i < G_N_ELEMENTS(varying); i++)
        if (g_str_equal(name, varying[i].name))
            return special(decoder, varying[i].which, varying[i].bank);
    if (g_str_has_prefix(name, "%lanemask_"))
        return lane_mask(decoder, name + strlen("%lanemask_"));
    if (g_str_equal(name, "%nsmid"))
        return value_constant(decoder, 4, SIM_SM_COUNT);
    if (g_str_equal(name, "%nwarpid"))
        return value_constant(decoder, 4, SIM_THREADS_PER_SM / WARP_SIZE);
    if (g_str_equal(name, "%cluster_ctarank") && is_own_cluster(decoder))
        return value_constant(decoder, 4, 0);
    if (g_str_equal(name, "%cluster_nctarank") && is_own_cluster(decoder))
        return value_constant(decoder, 4, 1);
    if (g_str_equal(name, "%reserved_smem_offset_1"))
        return symbol(decoder, &reserved_shared, 0);
    Value result = value_new(decoder, 8);
    if (g_strv_contains(
            (const char *const[]){"%clock", "%clock64", "%globaltimer", "%globaltimer_lo", NULL},
            name))
        add_step(decoder, STEP_CLOCK)->results[0] = result;
    else if (strstr(name, "cluster"))
        decoder_refuse(decoder, "the simulator does not support thread block clusters (%s)", name);
    else
        decoder_refuse(decoder, "the simulator has no special register %s", name);
    return result;
}

static guint64 literal_bits(const PtxOperand *operand, PtxType type) {
    union {
        guint64 bits;
        guint32 word;
        float single;
        double real;
    } in = {.bits = operand->value}, out = {0};
    gboolean is_single = operand->kind == PTX_OPERAND_F32;
    if ((type != PTX_F32 && type != PTX_F64) || operand->kind == PTX_OPERAND_INTEGER ||
        is_single == (type == PTX_F32))
        return in.bits;
    if (is_single)
        out.real = in.single;
    else
        out.single = (float)in.real;
    return out.bits;
}

static Value any_source(Decoder *decoder, const PtxOperand *operand, PtxType type) {
    switch (operand->kind) {
    case PTX_OPERAND_REGISTER:
        return value_register(decoder, operand->index);
    case PTX_OPERAND_INTEGER:
    case PTX_OPERAND_F32:
    case PTX_OPERAND_F64:
        return value_constant(decoder, type_width(type), literal_bits(operand, type));
    case PTX_OPERAND_SPECIAL:
        return special_register(decoder, operand->name);
    case PTX_OPERAND_VARIABLE:
        return symbol(decoder, operand->variable, operand->value);
    case PTX_OPERAND_FUNCTION:
        return value_constant(decoder, 8,
                              module_function_address(decoder->module, operand->function));
    default:
        decoder_refuse(decoder, "the simulator cannot use %s in %s",
                       operand->name ? operand->name : "this operand",
                       decoder->instruction->opcode);
        return value_new(decoder, type_width(type));
    }
}

Value operand_source(Decoder *decoder, const PtxOperand *operand, PtxType type) {
    Value value = value_resize(decoder, any_source(decoder, operand, type), type, type_width(type));
    return operand->negated && type == PTX_PRED ? add_row(decoder, ROW_not_pred, value, 0) : value;
}

Value operand_result(Decoder *decoder, const PtxOperand *operand, guint width) {
    if (operand->kind == PTX_OPERAND_REGISTER) {
        Value value = value_register(decoder, operand->index);
        if (value_width(decoder, value) == width)
            return value;
    }
    if (operand->kind != PTX_OPERAND_SINK)
        decoder_refuse(decoder, "the result of %s needs a register of its size",
                       decoder->instruction->opcode);
    return value_new(decoder, width);
}

void operand_assign(Decoder *decoder, const PtxOperand *operand, Value value, PtxType type) {
    guint width = value_width(decoder, operand->kind == PTX_OPERAND_REGISTER
                                           ? value_register(decoder, operand->index)
                                           : value);
    Value sized = value_resize(decoder, value, type, width);
    add_move(decoder, operand_result(decoder, operand, width), sized);
}
