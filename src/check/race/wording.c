/* wording.c - a race in words: both accesses, why they can meet, and what would keep them apart. */
#include "check/race/race.h"

typedef struct {
    const Scene *scene;
    const Race *race;
    const char *name;
    Phrase element;
    const Place *first, *second;
    Finding *finding;
} Telling;

static void add_racer(const Telling *telling, Racer racer) {
    const Scene *scene = telling->scene;
    Phrase who = telling->race->conflict->distance == OTHER_BLOCK
                     ? say_who(scene, racer.who)
                     : phrase("%s (warp %u)", say_thread(scene, racer.who.thread).text,
                              racer.who.thread / WARP_SIZE);
    const Site *site = racer.place->site;
    finding_add_place(telling->finding, site->file, site->line, "%s %s %s", who.text,
                      say_accesses(racer.place->kind), telling->element.text);
}

static const char *say_link(const Telling *telling) {
    switch (telling->race->kind) {
    case RACE_NO_FENCE:
        return "no fence before the signal";
    case RACE_LOST_UPDATE:
        return "both may start from the old value";
    case RACE_NARROW_SCOPE:
        return "atomic only within each block";
    default:
        if (telling->second->kind == ACCESS_LOAD)
            return "nothing makes the reader wait";
        return telling->first->kind == ACCESS_LOAD ? "nothing makes the writer wait"
                                                   : "either may come last";
    }
}

static Phrase say_where_to_wait(const Telling *telling, const char *call) {
    int first = telling->first->site->line, second = telling->second->site->line;
    const Place *store = telling->first->kind == ACCESS_LOAD ? telling->second : telling->first;
    if (telling->race->wraps)
        return phrase("%s after line %d, before the loop goes round to line %d", call, first,
                      second);
    if (first != second && telling->first->kind == ACCESS_LOAD && store->repeats)
        return phrase("%s between lines %d and %d, and at the end of each round", call, first,
                      second);
    if (first != second)
        return phrase("%s between lines %d and %d", call, first, second);
    if (store->repeats)
        return phrase("%s at the end of each round of the loop, outside any if", call);
    if (telling->first->kind != ACCESS_LOAD)
        return phrase("split line %d: %s between the %s and the %s", first, call,
                      say_access(telling->first->kind), say_access(telling->second->kind));
    return phrase("split line %d: read into a variable, %s then write", first, call);
}

static const char *say_danger(const Telling *telling) {
    if (telling->second->kind == ACCESS_LOAD)
        return "the read may come first";
    return telling->first->kind == ACCESS_LOAD ? "the value may be replaced before it is read"
                                               : "one result may be lost";
}

static void advise_own_elements(const Telling *telling, Phrase otherwise) {
    gboolean loops = telling->first->repeats || telling->second->repeats;
    advise(
        telling->finding,
        phrase("Different blocks use the same elements of %s, and blocks run in any order or at "
               "once.",
               telling->name),
        phrase("give each thread its own: %s; %s",
               loops
                   ? "start from its index in the whole grid, and stride by blockDim.x * gridDim.x"
                   : "i = blockIdx.x * blockDim.x + threadIdx.x",
               otherwise.text));
}

static void advise_across_blocks(const Telling *telling) {
    Phrase cause = phrase("Blocks run in any order, so %s. __syncthreads() holds only the threads "
                          "of one block.",
                          say_danger(telling));
    if (telling->first->kind == ACCESS_STORE && telling->second->kind == ACCESS_ATOMIC)
        advise(telling->finding, cause,
               phrase("set %s before the launch, not in it", telling->name));
    else if (telling->first->kind == ACCESS_LOAD && telling->second->kind == ACCESS_ATOMIC)
        advise(telling->finding, cause,
               phrase("use the value that the atomic returns, which is the one that it replaced"));
    else if (telling->first->kind == ACCESS_LOAD)
        advise(telling->finding, cause,
               phrase("read from one array and write to another, and swap them between launches"));
    else
        advise(telling->finding, cause,
               phrase("split the kernel before the %s on line %d: a second launch starts only when "
                      "all blocks of the first have ended",
                      say_access(telling->second->kind), telling->second->site->line));
}

static void advise_in_block(const Telling *telling) {
    const Race *race = telling->race;
    Finding *finding = telling->finding;
    if (race->kind == RACE_NO_BARRIER) {
        advise(finding,
               phrase("Warps run in any order, so %s. A GPU can hide this.", say_danger(telling)),
               say_where_to_wait(telling, "__syncthreads();"));
    } else {
        advise(finding,
               phrase("The lanes of a warp need not move in step, so %s. A GPU can hide this.",
                      say_danger(telling)),
               say_where_to_wait(telling, "__syncwarp(); or __syncthreads();"));
    }
}

static void advise_race(const Telling *telling) {
    const Contest *contest = telling->race->contest;
    gboolean copies = !contest->mixes_threads && census_count(&contest->elements) > 1;
    const char *element = telling->element.text;
    Finding *finding = telling->finding;
    switch (telling->race->kind) {
    case RACE_NO_FENCE:
        advise(finding,
               phrase("A lock or flag seems meant to order these. But an atomic orders only its "
                      "own word: without a fence, the signal can be seen before the data."),
               phrase("__threadfence(); after line %d, before the atomic or store that signals",
                      telling->first->site->line));
        break;
    case RACE_NARROW_SCOPE:
        advise(finding, phrase("An atomic whose name ends in _block ignores other blocks."),
               phrase("drop the _block from its name"));
        break;
    case RACE_LOST_UPDATE:
        if (copies)
            advise_own_elements(telling,
                                phrase("if the blocks are meant to add up, use atomicAdd"));
        else
            advise(finding,
                   phrase("An update is a read and then a write. Two threads can both read before "
                          "either writes, and then one update is lost."),
                   phrase("make it one step: atomicAdd(&%s, value), or atomicMax and the like",
                          census_count(&contest->elements) > 1
                              ? phrase("%s[...]", telling->name).text
                              : element));
        break;
    case RACE_LOCKSTEP:
        advise(finding,
               phrase("Older code used volatile here, since the lanes of a warp once ran every "
                      "instruction together. Since Volta (2017) each can go at its own pace, and "
                      "volatile makes nobody wait."),
               phrase("use __shfl_down_sync; or read into a variable, __syncwarp(); write, and "
                      "__syncwarp(); again"));
        break;
    case RACE_OVERWRITE:
        if (copies)
            advise_own_elements(telling, phrase("or launch only one block"));
        else
            advise(finding,
                   phrase("Several threads store different values in %s, and any of them may be "
                          "the one that stays.",
                          element),
                   phrase("give each thread an element of its own, let only one store (if "
                          "(threadIdx.x == 0)), or combine the values with an atomic"));
        break;
    case RACE_TEST_AND_SET:
        finding->severity = SEVERITY_WARNING;
        advise(finding,
               phrase("Several threads can pass the test before any of them has stored. All store "
                      "the same value, so this is harmless unless just one should get through."),
               phrase("to let only one through, test what atomicExch or atomicCAS returns"));
        break;
    case RACE_ACROSS_BLOCKS:
        advise_across_blocks(telling);
        break;
    default:
        advise_in_block(telling);
    }
}

/* In-place work is easy to miss when the kernel has two names for the array. */
static void note_aliases(const Telling *telling) {
    const LaunchInfo *launch = telling->scene->launch;
    for (guint i = 0; i < launch->kernel->parameter_count; i++) {
        const char *name = parameter_name(telling->scene, i);
        if (launch->arguments[i] == telling->race->contest->region && name &&
            !g_str_equal(name, telling->name))
            finding_add_note(telling->finding, "%s and %s point into the same array.",
                             telling->name, name);
    }
}

Finding *describe_race(const Scene *scene, const Race *race) {
    const Contest *contest = race->contest;
    const Conflict *conflict = race->conflict;
    guint size = conflict->later.place->size;
    ArrayName array = name_array(scene, conflict->later.place->site, contest->region,
                                 (gint64)conflict->offset, size);
    Telling telling = {scene,
                       race,
                       array.name,
                       say_element(&array, (gint64)conflict->offset, size),
                       race->first.place,
                       race->second.place,
                       NULL};

    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "race on %s%s", say_space(contest->region), telling.element.text);
    if (conflict->distance == OTHER_BLOCK)
        g_string_append(message, " between blocks");
    else
        g_string_append_printf(message, " in %s", say_block(scene, conflict->later.who.block).text);
    guint64 more = census_count(&contest->elements) - 1;
    if (more > 0)
        g_string_append_printf(message, " (and on %s more element%s)", COUNT(more), PLURAL(more));

    Finding *finding = telling.finding = finding_new(FINDING_RACE, "%s", message->str);
    add_racer(&telling, race->first);
    add_racer(&telling, race->second);
    finding_set(&finding->link, "%s", say_link(&telling));
    finding_set(&finding->key, "%s:%d %d %s", race->first.place->site->file,
                race->first.place->site->line, race->second.place->site->line, array.name);
    advise_race(&telling);
    note_aliases(&telling);
    return finding;
}
