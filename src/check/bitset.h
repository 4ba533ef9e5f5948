/* bitset.h - a sparse set of numbers, to count the distinct threads or elements that one mistake
 * concerns. It is a bitmap in pages, so it costs only where there are some. All zero is empty. */
#pragma once
#include <glib.h>

enum {
    BITSET_PAGE_WORDS = 256
};

typedef struct {
    guint64 number; /* first, as the table's key */
    guint32 members[BITSET_PAGE_WORDS];
} BitSetPage;

typedef struct {
    GHashTable *pages;
    BitSetPage *recent;
} BitSet;

BitSetPage *bitset_page(BitSet *set, guint64 number);
guint64 bitset_count(const BitSet *set);
void bitset_clear(BitSet *set);

/* Adds those of the 32 numbers from `group` * 32 on whose bits are set: a warp and its lanes. */
static inline void bitset_add(BitSet *set, guint64 group, guint32 members) {
    if (!set->recent || set->recent->number != group / BITSET_PAGE_WORDS)
        set->recent = bitset_page(set, group / BITSET_PAGE_WORDS);
    set->recent->members[group % BITSET_PAGE_WORDS] |= members;
}
