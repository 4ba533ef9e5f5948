/* text.c - see text.h. */
#include "view/inside/text.h"

#include <math.h>
#include <string.h>

static gboolean is_beyond_signed(Scalar scalar) {
    return !ptx_type_is_signed(scalar.type) && scalar_integer(scalar) < 0;
}

Word scalar_text(Scalar scalar) {
    if (ptx_type_is_float(scalar.type))
        return number_plain(scalar_real(scalar));
    if (is_beyond_signed(scalar))
        return word_printf("%" G_GUINT64_FORMAT, scalar.bits);
    return word_printf("%" G_GINT64_FORMAT, scalar_integer(scalar));
}

Word scalar_grouped(Scalar scalar) {
    if (ptx_type_is_float(scalar.type))
        return number_grouped(scalar_real(scalar));
    return is_beyond_signed(scalar) ? scalar_text(scalar) : word_count(scalar_integer(scalar));
}

Word scalar_cell(Scalar scalar, const Screen *screen, gboolean *rounded) {
    enum {
        LEAST_WIDTH = 6,
        CELLS_IN_A_ROW = 12,
    };
    Word exact = scalar_text(scalar);
    double real = scalar_real(scalar);
    if (!ptx_type_is_float(scalar.type) || real == floor(real))
        return exact;
    int width = MAX(LEAST_WIDTH, screen_width(screen) / CELLS_IN_A_ROW) + (real < 0);
    /* The digits before the point are never given up. */
    Word whole = number_plain(round(real));
    Word fitted = number_fit(real, MAX(width, (int)strlen(whole.text)));
    *rounded |= !g_str_equal(fitted.text, exact.text);
    return fitted;
}

json_t *scalar_json(Scalar scalar) {
    if (ptx_type_is_float(scalar.type) || is_beyond_signed(scalar))
        return json_from_double(scalar_real(scalar));
    return json_integer(scalar_integer(scalar));
}

const char *scalar_type_name(PtxType type) {
    static const char *const names[PTX_TYPE_COUNT] = {
        [PTX_S8] = "char",       [PTX_U8] = "unsigned char",
        [PTX_S16] = "short",     [PTX_U16] = "unsigned short",
        [PTX_S32] = "int",       [PTX_U32] = "unsigned",
        [PTX_S64] = "long long", [PTX_U64] = "unsigned long long",
        [PTX_F16] = "half",      [PTX_BF16] = "bfloat16",
        [PTX_F32] = "float",     [PTX_F64] = "double",
    };
    return names[type] ? names[type] : ptx_type_name(type);
}

Word percent_text(double share) {
    long percent = lround(100 * share);
    if (percent == 0 && share > 0)
        return word_printf("<1%%");
    return word_printf("%ld%%", percent == 100 && share < 1 ? 99 : percent);
}

Word place_text(Dim3 size, guint64 index) {
    Dim3 at = dim3_at(size, index);
    if (size.z > 1)
        return word_printf("%u,%u,%u", at.x, at.y, at.z);
    return size.y > 1 ? word_printf("%u,%u", at.x, at.y) : word_printf("%u", at.x);
}

json_t *place_json(Dim3 size, guint64 index) {
    Dim3 at = dim3_at(size, index);
    return json_pack("[III]", (json_int_t)at.x, (json_int_t)at.y, (json_int_t)at.z);
}

/* Takes the lowest run of neighbours out of *lanes, and spells it. */
static Word take_run(LaneMask *lanes) {
    guint first = FIRST_LANE(*lanes), last = first;
    while (last + 1 < WARP_SIZE && *lanes & LANE_BIT(last + 1))
        last++;
    *lanes &= ~lane_range(first, last - first + 1);
    return first == last ? word_printf("%u", first) : word_printf("%u-%u", first, last);
}

char *lanes_text(LaneMask lanes) {
    static const LaneMask EVEN = 0x55555555;
    if (lanes == 0 || lanes == ALL_LANES)
        return g_strdup(lanes ? "all 32 lanes" : "no lane");
    if (lanes == EVEN || lanes == ~EVEN)
        return g_strdup(lanes == EVEN ? "the even lanes" : "the odd lanes");
    GString *text = g_string_new(LANE_COUNT(lanes) == 1 ? "lane " : "lanes ");
    for (const char *comma = ""; lanes; comma = ", ")
        g_string_append_printf(text, "%s%s", comma, take_run(&lanes).text);
    return g_string_free(text, FALSE);
}

Word lanes_brief(LaneMask lanes, int width) {
    Word brief = take_run(&lanes);
    while (lanes) {
        Word longer = word_printf("%s,%s", brief.text, take_run(&lanes).text);
        if ((int)strlen(longer.text) + (lanes != 0) > width)
            return word_printf("%s…", brief.text);
        brief = longer;
    }
    return brief;
}

char *element_text(const ArrayFacts *array, guint64 element) {
    GString *text = g_string_new(NULL);
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        guint64 index = axis > 0 ? element % array->extent[axis] : element;
        g_string_prepend(text, word_printf("[%" G_GUINT64_FORMAT "]", index).text);
        element /= MAX(array->extent[axis], 1);
    }
    return g_string_free(g_string_prepend(text, array->name), FALSE);
}

const char *access_kind_word(AccessKind kind) {
    return kind == ACCESS_LOAD ? "load" : kind == ACCESS_STORE ? "store" : "atomic";
}

static void cut_comment(char *code) {
    gboolean quoted = FALSE;
    for (char *at = code; *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (!quoted && g_str_has_prefix(at, "//"))
            *at = at[1] = '\0';
    }
}

char *code_text(const Subject *subject, CodePlace place) {
    char *code = subject->source_line ? subject->source_line(subject, place) : NULL;
    if (!code)
        return g_strdup("");
    cut_comment(code);
    return g_strchomp(code);
}

void show_code(Screen *screen, const Subject *subject, CodePlace place) {
    enum {
        SHORT_HEADING = 10
    };
    g_autofree char *code = g_strchug(code_text(subject, place));
    Word label = word_printf("line %d%s ", place.line, *code ? ":" : "");
    int end = screen_column(screen) + text_width(" · ") + text_width(label.text) + text_width(code);
    gboolean own_line = end > screen_width(screen) && screen_column(screen) > SHORT_HEADING;
    screen_put(screen, ROLE_DIM, "%s%s", own_line ? "\n  " : " · ", label.text);
    screen_put_clipped(screen, ROLE_PLAIN, screen_width(screen) - screen_column(screen), code);
    screen_end(screen);
}

void place_to_json(json_t *object, CodePlace place) {
    json_object_set_new(object, "file", json_from_text(place.file));
    json_object_set_new(object, "line", json_integer(place.line));
}

void put_cell(Screen *screen, Role role, int width, const char *text) {
    screen_pad_to(screen, screen_column(screen) + width - text_width(text));
    screen_put(screen, role, "%s", text);
}

void put_ruler_cell(Screen *screen, int width, const char *text) {
    screen_repeat(screen, ROLE_DIM, "┄", width - text_width(text));
    screen_put(screen, ROLE_DIM, "%s", text);
}

/* Two columns a lane if they fit with a count after them, else one; else on a line of their own.
 * Returns that width, and moves *left to where lane 0 goes. */
static int start_lanes(Screen *screen, int *left) {
    enum {
        COUNT_WIDTH = 3
    };
    int width = MIN((screen_width(screen) - *left - COUNT_WIDTH) / WARP_SIZE, 2);
    if (width == 0) {
        screen_end(screen);
        *left = 2;
    }
    return MAX(width, 1);
}

void show_lane_ruler(Screen *screen, int label_width) {
    screen_put(screen, ROLE_DIM, "  lane");
    int width = start_lanes(screen, &label_width);
    for (int lane = 0; lane < WARP_SIZE; lane += 8 / width) {
        screen_pad_to(screen, label_width + lane * width);
        screen_put(screen, ROLE_DIM, "%d", lane);
    }
    screen_end(screen);
}

void show_lane_marks(Screen *screen, int label_width, Role role, LaneMask marked, LaneMask active) {
    int width = start_lanes(screen, &label_width);
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        screen_pad_to(screen, label_width + lane * width);
        if (marked & LANE_BIT(lane))
            screen_put(screen, role, "█");
        else
            screen_put(screen, ROLE_DIM, active & LANE_BIT(lane) ? "·" : " ");
    }
    screen_line(screen, ROLE_STRONG, " %2d", LANE_COUNT(marked));
}

void suggest(GString *commands, const char *format, ...) {
    if (commands->len > 0)
        g_string_append(commands, " · ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(commands, format, arguments);
    va_end(arguments);
}
