/* bitmap.h - runs of bits in a map of defined bytes (see Region.defined).
 * Blocks on different cores may own different bits of one byte, so a byte that a run only partly
 * covers is read and changed atomically. A run has at least one bit. */
#pragma once
#include <glib.h>
#include <string.h>

/* The commonest run: 32 lanes of 4 bytes. */
enum {
    WARP_OF_WORDS = 128
};

static inline gsize bitmap_size(guint64 bits) {
    return bits / 8 + 1;
}

static inline guint bitmap_byte(const guint8 *map, guint64 index) {
    return __atomic_load_n(&map[index], __ATOMIC_RELAXED);
}

static inline guint64 bitmap_word(const guint8 *bytes) {
    guint64 word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline gboolean bitmap_get(const guint8 *map, guint64 bit) {
    return bitmap_byte(map, bit / 8) >> bit % 8 & 1;
}

static inline void bitmap_clear_one(guint8 *map, guint64 bit) {
    map[bit / 8] &= ~(1u << bit % 8);
}

/* The bits of the first byte from `bit` on, and those of the last byte up to `bit`. */
#define BITS_FROM(bit) (0xffu << (bit) % 8 & 0xffu)
#define BITS_UP_TO(bit) (0xffu >> (7 - (bit) % 8))

static inline gboolean bitmap_all(const guint8 *map, guint64 first, guint64 count) {
    guint64 last = first + count - 1, at = first / 8, end = last / 8;
    if (first % 8 == 0 && count == WARP_OF_WORDS)
        return (bitmap_word(map + at) & bitmap_word(map + at + 8)) == G_MAXUINT64;
    if (at == end)
        return !(~bitmap_byte(map, at) & BITS_FROM(first) & BITS_UP_TO(last));
    guint64 missing =
        (~bitmap_byte(map, at) & BITS_FROM(first)) | (~bitmap_byte(map, end) & BITS_UP_TO(last));
    for (at++; at + 8 <= end; at += 8)
        missing |= ~bitmap_word(map + at);
    for (; at < end; at++)
        missing |= (guint8)~map[at];
    return !missing;
}

static inline void bitmap_join(guint8 *map, guint64 index, guint bits, gboolean contended) {
    guint present = bitmap_byte(map, index);
    if (!contended || bits == 0xff)
        __atomic_store_n(&map[index], present | bits, __ATOMIC_RELAXED);
    else if (~present & bits)
        __atomic_fetch_or(&map[index], bits, __ATOMIC_RELAXED);
}

/* `contended`: other threads may be changing the same map. */
static inline void bitmap_set(guint8 *map, guint64 first, guint64 count, gboolean contended) {
    guint64 last = first + count - 1, at = first / 8, end = last / 8;
    if (at == end) {
        bitmap_join(map, at, BITS_FROM(first) & BITS_UP_TO(last), contended);
        return;
    }
    if (first % 8 == 0 && count == WARP_OF_WORDS) {
        memset(map + at, 0xff, WARP_OF_WORDS / 8);
        return;
    }
    bitmap_join(map, at, BITS_FROM(first), contended);
    memset(map + at + 1, 0xff, end - at - 1);
    bitmap_join(map, end, BITS_UP_TO(last), contended);
}
