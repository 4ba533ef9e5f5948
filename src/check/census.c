/* census.c - the pages of a census. */
#include "check/census.h"

CensusPage *census_page(Census *census, guint64 number) {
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

static void count_page(gpointer key, gpointer value G_GNUC_UNUSED, gpointer count) {
    for (guint i = 0; i < CENSUS_GROUPS; i++)
        *(guint64 *)count += __builtin_popcount(((CensusPage *)key)->members[i]);
}

guint64 census_count(const Census *census) {
    guint64 count = 0;
    if (census->pages)
        g_hash_table_foreach(census->pages, count_page, &count);
    return count;
}

void census_clear(Census *census) {
    g_clear_pointer(&census->pages, g_hash_table_unref);
    census->recent = NULL;
}
