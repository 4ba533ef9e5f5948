/* describe.c - a race in words: both accesses, why they can meet, and what would keep them apart.
 */
#include "check/race/describe.h"

#include "check/arrays.h"

typedef struct {
    const Context *context;
    const Race *race;
    const char *name;
    const char *element;
    const Place *first, *second;
    Finding *finding;
} Description;

static void add_racer(const Description *about, Racer racer) {
    const Context *context = about->context;
    const char *who =
        about->race->conflict->distance == OTHER_BLOCK
            ? say_who(context, racer.who)
            : say(about->context, "%s (warp %u)", say_thread(context, racer.who.thread),
                  racer.who.thread / WARP_SIZE);
    const Site *site = racer.place->site;
    finding_add_place(about->finding, site->file, site->line, "%s %s %s", who,
                      say_accesses(racer.place->kind), about->element);
}

static const char *say_link(const Description *about) {
    switch (about->race->kind) {
    case RACE_NO_FENCE:
        return "no fence before the signal";
    case RACE_LOST_UPDATE:
        return "both may start from the old value";
    case RACE_NARROW_SCOPE:
        return "atomic only within each block";
    default:
        if (about->second->kind == ACCESS_LOAD)
            return "nothing makes the reader wait";
        return about->first->kind == ACCESS_LOAD ? "nothing makes the writer wait"
                                                 : "either may come last";
    }
}

static const char *say_where_to_wait(const Description *about, const char *call) {
    int first = about->first->site->line, second = about->second->site->line;
    const Place *store = about->first->kind == ACCESS_LOAD ? about->second : about->first;
    if (about->race->wraps)
        return say(about->context, "%s after line %d, before the loop goes round to line %d", call,
                   first, second);
    if (first != second && about->first->kind == ACCESS_LOAD && store->repeats)
        return say(about->context, "%s between lines %d and %d, and at the end of each round", call,
                   first, second);
    if (first != second)
        return say(about->context, "%s between lines %d and %d", call, first, second);
    if (store->repeats)
        return say(about->context, "%s at the end of each round of the loop, outside any if", call);
    if (about->first->kind != ACCESS_LOAD)
        return say(about->context, "split line %d: %s between the %s and the %s", first, call,
                   say_access(about->first->kind), say_access(about->second->kind));
    return say(about->context, "split line %d: read into a variable, %s then write", first, call);
}

static const char *say_danger(const Description *about) {
    if (about->second->kind == ACCESS_LOAD)
        return "the read may come first";
    return about->first->kind == ACCESS_LOAD ? "the value may be replaced before it is read"
                                             : "one result may be lost";
}

static void advise_own_elements(const Description *about, const char *otherwise) {
    gboolean loops = about->first->repeats || about->second->repeats;
    advise(about->finding,
           say(about->context,
               "Different blocks use the same elements of %s, and blocks run in any order or at "
               "once.",
               about->name),
           say(about->context, "give each thread its own: %s; %s",
               loops
                   ? "start from its index in the whole grid, and stride by blockDim.x * gridDim.x"
                   : "i = blockIdx.x * blockDim.x + threadIdx.x",
               otherwise));
}

static void advise_across_blocks(const Description *about) {
    const char *cause =
        say(about->context,
            "Blocks run in any order, so %s. __syncthreads() holds only the threads "
            "of one block.",
            say_danger(about));
    if (about->first->kind == ACCESS_STORE && about->second->kind == ACCESS_ATOMIC)
        advise(about->finding, cause,
               say(about->context, "set %s before the launch, not in it", about->name));
    else if (about->first->kind == ACCESS_LOAD && about->second->kind == ACCESS_ATOMIC)
        advise(about->finding, cause,
               "use the value that the atomic returns, which is the one that it replaced");
    else if (about->first->kind == ACCESS_LOAD)
        advise(about->finding, cause,
               "read from one array and write to another, and swap them between launches");
    else
        advise(about->finding, cause,
               say(about->context,
                   "split the kernel before the %s on line %d: a second launch starts only when "
                   "all blocks of the first have ended",
                   say_access(about->second->kind), about->second->site->line));
}

static void advise_in_block(const Description *about) {
    const Race *race = about->race;
    Finding *finding = about->finding;
    if (race->kind == RACE_NO_BARRIER) {
        advise(finding,
               say(about->context, "Warps run in any order, so %s. A GPU can hide this.",
                   say_danger(about)),
               say_where_to_wait(about, "__syncthreads();"));
    } else {
        advise(finding,
               say(about->context,
                   "The lanes of a warp need not move in step, so %s. A GPU can hide this.",
                   say_danger(about)),
               say_where_to_wait(about, "__syncwarp(); or __syncthreads();"));
    }
}

static void advise_race(const Description *about) {
    const ArrayConflicts *conflicts = about->race->conflicts;
    gboolean copies = !conflicts->mixes_threads && bitset_count(&conflicts->elements) > 1;
    const char *element = about->element;
    Finding *finding = about->finding;
    switch (about->race->kind) {
    case RACE_NO_FENCE:
        advise(finding,
               "A lock or flag seems meant to order these. But an atomic orders only its "
               "own word: without a fence, the signal can be seen before the data.",
               say(about->context,
                   "__threadfence(); after line %d, before the atomic or store that signals",
                   about->first->site->line));
        break;
    case RACE_NARROW_SCOPE:
        advise(finding, "An atomic whose name ends in _block ignores other blocks.",
               "drop the _block from its name");
        break;
    case RACE_LOST_UPDATE:
        if (copies)
            advise_own_elements(about, "if the blocks are meant to add up, use atomicAdd");
        else
            advise(finding,
                   "An update is a read and then a write. Two threads can both read before "
                   "either writes, and then one update is lost.",
                   say(about->context,
                       "make it one step: atomicAdd(&%s, value), or atomicMax and the like",
                       bitset_count(&conflicts->elements) > 1
                           ? say(about->context, "%s[...]", about->name)
                           : element));
        break;
    case RACE_LOCKSTEP:
        advise(finding,
               "Older code used volatile here, since the lanes of a warp once ran every "
               "instruction together. Since Volta (2017) each can go at its own pace, and "
               "volatile makes nobody wait.",
               "use __shfl_down_sync; or read into a variable, __syncwarp(); write, and "
               "__syncwarp(); again");
        break;
    case RACE_OVERWRITE:
        if (copies)
            advise_own_elements(about, "or launch only one block");
        else
            advise(finding,
                   say(about->context,
                       "Several threads store different values in %s, and any of them may be "
                       "the one that stays.",
                       element),
                   "give each thread an element of its own, let only one store (if "
                   "(threadIdx.x == 0)), or combine the values with an atomic");
        break;
    case RACE_TEST_AND_SET:
        finding->severity = SEVERITY_WARNING;
        advise(finding,
               "Several threads can pass the test before any of them has stored. All store "
               "the same value, so this is harmless unless just one should get through.",
               "to let only one through, test what atomicExch or atomicCAS returns");
        break;
    case RACE_ACROSS_BLOCKS:
        advise_across_blocks(about);
        break;
    default:
        advise_in_block(about);
    }
}

/* In-place work is easy to miss when the kernel has two names for the array. */
static void note_aliases(const Description *about) {
    const LaunchInfo *launch = about->context->launch;
    for (guint i = 0; i < launch->kernel->parameter_count; i++) {
        const char *name = parameter_name(about->context, i);
        if (launch->arguments[i] == about->race->conflicts->region && name &&
            !g_str_equal(name, about->name))
            finding_add_note(about->finding, "%s and %s point into the same array.", about->name,
                             name);
    }
}

Finding *describe_race(const Context *context, const Race *race) {
    const ArrayConflicts *conflicts = race->conflicts;
    const Conflict *conflict = race->conflict;
    guint size = conflict->later.place->size;
    ArrayName array = name_array(context, conflict->later.place->site, conflicts->region,
                                 (gint64)conflict->offset, size);
    Description about = {context,
                         race,
                         array.name,
                         say_element(context, &array, (gint64)conflict->offset, size),
                         race->first.place,
                         race->second.place,
                         NULL};

    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "race on %s%s", say_space(conflicts->region), about.element);
    if (conflict->distance == OTHER_BLOCK)
        g_string_append(message, " between blocks");
    else
        g_string_append_printf(message, " in %s", say_block(context, conflict->later.who.block));
    guint64 more = bitset_count(&conflicts->elements) - 1;
    if (more > 0)
        g_string_append_printf(message, " (and on %s more element%s)", COUNT(more), PLURAL(more));

    Finding *finding = about.finding = finding_new(FINDING_RACE, "%s", message->str);
    add_racer(&about, race->first);
    add_racer(&about, race->second);
    finding_set(&finding->link, "%s", say_link(&about));
    finding_set(&finding->key, "%s:%d %d %s", race->first.place->site->file,
                race->first.place->site->line, race->second.place->site->line, array.name);
    advise_race(&about);
    note_aliases(&about);
    return finding;
}
