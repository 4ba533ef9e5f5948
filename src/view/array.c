#include "view/array.h"

#include "base/interrupt.h"

#include <math.h>
#include <string.h>

enum {
    MOST_LISTED = 256, /* elements of a list that is shown whole */
    MOST_TABLE_ROWS = 32,
    MOST_MAP_ROWS = 24,
    MOST_PLANES = 4,
    MOST_CHANNELS = 4, /* of an image's pixel */
    MOST_SPARKS = 64,
};

static const char *const shades[] = {"·", "░", "▒", "▓", "█"};

char *array_type_text(const Array *array) {
    return g_strconcat(element_name(array->type), shape_text(array->shape).text, NULL);
}

Word number_spelt(Number number, ElementType type) {
    gint64 whole;
    gboolean grouped = number_integer(number, &whole) && fabs(number_real(number)) >= 1000 &&
                       (number.kind != NUMBER_REAL || fabs(number.real) < 1e15);
    return grouped ? word_count(whole) : number_text(number, type);
}

static Word element_text(const Array *array, size_t index) {
    return array_is_defined(array, index) ? number_text(array_get(array, index), array->type)
                                          : (Word){"?"};
}

static int widest_element(const Array *array, size_t first, size_t count) {
    int widest = 1;
    for (size_t i = first; i < first + count && !interrupt_pending(); i++)
        widest = MAX(widest, (int)strlen(element_text(array, i).text));
    return widest;
}

static void put_element(Screen *screen, const Array *array, size_t index, int width) {
    screen_put(screen, array_is_defined(array, index) ? ROLE_PLAIN : ROLE_DIM, "%*s", width,
               element_text(array, index).text);
}

static int digits_of(size_t number) {
    return g_snprintf(NULL, 0, "%zu", number);
}

/* What a run of elements holds. */
typedef struct {
    size_t finite, other, undefined; /* `other` is NaN or infinite */
    Number least, greatest;
    double sum;
} Tally;

static void tally_run(Tally *tally, const Array *array, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (array->defined && !array_is_defined(array, i)) {
            tally->undefined++;
            continue;
        }
        Number number = array_get(array, i);
        double real = number_real(number);
        if (!isfinite(real)) {
            tally->other++;
            continue;
        }
        if (tally->finite == 0 || real < number_real(tally->least))
            tally->least = number;
        if (tally->finite == 0 || real > number_real(tally->greatest))
            tally->greatest = number;
        tally->finite++;
        tally->sum += real;
    }
}

/* Where the part's mean lies between the least and the greatest of the whole, from 0 to 1. */
static double share_of(const Tally *part, const Tally *whole) {
    double least = number_real(whole->least), span = number_real(whole->greatest) - least;
    double share = span > 0 ? (part->sum / (double)part->finite - least) / span : 0.4;
    /* Means that hardly differ must not fall on two sides of a step between marks. */
    return isnan(share) ? 0 : round(CLAMP(share, 0, 1) * 100) / 100;
}

/* Draws a part that has no number to show, and says whether it was one. */
static gboolean put_flaw(Screen *screen, const Tally *part, int times) {
    if (part->other > 0)
        screen_repeat(screen, ROLE_BAD, "!", times);
    else if (part->finite == 0)
        screen_repeat(screen, ROLE_DIM, "?", times);
    return part->other > 0 || part->finite == 0;
}

static void view_flaws(Screen *screen, const Tally *whole, gboolean drawn) {
    if (whole->undefined > 0)
        screen_paragraph(screen, ROLE_DIM, 2, "? is uninitialised: %s element%s that nothing wrote",
                         COUNT(whole->undefined), PLURAL(whole->undefined));
    if (whole->other > 0 && drawn)
        screen_paragraph(screen, ROLE_DIM, 2, "! is NaN or infinite: %s element%s",
                         COUNT(whole->other), PLURAL(whole->other));
}

/* Lines of a round number of elements, each headed by the place of its first. */
static void view_list(Screen *screen, const Array *array) {
    int width = widest_element(array, 0, array->length) + 1;
    if (array->shape.rank == 1 && array->length * width <= (size_t)screen_width(screen)) {
        for (size_t i = 0; i < array->length; i++) {
            screen_put(screen, ROLE_PLAIN, "%s", i > 0 ? " " : "");
            put_element(screen, array, i, 0);
        }
        screen_end(screen);
        return;
    }
    int label = (int)strlen(shape_place(array->shape, array->length - 1).text) + 2;
    size_t fitting = MAX(1, (screen_width(screen) - label - 1) / width);
    size_t each = (size_t)1 << g_bit_nth_msf(fitting, -1);
    size_t columns = array->shape.extent[array->shape.rank - 1];
    for (size_t i = 0; i < array->length && !interrupt_pending();) {
        screen_put(screen, ROLE_DIM, "%*s ", label, shape_place(array->shape, i).text);
        for (size_t end = i + MIN(each, columns - i % columns); i < end; i++)
            put_element(screen, array, i, width);
        screen_end(screen);
    }
}

static void view_heading(Screen *screen, const Array *array, const Tally *whole) {
    g_autofree char *type = array_type_text(array);
    screen_pad_to(screen, 2);
    screen_wrap(screen, 4);
    screen_put(screen, ROLE_STRONG, "%s", type);
    if (whole->finite > 0)
        screen_put(screen, ROLE_PLAIN, " · least %s · greatest %s · mean %s",
                   number_spelt(whole->least, array->type).text,
                   number_spelt(whole->greatest, array->type).text,
                   number_grouped(whole->sum / (double)whole->finite).text);
    screen_end(screen);
}

/* As many elements from one end as fit a line. */
static void view_end(Screen *screen, const Array *array, gboolean last) {
    enum {
        MOST = 16
    };
    int width = widest_element(array, last ? array->length - MOST : 0, MOST) + 1;
    size_t count = CLAMP((screen_width(screen) - SCREEN_ROW_INDENT - 2) / width, 1, MOST);
    screen_label(screen, ROLE_DIM, last ? "last" : "first");
    screen_put(screen, ROLE_DIM, "%s", last ? "… " : "");
    for (size_t i = 0; i < count; i++) {
        put_element(screen, array, last ? array->length - count + i : i, 0);
        screen_put(screen, ROLE_PLAIN, " ");
    }
    screen_line(screen, ROLE_DIM, "%s", last ? "" : "…");
}

static void view_summary(Screen *screen, const Array *array, const Tally *whole) {
    size_t marks = MIN(MOST_SPARKS, screen_width(screen) - SCREEN_ROW_INDENT);
    size_t each = (array->length + marks - 1) / marks;
    view_heading(screen, array, whole);
    screen_label(screen, ROLE_DIM, "shape");
    for (size_t first = 0; first < array->length; first += each) {
        Tally part = {0};
        tally_run(&part, array, first, MIN(first + each, array->length));
        if (!put_flaw(screen, &part, 1))
            screen_put(screen, ROLE_ACCENT, "%s", spark_glyph(share_of(&part, whole)));
    }
    screen_end(screen);
    screen_label(screen, ROLE_DIM, "");
    screen_line(screen, ROLE_DIM, "each mark is the mean of %s elements", COUNT(each));
    view_end(screen, array, FALSE);
    view_end(screen, array, TRUE);
}

/* Rows and columns of an array, of `depth` elements each. */
typedef struct {
    const Array *array;
    const Tally *whole;
    size_t first, rows, columns, depth;
} Plane;

static void put_shade(Screen *screen, const Plane *plane, size_t row, size_t column, size_t high,
                      size_t wide, int times) {
    Tally part = {0};
    for (size_t r = row; r < MIN(row + high, plane->rows); r++) {
        size_t start = plane->first + r * plane->columns * plane->depth;
        tally_run(&part, plane->array, start + column * plane->depth,
                  start + MIN(column + wide, plane->columns) * plane->depth);
    }
    if (!put_flaw(screen, &part, times))
        screen_repeat(screen, ROLE_ACCENT, shades[lround(share_of(&part, plane->whole) * 4)],
                      times);
}

static void view_heat_map(Screen *screen, const Plane *plane) {
    int label = digits_of(plane->rows - 1) + 2;
    size_t room = screen_width(screen) - label - 1;
    size_t high = (plane->rows + MOST_MAP_ROWS - 1) / MOST_MAP_ROWS;
    high = (size_t)1 << g_bit_storage(high - 1) >> (high == 1);
    /* A character is twice as high as it is wide. */
    int times = high == 1 && plane->columns * 2 <= room ? 2 : 1;
    size_t wide = MAX((plane->columns + room - 1) / room, MIN(high / 2, plane->columns / 16));
    int end = label + 1 + (int)((plane->columns + wide - 1) / wide) * times;
    screen_put(screen, ROLE_DIM, "%*s0", label + 1, "");
    if (end - digits_of(plane->columns - 1) > screen_column(screen)) {
        screen_pad_to(screen, end - digits_of(plane->columns - 1));
        screen_put(screen, ROLE_DIM, "%zu", plane->columns - 1);
    }
    screen_end(screen);
    for (size_t row = 0; row < plane->rows; row += high) {
        screen_put(screen, ROLE_DIM, "%*zu ", label, row);
        for (size_t column = 0; column < plane->columns; column += wide)
            put_shade(screen, plane, row, column, high, wide, times);
        screen_end(screen);
    }
    if (high * wide > 1)
        screen_paragraph(screen, ROLE_DIM, 2, "each mark is the mean of %s row%s × %s column%s",
                         COUNT(high), PLURAL(high), COUNT(wide), PLURAL(wide));
}

/* The numbers if they fit, with the heat map beside them if that fits too. */
static void view_plane(Screen *screen, const Plane *plane) {
    int label = digits_of(plane->rows - 1) + 2;
    size_t room = screen_width(screen) - label - 1;
    gboolean small = plane->rows <= MOST_TABLE_ROWS && plane->columns <= room && plane->depth == 1;
    int width =
        small ? widest_element(plane->array, plane->first, plane->rows * plane->columns) : 0;
    width = MAX(width, digits_of(plane->columns - 1)) + 1;
    gboolean beside = small && plane->columns * (width + 2) + 3 <= room;
    if (small && plane->columns * width <= room) {
        screen_pad_to(screen, label + 1);
        for (size_t column = 0; column < plane->columns; column++)
            screen_put(screen, ROLE_DIM, "%*zu", width, column);
        screen_end(screen);
        for (size_t row = 0; row < plane->rows; row++) {
            screen_put(screen, ROLE_DIM, "%*zu│", label, row);
            for (size_t column = 0; column < plane->columns; column++)
                put_element(screen, plane->array, plane->first + row * plane->columns + column,
                            width);
            screen_put(screen, ROLE_PLAIN, "   ");
            for (size_t column = 0; beside && column < plane->columns; column++)
                put_shade(screen, plane, row, column, 1, 1, 2);
            screen_end(screen);
        }
    }
    if (!beside)
        view_heat_map(screen, plane);
}

static void view_planes(Screen *screen, const Array *array, const Tally *whole) {
    const size_t *extent = array->shape.extent;
    gboolean deep = array->shape.rank == 3;
    gboolean image = deep && extent[2] <= MOST_CHANNELS && extent[0] > MOST_PLANES;
    size_t planes = deep && !image ? extent[0] : 1;
    extent += deep && !image;
    view_heading(screen, array, whole);
    for (size_t i = 0; i < MIN(planes, MOST_PLANES); i++) {
        if (deep && !image)
            screen_line(screen, ROLE_DIM, "  plane %zu of %s", i, COUNT(planes));
        view_plane(screen, &(Plane){array, whole, i * extent[0] * extent[1], extent[0], extent[1],
                                    image ? extent[2] : 1});
    }
    if (whole->finite > 0 && number_real(whole->least) < number_real(whole->greatest))
        screen_paragraph(screen, ROLE_DIM, 2, "%s ·░▒▓█ %s%s",
                         number_spelt(whole->least, array->type).text,
                         number_spelt(whole->greatest, array->type).text,
                         image ? ", as the mean along the last dimension" : "");
}

void view_array(Screen *screen, const Array *array, gboolean all) {
    if (array->length == 0) {
        screen_line(screen, ROLE_DIM, "(no elements)");
        return;
    }
    Tally whole = {0};
    tally_run(&whole, array, 0, array->length);
    gboolean listed = all || (array->shape.rank == 1 && array->length <= MOST_LISTED);
    if (listed)
        view_list(screen, array);
    else if (array->shape.rank == 1)
        view_summary(screen, array, &whole);
    else
        view_planes(screen, array, &whole);
    view_flaws(screen, &whole, !listed);
}

json_t *json_from_number(Number number) {
    gint64 whole;
    return number.kind != NUMBER_REAL && number_integer(number, &whole)
               ? json_integer(whole)
               : json_from_double(number_real(number));
}

json_t *json_from_value(const Value *value) {
    if (!value->array)
        return json_from_number(value->number);
    json_t *list = json_array();
    for (size_t i = 0; i < value->array->length; i++)
        json_array_append_new(list, array_is_defined(value->array, i)
                                        ? json_from_number(array_get(value->array, i))
                                        : json_null());
    return list;
}

json_t *json_from_shape(Shape shape) {
    json_t *list = json_array();
    for (int i = 0; i < shape.rank; i++)
        json_array_append_new(list, json_integer((json_int_t)shape.extent[i]));
    return list;
}
