/* footprint.c - the samples' footprints, and the whole grid's from them.
 * Each block after the first is taken to add as many new bytes as the later samples did on
 * average, until an array is covered. That is exact where blocks split an array between them, and
 * where all read the same part. */
#include "analysis/timing/footprint.h"

#include "analysis/timing/costs.h"

enum {
    LINE_SIZE = 128,
    SECTORS = LINE_SIZE / SECTOR_SIZE,
    READ = 0,
    WRITTEN = 1
};

typedef struct {
    gint64 number; /* first, as the key */
    guint64 array, array_size;
    const double *weight;
    guint32 bytes[2][SECTORS]; /* read and written: a bit for each */
} Line;

struct Footprint {
    GHashTable *lines;
};

Footprint *footprint_new(void) {
    Footprint *footprint = g_new(Footprint, 1);
    footprint->lines = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return footprint;
}

void footprint_free(Footprint *footprint) {
    if (footprint)
        g_hash_table_unref(footprint->lines);
    g_free(footprint);
}

static Line *find_line(Footprint *footprint, const Line *like) {
    Line *line = g_hash_table_lookup(footprint->lines, like);
    if (!line) {
        line = g_new(Line, 1);
        *line = (Line){.number = like->number,
                       .array = like->array,
                       .array_size = like->array_size,
                       .weight = like->weight};
        g_hash_table_add(footprint->lines, line);
    }
    return line;
}

Fetch footprint_add(Footprint *footprint, const Region *region, const Request *request,
                    const double *weight) {
    Fetch fetch = {0};
    guint32 run = G_MAXUINT32 >> (SECTOR_SIZE - MIN(request->size, SECTOR_SIZE));
    for (LaneMask left = request->active, here; left; left &= ~here) {
        guint64 number = request->addresses[FIRST_LANE(left)] / LINE_SIZE;
        guint32 bytes[SECTORS] = {0};
        here = 0;
        FOR_EACH_LANE (lane, left) {
            guint64 offset = request->addresses[lane] - number * LINE_SIZE;
            if (offset < LINE_SIZE) {
                here |= LANE_BIT(lane);
                bytes[offset / SECTOR_SIZE] |= run << offset % SECTOR_SIZE;
            }
        }
        Line *line = find_line(footprint, &(Line){.number = (gint64)number,
                                                  .array = region->address,
                                                  .array_size = region->size,
                                                  .weight = weight});
        guint32 *known = line->bytes[request->kind == ACCESS_LOAD ? READ : WRITTEN];
        guint sectors = 0;
        for (guint sector = 0; sector < SECTORS; sector++) {
            sectors += bytes[sector] && (request->kind != ACCESS_LOAD || !known[sector]);
            known[sector] |= bytes[sector];
        }
        fetch.lines_asked++;
        fetch.lines += sectors > 0;
        fetch.sectors += sectors;
    }
    return fetch;
}

enum {
    BYTES_READ,
    BYTES_WRITTEN,
    PIECES_READ,
    PIECES_WRITTEN,
    PIECES_HELD,
    MEASURES
};

/* Bytes of one array, by each measure. */
typedef struct {
    guint64 array; /* first, as the key */
    double size, first[MEASURES], merged[MEASURES];
} ArrayBytes;

static void measure_line(const Line *line, double *measures) {
    const guint per_piece = DRAM_PIECE / SECTOR_SIZE;
    double piece = DRAM_PIECE * *line->weight;
    for (guint start = 0; start < SECTORS; start += per_piece) {
        guint bytes[2] = {0};
        for (guint way = READ; way <= WRITTEN; way++) {
            for (guint sector = start; sector < start + per_piece; sector++)
                bytes[way] += __builtin_popcount(line->bytes[way][sector]);
            measures[BYTES_READ + way] += bytes[way] * *line->weight;
            measures[PIECES_READ + way] += bytes[way] ? piece : 0;
        }
        measures[PIECES_HELD] += bytes[READ] || bytes[WRITTEN] ? piece : 0;
    }
}

static void measure(const Footprint *footprint, GHashTable *arrays, gboolean merged) {
    GHashTableIter lines;
    g_hash_table_iter_init(&lines, footprint->lines);
    for (const Line *line; g_hash_table_iter_next(&lines, (gpointer *)&line, NULL);) {
        ArrayBytes *array = g_hash_table_lookup(arrays, &line->array);
        if (!array) {
            array = g_new(ArrayBytes, 1);
            *array = (ArrayBytes){.array = line->array, .size = line->array_size};
            g_hash_table_add(arrays, array);
        }
        measure_line(line, merged ? array->merged : array->first);
    }
}

static void merge(Footprint *all, const Footprint *sample) {
    GHashTableIter lines;
    g_hash_table_iter_init(&lines, sample->lines);
    for (const Line *line; g_hash_table_iter_next(&lines, (gpointer *)&line, NULL);) {
        Line *sum = find_line(all, line);
        for (guint sector = 0; sector < SECTORS; sector++) {
            sum->bytes[READ][sector] |= line->bytes[READ][sector];
            sum->bytes[WRITTEN][sector] |= line->bytes[WRITTEN][sector];
        }
    }
}

void footprints_scale(Footprint *const *samples, Workload *workload) {
    guint64 count = workload->sampled_blocks;
    Footprint *all = footprint_new();
    for (guint sample = 0; sample < count; sample++)
        merge(all, samples[sample]);
    g_autoptr(GHashTable) arrays = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    measure(samples[0], arrays, FALSE);
    measure(all, arrays, TRUE);
    footprint_free(all);

    double total[MEASURES] = {0}, scale = count > 1 ? (workload->blocks - 1.0) / (count - 1) : 0;
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, arrays);
    for (const ArrayBytes *array; g_hash_table_iter_next(&iter, (gpointer *)&array, NULL);)
        for (guint way = 0; way < MEASURES; way++) {
            double added = (array->merged[way] - array->first[way]) * scale;
            total[way] += (guint64)MIN(array->size, array->first[way] + added + 0.5);
        }
    workload->bytes = total[BYTES_READ] + total[BYTES_WRITTEN];
    workload->dram_bytes = total[PIECES_READ] + total[PIECES_WRITTEN];
    workload->footprint = total[PIECES_HELD];
}
