/* memory.c - host arrays are found by address, and undefined bytes are counted and copied. */
#include "sim/memory.h"

enum {
    SIZE = 300,
    ROUNDS = 200,
};

static void test_reused_addresses(void) {
    static guint8 host[SIZE];
    g_autoptr(SimMemory) memory = sim_memory_new();
    Region *old[5];
    for (guint i = 0; i < G_N_ELEMENTS(old); i++)
        old[i] = sim_memory_map_host(memory, NULL, host + 20 * i, 20);
    for (guint i = 0; i < 4; i++)
        sim_memory_release(memory, old[i]);
    const Region *reused = sim_memory_map_host(memory, NULL, host + 30, 40);
    for (guint at = 30; at < 70; at++)
        g_assert_true(sim_memory_find(memory, (guintptr)&host[at]) == reused);
    g_assert_true(sim_memory_find(memory, (guintptr)&host[19]) == old[0]);
    g_assert_true(sim_memory_find(memory, (guintptr)&host[80]) == old[4]);
}

static guint below(GRand *random, guint end) {
    return g_rand_int_range(random, 0, (gint)end);
}

/* `defined` follows the region with one flag a byte. */
static Region *partly_defined(SimMemory *memory, GRand *random, gboolean defined[SIZE]) {
    Region *region = sim_memory_allocate(memory, NULL, SIZE, NULL);
    for (guint runs = below(random, 6); runs > 0; runs--) {
        guint first = below(random, SIZE), end = first + below(random, SIZE - first);
        region_define(region, first, end - first);
        for (guint at = first; at < end; at++)
            defined[at] = TRUE;
    }
    return region;
}

static void assert_counts(const Region *region, const gboolean *defined, guint first, guint end) {
    guint64 expected = 0, expected_first = SIZE, found_first = SIZE;
    for (guint at = end; at-- > first;)
        if (!defined[at]) {
            expected++;
            expected_first = at;
        }
    g_assert_cmpuint(region_count_undefined(region, first, end - first, &found_first), ==,
                     expected);
    g_assert_cmpuint(found_first, ==, expected_first);
}

static void test_defined_bytes(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < ROUNDS; round++) {
        g_autoptr(SimMemory) memory = sim_memory_new();
        gboolean source[SIZE] = {0}, target[SIZE] = {0};
        const Region *from = partly_defined(memory, random, source);
        Region *to = partly_defined(memory, random, target);
        guint size = below(random, SIZE), alignment = round % 2 ? 8 : 1;
        guint from_offset = below(random, SIZE - size) / alignment * alignment;
        guint to_offset = below(random, SIZE - size) / alignment * alignment;
        region_copy_defined(to, to_offset, from, from_offset, size);
        for (guint i = 0; i < size; i++)
            target[to_offset + i] = source[from_offset + i];
        assert_counts(to, target, 0, SIZE);
        assert_counts(to, target, to_offset, to_offset + size);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/memory/reused-addresses", test_reused_addresses);
    g_test_add_func("/memory/defined-bytes", test_defined_bytes);
    return g_test_run();
}
