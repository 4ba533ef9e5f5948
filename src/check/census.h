/* census.h - counts the distinct threads or elements that one mistake concerns.
 * It is a bitmap in pages, so it costs only where there are such threads. All zero is empty. */
#pragma once
#include "trace/site.h"

typedef struct {
    guint64 count;
    GHashTable *pages;
    struct CensusPage *recent;
} Census;

/* Adds those of the 32 numbers from `group` * 32 on whose bits are set: a warp and its lanes. */
void census_add(Census *census, guint64 group, guint32 members);
void census_clear(Census *census);
