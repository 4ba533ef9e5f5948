/* scalar.c - a scalar keeps the device's bits, so that combining two rounds and wraps as the kernel
 * did, and a result can be compared with the kernel's bit for bit. */
#include "analysis/scalar.h"

#include <math.h>
#include <string.h>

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
