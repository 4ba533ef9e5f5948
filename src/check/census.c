/* census.c - see census.h. */
#include "check/census.h"

enum {
    PAGE_GROUPS = 256
};

typedef struct CensusPage {
    guint64 number; /* first, as the table's key */
    guint32 members[PAGE_GROUPS];
} CensusPage;

static CensusPage *find_page(Census *census, guint64 number) {
    if (!census->pages)
        census->pages = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    CensusPage *page = g_hash_table_lookup(census->pages, &number);
    if (!page) {
        page = g_new0(CensusPage, 1);
        page->number = number;
        g_hash_table_add(census->pages, page);
    }
    return page;
}

void census_add(Census *census, guint64 group, guint32 members) {
    if (!census->recent || census->recent->number != group / PAGE_GROUPS)
        census->recent = find_page(census, group / PAGE_GROUPS);
    guint32 *known = &census->recent->members[group % PAGE_GROUPS];
    if (members & ~*known) {
        census->count += LANE_COUNT(members & ~*known);
        *known |= members;
    }
}

void census_clear(Census *census) {
    g_clear_pointer(&census->pages, g_hash_table_unref);
    *census = (Census){0};
}
