/* object.c - follows a path such as p[i].x through C types, registers and memory, for one lane.
 * Nothing is shown as a number unless every byte of it holds a value. */
#include "analysis/debug/object.h"

#include "base/error.h"

enum {
    LONGEST_SLICE = 1 << 20
};

/* Something of a C type: in memory at `address`, or else `bits` themselves. */
typedef struct {
    const CType *type;
    gboolean in_memory, per_thread;
    guint64 address, bits;
} Object;

typedef struct {
    const Scene *scene;
    const Frame *frame;
    guint lane;
    LaneState problem; /* why the latest path has no value; LANE_KNOWN for any other error */
    Object last;       /* where that path ended */
    guint non_numbers; /* paths that ended in a struct or pointer */
    GError **error;
} Reader;

static const char *const index_names[] = {"threadIdx", "blockIdx", "blockDim", "gridDim", NULL};
static const char *const lane_names[] = {"warpSize", "lane", "warp", NULL};

static gboolean lane_problem(Reader *reader, LaneState problem) {
    reader->problem = problem;
    return fail(reader->error, CUTOR_ERROR_INPUT, "no value in this lane");
}

static gboolean read_bytes(Reader *reader, guint64 address, gsize size, void *bytes,
                           gboolean *defined) {
    const StepEvent *step = reader->scene->step;
    return step->read_memory(step, reader->lane, address, size, bytes, defined) ||
           lane_problem(reader, LANE_OUTSIDE);
}

static gboolean load(Reader *reader, const Object *object, guint64 *bits) {
    gboolean defined = TRUE;
    *bits = object->in_memory ? 0 : object->bits;
    if (object->in_memory &&
        !read_bytes(reader, object->address, MIN(object->type->size, sizeof *bits), bits, &defined))
        return FALSE;
    return defined || lane_problem(reader, LANE_UNSET);
}

static gboolean dereference(Reader *reader, Object *object) {
    guint64 address;
    if (!load(reader, object, &address))
        return FALSE;
    *object = (Object){object->type->target, TRUE, .address = address};
    return TRUE;
}

static const Site *frame_site(const Reader *reader) {
    const Site *site = reader->scene->step->at.site;
    for (guint up = 0; up < reader->frame->calls_up; up++)
        site = site->caller;
    return site;
}

static Object declared(const Reader *reader, const CType *type, const PtxVariable *variable,
                       gsize offset) {
    const StepEvent *step = reader->scene->step;
    return (Object){type, TRUE, variable->space == PTX_LOCAL || variable->space == PTX_PARAM,
                    .address =
                        step->address_of(step, frame_site(reader), variable, offset, reader->lane)};
}

static gboolean locate(Reader *reader, const SourceVariable *variable, Object *object) {
    const StepEvent *step = reader->scene->step;
    const VariableHome *home = scene_home(reader->scene, reader->frame, variable, reader->lane);
    reader->last = *object = (Object){variable->type, .per_thread = TRUE};
    if (!home)
        return lane_problem(reader, LANE_UNSET);
    if (home->kind == HOME_MEMORY) {
        *object = declared(reader, variable->type, home->variable, home->offset);
    } else if (home->kind == HOME_CONSTANT) {
        object->bits = home->offset;
    } else {
        LaneMask undefined = 0;
        LaneValues values =
            step->read_register(step, frame_site(reader), home->register_index, &undefined);
        if (!values.lanes || undefined & LANE_BIT(reader->lane))
            return lane_problem(reader, LANE_UNSET);
        object->in_memory = home->kind == HOME_POINTED;
        object->address = object->bits = lane_value(&values, reader->lane) + home->offset;
    }
    return TRUE;
}

static const CType *global_type(const PtxModule *module, const char *name,
                                const PtxVariable **variable) {
    *variable = ptx_find_variable(module, name);
    return *variable ? ptx_variable_type(module, *variable) : NULL;
}

static gboolean find_built_in(const Reader *reader, const char *name, Object *object) {
    static const CType whole = {CTYPE_SIGNED, "int", .size = 4};
    guint numbers[] = {WARP_SIZE, reader->lane, reader->scene->instant->warp};
    for (int k = 0; lane_names[k]; k++)
        if (g_str_equal(name, lane_names[k])) {
            *object = (Object){&whole, .bits = numbers[k]};
            return TRUE;
        }
    return FALSE;
}

/* threadIdx and its like are no objects in memory, so `.x` is taken here too. */
static int find_index(const Reader *reader, const ExprStep *steps, int count, Object *object) {
    static const CType part = {CTYPE_UNSIGNED, "unsigned", .size = 4};
    static const CMember members[] = {{"x", &part, 0}, {"y", &part, 4}, {"z", &part, 8}};
    static const CType whole = {CTYPE_STRUCT, "dim3", 12, .members = members, .member_count = 3};
    const Instant *instant = reader->scene->instant;
    const LaunchInfo *launch = reader->scene->launch;
    Dim3 values[] = {dim3_at(launch->block, instant->warp * WARP_SIZE + reader->lane),
                     dim3_at(launch->grid, instant->block), launch->block, launch->grid};
    for (int k = 0; index_names[k]; k++) {
        if (!g_str_equal(steps[0].name, index_names[k]))
            continue;
        guint32 parts[] = {values[k].x, values[k].y, values[k].z};
        *object = (Object){.type = &whole};
        for (int m = 0; m < 3 && count > 1; m++)
            if (g_strcmp0(steps[1].name, members[m].name) == 0)
                *object = (Object){&part, .bits = parts[m]};
        return object->type == &part ? 2 : 1;
    }
    return 0;
}

static gboolean unknown_variable(const Reader *reader, const char *name) {
    g_autoptr(GPtrArray) names = frame_variables(reader->scene->launch->module, reader->frame);
    for (guint k = 0; k < names->len; k++)
        names->pdata[k] = (void *)((const SourceVariable *)names->pdata[k])->name;
    for (int k = 0; index_names[k]; k++)
        g_ptr_array_add(names, (void *)index_names[k]);
    g_ptr_array_add(names, NULL);
    const char *nearest = word_nearest(name, (const char *const *)names->pdata);
    g_autofree char *advice = nearest ? g_strdup_printf("Did you mean '%s'?", nearest)
                                      : g_strdup("`locals` lists the variables");
    return fail(reader->error, CUTOR_ERROR_INPUT, "there is no variable '%.60s' at line %d. %s",
                name, reader->frame->line, advice);
}

/* Returns how many steps it took, or 0. */
static int find_root(Reader *reader, const ExprStep *steps, int count, Object *object) {
    const PtxModule *module = reader->scene->launch->module;
    const char *name = steps[0].name;
    const SourceVariable *variable = frame_variable(module, reader->frame, name);
    if (variable)
        return locate(reader, variable, object);
    int taken = find_index(reader, steps, count, object);
    if (taken)
        return taken;
    const PtxVariable *global;
    const CType *type = global_type(module, name, &global);
    if (type)
        *object = declared(reader, type, global, 0);
    return type || find_built_in(reader, name, object) || unknown_variable(reader, name);
}

static void move_within(Object *object, const CType *type, guint64 offset) {
    object->type = type;
    object->address += offset;
    object->bits = offset < sizeof object->bits ? object->bits >> 8 * offset : 0;
}

static gboolean take_member(Object *object, const char *name) {
    for (guint k = 0; k < object->type->member_count; k++) {
        const CMember *member = &object->type->members[k];
        Object inner = *object;
        move_within(&inner, member->type, member->offset);
        if (*member->name ? g_str_equal(member->name, name) : take_member(&inner, name)) {
            *object = inner;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean take_step(Reader *reader, Object *object, const ExprStep *step) {
    const CType *type = object->type;
    if (type->kind == CTYPE_POINTER && !dereference(reader, object))
        return FALSE;
    if (step->name)
        return take_member(object, step->name) ||
               fail(reader->error, CUTOR_ERROR_INPUT, "%s has no member '%.60s'",
                    object->type->name, step->name);
    if ((type->kind != CTYPE_POINTER && type->kind != CTYPE_ARRAY) || type->target->size == 0)
        return fail(reader->error, CUTOR_ERROR_INPUT, "%s takes no subscript", type->name);
    if (type->kind == CTYPE_ARRAY && type->length > 0 && (guint64)step->index >= type->length)
        return lane_problem(reader, LANE_OUTSIDE);
    move_within(object, type->target, (guint64)step->index * type->target->size);
    return TRUE;
}

static gboolean number_type(const CType *type, ElementType *element) {
    for (*element = 0; *element < ELEMENT_TYPES; (*element)++)
        if (element_size(*element) == type->size &&
            (element_kind(*element) == NUMBER_REAL) == (type->kind == CTYPE_FLOAT) &&
            element_is_signed(*element) ==
                (type->kind == CTYPE_SIGNED || type->kind == CTYPE_FLOAT))
            return ctype_scalar(type) != PTX_NO_TYPE;
    return FALSE;
}

/* `count` objects from this one on, if they are numbers or arrays of them. */
static gboolean read_array(Reader *reader, const Object *first, guint64 count, Value *value) {
    Shape shape = SHAPE_1D(count);
    const CType *type = first->type;
    for (; type->kind == CTYPE_ARRAY && shape.rank < SHAPE_MAX_RANK; type = type->target)
        shape.extent[shape.rank++] = type->length;
    ElementType element;
    if (type->kind == CTYPE_POINTER || !number_type(type, &element) || !first->in_memory) {
        reader->non_numbers++;
        return TRUE;
    }
    if (shape_length(shape) > LONGEST_SLICE)
        return fail(reader->error, CUTOR_ERROR_INPUT,
                    "take a slice of at most %s elements, such as [0:32]", COUNT(LONGEST_SLICE));
    g_autoptr(Array) array = array_new(element, shape, TRUE, reader->error);
    for (size_t k = 0; array && k < array->length; k++) {
        gboolean defined;
        if (!read_bytes(reader, first->address + k * type->size, type->size,
                        array->bytes + k * type->size, &defined))
            return FALSE;
        if (!defined)
            array_unset(array, k);
    }
    value->array = g_steal_pointer(&array);
    return value->array != NULL;
}

/* The length of an array; for extern __shared__, what the launch gave it. 0 for a pointer. */
static guint64 known_length(const Reader *reader, const CType *type) {
    if (type->kind != CTYPE_ARRAY || type->target->size == 0)
        return 0;
    return type->length ? type->length
                        : reader->scene->launch->dynamic_shared_size / type->target->size;
}

static gboolean read_slice(Reader *reader, Object *object, const ExprStep *step, Value *value) {
    gint64 stop = step->stop >= 0 ? step->stop : (gint64)known_length(reader, object->type);
    const CType *type = object->type;
    if (stop <= step->index)
        return fail(reader->error, CUTOR_ERROR_INPUT,
                    "give the slice an end after its start, as in [0:32]");
    if (!take_step(reader, object, step) ||
        !read_array(reader, object, (guint64)stop - step->index, value))
        return FALSE;
    reader->last.type = NULL;
    return value->array ||
           fail(reader->error, CUTOR_ERROR_INPUT,
                "%s does not hold plain numbers, so take one element at a time", type->name);
}

/* The 16-bit reals are structs to the compiler. */
static gboolean is_narrow_real(const CType *type) {
    return type->kind == CTYPE_STRUCT && type->size == sizeof(guint16) &&
           (strstr(type->name, "half") || strstr(type->name, "bfloat16"));
}

static gboolean read_narrow_real(Reader *reader, const Object *object, Value *value) {
    static const CType half = {CTYPE_FLOAT, "half", .size = 2},
                       brain = {CTYPE_FLOAT, "bfloat16", .size = 2};
    gboolean is_half = strstr(object->type->name, "half") != NULL;
    reader->last.type = is_half ? &half : &brain;
    Scalar scalar = {.type = is_half ? PTX_F16 : PTX_BF16};
    if (!load(reader, object, &scalar.bits))
        return FALSE;
    *value = (Value){NULL, NUMBER_OF_REAL(scalar_real(scalar)), ELEMENT_F32};
    return TRUE;
}

static gboolean read_object(Reader *reader, const Object *object, Value *value) {
    reader->last = *object;
    if (is_narrow_real(object->type))
        return read_narrow_real(reader, object, value);
    if (object->type->kind == CTYPE_ARRAY) {
        Object first = *object;
        first.type = object->type->target;
        return read_array(reader, &first, known_length(reader, object->type), value);
    }
    guint64 bits;
    gboolean is_number = number_type(object->type, &value->type);
    reader->non_numbers += !is_number || object->type->kind == CTYPE_POINTER;
    if (!is_number || !load(reader, object, &bits))
        return !is_number;
    value->number = element_load(value->type, &bits);
    return TRUE;
}

static gboolean follow(void *data, const ExprStep *steps, int count, Value *value, GError **error) {
    Reader *reader = data;
    reader->error = error;
    reader->problem = LANE_KNOWN;
    Object object = {0};
    int taken = find_root(reader, steps, count, &object);
    for (; taken > 0; taken++) {
        if (object.type->is_reference && !dereference(reader, &object))
            return FALSE;
        if (taken == count)
            return read_object(reader, &object, value);
        if (steps[taken].is_slice)
            return taken + 1 == count ? read_slice(reader, &object, &steps[taken], value)
                                      : fail(error, CUTOR_ERROR_INPUT, "a slice must come last");
        reader->last.type = NULL;
        if (!take_step(reader, &object, &steps[taken]))
            return FALSE;
    }
    return FALSE;
}

gboolean scene_evaluate(const Scene *scene, const Frame *frame, guint lane, const Expr *expr,
                        LaneResult *result, GError **error) {
    Reader reader = {scene, frame, lane, .problem = LANE_KNOWN};
    ExprScope scope = {.follow = follow, .data = &reader};
    g_autoptr(GError) cause = NULL;
    *result = (LaneResult){0};
    if (!expr_evaluate(expr, &scope, &result->value, &cause) && reader.problem == LANE_KNOWN) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    result->state = cause ? reader.problem : LANE_KNOWN;
    if (expr_is_path(expr)) {
        result->type = reader.last.type;
        result->per_thread = reader.last.per_thread;
    }
    if (reader.non_numbers <= (result->type != NULL))
        return TRUE;
    value_clear(&result->value);
    return fail(error, CUTOR_ERROR_INPUT,
                "only numbers can be calculated with here. Of a pointer or struct, take an element "
                "or member: p[1], v.x");
}

Word scene_address_text(const Scene *scene, guint64 address, const CType *target) {
    const LaunchInfo *launch = scene->launch;
    guint arguments = launch->kernel->parameter_count;
    Word word;
    g_snprintf(word.text, sizeof word.text, "0x%" G_GINT64_MODIFIER "x", address);
    for (guint k = 0; k < arguments + launch->shared_count; k++) {
        const Region *region = k < arguments ? launch->arguments[k] : launch->shared[k - arguments];
        guint64 offset = region ? address - region->address : 0, size = MAX(target->size, 1);
        if (region && region->name && offset <= region->size && offset % size == 0) {
            g_snprintf(word.text, sizeof word.text, "&%.20s[%" G_GUINT64_FORMAT "]", region->name,
                       offset / size);
            break;
        }
    }
    return word;
}

static gboolean module_knows(const PtxModule *module, const char *name) {
    for (guint f = 0; f < module->functions->len; f++) {
        guint count;
        const SourceVariable *variables =
            ptx_source_variables(module, module->functions->pdata[f], &count);
        for (guint k = 0; k < count; k++)
            if (g_str_equal(variables[k].name, name))
                return TRUE;
    }
    return g_strv_contains(index_names, name) || g_strv_contains(lane_names, name) ||
           ptx_find_variable(module, name);
}

gboolean check_variable_names(const PtxModule *module, const Expr *expr, GError **error) {
    g_auto(GStrv) names = expr_variables(expr);
    for (char **name = names; *name; name++)
        if (!module_knows(module, *name))
            return fail(error, CUTOR_ERROR_INPUT, "the kernel has no variable '%.60s'", *name);
    return TRUE;
}
