/* bitset.c - the pages lie in a hash table, and the last one used is kept at hand. */
#include "check/bitset.h"

BitSetPage *bitset_page(BitSet *set, guint64 number) {
    if (!set->pages)
        set->pages = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    BitSetPage *page = g_hash_table_lookup(set->pages, &number);
    if (!page) {
        page = g_new0(BitSetPage, 1);
        page->number = number;
        g_hash_table_add(set->pages, page);
    }
    return page;
}

static void count_page(gpointer key, gpointer value G_GNUC_UNUSED, gpointer count) {
    for (guint i = 0; i < BITSET_PAGE_WORDS; i++)
        *(guint64 *)count += __builtin_popcount(((BitSetPage *)key)->members[i]);
}

guint64 bitset_count(const BitSet *set) {
    guint64 count = 0;
    if (set->pages)
        g_hash_table_foreach(set->pages, count_page, &count);
    return count;
}

void bitset_clear(BitSet *set) {
    g_clear_pointer(&set->pages, g_hash_table_unref);
    set->recent = NULL;
}
