/* choose.c - which instructions get a probe, and which of their operands it records. */
#include "gpu/probes.h"

#define IS(instruction, ...)                                                                       \
    g_strv_contains((const char *[]){__VA_ARGS__, NULL}, (instruction)->opcode)

static const struct {
    const char *opcode, *modifier;
    SyncKind kind;
} syncs[] = {
    {"shfl", "idx", SYNC_INDEX},      {"shfl", "up", SYNC_UP},
    {"shfl", "down", SYNC_DOWN},      {"shfl", "bfly", SYNC_XOR},
    {"vote", "ballot", SYNC_BALLOT},  {"vote", "any", SYNC_ANY},
    {"vote", "all", SYNC_ALL},        {"vote", "uni", SYNC_UNIFORM},
    {"match", "any", SYNC_MATCH_ANY}, {"match", "all", SYNC_MATCH_ALL},
    {"redux", "sync", SYNC_REDUCE},
};

/* Adds an operand, or each item of a vector. FALSE if they are too many. */
static gboolean add_operand(Probe *probe, const PtxOperand *operand) {
    guint count = operand->kind == PTX_OPERAND_VECTOR ? operand->item_count : 1;
    if (operand->kind == PTX_OPERAND_VECTOR || operand->kind == PTX_OPERAND_PAIR)
        operand = operand->items;
    if (probe->operand_count + count > PROBE_MOST_OPERANDS)
        return FALSE;
    for (guint item = 0; item < count; item++)
        probe->operands[probe->operand_count++] = &operand[item];
    return TRUE;
}

static gboolean choose_sync(const PtxInstruction *instruction, Probe *probe) {
    for (guint row = 0; row < G_N_ELEMENTS(syncs); row++) {
        if (!g_str_equal(instruction->opcode, syncs[row].opcode) ||
            !ptx_has_modifier(instruction, syncs[row].modifier) ||
            !ptx_has_modifier(instruction, "sync"))
            continue;
        guint last = instruction->operand_count - 1;
        *probe = (Probe){probe->site, PROBE_SYNC, syncs[row].kind, .result_count = 1};
        const guint order[PROBE_SHUFFLE_OPERANDS] = {0, 1, last, 2, 3};
        for (guint index = 0; index <= MIN(last, PROBE_CLAMP); index++)
            add_operand(probe, &instruction->operands[order[index]]);
        return TRUE;
    }
    return FALSE;
}

static gboolean choose_write(const PtxInstruction *instruction, Probe *probe) {
    if (!IS(instruction, "st", "atom", "red") ||
        (instruction->space != PTX_GLOBAL && instruction->space != PTX_GENERIC))
        return FALSE;
    const PtxOperand *address = &instruction->operands[IS(instruction, "atom")];
    *probe = (Probe){probe->site, .kind = PROBE_WRITE};
    return add_operand(probe, address) && add_operand(probe, address + 1) &&
           (!ptx_has_modifier(instruction, "cas") || add_operand(probe, address + 2));
}

/* Any instruction that only computes, from registers and numbers. */
static gboolean as_step(const Site *site, Probe *probe) {
    const PtxInstruction *instruction = site->instruction;
    if (!IS(instruction, "mov", "selp", "setp", "cvt", "add", "sub", "mul", "fma", "mad", "min",
            "max", "and", "or", "xor"))
        return FALSE;
    *probe = (Probe){site, .kind = PROBE_STEP};
    for (guint index = 0; index < instruction->operand_count; index++) {
        if (!add_operand(probe, &instruction->operands[index]))
            return FALSE;
        if (index == 0)
            probe->result_count = probe->operand_count;
    }
    for (guint index = 0; index < probe->operand_count; index++)
        if (probe->operands[index]->kind > PTX_OPERAND_F64)
            return FALSE;
    return TRUE;
}

/* Sets of registers hold their PtxRegister. Returns how many of the operands were new to it. */
static guint mark(GHashTable *set, const Probe *probe, guint first, guint end) {
    guint added = 0;
    for (guint index = first; index < end; index++)
        if (probe->operands[index]->kind == PTX_OPERAND_REGISTER)
            added += g_hash_table_add(
                set, (gpointer)&probe->site->function->registers[probe->operands[index]->index]);
    return added;
}

static gboolean any_marked(GHashTable *set, const Probe *probe, guint first, guint end) {
    for (guint index = first; index < end; index++)
        if (probe->operands[index]->kind == PTX_OPERAND_REGISTER &&
            g_hash_table_contains(set,
                                  &probe->site->function->registers[probe->operands[index]->index]))
            return TRUE;
    return FALSE;
}

/* The registers that hold what a shuffle sends, and what one gave: as it is, or moved or compared.
 */
typedef struct {
    GHashTable *sent, *received;
} Shuffled;

static guint follow(const Shuffled *shuffled, const Site *site) {
    Probe probe = {.site = site};
    if (IS(site->instruction, "shfl") && choose_sync(site->instruction, &probe))
        return mark(shuffled->received, &probe, PROBE_RECEIVED, PROBE_RECEIVED + 1) +
               mark(shuffled->sent, &probe, PROBE_SENT, PROBE_SENT + 1);
    if (IS(site->instruction, "mov", "setp") && as_step(site, &probe) &&
        any_marked(shuffled->received, &probe, probe.result_count, probe.operand_count))
        return mark(shuffled->received, &probe, 0, probe.result_count);
    return 0;
}

/* A move into what is sent tells its type, and pairs the halves of a 64-bit value. */
static gboolean choose_step(const Shuffled *shuffled, Probe *probe) {
    return as_step(probe->site, probe) &&
           (any_marked(shuffled->received, probe, probe->result_count, probe->operand_count) ||
            (IS(probe->site->instruction, "mov") &&
             any_marked(shuffled->sent, probe, 0, probe->result_count)));
}

static gint by_place(gconstpointer a, gconstpointer b) {
    gsize left = ((const Probe *)a)->site->instruction->text_start;
    gsize right = ((const Probe *)b)->site->instruction->text_start;
    return (left > right) - (left < right);
}

GArray *probes_choose(const LaunchInfo *launch, const Observer *observer) {
    g_autoptr(GHashTable) sent = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) received = g_hash_table_new(NULL, NULL);
    Shuffled shuffled = {sent, received};
    for (guint added = observer->step != NULL; added > 0;) {
        added = 0;
        for (guint index = 0; index < launch->site_count; index++)
            added += follow(&shuffled, launch->sites[index]);
    }

    GArray *probes = g_array_new(FALSE, FALSE, sizeof(Probe));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < launch->site_count; index++) {
        Probe probe = {.site = launch->sites[index]};
        const PtxInstruction *instruction = probe.site->instruction;
        if (((observer->sync && choose_sync(instruction, &probe)) ||
             (observer->access && choose_write(instruction, &probe)) ||
             (observer->step && choose_step(&shuffled, &probe))) &&
            g_hash_table_add(seen, (gpointer)instruction))
            g_array_append_val(probes, probe);
    }
    g_array_sort(probes, by_place);
    return probes;
}
