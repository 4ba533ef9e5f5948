/* number.c - element types, and single numbers going into and out of them. */
#include "expr/element.h"

#include <float.h>
#include <math.h>

static const struct {
    const char *name;
    const char *others; /* further spellings, each between bars */
    size_t size;
    gboolean is_signed;
} elements[ELEMENT_TYPES] = {
    {"char", "|signed char|int8_t|int8|i8|", 1, TRUE},
    {"unsigned char", "|uchar|uint8_t|uint8|u8|bool|", 1, FALSE},
    {"short", "|short int|signed short|int16_t|int16|i16|", 2, TRUE},
    {"unsigned short", "|unsigned short int|ushort|uint16_t|uint16|u16|", 2, FALSE},
    {"int", "|signed|signed int|int32_t|int32|i32|", 4, TRUE},
    {"unsigned", "|unsigned int|uint|uint32_t|uint32|u32|", 4, FALSE},
    {"long long", "|long|long int|long long int|longlong|int64_t|int64|i64|", 8, TRUE},
    {"unsigned long long",
     "|unsigned long|unsigned long int|unsigned long long int|ulong|ulonglong|size_t|uint64_t|"
     "uint64|u64|",
     8, FALSE},
    {"float", "|float32|f32|", 4, TRUE},
    {"double", "|float64|f64|", 8, TRUE},
};

const char *element_name(ElementType type) {
    return elements[type].name;
}

size_t element_size(ElementType type) {
    return elements[type].size;
}

gboolean element_is_signed(ElementType type) {
    return elements[type].is_signed;
}

NumberKind element_kind(ElementType type) {
    if (type == ELEMENT_F32 || type == ELEMENT_F64)
        return NUMBER_REAL;
    return type == ELEMENT_U64 ? NUMBER_UNSIGNED : NUMBER_SIGNED;
}

gboolean element_parse(const char *name, ElementType *type) {
    g_autofree char *barred = g_strconcat("|", name, "|", NULL);
    for (ElementType each = 0; each < ELEMENT_TYPES; each++)
        if (g_str_equal(name, elements[each].name) || strstr(elements[each].others, barred)) {
            *type = each;
            return TRUE;
        }
    return FALSE;
}

#define EACH_INTEGER_TYPE(X)                                                                       \
    X(ELEMENT_I8, gint8)                                                                           \
    X(ELEMENT_U8, guint8)                                                                          \
    X(ELEMENT_I16, gint16)                                                                         \
    X(ELEMENT_U16, guint16)                                                                        \
    X(ELEMENT_I32, gint32)                                                                         \
    X(ELEMENT_U32, guint32)                                                                        \
    X(ELEMENT_I64, gint64)                                                                         \
    X(ELEMENT_U64, guint64)

#define LOAD(id, type, field)                                                                      \
    case id:                                                                                       \
        for (int k = 0; k < count; k++) {                                                          \
            type element;                                                                          \
            memcpy(&element, bytes + k * sizeof element, sizeof element);                          \
            cells[k].field = (typeof(cells->field))element;                                        \
        }                                                                                          \
        break;
#define LOAD_INTEGER(id, type) LOAD(id, type, integer)

void elements_load(ElementType type, const guint8 *bytes, int count, Cell *cells) {
    switch (type) {
        EACH_INTEGER_TYPE(LOAD_INTEGER)
        LOAD(ELEMENT_F32, float, real)
        LOAD(ELEMENT_F64, double, real)
    default:
        g_assert_not_reached();
    }
}

#define STORE(id, type, field)                                                                     \
    case id:                                                                                       \
        for (int k = 0; k < count; k++) {                                                          \
            type element = (type)cells[k].field;                                                   \
            memcpy(bytes + k * sizeof element, &element, sizeof element);                          \
        }                                                                                          \
        break;
#define STORE_INTEGER(id, type) STORE(id, type, bits)

void elements_store(ElementType type, guint8 *bytes, int count, const Cell *cells) {
    switch (type) {
        EACH_INTEGER_TYPE(STORE_INTEGER)
        STORE(ELEMENT_F32, float, real)
        STORE(ELEMENT_F64, double, real)
    default:
        g_assert_not_reached();
    }
}

static guint64 saturate(double real, ElementType type) {
    gboolean is_signed = element_is_signed(type);
    guint64 most = G_MAXUINT64 >> (64 - 8 * element_size(type) + is_signed);
    if (isnan(real))
        return 0;
    if (real >= (double)most)
        return most;
    if (!is_signed)
        return real > 0 ? (guint64)real : 0;
    return real <= (double)(gint64)~most ? ~most : (guint64)(gint64)real;
}

void cells_convert(Cell *cells, int count, NumberKind from, ElementType to) {
    gboolean to_real = element_kind(to) == NUMBER_REAL;
    if (from == NUMBER_SIGNED && to_real)
        for (int k = 0; k < count; k++)
            cells[k].real = (double)cells[k].integer;
    else if (from == NUMBER_UNSIGNED && to_real)
        for (int k = 0; k < count; k++)
            cells[k].real = (double)cells[k].bits;
    else if (from == NUMBER_REAL && !to_real)
        for (int k = 0; k < count; k++)
            cells[k].bits = saturate(cells[k].real, to);
}

Number element_load(ElementType type, const void *bytes) {
    Cell cell;
    elements_load(type, bytes, 1, &cell);
    return (Number){.kind = element_kind(type), .bits = cell.bits};
}

void element_store(ElementType type, void *bytes, Number number) {
    Cell cell = {.bits = number.bits};
    cells_convert(&cell, 1, number.kind, type);
    elements_store(type, bytes, 1, &cell);
}

double number_real(Number number) {
    if (number.kind == NUMBER_REAL)
        return number.real;
    return number.kind == NUMBER_SIGNED ? (double)number.integer : (double)number.bits;
}

gboolean number_integer(Number number, gint64 *integer) {
    if (number.kind == NUMBER_REAL) {
        if (!(number.real >= -0x1p63 && number.real < 0x1p63) || number.real != trunc(number.real))
            return FALSE;
        *integer = (gint64)number.real;
        return TRUE;
    }
    if (number.kind == NUMBER_UNSIGNED && number.integer < 0)
        return FALSE;
    *integer = number.integer;
    return TRUE;
}

static Word real_text(double real, gboolean single) {
    Word word;
    if (isnan(real))
        return (Word){"nan"};
    if (real == trunc(real) && fabs(real) < 1e15) {
        g_ascii_formatd(word.text, sizeof word.text, "%.0f", real);
        return word;
    }
    for (int digits = single ? FLT_DIG : DBL_DIG;; digits++) {
        g_ascii_formatd(word.text, sizeof word.text, word_printf("%%.%dg", digits).text, real);
        double back = g_ascii_strtod(word.text, NULL);
        if (digits == DBL_DECIMAL_DIG || (single ? (float)back == (float)real : back == real))
            return word;
    }
}

Word number_text(Number number, ElementType type) {
    if (number.kind == NUMBER_REAL)
        return real_text(number.real, type == ELEMENT_F32);
    return number.kind == NUMBER_SIGNED ? word_printf("%" G_GINT64_FORMAT, number.integer)
                                        : word_printf("%" G_GUINT64_FORMAT, number.bits);
}
