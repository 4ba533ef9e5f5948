/* decoder.c - the stages of decoding in their order, and the adding of steps. */
#include "sim/decode/decoder.h"

#include "base/error.h"
#include "sim/alu/plan.h"

void decoder_adopt_error(Decoder *decoder, GError *error) {
    const Site *site = decoder->site;
    if (decoder->error) {
        g_error_free(error);
        return;
    }
    decoder->error = error;
    if (site && site->line) {
        g_autofree char *file = g_path_get_basename(site->file);
        g_prefix_error(&decoder->error, "%s:%d: ", file, site->line);
    }
}

void decoder_refuse(Decoder *decoder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    decoder_adopt_error(
        decoder, g_error_new_valist(CUTOR_ERROR, CUTOR_ERROR_UNSUPPORTED, format, arguments));
    va_end(arguments);
}

void refuse_instruction(Decoder *decoder) {
    GError *error = NULL;
    refuse_spelling(decoder->instruction, &error);
    decoder_adopt_error(decoder, error);
}

static void basic_block_free(void *data) {
    BasicBlock *block = data;
    g_array_unref(block->steps);
    g_ptr_array_unref(block->previous);
    g_free(block);
}

BasicBlock *basic_block_new(Decoder *decoder) {
    Routine *routine = decoder->routine;
    if (!routine->blocks)
        routine->blocks = g_ptr_array_new_with_free_func(basic_block_free);
    BasicBlock *block = g_new0(BasicBlock, 1);
    block->steps = g_array_new(FALSE, TRUE, sizeof(Step));
    block->previous = g_ptr_array_new();
    g_ptr_array_add(routine->blocks, block);
    return block;
}

Step *add_step(Decoder *decoder, StepKind kind) {
    GArray *steps = decoder->block->steps;
    g_array_set_size(steps, steps->len + 1);
    Step *step = &g_array_index(steps, Step, steps->len - 1);
    step->kind = kind;
    step->row = NO_ROW;
    step->site = decoder->site;
    return step;
}

void add_jump(Decoder *decoder, BasicBlock *to) {
    add_step(decoder, STEP_JUMP);
    decoder->block->next[0] = to;
}

Step *add_branch(Decoder *decoder, Value condition, gboolean when, BasicBlock *to) {
    Step *step = add_step(decoder, STEP_BRANCH);
    step->sources[0] = condition;
    step->branch.inverted = !when;
    BasicBlock *from = decoder->block;
    from->next[when] = to;
    from->next[!when] = decoder->block = basic_block_new(decoder);
    return step;
}

void add_move(Decoder *decoder, Value to, Value from) {
    if (value_width(decoder, to) != value_width(decoder, from))
        decoder_refuse(decoder, "the operands of this PTX instruction differ in size");
    Step *step = add_step(decoder, STEP_MOVE);
    step->results[0] = to;
    step->sources[0] = from;
}

Value add_row(Decoder *decoder, RowId row, Value a, Value b) {
    AluStep planned;
    Plan plan = {.steps = &planned};
    STEP(&plan, row, temporary(0), temporary(0));
    Value result = value_new(decoder, type_width(planned.result.type));
    Step *step = add_step(decoder, STEP_ALU);
    step->row = row;
    step->alu.handler = planned.handler;
    step->alu.mode = planned.mode;
    step->results[0] = result;
    step->sources[0] = a;
    step->sources[1] = b;
    return result;
}

GPtrArray *code_all_steps(const Code *code) {
    GPtrArray *steps = g_ptr_array_new();
    for (guint bank = 0; bank < BANK_FRAME; bank++)
        for (guint i = 0; i < code->prologues[bank]->len; i++)
            g_ptr_array_add(steps, &g_array_index(code->prologues[bank], Step, i));
    for (guint i = 0; i < code->routines->len; i++) {
        const GPtrArray *blocks = ((Routine *)code->routines->pdata[i])->blocks;
        for (guint k = 0; k < blocks->len; k++)
            FOR_EACH_STEP (step, (BasicBlock *)blocks->pdata[k])
                g_ptr_array_add(steps, step);
    }
    return steps;
}

static void routine_free(void *data) {
    Routine *routine = data;
    g_clear_pointer(&routine->blocks, g_ptr_array_unref);
    g_array_unref(routine->saved);
    g_array_unref(routine->arguments);
    g_free(routine);
}

static void instance_free(void *data) {
    Instance *instance = data;
    g_free(instance->sites);
    g_free(instance->registers);
    g_hash_table_unref(instance->bindings);
    g_array_unref(instance->slots);
    g_free(instance);
}

static Code *code_new(const PtxFunction *kernel, CodeStyle style) {
    Code *code = g_new0(Code, 1);
    code->kernel = kernel;
    code->style = style;
    code->steps = g_array_new(FALSE, TRUE, sizeof(Step));
    code->values = g_array_new(FALSE, TRUE, sizeof(ValueInfo));
    g_array_set_size(code->values, 1);
    code->routines = g_ptr_array_new_with_free_func(routine_free);
    code->instances = g_ptr_array_new_with_free_func(instance_free);
    code->sites = g_ptr_array_new();
    for (guint bank = 0; bank < BANK_FRAME; bank++) {
        code->inputs[bank] = g_array_new(FALSE, FALSE, sizeof(Value));
        code->prologues[bank] = g_array_new(FALSE, FALSE, sizeof(Step));
    }
    code->steering = g_array_new(FALSE, FALSE, sizeof(Value));
    code->shared = g_ptr_array_new_with_free_func(g_free);
    code->locals = g_ptr_array_new_with_free_func(g_free);
    code->parameters = g_new0(Region *, kernel->parameter_count + 1);
    code->roots = g_array_new(FALSE, FALSE, sizeof(Value));
    return code;
}

void code_free(Code *code) {
    g_array_unref(code->steps);
    g_array_unref(code->values);
    g_ptr_array_unref(code->routines);
    g_ptr_array_unref(code->instances);
    g_ptr_array_unref(code->sites);
    for (guint bank = 0; bank < BANK_FRAME; bank++) {
        g_array_unref(code->inputs[bank]);
        g_array_unref(code->prologues[bank]);
    }
    g_aligned_free(code->launch_bank);
    g_array_unref(code->steering);
    g_ptr_array_unref(code->shared);
    g_ptr_array_unref(code->locals);
    g_free(code->parameters);
    g_array_unref(code->roots);
    g_free(code);
}

static void decode(Decoder *decoder) {
    GPtrArray *routines = decoder->code->routines;
    routine_of(decoder, decoder->code->kernel);
    for (guint i = 0; i < routines->len && !decoder->error; i++)
        lower_routine(decoder, routines->pdata[i]);
    decoder->site = NULL;
    place_shared(decoder);
    if (decoder->error)
        return;
    for (guint i = 0; i < routines->len; i++)
        lay_out(routines->pdata[i]);
    if (decoder->module->ptx->is_debug && decoder->code->style != CODE_LITERAL)
        promote_locals(decoder);
    for (guint i = 0; i < routines->len; i++)
        mark_unset(decoder, routines->pdata[i]);
    tidy(decoder);
    find_targets(decoder);
    emit(decoder);
}

Code *code_decode(SimModule *module, const PtxFunction *kernel, CodeStyle style, GError **error) {
    g_autoptr(GHashTable) facts =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)facts_free);
    g_autoptr(GHashTable) inputs = inputs_new(), shared = g_hash_table_new(NULL, NULL);
    Decoder decoder = {.module = module,
                       .code = code_new(kernel, style),
                       .facts = facts,
                       .inputs = inputs,
                       .shared = shared};
    if (kernel->is_kernel && kernel->has_body)
        decode(&decoder);
    else
        decoder_refuse(&decoder, "%s is not a kernel that this file defines", kernel->source_name);
    if (!decoder.error)
        return decoder.code;
    g_propagate_error(error, decoder.error);
    code_free(decoder.code);
    return NULL;
}
