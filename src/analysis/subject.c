/* subject.c - what the analyses share: places, typed values, and the shapes of arrays. */
#include "analysis/subject.h"

#include <math.h>
#include <string.h>

CodePlace code_place(const Site *site) {
    return (CodePlace){g_intern_string(site->file), site->line};
}

Scalar scalar_load(PtxType type, const void *bytes) {
    Scalar scalar = {type, 0};
    memcpy(&scalar.bits, bytes, MIN(ptx_type_size(type), sizeof scalar.bits));
    return scalar;
}

static double real_of_half(guint16 bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                  : exponent == 0 ? ldexp(fraction, -24)
                                  : ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 ? -size : size;
}

typedef union {
    guint64 bits;
    float f32;
    double f64;
} Bits;

double scalar_real(Scalar scalar) {
    switch (scalar.type) {
    case PTX_F64:
        return (Bits){scalar.bits}.f64;
    case PTX_F32:
        return (Bits){scalar.bits}.f32;
    case PTX_BF16:
        return (Bits){scalar.bits << 16}.f32;
    case PTX_F16:
        return real_of_half(scalar.bits);
    default:
        return ptx_type_is_signed(scalar.type) ? (double)scalar_integer(scalar)
                                               : (double)(guint64)scalar_integer(scalar);
    }
}

gint64 scalar_integer(Scalar scalar) {
    guint unused = 64 - 8 * CLAMP(ptx_type_size(scalar.type), 1, 8);
    guint64 high = scalar.bits << unused;
    return ptx_type_is_signed(scalar.type) ? (gint64)high >> unused : (gint64)(high >> unused);
}

Scalar scalar_of_real(PtxType type, double real) {
    Bits result = {0};
    if (type == PTX_F64)
        result.f64 = real;
    else
        result.f32 = (float)real;
    return (Scalar){type == PTX_F64 ? PTX_F64 : PTX_F32, result.bits};
}

Scalar scalar_widen(Scalar scalar) {
    if (ptx_type_is_float(scalar.type))
        return scalar_of_real(PTX_F64, scalar_real(scalar));
    return (Scalar){ptx_type_is_signed(scalar.type) ? PTX_S64 : PTX_U64, scalar_integer(scalar)};
}

static gboolean is_less(Scalar a, Scalar b) {
    if (ptx_type_is_float(a.type))
        return scalar_real(a) < scalar_real(b);
    gint64 x = scalar_integer(a), y = scalar_integer(b);
    return ptx_type_is_signed(a.type) ? x < y : (guint64)x < (guint64)y;
}

Scalar scalar_combine(Combine how, Scalar a, Scalar b) {
    if (how == COMBINE_MAX || how == COMBINE_MIN) {
        gboolean takes_b = how == COMBINE_MAX ? is_less(a, b) : is_less(b, a);
        return takes_b || isnan(scalar_real(a)) ? b : a;
    }
    if (ptx_type_is_float(a.type) && (how == COMBINE_ADD || how == COMBINE_MULTIPLY)) {
        double x = scalar_real(a), y = scalar_real(b);
        return scalar_of_real(a.type, how == COMBINE_ADD ? x + y : x * y);
    }
    guint64 bits = how == COMBINE_ADD        ? a.bits + b.bits
                   : how == COMBINE_MULTIPLY ? a.bits * b.bits
                   : how == COMBINE_AND      ? a.bits & b.bits
                   : how == COMBINE_OR       ? a.bits | b.bits
                   : how == COMBINE_XOR      ? a.bits ^ b.bits
                                             : b.bits;
    return scalar_load(a.type, &bits);
}

static const struct {
    const char *opcode, *symbol, *noun;
} combine_words[] = {
    [COMBINE_NONE] = {"", "", "value"},           [COMBINE_ADD] = {"add", "+", "sum"},
    [COMBINE_MAX] = {"max", "max", "maximum"},    [COMBINE_MIN] = {"min", "min", "minimum"},
    [COMBINE_MULTIPLY] = {"mul", "*", "product"}, [COMBINE_OR] = {"or", "|", "bitwise or"},
    [COMBINE_AND] = {"and", "&", "bitwise and"},  [COMBINE_XOR] = {"xor", "^", "bitwise xor"},
};

Combine combine_of_opcode(const char *opcode) {
    for (Combine how = COMBINE_ADD; how < COMBINE_COUNT; how++)
        if (g_strcmp0(opcode, combine_words[how].opcode) == 0)
            return how;
    return COMBINE_NONE;
}

const char *combine_symbol(Combine how) {
    return combine_words[how].symbol;
}

const char *combine_noun(Combine how) {
    return combine_words[how].noun;
}

/* The scalar type that a struct such as float4 is made of; PTX_NO_TYPE if its members differ. */
static PtxType uniform_type(const CType *type) {
    type = ctype_element(type);
    if (type->kind != CTYPE_STRUCT)
        return ctype_scalar(type);
    if (strstr(type->name, "__half") || strstr(type->name, "bfloat16"))
        return strstr(type->name, "bfloat16") ? PTX_BF16 : PTX_F16;
    PtxType common = type->member_count > 0 ? uniform_type(type->members[0].type) : PTX_NO_TYPE;
    for (guint i = 1; i < type->member_count; i++)
        if (uniform_type(type->members[i].type) != common)
            return PTX_NO_TYPE;
    return common;
}

/* PTX moves integers, and often floats, as unsigned words; int is the likeliest meaning. */
static PtxType word_type(gsize size) {
    return size == 1 ? PTX_U8 : size == 2 ? PTX_S16 : size == 4 ? PTX_S32 : PTX_S64;
}

static gsize smallest_member(const CType *type) {
    type = ctype_element(type);
    gsize smallest = type->size;
    for (guint i = 0; i < type->member_count; i++)
        smallest = MIN(smallest, smallest_member(type->members[i].type));
    return smallest;
}

static PtxType type_at(const CType *type, gsize offset) {
    type = ctype_element(type);
    offset %= MAX(type->size, 1);
    PtxType uniform = uniform_type(type);
    if (uniform != PTX_NO_TYPE)
        return offset % ptx_type_size(uniform) == 0 ? uniform : PTX_NO_TYPE;
    for (const CMember *member = type->members; member < type->members + type->member_count;
         member++)
        if (offset - member->offset < member->type->size)
            return type_at(member->type, offset - member->offset);
    return PTX_NO_TYPE;
}

PtxType array_type_at(const ArrayFacts *array, const CType *declared, guint64 element) {
    return array->mixed ? type_at(declared, element * array->element_size) : array->type;
}

static void take_declared_shape(ArrayFacts *array, const CType *type, guint64 size) {
    PtxType scalar = uniform_type(type);
    array->mixed = scalar == PTX_NO_TYPE && ctype_element(type)->kind == CTYPE_STRUCT;
    if (array->mixed)
        scalar = word_type(smallest_member(type));
    if (scalar == PTX_NO_TYPE)
        return;
    array->type = scalar;
    array->rank = 0;
    guint64 rest = size / ptx_type_size(scalar);
    for (; type->kind == CTYPE_ARRAY && type->length > 0 && array->rank < 2; type = type->target) {
        array->extent[array->rank++] = type->length;
        rest /= type->length;
    }
    if (rest > 1)
        array->extent[array->rank++] = rest;
}

static PtxType guess_type(PtxType moved) {
    if (ptx_type_is_float(moved) && moved != PTX_F16X2 && moved != PTX_BF16X2)
        return moved;
    return word_type(ptx_type_size(moved));
}

/* As in `extern __shared__ char bytes[]`, which the kernel casts to the type that it needs. */
static gboolean is_raw_storage(const CType *declared, const AccessEvent *access) {
    return access->region->kind == REGION_DYNAMIC &&
           ctype_element(declared)->size < ptx_type_size(access->type);
}

ArrayFacts array_facts(const Subject *subject, const PtxModule *module, const AccessEvent *access) {
    const Region *region = access->region;
    const char *name = region->name       ? region->name
                       : region->variable ? region->variable->source_name
                                          : "memory";
    ArrayFacts array = {.name = g_intern_string(name), .type = guess_type(access->type), .rank = 1};
    const CType *declared = region->variable ? ptx_variable_type(module, region->variable) : NULL;
    if (declared && !is_raw_storage(declared, access))
        take_declared_shape(&array, declared, region->size);
    else if (subject && subject->describe && region->space == PTX_GLOBAL)
        subject->describe(subject, &array);
    array.element_size = ptx_type_size(array.type);
    array.length = region->size / array.element_size;
    if (array.rank <= 1)
        array.extent[0] = array.length;
    return array;
}

gboolean region_is_global_array(const Region *region) {
    const char *name = region->variable ? region->variable->name : "";
    return region->space == PTX_GLOBAL && region->kind != REGION_HEAP && *name != '$' &&
           !g_str_has_prefix(name, "__cudart");
}

gboolean launch_info_has_shuffles(const LaunchInfo *launch) {
    static const char *const opcodes[] = {"shfl", "vote", "match", "redux", NULL};
    for (guint i = 0; i < launch->site_count; i++)
        if (g_strv_contains(opcodes, launch->sites[i]->instruction->opcode))
            return TRUE;
    return FALSE;
}

gboolean observer_is_always_clean(G_GNUC_UNUSED Observer *self) {
    return TRUE;
}

gboolean subject_observe(const Subject *subject, const Rerun *rerun, gboolean *from_gpu,
                         GError **error) {
    *from_gpu = subject->probe && subject->probe(subject, rerun);
    return *from_gpu || subject->replay(subject, rerun, error);
}

void observer_ignores_undefined(G_GNUC_UNUSED void *state,
                                G_GNUC_UNUSED const UndefinedEvent *event) {
}
