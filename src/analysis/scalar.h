/* scalar.h - values of PTX types, and the operations that reductions combine them with. */
#pragma once
#include "ptx/module.h"

/* A value as the device holds it. */
typedef struct {
    PtxType type;
    guint64 bits;
} Scalar;

Scalar scalar_load(PtxType type, const void *bytes);
double scalar_real(Scalar scalar);
gint64 scalar_integer(Scalar scalar);             /* of an integer type, with its sign extended */
Scalar scalar_of_real(PtxType type, double real); /* a double, or else a float */
Scalar scalar_widen(Scalar scalar);               /* the same value in 64 bits */

/* Ways to make one value of two. */
typedef enum {
    COMBINE_NONE, /* the second replaces the first */
    COMBINE_ADD,
    COMBINE_MAX,
    COMBINE_MIN,
    COMBINE_MULTIPLY,
    COMBINE_OR,
    COMBINE_AND,
    COMBINE_XOR,
    COMBINE_COUNT
} Combine;

Scalar scalar_combine(Combine how, Scalar a, Scalar b); /* of one type, and rounded to it */
Combine combine_of_opcode(const char *opcode);          /* "add", "max", ... */
const char *combine_symbol(Combine how);                /* "+", "max" */
const char *combine_noun(Combine how);                  /* "sum", "maximum" */
