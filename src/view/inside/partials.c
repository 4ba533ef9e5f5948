/* partials.c - what each block gave: a bar per block, then a few blocks with what they covered.
 * Where blocks outnumber columns, a bar is the mean of some neighbours, and the screen says so. */
#include "view/inside/inspect.h"
#include "view/inside/text.h"

#include <math.h>

enum {
    FEW_BLOCKS = 10,  /* so few that each gets a row */
    MOST_ROWS = 4096, /* under `all` */
    MOST_JSON_RUNS = 1024,
    MOST_MAP_ROWS = 16,
    WIDEST_BAR = 4,
};

GArray *partials_rows(guint64 blocks, gint64 chosen, gboolean all) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint64));
    guint64 leading = MIN(blocks, all ? MOST_ROWS : blocks <= FEW_BLOCKS ? FEW_BLOCKS : 2);
    for (guint64 block = 0; block < leading; block++)
        g_array_append_val(rows, block);
    if (chosen >= (gint64)leading && chosen < (gint64)blocks - 1)
        g_array_append_val(rows, chosen);
    if (leading < blocks)
        g_array_append_vals(rows, &(guint64){blocks - 1}, 1);
    return rows;
}

/* A rectangle of the grid, drawn as one glyph. */
typedef struct {
    double mean;
    gboolean gave;
} Patch;

/* The grid as rows of patches. The planes of a 3D grid lie one below the other. */
typedef struct {
    Patch *patches;
    guint64 columns, rows;
    guint64 across, down; /* blocks in a patch */
    double least, greatest;
    gboolean unbounded; /* some patch is NaN or infinite */
} Chart;

static guint64 divide_up(guint64 a, guint64 b) {
    return (a + b - 1) / b;
}

/* A power of two, so that the groups of a usual grid are all alike. */
static guint64 group_size(guint64 count, guint64 room) {
    guint64 size = 1;
    while (divide_up(count, size) > room)
        size *= 2;
    return size;
}

static Chart chart_new(const PartialOutput *output, Dim3 grid, int room) {
    guint64 height = (guint64)grid.y * grid.z;
    Chart chart = {.across = group_size(grid.x, room),
                   .down = group_size(height, MOST_MAP_ROWS),
                   .least = INFINITY,
                   .greatest = -INFINITY};
    chart.columns = divide_up(grid.x, chart.across);
    chart.rows = divide_up(height, chart.down);
    chart.patches = g_new0(Patch, chart.columns * chart.rows);
    g_autofree guint64 *givers = g_new0(guint64, chart.columns * chart.rows);
    for (guint64 block = 0; block < dim3_volume(grid); block++) {
        guint64 at = block / grid.x / chart.down * chart.columns + block % grid.x / chart.across;
        if (output->parts[block].writes > 0) {
            chart.patches[at].mean += scalar_real(output->parts[block].value);
            givers[at]++;
        }
    }
    for (guint64 at = 0; at < chart.columns * chart.rows; at++) {
        Patch *patch = &chart.patches[at];
        *patch = (Patch){patch->mean / (double)MAX(givers[at], 1), givers[at] > 0};
        chart.unbounded |= !isfinite(patch->mean);
        if (patch->gave && isfinite(patch->mean)) {
            chart.least = fmin(chart.least, patch->mean);
            chart.greatest = fmax(chart.greatest, patch->mean);
        }
    }
    return chart;
}

/* The glyph of one of `levels` stacked rows, counted from the bottom. */
static const char *bar_glyph(const Chart *chart, Patch patch, int level, int levels) {
    if (!patch.gave || !isfinite(patch.mean))
        return level > 0 ? " " : patch.gave ? "?" : "·";
    double span = chart->greatest - chart->least;
    double share = span > 0 ? (patch.mean - chart->least) / span : 1;
    long eighths = 1 + lround(share * (8 * levels - 1)) - 8 * level;
    return eighths <= 0 ? " " : spark_glyph((double)(MIN(eighths, 8) - 1) / 7);
}

static void put_bars(Screen *screen, const Chart *chart, guint64 row, int width, int level,
                     int levels) {
    for (guint64 column = 0; column < chart->columns; column++) {
        Patch patch = chart->patches[row * chart->columns + column];
        int end = screen_column(screen) + width;
        screen_repeat(screen, patch.gave ? ROLE_ACCENT : ROLE_DIM,
                      bar_glyph(chart, patch, level, levels), MAX(width - 1, 1));
        screen_pad_to(screen, end);
    }
    screen_end(screen);
}

static void show_axis(Screen *screen, const Chart *chart, const char *label, int left, int width,
                      guint64 count) {
    Word last = word_printf("%" G_GUINT64_FORMAT, count - 1);
    int last_width = text_width(last.text);
    int last_start = left + MAX((int)(chart->columns - 1) * width + 1 - last_width, 0);
    guint64 step = 1;
    while ((int)step * width < (width > last_width ? 0 : 12))
        step *= 2;
    put_cell(screen, ROLE_DIM, left - 1, label);
    for (guint64 column = 0; column + 1 < chart->columns; column += step) {
        int start = left + (int)column * width;
        if (column > 0 && start + last_width >= last_start)
            break;
        screen_pad_to(screen, start);
        screen_put(screen, ROLE_DIM, "%" G_GUINT64_FORMAT, column * chart->across);
    }
    screen_pad_to(screen, MAX(last_start, screen_column(screen) + 1));
    screen_line(screen, ROLE_DIM, "%s", last.text);
}

static void show_bars(Screen *screen, const Chart *chart, Dim3 grid, int left, int width) {
    for (int level = 1; level >= 0; level--) {
        double mark = level ? chart->greatest : chart->least;
        gboolean marked = isfinite(mark) && (level || chart->least < chart->greatest);
        put_cell(screen, ROLE_DIM, left - 3, marked ? number_grouped(mark).text : "");
        screen_put(screen, ROLE_DIM, level ? " ┐ " : " ┘ ");
        put_bars(screen, chart, 0, width, level, 2);
    }
    show_axis(screen, chart, "block", left, width, grid.x);
}

static void show_map(Screen *screen, const Chart *chart, Dim3 grid, int left, int width) {
    for (guint64 row = 0; row < chart->rows; row++) {
        Word place = place_text((Dim3){grid.y, grid.z, 1}, row * chart->down);
        const char *axis = row > 0 ? "" : grid.z > 1 ? "y,z" : "y";
        put_cell(screen, ROLE_DIM, left, word_printf("%s %s │ ", axis, place.text).text);
        put_bars(screen, chart, row, width, 0, 1);
    }
    show_axis(screen, chart, "block x", left, width, grid.x);
}

/* Draws the chart, and returns what its bars mean, to g_free. */
static char *show_chart(Screen *screen, const PartialOutput *output, Dim3 grid) {
    gboolean flat = grid.y == 1 && grid.z == 1;
    Chart chart = {0};
    int left = 0, needed = flat ? 11 : 16;
    while (needed > left) { /* the labels' width decides the bars, which decide the labels */
        left = needed;
        g_free(chart.patches);
        chart = chart_new(output, grid, MAX(screen_width(screen) - left, 1));
        needed = 5 + MAX(text_width(number_grouped(chart.least).text),
                         text_width(number_grouped(chart.greatest).text));
    }
    int width = CLAMP((screen_width(screen) - left) / (int)chart.columns, 1, WIDEST_BAR);
    (flat ? show_bars : show_map)(screen, &chart, grid, left, width);
    g_free(chart.patches);

    GString *meaning = g_string_new(NULL);
    if (chart.across * chart.down > 1)
        g_string_append_printf(meaning, "a bar is the mean of %s blocks; ",
                               COUNT(chart.across * chart.down));
    double span = chart.greatest - chart.least;
    if (chart.unbounded)
        g_string_append(meaning, span >= 0 ? "? is NaN or infinite; " : "? is NaN or infinite");
    if (span == 0)
        g_string_append(meaning, "the bars are all equal");
    else if (span > 0 && !flat)
        g_string_append_printf(meaning, "bars span %s to %s", number_grouped(chart.least).text,
                               number_grouped(chart.greatest).text);
    else if (span > 0)
        g_string_append_printf(meaning, "bars span least to greatest, %s%s apart",
                               span < fabs(chart.greatest) / 20 ? "only " : "",
                               (span < 100 ? number_rough : number_grouped)(span).text);
    return g_string_free(meaning, FALSE);
}

static const Span *run_at(const Coverage *coverage, guint index) {
    return &g_array_index(coverage->elements.runs, Span, index);
}

static Word span_text(Span span) {
    if (span.end == span.start + 1)
        return word_printf("%" G_GUINT64_FORMAT, span.start);
    return word_printf("%" G_GUINT64_FORMAT ":%" G_GUINT64_FORMAT, span.start, span.end);
}

/* Runs that make a rectangle of a matrix, as its rows and columns. */
static gboolean is_tile(const Coverage *coverage, Span *rows, Span *columns) {
    guint count = coverage->elements.runs->len;
    guint64 width = coverage->array.extent[1];
    if (coverage->array.rank != 2 || width == 0)
        return FALSE;
    Span first = *run_at(coverage, 0), last = *run_at(coverage, count - 1);
    *rows = (Span){first.start / width, (last.end - 1) / width + 1};
    *columns = (Span){first.start % width, (last.end - 1) % width + 1};
    return columns->end > columns->start &&
           (count == 1 || spans_period(&coverage->elements) == width) &&
           spans_size(&coverage->elements) ==
               (rows->end - rows->start) * (columns->end - columns->start);
}

/* As many runs as fit on the line; always the last. */
static void show_runs(Screen *screen, const Coverage *coverage) {
    Span rows, columns;
    screen_wrap(screen, 4);
    if (is_tile(coverage, &rows, &columns)) {
        screen_line(screen, ROLE_PLAIN, "[%s,\u00a0%s]", span_text(rows).text,
                    span_text(columns).text);
        return;
    }
    guint count = coverage->elements.runs->len;
    gboolean regular = count > 4 && spans_period(&coverage->elements) > 0;
    Word last = span_text(*run_at(coverage, count - 1));
    int room = screen_width(screen) - text_width(last.text) - text_width("… []");
    guint shown = 0;
    for (; shown + 1 < count && !(regular && shown == 2); shown++) {
        Word run = span_text(*run_at(coverage, shown));
        if (screen_column(screen) + text_width(run.text) + text_width("[] ") > room)
            break;
        screen_put(screen, ROLE_PLAIN, "[%s] ", run.text);
    }
    screen_line(screen, ROLE_PLAIN, "%s[%s]", shown + 1 < count ? "… " : "", last.text);
}

static const Coverage *find_coverage(const BlockCoverage *block, const char *name,
                                     gboolean written) {
    for (guint i = 0; i < block->arrays->len; i++) {
        const Coverage *coverage = &g_array_index(block->arrays, Coverage, i);
        if (coverage->written == written && (!name || coverage->array.name == name))
            return coverage;
    }
    return NULL;
}

/* What the table's last column is about: where a single value came from, else where many went. */
static const Coverage *leading_coverage(const Partials *partials, const PartialOutput *output) {
    for (guint i = 0; i < partials->covered->len; i++) {
        const BlockCoverage *block = &g_array_index(partials->covered, BlockCoverage, i);
        const Coverage *coverage = output->one_per_block
                                       ? find_coverage(block, NULL, FALSE)
                                       : find_coverage(block, output->array.name, TRUE);
        if (coverage)
            return coverage;
    }
    return NULL;
}

/* Whether every block in the table has runs like these. */
static gboolean is_typical(const Partials *partials, const Coverage *leading) {
    for (guint i = 0; i < partials->covered->len; i++) {
        const Coverage *own = find_coverage(&g_array_index(partials->covered, BlockCoverage, i),
                                            leading->array.name, leading->written);
        if (!own || spans_period(&own->elements) != spans_period(&leading->elements) ||
            spans_size(&own->elements) != spans_size(&leading->elements))
            return FALSE;
    }
    return TRUE;
}

static void put_coverage_title(Screen *screen, const Partials *partials, const Coverage *leading) {
    g_autoptr(GString) title = g_string_new(NULL);
    g_string_printf(title, "%s %s", leading->written ? "written to" : "read from",
                    leading->array.name);
    Span rows, columns, first = *run_at(leading, 0);
    guint64 period = spans_period(&leading->elements), count = leading->elements.runs->len;
    if (is_tile(leading, &rows, &columns))
        g_string_append(title, " [rows, columns]");
    else if (period > 0 && is_typical(partials, leading) &&
             spans_size(&leading->elements) == count * (first.end - first.start))
        g_string_append_printf(title, " (%s runs of %s, %s apart)", COUNT(count),
                               COUNT(first.end - first.start), COUNT(period));
    screen_put_clipped(screen, ROLE_DIM, screen_width(screen) - screen_column(screen), title->str);
}

static Word part_text(const BlockPart *part) {
    return part->writes > 0 ? scalar_grouped(part->value) : word_printf("none");
}

static void show_table(Screen *screen, const Subject *subject, const Partials *partials,
                       const PartialOutput *output, gint64 chosen, const char *meaning) {
    const GArray *rows = partials->covered;
    Word total = scalar_grouped(partial_output_total(output, partials->blocks));
    Combine how = partial_output_combine(output);
    const char *total_label = how == COMBINE_ADD ? "total" : combine_noun(how);
    int left = MAX(10, 2 + MAX(text_width(place_text(subject->grid, partials->blocks - 1).text),
                               text_width(total_label)));
    int width = MAX(text_width("partial"), text_width(total.text)) + 1;
    for (guint i = 0; i < rows->len; i++) {
        const BlockPart *part = &output->parts[g_array_index(rows, BlockCoverage, i).block];
        width = MAX(width, text_width(part_text(part).text) + 1);
    }
    const Coverage *leading = leading_coverage(partials, output);
    put_cell(screen, ROLE_DIM, left, "block");
    put_cell(screen, ROLE_DIM, width, output->one_per_block ? "partial" : "sum");
    screen_pad_to(screen, left + width + 3);
    if (leading)
        put_coverage_title(screen, partials, leading);
    screen_end(screen);
    for (guint i = 0; i < rows->len; i++) {
        const BlockCoverage *row = &g_array_index(rows, BlockCoverage, i);
        if (i > 0 && row->block > row[-1].block + 1) {
            put_cell(screen, ROLE_DIM, left, "⋮");
            screen_end(screen);
        }
        Role role = (gint64)row->block == chosen ? ROLE_ACCENT : ROLE_PLAIN;
        put_cell(screen, role, left, place_text(subject->grid, row->block).text);
        put_cell(screen, role, width, part_text(&output->parts[row->block]).text);
        screen_pad_to(screen, left + width + 3);
        const Coverage *own =
            leading ? find_coverage(row, leading->array.name, leading->written) : NULL;
        if (own)
            show_runs(screen, own);
        else
            screen_line(screen, ROLE_DIM, leading ? "nothing" : " ");
    }
    put_cell(screen, ROLE_DIM, left, total_label);
    put_cell(screen, ROLE_STRONG, width, total.text);
    screen_wrap(screen, left + width + 3);
    screen_line(screen, ROLE_DIM, "   %s", meaning);
}

static void show_heading(Screen *screen, const Subject *subject, const PartialOutput *output) {
    const char *name = output->array.name;
    g_autofree char *target =
        output->one_target && output->giving_blocks > 0
            ? element_text(&output->array, output->parts[output->first_block].element)
            : g_strdup(name);
    screen_put(screen, ROLE_PLAIN, "  ");
    if (output->kind != ACCESS_ATOMIC)
        screen_put(screen, ROLE_STRONG, "stored in %s", target);
    else if (partial_output_adds(output))
        screen_put(screen, ROLE_STRONG, "added to %s", target);
    else
        screen_put(screen, ROLE_STRONG, "atomic %s on %s", output->operation, target);
    show_code(screen, subject, output->place);
}

static void show_block(Screen *screen, const Subject *subject, const BlockCoverage *block) {
    screen_gap(screen);
    screen_line(screen, ROLE_STRONG, "  block %s%s", place_text(subject->grid, block->block).text,
                block->arrays->len ? "" : " touched no global memory");
    for (guint i = 0; i < block->arrays->len; i++) {
        const Coverage *coverage = &g_array_index(block->arrays, Coverage, i);
        screen_put(screen, ROLE_DIM, "    %-6s", coverage->written ? "wrote" : "read");
        screen_put(screen, ROLE_PLAIN, "%s of %s: ", COUNT(spans_size(&coverage->elements)),
                   coverage->array.name);
        show_runs(screen, coverage);
    }
}

static void show_remarks(Screen *screen, const Partials *partials, const PartialOutput *output) {
    guint64 silent = partials->blocks - output->giving_blocks;
    gboolean overwrites =
        output->one_target && output->kind == ACCESS_STORE && output->giving_blocks > 1;
    if (!output->one_per_block || silent > 0 || overwrites)
        screen_gap(screen);
    if (!output->one_per_block)
        screen_paragraph(screen, ROLE_PLAIN, 2,
                         "A block writes many elements of %s here, so its value is their sum.",
                         output->array.name);
    if (silent > 0)
        screen_paragraph(screen, ROLE_PLAIN, 2, "%s of %s blocks wrote nothing to %s.",
                         COUNT(silent), COUNT(partials->blocks), output->array.name);
    if (overwrites)
        screen_paragraph(screen, ROLE_WARNING, 2,
                         "The blocks all store to one element, so only the last store stays.");
}

void partials_show(Screen *screen, const Subject *subject, const Partials *partials,
                   const PartialOutput *output, gint64 chosen, GString *next) {
    show_heading(screen, subject, output);
    screen_gap(screen);
    g_autofree char *meaning =
        partials->blocks > 1 ? show_chart(screen, output, subject->grid) : g_strdup("");
    screen_gap(screen);
    show_table(screen, subject, partials, output, chosen, meaning);
    if (chosen != NOT_CHOSEN)
        show_block(screen, subject, partials_coverage(partials, chosen));
    show_remarks(screen, partials, output);

    gboolean sparse = output->giving_blocks > 0 && output->giving_blocks < partials->blocks / 2;
    if (chosen == NOT_CHOSEN && partials->covered->len < partials->blocks)
        suggest(
            next, "partials block=%s",
            place_text(subject->grid, sparse ? output->first_block : partials->blocks / 2).text);
    if (partials->covered->len < partials->blocks && partials->blocks <= MOST_ROWS)
        suggest(next, "partials all");
    for (guint i = 0; i < partials->outputs->len; i++) {
        const PartialOutput *other = g_ptr_array_index(partials->outputs, i);
        if (other != output)
            suggest(next, "partials %s", other->array.name);
    }
    suggest(next, "threads");
}

static json_t *coverage_json(const BlockCoverage *block) {
    json_t *arrays = json_array();
    for (guint i = 0; i < block->arrays->len; i++) {
        const Coverage *coverage = &g_array_index(block->arrays, Coverage, i);
        json_t *runs = json_array();
        for (guint run = 0; run < MIN(coverage->elements.runs->len, MOST_JSON_RUNS); run++)
            json_array_append_new(runs, json_pack("[II]", (json_int_t)run_at(coverage, run)->start,
                                                  (json_int_t)run_at(coverage, run)->end));
        json_array_append_new(
            arrays,
            json_pack("{so sb sI si so}", "array", json_from_text(coverage->array.name), "written",
                      coverage->written, "elements", (json_int_t)spans_size(&coverage->elements),
                      "run_count", coverage->elements.runs->len, "runs", runs));
    }
    return json_pack("{sI so}", "block", (json_int_t)block->block, "arrays", arrays);
}

void partials_to_json(json_t *object, const Partials *partials, const PartialOutput *output) {
    gboolean adds = partial_output_adds(output);
    json_t *values = json_array(), *covered = json_array();
    for (const BlockPart *part = output->parts; part < output->parts + partials->blocks; part++)
        json_array_append_new(values, part->writes > 0 ? scalar_json(part->value)
                                      : adds           ? json_integer(0)
                                                       : json_null());
    for (guint i = 0; i < partials->covered->len; i++)
        json_array_append_new(covered,
                              coverage_json(&g_array_index(partials->covered, BlockCoverage, i)));
    json_object_set_new(object, "array", json_from_text(output->array.name));
    place_to_json(object, output->place);
    json_object_set_new(object, "op", json_string(access_kind_word(output->kind)));
    json_object_set_new(object, output->one_per_block ? "values" : "sums", values);
    json_object_set_new(object, "total",
                        scalar_json(partial_output_total(output, partials->blocks)));
    json_object_set_new(object, "covered", covered);
}
