/* request.c - a sector is eight cells of four bytes, filled where a lane asked for them. A bank is
 * a column, with a row for each wavefront. */
#include "view/inside/request.h"

#include "view/inside/text.h"

#include <stdlib.h>

enum {
    LEFT = 9,
    SECTOR_CELLS = 8,
    CELL_BYTES = SECTOR_SIZE / SECTOR_CELLS,
    BANK_CELL = 4,
    FEW_WAVEFRONTS = 4,
};

typedef struct {
    guint64 number;
    guint32 bytes; /* a bit for each that was asked for */
    LaneMask lanes;
} Sector;

static int compare_sectors(const void *first, const void *second) {
    const Sector *a = first, *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

static guint find_sectors(const Request *request, Sector sectors[WARP_SIZE]) {
    guint count = 0;
    FOR_EACH_LANE (lane, request->active) {
        guint64 address = request->addresses[lane];
        guint at = 0;
        while (at < count && sectors[at].number != address / SECTOR_SIZE)
            at++;
        if (at == count)
            sectors[count++] = (Sector){.number = address / SECTOR_SIZE};
        sectors[at].bytes |= lane_range(address % SECTOR_SIZE, request->size);
        sectors[at].lanes |= LANE_BIT(lane);
    }
    qsort(sectors, count, sizeof *sectors, compare_sectors);
    return count;
}

static void put_bytes(Screen *screen, guint32 bytes) {
    for (int cell = 0; cell < SECTOR_CELLS; cell++) {
        int used = LANE_COUNT(bytes & lane_range(cell * CELL_BYTES, CELL_BYTES));
        screen_put(screen, used ? ROLE_ACCENT : ROLE_DIM,
                   used == CELL_BYTES ? "█"
                   : used             ? "▒"
                                      : "·");
    }
}

static void start_sector(Screen *screen, guint index) {
    screen_pad_to(screen, LEFT + (int)index * (SECTOR_CELLS + 1));
}

static void draw_sector_band(Screen *screen, const Sector *sectors, guint count, guint64 origin) {
    screen_put(screen, ROLE_DIM, "  lanes");
    for (guint i = 0; i < count; i++) {
        start_sector(screen, i);
        screen_put(screen, ROLE_PLAIN, "%s", lanes_brief(sectors[i].lanes, SECTOR_CELLS).text);
    }
    screen_put(screen, ROLE_DIM, "\n  bytes");
    for (guint i = 0; i < count; i++) {
        start_sector(screen, i);
        put_bytes(screen, sectors[i].bytes);
    }
    screen_put(screen, ROLE_DIM, "\n  sector");
    for (guint i = 0; i < count; i++) {
        start_sector(screen, i);
        Word number = word_printf("%" G_GINT64_FORMAT, (gint64)(sectors[i].number - origin));
        screen_put_clipped(screen, ROLE_DIM, SECTOR_CELLS, number.text);
    }
    screen_end(screen);
}

/* The distance in bytes between neighbouring active lanes, if it never changes; else 0. */
static gint64 lane_distance(const Request *request) {
    gint64 distance = 0;
    FOR_EACH_LANE (lane, request->active & request->active << 1) {
        gint64 own = (gint64)(request->addresses[lane] - request->addresses[lane - 1]);
        if (own == 0 || (distance != 0 && own != distance))
            return 0;
        distance = own;
    }
    return ABS(distance);
}

static void explain_sectors(Screen *screen, const Request *request, guint count, guint drawn) {
    Traffic cost = request_global_cost(request);
    gint64 distance = lane_distance(request);
    screen_pad_to(screen, 2);
    screen_wrap(screen, 2);
    if (drawn < count)
        screen_put(screen, ROLE_DIM, "… and %u more. ", count - drawn);
    if (cost.sectors > count) {
        screen_line(screen, ROLE_WARNING, "Atomics on one address take turns: %s sectors' worth.",
                    COUNT(cost.sectors));
        return;
    }
    gboolean wastes = cost.sectors > cost.least_sectors;
    screen_put(screen, wastes ? ROLE_WARNING : ROLE_PLAIN, "%u sector%s for %s byte%s", count,
               PLURAL(count), COUNT(cost.bytes), PLURAL(cost.bytes));
    if (!wastes)
        screen_line(screen, ROLE_PLAIN, count > 1 ? ": coalesced." : ".");
    else if (distance > request->size)
        screen_line(screen, ROLE_WARNING, ": the lanes are %s bytes apart.", COUNT(distance));
    else if (distance > 0 && cost.sectors == cost.least_sectors + 1)
        screen_line(screen, ROLE_WARNING, ": they do not start on a sector's edge.");
    else
        screen_line(screen, ROLE_WARNING, ", which would fit in %s.", COUNT(cost.least_sectors));
}

static gboolean draw_sectors(Screen *screen, const AccessSite *site, gboolean whole) {
    Sector sectors[WARP_SIZE];
    guint count = find_sectors(&site->example, sectors);
    guint band = (screen_width(screen) - LEFT + 1) / (SECTOR_CELLS + 1);
    guint drawn = whole ? count : MIN(count, band);
    for (guint first = 0; first < drawn; first += band) {
        if (first > 0)
            screen_gap(screen);
        draw_sector_band(screen, sectors + first, MIN(band, drawn - first),
                         site->array_address / SECTOR_SIZE);
    }
    explain_sectors(screen, &site->example, count, drawn);
    return drawn < count;
}

/* The lanes that each bank serves in each wavefront. */
typedef struct {
    LaneMask lanes[WARP_SIZE][BANK_COUNT];
    guint count;
} Schedule;

static Schedule schedule_of(const Request *request) {
    Wavefronts wavefronts = request_wavefronts(request);
    Schedule schedule = {.count = wavefronts.count};
    FOR_EACH_LANE (lane, request->active)
        schedule.lanes[wavefronts.of_lane[lane]][request_bank(request, lane)] |= LANE_BIT(lane);
    return schedule;
}

static gboolean serves_any(const Schedule *waves, guint wave, guint first, guint end) {
    for (guint bank = first; bank < end; bank++)
        if (waves->lanes[wave][bank])
            return TRUE;
    return FALSE;
}

/* Banks that are drawn side by side. */
typedef struct {
    guint first, end;
    int widths[BANK_COUNT]; /* 1 for a bank that is squeezed, and has no number */
} Band;

static Word served_text(LaneMask lanes) {
    return word_printf("%s%d", LANE_COUNT(lanes) > 1 ? "*" : "", FIRST_LANE(lanes));
}

static void draw_wavefront(Screen *screen, const Request *request, const LaneMask *lanes,
                           const Band *band) {
    guint words = MAX(request->size / BANK_WIDTH, 1);
    for (guint bank = band->first; bank < band->end; bank++) {
        LaneMask served = lanes[bank / words * words];
        if (!served)
            put_cell(screen, ROLE_DIM, band->widths[bank], "·");
        else if (bank % words > 0)
            screen_repeat(screen, ROLE_ACCENT, "─", band->widths[bank]);
        else
            put_cell(screen, ROLE_ACCENT, band->widths[bank], served_text(served).text);
    }
    screen_end(screen);
}

/* Returns whether it left wavefronts out. */
static gboolean draw_bank_band(Screen *screen, const Request *request, const Schedule *waves,
                               const Band *band, gboolean whole) {
    guint rows[WARP_SIZE], count = 0;
    for (guint wave = 0; wave < waves->count; wave++)
        if (serves_any(waves, wave, band->first, band->end))
            rows[count++] = wave;
    if (count == 0)
        return FALSE;
    screen_put(screen, ROLE_DIM, "  bank");
    screen_pad_to(screen, LEFT);
    for (guint bank = band->first; bank < band->end; bank++)
        put_ruler_cell(screen, band->widths[bank],
                       band->widths[bank] > 1 ? word_printf("%u", bank).text : "");
    screen_end(screen);
    gboolean cut = !whole && count > FEW_WAVEFRONTS;
    for (guint i = 0; i < count; i++) {
        if (cut && i == FEW_WAVEFRONTS - 2) {
            screen_line(screen, ROLE_DIM, "  ⋮");
            i = count - 1;
        }
        screen_put(screen, ROLE_DIM, "  turn %u", rows[i] + 1);
        screen_pad_to(screen, LEFT);
        draw_wavefront(screen, request, waves->lanes[rows[i]], band);
    }
    return cut;
}

/* All the banks in one band, with the unused ones squeezed. Returns its width. */
static int squeeze(const Schedule *waves, Band *band) {
    int total = 0;
    *band = (Band){.end = BANK_COUNT};
    for (guint bank = 0; bank < BANK_COUNT; bank++) {
        int width = 1;
        for (guint wave = 0; wave < waves->count; wave++)
            if (waves->lanes[wave][bank])
                width =
                    MAX(width, MAX(3, 1 + text_width(served_text(waves->lanes[wave][bank]).text)));
        total += band->widths[bank] = width;
    }
    return total;
}

static void put_first_conflict(Screen *screen, const Request *request) {
    guint group = request_shared_group(request);
    FOR_EACH_LANE (lane, request->active)
        FOR_EACH_LANE (other, request->active & (LANE_BIT(lane) - 1)) {
            gboolean same_word =
                request->addresses[lane] / BANK_WIDTH == request->addresses[other] / BANK_WIDTH;
            if (other / group != lane / group ||
                request_bank(request, lane) != request_bank(request, other) ||
                (same_word && request->kind != ACCESS_ATOMIC))
                continue;
            screen_put(screen, ROLE_WARNING, ": lanes %u and %u want %s of bank %u.", other, lane,
                       same_word ? "to update one word" : "different words",
                       request_bank(request, lane));
            return;
        }
}

static void explain_banks(Screen *screen, const Request *request, const Schedule *waves) {
    Traffic cost = request_shared_cost(request);
    screen_pad_to(screen, 2);
    screen_wrap(screen, 2);
    if (cost.conflicts > 0) {
        screen_put(screen, ROLE_WARNING, "%u wavefronts where %s would do", waves->count,
                   COUNT(cost.wavefronts - cost.conflicts));
        put_first_conflict(screen, request);
    } else {
        screen_put(screen, ROLE_PLAIN, "%u wavefront%s, no conflict%s.", waves->count,
                   PLURAL(waves->count), waves->count > 1 ? ": each carries 128 bytes" : "");
    }
    gboolean shares = FALSE;
    for (guint wave = 0; wave < waves->count; wave++)
        for (guint bank = 0; bank < BANK_COUNT; bank++)
            shares |= LANE_COUNT(waves->lanes[wave][bank]) > 1;
    screen_line(screen, ROLE_DIM, shares ? " *\u00a0Other lanes share its word, for free." : " ");
}

static gboolean draw_banks(Screen *screen, const Request *request, gboolean whole) {
    Schedule waves = schedule_of(request);
    int room = screen_width(screen) - LEFT;
    Band band;
    guint length = BANK_COUNT;
    if (squeeze(&waves, &band) > room || room >= BANK_COUNT * BANK_CELL) {
        while ((int)length * BANK_CELL > room)
            length /= 2;
        for (guint bank = 0; bank < BANK_COUNT; bank++)
            band.widths[bank] = BANK_CELL;
    }
    gboolean cut = FALSE;
    for (band.first = 0; band.first < BANK_COUNT; band.first = band.end) {
        band.end = band.first + length;
        cut |= draw_bank_band(screen, request, &waves, &band, whole);
    }
    explain_banks(screen, request, &waves);
    return cut;
}

gboolean request_draw(Screen *screen, const AccessSite *site, gboolean whole) {
    return site->space == PTX_SHARED ? draw_banks(screen, &site->example, whole)
                                     : draw_sectors(screen, site, whole);
}
