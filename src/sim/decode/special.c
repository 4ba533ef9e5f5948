/* special.c - the special registers, such as %tid.x and %clock.
 * Most are inputs, which run/inputs.c fills once for a launch, a thread's place or a block. */
#include "sim/decode/decoder.h"

static const struct {
    const char *name;
    Special which;
    Bank bank;
} varying[] = {
    {"%tid.x", SPECIAL_THREAD, BANK_THREAD},
    {"%tid.y", SPECIAL_THREAD + 1, BANK_THREAD},
    {"%tid.z", SPECIAL_THREAD + 2, BANK_THREAD},
    {"%ctaid.x", SPECIAL_BLOCK, BANK_BLOCK},
    {"%ctaid.y", SPECIAL_BLOCK + 1, BANK_BLOCK},
    {"%ctaid.z", SPECIAL_BLOCK + 2, BANK_BLOCK},
    {"%ntid.x", SPECIAL_THREADS, BANK_LAUNCH},
    {"%ntid.y", SPECIAL_THREADS + 1, BANK_LAUNCH},
    {"%ntid.z", SPECIAL_THREADS + 2, BANK_LAUNCH},
    {"%nctaid.x", SPECIAL_BLOCKS, BANK_LAUNCH},
    {"%nctaid.y", SPECIAL_BLOCKS + 1, BANK_LAUNCH},
    {"%nctaid.z", SPECIAL_BLOCKS + 2, BANK_LAUNCH},
    {"%laneid", SPECIAL_LANE, BANK_THREAD},
    {"%warpid", SPECIAL_WARP, BANK_THREAD},
    {"%smid", SPECIAL_SM, BANK_BLOCK},
    {"%dynamic_smem_size", SPECIAL_DYNAMIC_SHARED, BANK_LAUNCH},
    {"%total_smem_size", SPECIAL_TOTAL_SHARED, BANK_LAUNCH},
    {"%envreg1", SPECIAL_GRID_STATE_HIGH, BANK_LAUNCH},
    {"%envreg2", SPECIAL_GRID_STATE_LOW, BANK_LAUNCH},
};

static Value special(Decoder *decoder, Special which, Bank bank) {
    return value_input(
        decoder, (ValueInfo){.kind = VALUE_SPECIAL, .width = 4, .bits = which, .place.bank = bank});
}

static Value lane_mask(Decoder *decoder, const char *relation) {
    Value equal = special(decoder, SPECIAL_LANES_EQUAL, BANK_THREAD);
    Value below = special(decoder, SPECIAL_LANES_BELOW, BANK_THREAD);
    if (g_str_equal(relation, "eq"))
        return equal;
    gboolean through = g_str_equal(relation, "le") || g_str_equal(relation, "gt");
    Value low = through ? add_row(decoder, ROW_add32, below, equal) : below;
    return relation[0] == 'g' ? add_row(decoder, ROW_not32, low, 0) : low;
}

gboolean is_own_cluster(const Decoder *decoder) {
    const char *heading = decoder->module->ptx->text + decoder->code->kernel->text_start;
    return !g_strstr_len(heading, (gssize)strcspn(heading, "{"), ".reqnctapercluster");
}

Value special_register(Decoder *decoder, const char *name) {
    for (guint i = 0; i < G_N_ELEMENTS(varying); i++)
        if (g_str_equal(name, varying[i].name))
            return special(decoder, varying[i].which, varying[i].bank);
    if (g_str_has_prefix(name, "%lanemask_"))
        return lane_mask(decoder, name + strlen("%lanemask_"));
    if (g_str_equal(name, "%nsmid"))
        return value_constant(decoder, 4, SIM_SM_COUNT);
    if (g_str_equal(name, "%nwarpid"))
        return value_constant(decoder, 4, SIM_THREADS_PER_SM / WARP_SIZE);
    if (g_str_equal(name, "%cluster_ctarank") && is_own_cluster(decoder))
        return value_constant(decoder, 4, 0);
    if (g_str_equal(name, "%cluster_nctarank") && is_own_cluster(decoder))
        return value_constant(decoder, 4, 1);
    if (g_str_equal(name, "%reserved_smem_offset_1"))
        return symbol_address(decoder, &reserved_shared, 0);
    Value result = value_new(decoder, 8);
    if (g_strv_contains(
            (const char *const[]){"%clock", "%clock64", "%globaltimer", "%globaltimer_lo", NULL},
            name))
        add_step(decoder, STEP_CLOCK)->results[0] = result;
    else if (strstr(name, "cluster"))
        decoder_refuse(decoder, "the simulator does not support thread block clusters (%s)", name);
    else
        decoder_refuse(decoder, "the simulator has no special register %s", name);
    return result;
}
