/* shadow.h - the last few accesses to each word of one array.
 * A word's accesses lie in planes, which are made as they are needed, a page at a time. Most words
 * need one plane: 8 bytes for each element. */
#pragma once
#include <glib.h>

enum {
    SHADOW_PLANES = 6,
    SHADOW_RECENT = 8,
    SHADOW_PAGE = 4096, /* bytes of the array */
};

typedef guint64 Stamp; /* one access; 0 for none, and then the later planes have none either */

typedef struct {
    guint word_shift; /* a word is as wide as the page's narrowest access */
    guint bytes;
    Stamp *planes[SHADOW_PLANES];
    guint filled; /* words in the second plane */
} ShadowPage;

typedef struct {
    guint64 size;
    ShadowPage *recent[SHADOW_RECENT]; /* the last pages to get a second plane */
    guint recent_count;
    ShadowPage *pages[];
} Shadow;

Shadow *shadow_new(guint64 size);
void shadow_free(Shadow *shadow);

ShadowPage *shadow_prepare(Shadow *shadow, guint64 offset, guint word_shift);
void shadow_add_plane(Shadow *shadow, ShadowPage *page, guint plane);

/* Replaces a word's `old_count` stamps. */
static inline void shadow_write(Shadow *shadow, ShadowPage *page, guint word, guint old_count,
                                const Stamp *stamps, guint count) {
    for (guint i = 0; i < MAX(count, old_count); i++) {
        if (!page->planes[i])
            shadow_add_plane(shadow, page, i);
        page->planes[i][word] = i < count ? stamps[i] : 0;
    }
    page->filled += (count > 1) - (old_count > 1);
}

/* The page of `offset`, with words of at most 1 << word_shift bytes. */
static inline ShadowPage *shadow_page(Shadow *shadow, guint64 offset, guint word_shift) {
    ShadowPage *page = shadow->pages[offset / SHADOW_PAGE];
    return page && page->word_shift <= word_shift ? page
                                                  : shadow_prepare(shadow, offset, word_shift);
}
