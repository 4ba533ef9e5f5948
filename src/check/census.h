/* census.h - counts the distinct threads or elements that one mistake concerns.
 * It is a bitmap in pages, so it costs only where there are some. All zero is empty. */
#pragma once
#include <glib.h>

enum {
    CENSUS_GROUPS = 256
};

typedef struct {
    guint64 number; /* first, as the table's key */
    guint32 members[CENSUS_GROUPS];
} CensusPage;

typedef struct {
    GHashTable *pages;
    CensusPage *recent;
} Census;

CensusPage *census_page(Census *census, guint64 number);
guint64 census_count(const Census *census);
void census_clear(Census *census);

/* Adds those of the 32 numbers from `group` * 32 on whose bits are set: a warp and its lanes. */
static inline void census_add(Census *census, guint64 group, guint32 members) {
    if (!census->recent || census->recent->number != group / CENSUS_GROUPS)
        census->recent = census_page(census, group / CENSUS_GROUPS);
    census->recent->members[group % CENSUS_GROUPS] |= members;
}
