/* printf.c - device printf.
 * The format comes from the kernel, so it never reaches the C library as it is: each conversion is
 * parsed, bounded and written out afresh. What is no conversion is printed as it stands, and
 * on a GPU that includes %zu and %.*f. */
#include "sim/alu/lane.h"

enum {
    MAX_ARGUMENTS = 32,   /* as on a GPU */
    MAX_STRING = 1 << 20, /* of the format, and of each %s */
    MAX_WIDTH = 1 << 16,  /* also of a precision */
};

typedef struct {
    const AluReader *reader;
    u64 start, offset;
    int count;
} Arguments;

typedef struct {
    char flags[8];
    int width, precision; /* a negative precision is none */
    gboolean is_long, is_short;
    char letter;
} Conversion;

static GString *read_string(const AluReader *reader, u64 address, int limit) {
    GString *text = g_string_new(NULL);
    char c;
    while ((int)text->len < limit && reader->read(address + text->len, 1, &c, reader->data) && c)
        g_string_append_c(text, c);
    return text;
}

/* Arguments lie in order, each aligned to its size. */
static u64 next_argument(Arguments *arguments, gsize size) {
    u64 value = 0;
    arguments->offset = (arguments->offset + size - 1) / size * size;
    if (!arguments->reader->read(arguments->start + arguments->offset, size, &value,
                                 arguments->reader->data))
        value = 0;
    arguments->offset += size;
    arguments->count++;
    return value;
}

static int parse_amount(const char **at, Arguments *arguments) {
    s64 amount = 0;
    if (**at == '*') {
        ++*at;
        amount = (s32)next_argument(arguments, 4);
    } else {
        for (; g_ascii_isdigit(**at); ++*at)
            amount = MIN(amount * 10 + (**at - '0'), MAX_WIDTH);
    }
    return CLAMP(amount, -MAX_WIDTH, MAX_WIDTH);
}

/* %[flags][width][.precision][size]letter. `at` starts after the % and ends on the letter. */
static Conversion parse_conversion(const char **at, Arguments *arguments) {
    Conversion conversion = {.precision = -1};
    for (; **at && strchr("-+ #0", **at); ++*at)
        if (!strchr(conversion.flags, **at))
            conversion.flags[strlen(conversion.flags)] = **at;
    conversion.width = parse_amount(at, arguments);
    if (**at == '.' && (*at)[1] != '*') {
        ++*at;
        conversion.precision = parse_amount(at, arguments);
    }
    conversion.is_short = **at == 'h';
    conversion.is_long = **at == 'l';
    *at += conversion.is_short + conversion.is_long + g_str_has_prefix(*at, "ll");
    conversion.letter = **at;
    return conversion;
}

static void append_padded(GString *output, const Conversion *how, const char *text, int length) {
    int padding = MAX(ABS(how->width) - length, 0);
    gboolean left = how->width < 0 || strchr(how->flags, '-');
    g_string_append_printf(output, "%*s", left ? 0 : padding, "");
    g_string_append_len(output, text, length);
    g_string_append_printf(output, "%*s", left ? padding : 0, "");
}

static void append_string(GString *output, const Conversion *how, Arguments *arguments) {
    u64 address = next_argument(arguments, 8);
    g_autoptr(GString) text = address
                                  ? read_string(arguments->reader, address,
                                                how->precision < 0 ? MAX_STRING : how->precision)
                                  : g_string_new("(null)");
    append_padded(output, how, text->str, text->len);
}

static void append_number(GString *output, const Conversion *how, Arguments *arguments) {
    gboolean is_real = strchr("eEfFgGaA", how->letter) != NULL, is_pointer = how->letter == 'p';
    gboolean is_long = is_real || is_pointer || how->is_long;
    u64 bits = next_argument(arguments, is_long ? 8 : 4);
    const char *size = is_real || is_pointer ? "" : is_long ? "ll" : how->is_short ? "h" : "";
    char format[24];
    g_snprintf(format, sizeof format, "%%%s*.*%s%c", how->flags, size, how->letter);
    if (is_real)
        g_string_append_printf(output, format, how->width, how->precision, real64(bits));
    else if (is_pointer)
        g_string_append_printf(output, format, how->width, how->precision, GSIZE_TO_POINTER(bits));
    else if (is_long)
        g_string_append_printf(output, format, how->width, how->precision, (long long)bits);
    else
        g_string_append_printf(output, format, how->width, how->precision, (int)bits);
}

static gboolean append_conversion(GString *output, const Conversion *how, Arguments *arguments) {
    if (!how->letter || (how->letter != '%' && arguments->count >= MAX_ARGUMENTS))
        return FALSE;
    if (how->letter == '%') {
        g_string_append_c(output, '%');
    } else if (how->letter == 's') {
        append_string(output, how, arguments);
    } else if (how->letter == 'c') {
        char c = next_argument(arguments, 4);
        append_padded(output, how, &c, 1);
    } else if (strchr("diouxXpeEfFgGaA", how->letter)) {
        append_number(output, how, arguments);
    } else {
        return FALSE;
    }
    return TRUE;
}

int alu_printf(GString *output, guint64 format, guint64 arguments, const AluReader *reader) {
    if (!format)
        return -1;
    g_autoptr(GString) text = read_string(reader, format, MAX_STRING);
    Arguments left = {.reader = reader, .start = arguments};
    for (const char *at = text->str; *at;) {
        const char *start = at++;
        if (*start == '%') {
            Conversion conversion = parse_conversion(&at, &left);
            at += *at != '\0';
            if (append_conversion(output, &conversion, &left))
                continue;
        }
        g_string_append_len(output, start, at - start);
    }
    return left.count;
}
