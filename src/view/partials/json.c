/* json.c - `partials` for scripts: every block's value, and what the table's blocks covered. */
#include "view/partials/partials.h"

#include "view/places.h"
#include "view/scalars.h"

enum {
    MOST_RUNS = 1024
};

static json_t *runs_json(const GArray *runs) {
    json_t *list = json_array();
    for (guint i = 0; i < MIN(runs->len, MOST_RUNS); i++) {
        Span run = g_array_index(runs, Span, i);
        json_array_append_new(list, json_pack("[II]", (json_int_t)run.start, (json_int_t)run.end));
    }
    return list;
}

static json_t *coverage_json(const BlockCoverage *block) {
    json_t *arrays = json_array();
    for (guint i = 0; i < block->arrays->len; i++) {
        const Coverage *coverage = &g_array_index(block->arrays, Coverage, i);
        json_array_append_new(arrays, json_pack("{so sb sI si so}", "array",
                                                json_from_text(coverage->array.name), "written",
                                                coverage->written, "elements",
                                                (json_int_t)spans_size(&coverage->elements),
                                                "run_count", coverage->elements.runs->len, "runs",
                                                runs_json(coverage->elements.runs)));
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
                        partial_output_replaces(output)
                            ? json_null()
                            : scalar_json(partial_output_total(output, partials->blocks)));
    json_object_set_new(object, "covered", covered);
}
