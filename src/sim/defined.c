/* defined.c - which bytes of an array hold a value, as the host's copies see and change it.
 * An array that is wholly defined needs no bitmap, and kernels read it faster without one. */
#include "sim/allocation.h"
#include "sim/bitmap.h"

void region_define(Region *region, guint64 offset, guint64 size) {
    if (size == region->size && ((Allocation *)region)->owns_bytes)
        g_clear_pointer(&region->defined, g_free);
    else if (region->defined && size > 0)
        bitmap_set(region->defined, offset, size, FALSE);
}

guint64 region_count_undefined(const Region *region, guint64 offset, guint64 size, guint64 *first) {
    if (!region->defined || size == 0 || bitmap_all(region->defined, offset, size))
        return 0;
    guint64 count = 0, end = offset + size;
    for (guint64 at = offset; at < end;) {
        gboolean whole_word = at % 64 == 0 && end - at >= 64;
        guint64 missing =
            whole_word ? ~bitmap_word(region->defined + at / 8) : !bitmap_get(region->defined, at);
        if (missing && count == 0 && first)
            *first = at + __builtin_ctzll(missing);
        count += __builtin_popcountll(missing);
        at += whole_word ? 64 : 1;
    }
    return count;
}

void region_copy_defined(Region *to, guint64 to_offset, const Region *from, guint64 from_offset,
                         guint64 size) {
    if (size == 0 || !((Allocation *)to)->owns_bytes)
        return;
    if (!from->defined || bitmap_all(from->defined, from_offset, size)) {
        region_define(to, to_offset, size);
        return;
    }
    if (!to->defined)
        to->defined = memset(g_malloc(bitmap_size(to->size)), 0xff, bitmap_size(to->size));
    guint64 whole = to_offset % 8 == 0 && from_offset % 8 == 0 ? size / 8 : 0;
    memmove(to->defined + to_offset / 8, from->defined + from_offset / 8, whole);
    for (guint64 i = 8 * whole; i < size; i++)
        if (bitmap_get(from->defined, from_offset + i))
            bitmap_set(to->defined, to_offset + i, 1, FALSE);
        else
            bitmap_clear_one(to->defined, to_offset + i);
}
