/* array.h - typed arrays and numbers.
 * An array is reference-counted and immutable once shared: whoever changes one makes another, so
 * undo and replay keep old contents by keeping a reference. */
#pragma once
#include "base/words.h"

#include <stdint.h>

typedef enum {
    ELEMENT_I8,
    ELEMENT_U8,
    ELEMENT_I16,
    ELEMENT_U16,
    ELEMENT_I32,
    ELEMENT_U32,
    ELEMENT_I64,
    ELEMENT_U64,
    ELEMENT_F32,
    ELEMENT_F64,
    ELEMENT_TYPES
} ElementType;

typedef enum {
    NUMBER_SIGNED,
    NUMBER_UNSIGNED, /* only what came from an unsigned 64-bit value */
    NUMBER_REAL,
} NumberKind;

typedef struct {
    NumberKind kind;
    union {
        gint64 integer;
        guint64 bits;
        double real;
    };
} Number;

#define NUMBER_OF_INTEGER(value) ((Number){.kind = NUMBER_SIGNED, .integer = (value)})
#define NUMBER_OF_REAL(value) ((Number){.kind = NUMBER_REAL, .real = (value)})

double number_real(Number number);

/* FALSE unless the number is whole and fits: 1e6 does, 2.5 does not. */
gboolean number_integer(Number number, gint64 *integer);

/* The shortest text that reads back as the same value of `type` (only ELEMENT_F32 differs from the
 * rest), with no thousands separators: "0.1", "3145722", "1e+30", "nan", "-inf". */
Word number_text(Number number, ElementType type);

const char *element_name(ElementType type); /* as in C: "float", "unsigned char", "long long" */
size_t element_size(ElementType type);
NumberKind element_kind(ElementType type);
gboolean element_is_signed(ElementType type);

/* Knows C's spellings and the short ones: "unsigned", "uint8_t", "uchar", "int64", "f32". */
gboolean element_parse(const char *name, ElementType *type);

Number element_load(ElementType type, const void *bytes);

/* Converts as a C cast does; a real beyond an integer type's range saturates, and NaN gives 0. */
void element_store(ElementType type, void *bytes, Number number);

enum {
    SHAPE_MAX_RANK = 3
};

/* Row-major, outermost first: {rows, columns}, or {planes, rows, columns}. */
typedef struct {
    int rank;
    size_t extent[SHAPE_MAX_RANK];
} Shape;

#define SHAPE_1D(length) ((Shape){1, {(length)}})
#define SHAPE_2D(rows, columns) ((Shape){2, {(rows), (columns)}})

size_t shape_length(Shape shape); /* SIZE_MAX if the product overflows */
Word shape_text(Shape shape);     /* "[1,048,576]", "[64, 64]" */

/* An element's subscripts: "[5]", "[1, 2]". */
Word shape_place(Shape shape, size_t index);

typedef struct {
    ElementType type;
    Shape shape;
    size_t length;   /* elements; may be 0 */
    guint8 *bytes;   /* g_malloc memory, never NULL */
    guint8 *defined; /* byte b holds a value if bit b % 8 of defined[b / 8] is set. NULL: all do */
} Array;

/* All zero bytes, which are values only if `defined`. Untouched pages cost nothing. Fails with
 * CUTOR_ERROR_MEMORY for more than the machine can hold. */
Array *array_new(ElementType type, Shape shape, gboolean defined, GError **error);

/* Takes over g_malloc memory. A bitmap with every bit set is dropped. */
Array *array_adopt(ElementType type, Shape shape, guint8 *bytes, guint8 *defined);

Array *array_ref(Array *array);
void array_unref(Array *array); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Array, array_unref)

size_t array_size(const Array *array); /* in bytes */
gboolean array_is_defined(const Array *array, size_t index);
size_t array_count_defined(const Array *array);
Number array_get(const Array *array, size_t index);

/* These two are for an array that is not shared yet. array_set makes the element defined. */
void array_set(Array *array, size_t index, Number number);
void array_unset(Array *array, size_t index);
