/* function.c - a function's body as blocks of steps, inlined or as a routine of its own. */
#include "sim/decode/decoder.h"

enum {
    MAX_SITES = 1 << 20
};

static void find_source_line(Site *site) {
    const PtxLocation *location = site->instruction->location;
    while (location && !(location->file && !location->file->is_system && location->line))
        location = location->inlined_at;
    site->file = location ? location->file->path : site->caller ? site->caller->file : "";
    site->line = location ? location->line : site->caller ? site->caller->line : 0;
}

const Site *site_at(const Instance *instance, guint instruction) {
    return instruction < instance->function->instruction_count ? &instance->sites[instruction].site
                                                               : NULL;
}

static Instance *instance_new(Decoder *decoder, const PtxFunction *function) {
    Instance *instance = g_new0(Instance, 1), *parent = decoder->instance;
    instance->function = function;
    instance->facts = function_facts(decoder, function);
    instance->slots = g_array_ref(instance->facts->slots);
    instance->parent = parent;
    instance->nesting = parent ? parent->nesting + 1 : 0;
    instance->depth = parent ? parent->depth : 0;
    instance->first_local = G_MAXUINT;
    instance->registers = g_new0(Value, function->register_count + 1);
    instance->bindings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    instance->sites = g_new(InstanceSite, function->instruction_count + 1);
    GPtrArray *sites = decoder->code->sites;
    for (guint i = 0; i < function->instruction_count; i++) {
        InstanceSite *place = &instance->sites[i];
        *place = (InstanceSite){.instance = instance,
                                .site = {.instruction = &function->instructions[i],
                                         .function = function,
                                         .caller = parent ? decoder->site : NULL,
                                         .index = sites->len}};
        find_source_line(&place->site);
        g_ptr_array_add(sites, place);
    }
    if (sites->len > MAX_SITES)
        decoder_refuse(decoder, "the simulator allows a kernel %d instructions", MAX_SITES);
    g_ptr_array_add(decoder->code->instances, instance);
    return instance;
}

static Binding *add_binding(Instance *instance, const PtxVariable *variable, Binding binding) {
    Binding *kept = g_memdup2(&binding, sizeof binding);
    g_hash_table_insert(instance->bindings, (void *)variable, kept);
    return kept;
}

static gboolean lives_in_memory(const PtxVariable *variable) {
    return variable->space == PTX_LOCAL || variable->is_array || variable->size > 8;
}

/* A variable of the present function gets its register or memory where it is first used. */
Binding *binding_of(Decoder *decoder, const PtxVariable *variable) {
    Binding *known = g_hash_table_lookup(decoder->instance->bindings, variable), binding = {0};
    if (known)
        return known;
    if (lives_in_memory(variable))
        binding.address = place_local(decoder, variable, variable->size);
    else
        binding.value = value_new(decoder, variable->size > 4 ? 8 : 4);
    return add_binding(decoder->instance, variable, binding);
}

BasicBlock *label_block(Decoder *decoder, guint instruction) {
    BasicBlock **block = &decoder->instance->labels[instruction];
    return *block ? *block : (*block = basic_block_new(decoder));
}

static void begin_run(Decoder *decoder, guint first) {
    BasicBlock *block = label_block(decoder, first);
    add_jump(decoder, block);
    decoder->block = block;
    if (decoder->code->style == CODE_FAST || !site_at(decoder->instance, first))
        return;
    guint count = 1;
    while (!decoder->instance->facts->starts_run[first + count])
        count++;
    add_step(decoder, STEP_RUN)->run.count = count;
}

static const PtxVariable *passed_variable(const PtxFunction *function, guint index) {
    return index < function->parameter_count ? function->parameters[index]
                                             : function->results[index - function->parameter_count];
}

static void enter(Decoder *decoder, Instance *instance, const Binding *bindings) {
    const PtxFunction *function = instance->function;
    if (site_at(instance, 0))
        decoder->site = site_at(instance, 0);
    decoder->instance = instance;
    for (guint i = 0; bindings && i < function->parameter_count + function->result_count; i++)
        add_binding(instance, passed_variable(function, i), bindings[i]);
    if (!instance->parent && !function->is_kernel)
        add_step(decoder, STEP_DEPTH)->results[0] = instance->depth = value_new(decoder, 8);
    place_depot(decoder);
    for (guint i = 0; i < function->variable_count; i++) {
        const PtxVariable *variable = function->variables[i];
        if (variable->space == PTX_LOCAL && variable != instance->facts->depot)
            binding_of(decoder, variable);
    }
    /* A debugger may ask for any parameter by its address. */
    for (guint i = 0;
         !bindings && decoder->code->style == CODE_LITERAL && i < function->parameter_count; i++)
        variable_address(decoder, function->parameters[i], 0, 0);
}

void lower_body(Decoder *decoder, const PtxFunction *function, const Binding *bindings) {
    Decoder outer = *decoder;
    Instance *instance = instance_new(decoder, function);
    instance->labels = g_new0(BasicBlock *, function->instruction_count + 1);
    enter(decoder, instance, bindings);
    for (guint i = 0; i < function->instruction_count && !decoder->error; i++) {
        decoder->site = site_at(instance, i);
        decoder->instruction = &function->instructions[i];
        if (instance->facts->starts_run[i])
            begin_run(decoder, i);
        if (decoder->code->style == CODE_LITERAL)
            add_step(decoder, STEP_INSTRUCTION);
        lower_instruction(decoder);
    }
    begin_run(decoder, function->instruction_count);
    g_clear_pointer(&instance->labels, g_free);
    decoder->instance = outer.instance;
    decoder->instruction = outer.instruction;
    decoder->local_top = outer.local_top;
    if (outer.instance)
        decoder->site = outer.site;
}

Routine *routine_of(Decoder *decoder, const PtxFunction *function) {
    GPtrArray *routines = decoder->code->routines;
    for (guint i = 0; i < routines->len; i++)
        if (((Routine *)routines->pdata[i])->function == function)
            return routines->pdata[i];
    Routine *routine = g_new0(Routine, 1);
    routine->function = function;
    routine->saved = g_array_new(FALSE, FALSE, sizeof(Value));
    routine->arguments = g_array_new(FALSE, FALSE, sizeof(Value));
    guint count = function->is_kernel ? 0 : function->parameter_count + function->result_count;
    for (guint i = 0; i < count; i++) {
        const PtxVariable *variable = passed_variable(function, i);
        Value value = value_new(decoder, lives_in_memory(variable) || variable->size > 4 ? 8 : 4);
        code_value(decoder->code, value)->pinned = TRUE;
        g_array_append_val(routine->arguments, value);
    }
    g_ptr_array_add(routines, routine);
    return routine;
}

/* The pinned registers are the next call's too, so a routine works on copies. */
void lower_routine(Decoder *decoder, Routine *routine) {
    const PtxFunction *function = routine->function;
    decoder->routine = routine;
    decoder->block = basic_block_new(decoder);
    guint count = routine->arguments->len;
    const Value *pinned = (const Value *)routine->arguments->data;
    g_autofree Binding *bindings = g_new0(Binding, count);
    for (guint i = 0; i < count; i++) {
        gboolean in_memory = lives_in_memory(passed_variable(function, i));
        Value copy = value_new(decoder, value_width(decoder, pinned[i]));
        bindings[i] = in_memory ? (Binding){.address = copy} : (Binding){.value = copy};
        if (in_memory || i < function->parameter_count)
            add_move(decoder, copy, pinned[i]);
    }
    lower_body(decoder, function, bindings);
    for (guint i = function->parameter_count; i < count; i++)
        if (bindings[i].value)
            add_move(decoder, pinned[i], bindings[i].value);
    add_step(decoder, function->is_kernel ? STEP_EXIT : STEP_RETURN)->call.routine = routine;
}
