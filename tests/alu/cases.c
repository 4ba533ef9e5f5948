/* cases.c - the operands, the kernel around a case, and the hash of its results. */
#include "cases.h"

#include <string.h>

/* clang-format off */
static const guint64 integers[] = {
    0, 1, -1, 2, -2, 3, 7, 8, 15, 16, 31, 32, 33, 63, 64, 65, 127, 128, 255, 256, -128, -129, 2049,
    32767, 32768, -32768, 65519, 65520, 65535, 65536, 0x800000, 0xffffff, 0x1000001, 0x1010001,
    0x7f80017f, 0x80007fff, G_MAXINT32, G_MININT32, 0x80000000, G_MAXUINT32, 0x100000000,
    0x20000000000001, 0x1010000000000001, 0x8000008000000001, G_MAXINT64, G_MININT64};
static const guint64 singles[] = {
    0, 0x80000000, 0x3f800000, 0xbf800000, 0x3f000000, 0xbf000000, 0x3fc00000, 0xbfc00000,
    0x40200000, 0x3dcccccd, 0x3f7fffff, 0x3f7ffffe, 0x3f800001, 0x3f801000, 0x3f808000, 0x437f8000,
    0xc3008000, 0x43e00000, 0x43e80000, 0x47600000, 0x477fe000, 0x477ff000, 0x33000000, 0x33800000,
    0x4b800000, 0x4effffff, 0x4f000000, 0xcf000000, 0xcf000001, 0x4f800000, 0x5f000000, 0xdf000000,
    0x5f800000, 0x7e800001, 0x7f7fffff, 0xff7fffff, 0x00800000, 0x00800001, 0x80ffffff, 0x007fffff,
    0x000116c2, 0x80000001, 0xc3020000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc12345, 0x7f812345};
static const guint64 doubles[] = {
    0, 0x8000000000000000, 0x3ff0000000000000, 0xbff0000000000000, 0x3fe0000000000000,
    0xbfe0000000000000, 0x3ff8000000000000, 0x4004000000000000, 0x3fb999999999999a,
    0x3fefffffffffffff, 0x3ff0000000000001, 0x3ff0000010000000, 0x3ff0020000000001,
    0x3ff0100000000001, 0x40effe0000000000, 0x41dfffffffe00000, 0x41e0000000000000,
    0xc1e0000000100000, 0x41effffffff00000, 0x4340000000000000, 0x43e0000000000000,
    0xc3e0000000000000, 0x43f0000000000000, 0x47effffff0000000, 0x380fffffe0000000,
    0x380ffffff0000000, 0x37a16c262777579c, 0x7fefffffffffffff, 0xffefffffffffffff,
    0x0010000000000000, 0x000fffffffffffff, 0x8000000000000001, 0x7ff0000000000000,
    0xfff0000000000000, 0x7ff8000000000000, 0xfff8123456789abc, 0x7ff0fedcba987654};
static const guint64 halves[] = {
    0, 0x8000, 0x3c00, 0xbc00, 0x3800, 0xb800, 0x3e00, 0x4100, 0x3bff, 0x3bfe, 0x3c01, 0x5bfc, 0x5f00,
    0x7bff, 0xfbff, 0x0400, 0x0401, 0x87ff, 0x03ff, 0x8001, 0x7c00, 0xfc00, 0x7e00, 0xfe12, 0x7c34};
static const guint64 bfloats[] = {
    0, 0x8000, 0x3f80, 0xbf80, 0x3f00, 0xbf00, 0x3fc0, 0x4020, 0x3f7f, 0x3f81, 0x4f00, 0x5f00, 0x7f7f,
    0xff7f, 0x0080, 0x0081, 0x007f, 0x8001, 0x7f80, 0xff80, 0x7fc0, 0xffd2, 0x7f93};
/* clang-format on */

static guint64 mix(guint64 n) {
    for (int round = 0; round < 3; round++)
        n = (n ^ n >> 31) * 6364136223846793005u + 1442695040888963407u;
    return n ^ n >> 32;
}

/* Any sign and fraction, and an exponent near that of 1, so that sums round and cancel. */
static guint64 random_real(guint64 random, int exponent_bits, int fraction_bits) {
    guint64 exponent = (1u << (exponent_bits - 1)) - 6 + mix(random) % 13;
    return ((random >> 63 << exponent_bits | exponent) << fraction_bits) |
           random % ((guint64)1 << fraction_bits);
}

#define EDGE_OR(edges, otherwise) (index < G_N_ELEMENTS(edges) ? (edges)[index] : (otherwise))

static guint64 narrow_value(char letter, guint index) {
    return letter == 'h' ? EDGE_OR(halves, random_real(mix(index), 5, 10))
                         : EDGE_OR(bfloats, random_real(mix(index), 8, 7));
}

static guint64 value(char letter, guint index) {
    guint64 random = mix(index);
    switch (letter) {
    case 'n':
        return index < 34   ? index
               : index < 40 ? index + 26
               : index < 44 ? index + 215
                            : random % 70;
    case 'f':
        return EDGE_OR(singles, index % 4 ? random_real(random, 8, 23) : (guint32)random);
    case 'd':
        return EDGE_OR(doubles, index % 4 ? random_real(random, 11, 52) : random);
    case 'h':
    case 'b':
        return narrow_value(letter, index) | narrow_value(letter, index ^ 21) << 16;
    default:
        return EDGE_OR(integers, (guint64)((gint64)random >> index % 5 * 12));
    }
}

/* First every pair of the edge values as a and b, then fresh values throughout. */
void case_operands(const char *letters, guint64 *operands) {
    for (guint n = 0; n < CASE_OPERANDS; n++)
        for (guint t = 0; t < CASE_THREADS; t++) {
            guint edge = n == 0 ? t : n == 1 ? t / CASE_EDGES : mix(t + n * CASE_THREADS);
            guint index = t < CASE_EDGES * CASE_EDGES ? edge % CASE_EDGES : t + n * CASE_THREADS;
            operands[n * CASE_THREADS + t] = value(letters[MIN(n, strlen(letters) - 1)], index);
        }
}

guint64 case_hash(const guint64 *results) {
    guint64 hash = 0;
    for (guint t = 0; t < CASE_THREADS; t++)
        hash = mix(hash ^ results[t]);
    return hash;
}

char *case_ptx(const char *statements) {
    GString *ptx = g_string_new(
        ".version 8.5\n.target sm_90\n.address_size 64\n"
        ".visible .entry run(.param .u64 operands, .param .u64 results) {\n"
        ".reg .b16 %d16, %x16; .reg .b32 %t, %s, %d32, %x32; .reg .b64 %in, %m, %d64, %x64;\n"
        ".reg .pred %dp, %dq; .shared .align 8 .b64 cells[256];\n"
        "mov.u32 %t, %tid.x; mov.u32 %s, cells; mad.lo.u32 %s, %t, 8, %s;\n"
        "mov.u32 %x32, %ctaid.x; mad.lo.u32 %t, %x32, 256, %t;\n"
        "ld.param.u64 %in, [operands]; mad.wide.u32 %in, %t, 8, %in;\n"
        "ld.param.u64 %m, [results]; mad.wide.u32 %m, %t, 8, %m;\n"
        "mov.b16 %d16, 0; mov.b32 %d32, 0; mov.b64 %d64, 0; mov.pred %dp, 0; mov.pred %dq, 0;\n");
    for (guint n = 0; n < CASE_OPERANDS; n++) {
        g_autofree char *loads = g_strdup_printf(
            ".reg .b16 %%#16; .reg .b32 %%#32; .reg .b64 %%#64; .reg .pred %%#p;\n"
            "ld.global.b64 %%#64, [%%in+%u]; cvt.u32.u64 %%#32, %%#64; cvt.u16.u32 %%#16, %%#32;\n"
            "and.b32 %%x32, %%#32, 1; setp.ne.b32 %%#p, %%x32, 0;\n",
            n * CASE_THREADS * 8);
        g_string_append(ptx, g_strdelimit(loads, "#", "abce"[n]));
    }
    g_string_append(ptx, statements);
    g_string_append(ptx, "\ncvt.u64.u32 %x64, %d32; xor.b64 %d64, %d64, %x64;\n"
                         "cvt.u64.u16 %x64, %d16; xor.b64 %d64, %d64, %x64;\n"
                         "@%dp xor.b64 %d64, %d64, 0x100000000;\n"
                         "@%dq xor.b64 %d64, %d64, 0x200000000;\n"
                         "st.global.b64 [%m], %d64; ret;\n}\n");
    return g_string_free(ptx, FALSE);
}
