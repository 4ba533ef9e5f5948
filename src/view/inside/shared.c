/* shared.c - a block's shared arrays at each barrier.
 * A plain array is one row per barrier, so that a tree is seen to fold; a matrix, or all of a long
 * array, is a grid per barrier. A caption such as "s[t] += s[t + 4]" is worked out from the values,
 * and shown only if it gives every one of them. */
#include "view/inside/inspect.h"
#include "view/inside/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_ARRAYS = 3,
    MOST_GRIDS = 4, /* over all arrays, but at least one of each */
    MOST_GRID_ROWS = 8,
    STRIP_WIDTH = 16,
};

typedef struct {
    Screen *screen;
    const Subject *subject;
    const SharedHistory *history;
    const SharedChoice *choice;
    const SharedArray *array;
    guint index; /* of that array */
    int left, cell;
    guint first, end; /* the elements of a row */
    gboolean rounded, undefined, clipped;
} View;

static const SharedState *state_at(const View *view, guint moment) {
    return &shared_moment(view->history, moment)->states[view->index];
}

static gboolean is_chosen(const SharedChoice *choice, const SharedMoment *moment) {
    return choice->moment == NOT_CHOSEN || (guint64)choice->moment == moment->number;
}

static gboolean follows_on(const SharedHistory *history, guint moment) {
    return moment > 0 &&
           shared_moment(history, moment)->number == shared_moment(history, moment - 1)->number + 1;
}

static Word moment_label(const SharedMoment *moment) {
    if (moment->kind == MOMENT_END)
        return word_printf("at the end");
    return word_printf("%s %s, line %d", moment->kind == MOMENT_BARRIER ? "barrier" : "syncwarp",
                       COUNT(moment->number), moment->place.line);
}

static Scalar value_of(const View *view, guint64 bits) {
    return (Scalar){view->array->facts.type, bits};
}

static Word cell_text(View *view, const SharedCell *cell) {
    view->undefined |= !cell->defined && cell->type != PTX_NO_TYPE;
    return cell->defined
               ? scalar_cell((Scalar){cell->type, cell->bits}, view->screen, &view->rounded)
               : word_printf("?");
}

/* With its brackets. Measuring draws nothing, so it works on a copy. */
static int cell_width(View view, guint moment, guint element) {
    return 2 + text_width(cell_text(&view, &state_at(&view, moment)->cells[element]).text);
}

static void put_value(View *view, const SharedCell *cell) {
    gboolean written = cell->writer != SHARED_NOBODY;
    if (cell->type == PTX_NO_TYPE) {
        put_cell(view->screen, ROLE_DIM, view->cell, "");
        return;
    }
    put_cell(view->screen, written ? ROLE_ACCENT : ROLE_DIM, view->cell,
             word_printf(written ? "[%s]" : "%s ", cell_text(view, cell).text).text);
}

static void put_ruler(const View *view, guint first, guint end) {
    screen_pad_to(view->screen, view->left);
    for (guint at = first; at < end; at++)
        put_ruler_cell(view->screen, view->cell, word_printf("%u┄", at).text);
}

/* How far every written element's partner lies from it; 0 if that varies. */
static int partner_distance(const View *view, const SharedState *state) {
    int distance = 0;
    for (guint at = 0; at < view->array->used; at++) {
        int partner = state->cells[at].partner;
        if (partner == SHARED_NOBODY)
            continue;
        if (distance != 0 && partner - (int)at != distance)
            return 0;
        distance = partner - (int)at;
    }
    return distance;
}

static gboolean folds_by(const View *view, const SharedState *state, const SharedState *before,
                         Combine how) {
    for (guint at = 0; at < view->array->used; at++) {
        const SharedCell *cell = &state->cells[at];
        Scalar result = value_of(view, before->cells[at].bits);
        if (cell->partner != SHARED_NOBODY)
            result = scalar_combine(how, result, value_of(view, before->cells[cell->partner].bits));
        if (result.bits != cell->bits)
            return FALSE;
    }
    return TRUE;
}

/* The one operation that gives all the values. Where several do, as on zeros, the line's own text
 * has to name it. */
static Combine fold_operation(const View *view, guint moment, const char *code) {
    Combine found = COMBINE_NONE, named = COMBINE_NONE;
    int fitting = 0;
    for (Combine how = COMBINE_ADD; how < COMBINE_COUNT; how++) {
        if (!folds_by(view, state_at(view, moment), state_at(view, moment - 1), how))
            continue;
        fitting++;
        found = how;
        const char *symbol = combine_symbol(how);
        if (strstr(code, word_printf(symbol[1] ? "%s" : "%s=", symbol).text))
            named = how;
    }
    return fitting == 1 ? found : named;
}

/* What the writes before a moment did, to g_free. */
static char *caption(const View *view, guint moment) {
    const SharedState *state = state_at(view, moment);
    g_autofree char *code = g_strchug(code_text(view->subject, state->place));
    int distance = follows_on(view->history, moment) ? partner_distance(view, state) : 0;
    Combine how = distance != 0 ? fold_operation(view, moment, code) : COMBINE_NONE;
    if (how == COMBINE_NONE)
        return g_steal_pointer(&code);
    char index = 't';
    for (guint at = 0; at < view->array->used; at++)
        if (state->cells[at].writer != SHARED_NOBODY && state->cells[at].writer != (int)at)
            index = 'i';
    const char *name = view->array->facts.name, *symbol = combine_symbol(how);
    g_autofree char *own = g_strdup_printf("%s[%c]", name, index);
    g_autofree char *other =
        g_strdup_printf("%s[%c %c %d]", name, index, distance < 0 ? '-' : '+', abs(distance));
    return symbol[1] ? g_strdup_printf("%s = %s(%s, %s)", own, symbol, own, other)
                     : g_strdup_printf("%s %s= %s", own, symbol, other);
}

/* A line runs from each partner, in the row above, to the element that it went into. */
static void put_wires(const View *view, const SharedState *state) {
    enum {
        UP = 1,
        DOWN = 2,
        LEFT = 4,
        RIGHT = 8,
    };
    static const char *const glyphs[] = {" ", "╵", "╷", "│", "╴", "╯", "╮", "┤",
                                         "╶", "╰", "╭", "├", "─", "┴", "┬", "┼"};
    int width = (int)(view->end - view->first) * view->cell, length = 0;
    g_autofree guint8 *wires = g_new0(guint8, width);
    for (guint at = 0; at < view->array->used; at++) {
        int partner = state->cells[at].partner;
        if (partner == SHARED_NOBODY)
            continue;
        int to = ((int)at - (int)view->first + 1) * view->cell - 2;
        int from = (partner - (int)view->first + 1) * view->cell - 2;
        if (MIN(from, to) < 0 || MAX(from, to) >= width)
            return;
        wires[from] |= UP;
        wires[to] |= DOWN;
        for (int column = MIN(from, to); column < MAX(from, to); column++) {
            wires[column] |= RIGHT;
            wires[column + 1] |= LEFT;
        }
        length = MAX(length, MAX(from, to) + 1);
    }
    for (int column = 0; column < length; column++)
        screen_put(view->screen, ROLE_ACCENT, "%s", glyphs[wires[column]]);
}

static void show_caption(const View *view, guint moment) {
    Screen *screen = view->screen;
    const SharedState *state = state_at(view, moment);
    g_autofree char *text = caption(view, moment);
    screen_pad_to(screen, view->left);
    if (partner_distance(view, state) != 0)
        put_wires(view, state);
    screen_put(screen, ROLE_PLAIN, "  ");
    if (screen_column(screen) + text_width(text) > screen_width(screen) &&
        screen_column(screen) > view->left + 2) {
        screen_end(screen);
        screen_pad_to(screen, view->left + 2);
    }
    screen_put_clipped(screen, ROLE_DIM, screen_width(screen) - screen_column(screen), text);
    screen_end(screen);
}

/* The block's threads, a few to a column: all of them wrote, some, or none. */
static void put_strip(const View *view, const SharedState *state) {
    guint threads = view->history->threads, width = MIN(threads, STRIP_WIDTH);
    for (guint column = 0; column < width; column++) {
        guint first = column * threads / width, end = (column + 1) * threads / width, writing = 0;
        for (guint thread = first; thread < end; thread++)
            writing += state->writing[thread / WARP_SIZE] >> thread % WARP_SIZE & 1;
        screen_put(view->screen, writing ? ROLE_ACCENT : ROLE_DIM,
                   writing == end - first ? "█"
                   : writing              ? "▒"
                                          : "·");
    }
    put_cell(view->screen, ROLE_PLAIN, 1 + MAX(2, text_width(COUNT(threads))),
             COUNT(state->writers));
}

static int widest_cell(const View *view, guint first, guint end) {
    int widest = 1 + text_width(word_printf("%u", end - 1).text);
    for (guint moment = 0; moment < view->history->moments->len; moment++)
        for (guint at = first; at < end; at++)
            widest = MAX(widest, cell_width(*view, moment, at));
    return widest;
}

/* Chooses the elements of a row. Cells get a space between them if that costs none of them. */
static void fit_row(View *view, int room) {
    guint used = view->array->used;
    view->first = MIN(view->choice->from, used - 1);
    view->end = view->first + 1;
    while (view->end < used &&
           (int)(view->end + 1 - view->first) * widest_cell(view, view->first, view->end + 1) <=
               room - (view->end + 1 < used))
        view->end++;
    view->cell = widest_cell(view, view->first, view->end);
    int count = (int)(view->end - view->first);
    view->cell += count * (view->cell + 1) <= room - (view->end < used);
    view->clipped |= view->first > 0 || view->end < used;
}

static guint moments_without_change(const View *view, guint first) {
    guint end = first;
    while (end < view->history->moments->len && follows_on(view->history, end) &&
           state_at(view, end)->written == 0)
        end++;
    return end - first;
}

static void show_row(View *view, guint moment, gboolean with_strip) {
    Screen *screen = view->screen;
    const SharedState *state = state_at(view, moment);
    guint still = moments_without_change(view, moment);
    if (still > 0 && moments_without_change(view, moment - 1) > 0)
        return;
    screen_put(screen, ROLE_DIM, "  %s", moment_label(shared_moment(view->history, moment)).text);
    screen_pad_to(screen, view->left);
    if (still > 0) {
        screen_line(screen, ROLE_DIM, "  no change%s",
                    still > 1 ? word_printf(" in %u barriers", still).text : "");
        return;
    }
    for (guint at = view->first; at < view->end; at++)
        put_value(view, &state->cells[at]);
    screen_put(screen, ROLE_DIM, view->end < view->array->used ? "… " : " ");
    if (with_strip)
        put_strip(view, state);
    screen_end(screen);
}

static void show_rows(View *view) {
    static const char STRIP_TITLE[] = "threads writing";
    Screen *screen = view->screen;
    const SharedHistory *history = view->history;
    g_autofree char *title = g_strdup_printf("  block %s, array %s",
                                             place_text(view->subject->grid, history->block).text,
                                             view->array->facts.name);
    view->left = 0;
    for (guint i = 0; i < history->moments->len; i++)
        view->left = MAX(view->left, 2 + text_width(moment_label(shared_moment(history, i)).text));
    view->left = MAX(view->left, MIN(text_width(title), screen_width(screen) / 3)) + 1;
    int strip =
        (int)MIN(history->threads, STRIP_WIDTH) + 1 + MAX(2, text_width(COUNT(history->threads)));
    int room = screen_width(screen) - view->left - 1,
        reserve = MAX(strip, (int)strlen(STRIP_TITLE));
    gboolean with_strip = room >= 2 * reserve;
    fit_row(view, with_strip ? room - reserve : room);

    screen_put_clipped(screen, ROLE_STRONG, screen_width(screen), title);
    if (screen_column(screen) >= view->left)
        screen_end(screen);
    put_ruler(view, view->first, view->end);
    screen_line(screen, ROLE_DIM, "%s %s", view->end < view->array->used ? "…" : "",
                with_strip ? STRIP_TITLE : "");
    for (guint i = 0; i < history->moments->len; i++) {
        if (i > 0 && !follows_on(history, i))
            screen_line(screen, ROLE_DIM, "  ⋮");
        else if (i > 0 && state_at(view, i)->written > 0)
            show_caption(view, i);
        show_row(view, i, with_strip);
    }
}

/* The elements `view->first` to `view->end` of some rows that are `length` long. */
static void show_band(View *view, const SharedState *state, guint length, guint first_row,
                      guint end_row) {
    Screen *screen = view->screen;
    const ArrayFacts *facts = &view->array->facts;
    put_ruler(view, view->first, view->end);
    screen_line(screen, ROLE_DIM, view->end < length ? "…" : " ");
    for (guint row = first_row; row < end_row; row++) {
        Word label = facts->rank < 2    ? word_printf("%u + ", row * length)
                     : facts->rank == 2 ? word_printf("row %u ", row)
                                        : word_printf("%u,%u ", row / (guint)facts->extent[1],
                                                      row % (guint)facts->extent[1]);
        put_cell(screen, ROLE_DIM, view->left, label.text);
        guint start = row * length;
        for (guint at = start + view->first; at < MIN(start + view->end, view->array->used); at++)
            put_value(view, &state->cells[at]);
        screen_end(screen);
    }
}

static void show_grid(View *view, guint moment, gboolean whole) {
    const ArrayFacts *facts = &view->array->facts;
    guint used = view->array->used;
    view->left = 11;
    view->cell = 4;
    for (guint at = 0; at < used; at++)
        view->cell = MAX(view->cell, cell_width(*view, moment, at));
    guint room = MAX((screen_width(view->screen) - view->left - 1) / view->cell, 1);
    guint length = facts->rank > 1 ? (guint)facts->extent[facts->rank - 1]
                                   : MIN(1u << g_bit_nth_msf(room, -1), used);
    guint rows = (used + length - 1) / length;
    guint first_row = MIN(view->choice->from / length, rows - 1);
    guint end_row = whole ? rows : MIN(rows, first_row + MOST_GRID_ROWS);
    view->first = whole ? 0 : view->choice->from % length;
    do {
        view->end = MIN(view->first + room, length);
        show_band(view, state_at(view, moment), length, first_row, end_row);
        view->first = view->end;
    } while (whole && view->end < length);
    if (end_row < rows)
        screen_line(view->screen, ROLE_DIM, "        ⋮");
    view->clipped |= end_row < rows || view->end < length;
}

static void show_grids(View *view, gboolean whole) {
    Screen *screen = view->screen;
    const SharedHistory *history = view->history;
    screen_paragraph(screen, ROLE_STRONG, 2, "block %s, array %s",
                     place_text(view->subject->grid, history->block).text, view->array->facts.name);
    guint drawn = 0, sharers = view->choice->array == NOT_CHOSEN ? history->arrays->len : 1;
    guint most = whole ? G_MAXUINT : MAX(MOST_GRIDS / sharers, 1);
    for (guint i = 0; i < history->moments->len && drawn < most; i++) {
        const SharedState *state = state_at(view, i);
        if (!is_chosen(view->choice, shared_moment(history, i)) ||
            (state->written == 0 && view->choice->moment == NOT_CHOSEN))
            continue;
        if (drawn++ > 0)
            screen_gap(screen);
        screen_wrap(screen, 4);
        screen_put(screen, ROLE_PLAIN, "  %s", moment_label(shared_moment(history, i)).text);
        screen_put(screen, ROLE_DIM, " · %s thread%s wrote", COUNT(state->writers),
                   PLURAL(state->writers));
        g_autofree char *text = state->written > 0 ? caption(view, i) : g_strdup("");
        screen_put(screen, ROLE_DIM, *text ? ": " : " nothing");
        screen_put_clipped(screen, ROLE_PLAIN, screen_width(screen) - screen_column(screen), text);
        screen_end(screen);
        show_grid(view, i, whole);
    }
}

static guint count_changes(const View *view) {
    guint changes = 0;
    for (guint i = 0; i < view->history->moments->len; i++)
        changes += state_at(view, i)->written > 0;
    return changes;
}

static gboolean is_whole(const SharedChoice *choice) {
    return choice->all || choice->moment != NOT_CHOSEN;
}

static gboolean suits_rows(const View *view) {
    return !is_whole(view->choice) && (view->array->facts.rank < 2 || count_changes(view) == 0);
}

static void put_last_write(const View *view, const SharedState *state) {
    Screen *screen = view->screen;
    const ArrayFacts *facts = &view->array->facts;
    const SharedCell *cell = &state->cells[state->last_element];
    if (state->atomic || !cell->defined || facts->mixed)
        return;
    screen_put(screen, ROLE_PLAIN, " Last: thread %s",
               place_text(view->subject->block, cell->writer).text);
    guint reads = state->read_count <= SHARED_READS_KEPT ? state->read_count : 0;
    guint order[SHARED_READS_KEPT] = {
        0}; /* by element: the compiler chose the order of the reads */
    for (guint i = 0; i < reads; i++) {
        guint rank = 0;
        for (guint other = 0; other < reads; other++)
            rank += state->read_elements[other] < state->read_elements[i] ||
                    (state->read_elements[other] == state->read_elements[i] && other < i);
        order[rank] = i;
    }
    gboolean in_place = FALSE;
    for (guint i = 0; i < reads; i++) {
        g_autofree char *element = element_text(facts, state->read_elements[order[i]]);
        screen_put(screen, ROLE_PLAIN, " %s %s\u00a0=\u00a0%s", i == 0 ? "read" : "and", element,
                   scalar_text(value_of(view, state->read_bits[order[i]])).text);
        in_place |= state->read_elements[i] == state->last_element;
    }
    g_autofree char *target = element_text(facts, state->last_element);
    screen_put(screen, ROLE_PLAIN, "%s wrote %s%s%s.", reads ? "," : "",
               scalar_text(value_of(view, cell->bits)).text, in_place ? "" : " to ",
               in_place ? "" : target);
}

static void show_legend(const View *view) {
    Screen *screen = view->screen;
    screen_gap(screen);
    screen_pad_to(screen, 2);
    screen_wrap(screen, 2);
    screen_put(screen, ROLE_DIM, "[\u00a0] just written.%s%s", view->undefined ? " ? not set." : "",
               view->rounded ? " Fractions are rounded to fit." : "");
    guint moment = view->history->moments->len;
    while (moment > 0 && state_at(view, moment - 1)->written == 0)
        moment--;
    if (suits_rows(view) && moment > 0)
        put_last_write(view, state_at(view, moment - 1));
    else if (view->choice->moment == NOT_CHOSEN && view->history->moment_count > 1)
        screen_put(screen, ROLE_DIM, " Of %s barriers, %s that bring a change are drawn.",
                   COUNT(view->history->moment_count),
                   view->choice->all && view->history->moments->len == view->history->moment_count
                       ? "those"
                       : "the first few");
    screen_end(screen);
}

static void suggest_next(const View *view, GString *next) {
    const SharedChoice *choice = view->choice;
    const SharedHistory *history = view->history;
    g_autofree char *command =
        g_strconcat("shared", history->arrays->len > 1 ? " " : "",
                    history->arrays->len > 1 ? view->array->facts.name : "", choice->block, NULL);
    if (choice->moment != NOT_CHOSEN && (guint64)choice->moment < history->moment_count)
        suggest(next, "%s barrier=%" G_GINT64_FORMAT, command, choice->moment + 1);
    else if (choice->moment == NOT_CHOSEN && history->moment_count > 1 &&
             (view->clipped || history->moments->len < history->moment_count))
        suggest(next, "%s barrier=%d", command, suits_rows(view) ? 2 : 1);
    if (view->clipped && view->array->facts.rank < 2 && view->end < view->array->used)
        suggest(next, "%s from=%u", command, view->end);
    if (view->clipped)
        suggest(next, "%s all", command);
    else if (history->block + 1 < dim3_volume(view->subject->grid))
        suggest(next, "shared block=%s", place_text(view->subject->grid, history->block + 1).text);
    else
        suggest(next, "access");
}

void shared_show(Screen *screen, const Subject *subject, const SharedHistory *history,
                 const SharedChoice *choice, GString *next) {
    View view = {.screen = screen, .subject = subject, .history = history, .choice = choice};
    guint first = MAX(choice->array, 0), count = history->arrays->len;
    guint end = choice->array != NOT_CHOSEN ? first + 1
                : choice->all               ? count
                                            : MIN(count, MOST_ARRAYS);
    View liveliest = {0}; /* the closing words are about the array that changes most often */
    for (view.index = first; view.index < end; view.index++) {
        view.array = shared_array(history, view.index);
        view.clipped = FALSE;
        if (view.index > first)
            screen_gap(screen);
        if (suits_rows(&view))
            show_rows(&view);
        else
            show_grids(&view, is_whole(choice));
        if (view.index == first || count_changes(&view) > count_changes(&liveliest))
            liveliest = view;
    }
    liveliest.rounded = view.rounded;
    liveliest.undefined = view.undefined;
    show_legend(&liveliest);
    suggest_next(&liveliest, next);
    for (guint index = end; index < count; index++)
        suggest(next, "shared %s%s", shared_array(history, index)->facts.name, choice->block);
}

static json_t *state_json(const SharedArray *array, const SharedState *state) {
    json_t *values = json_array(), *written = json_array();
    for (guint at = 0; at < array->used; at++) {
        const SharedCell *cell = &state->cells[at];
        json_array_append_new(values, cell->defined ? scalar_json((Scalar){cell->type, cell->bits})
                                                    : json_null());
        if (cell->writer != SHARED_NOBODY)
            json_array_append_new(written, json_integer(at));
    }
    return json_pack("{so ss so so si}", "name", json_from_text(array->facts.name), "type",
                     array->facts.mixed ? "struct" : scalar_type_name(array->facts.type), "values",
                     values, "written", written, "writers", state->writers);
}

void shared_to_json(json_t *object, const SharedHistory *history, const SharedChoice *choice) {
    static const char *const kinds[] = {
        [MOMENT_BARRIER] = "barrier", [MOMENT_WARP_SYNC] = "syncwarp", [MOMENT_END] = "end"};
    json_t *moments = json_array();
    for (guint i = 0; i < history->moments->len; i++) {
        const SharedMoment *moment = shared_moment(history, i);
        if (!is_chosen(choice, moment))
            continue;
        json_t *arrays = json_array();
        for (guint index = 0; index < history->arrays->len; index++)
            if (choice->array == NOT_CHOSEN || choice->array == index)
                json_array_append_new(
                    arrays, state_json(shared_array(history, index), &moment->states[index]));
        json_t *entry = json_pack("{sI ss so}", "number", (json_int_t)moment->number, "kind",
                                  kinds[moment->kind], "arrays", arrays);
        place_to_json(entry, moment->place);
        json_array_append_new(moments, entry);
    }
    json_object_set_new(object, "block", json_integer((json_int_t)history->block));
    json_object_set_new(object, "barrier_count", json_integer((json_int_t)history->moment_count));
    json_object_set_new(object, "barriers", moments);
}
