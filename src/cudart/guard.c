/* guard.c - the simulator finishes a launch or copy at once, which would hide a missing wait. So
 * the pages that it wrote are closed until the host waits, and a use of them arrives as SIGSEGV. */
#include "cudart/guard.h"

#include "cudart/report.h"

#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const Allocation *allocation;
    guint8 *start;
    gsize size;
    const char *writer;
    const Place *place;
} Guard;

static GArray *guards;

__attribute__((constructor)) static void make_list(void) {
    guards = g_array_new(FALSE, FALSE, sizeof(Guard));
}

void guard_set(Allocation *allocation, guint8 *bytes, gsize size, const char *writer,
               const Place *place) {
    if (!runtime.check || (allocation->kind != MEMORY_MANAGED && allocation->kind != MEMORY_PINNED))
        return;
    /* Only pages that hold nothing else. An allocation has its last page to itself. */
    gsize page = sysconf(_SC_PAGESIZE), start = bytes - allocation->region->bytes,
          end = start + size;
    start = (start + page - 1) / page * page;
    end = (end + (end == allocation->region->size ? page - 1 : 0)) / page * page;
    Guard guard = {allocation, allocation->region->bytes + start, end - start, writer, place};
    if (end > start && !mprotect(guard.start, guard.size, PROT_NONE))
        g_array_append_val(guards, guard);
}

static void lift(guint index) {
    const Guard *guard = &g_array_index(guards, Guard, index);
    mprotect(guard->start, guard->size, PROT_READ | PROT_WRITE);
    g_array_remove_index_fast(guards, index);
}

void guard_lift(const Allocation *allocation) {
    for (guint i = guards->len; i-- > 0;)
        if (g_array_index(guards, Guard, i).allocation == allocation)
            lift(i);
}

void guard_lift_all(void) {
    while (guards->len > 0)
        lift(0);
}

static void report_early_use(const Guard *guard, const Place *place) {
    const char *name = allocation_name(guard->allocation);
    Finding *finding = finding_new(
        FINDING_RACE, "the host uses %s while %s may still be writing it", name, guard->writer);
    place_add_to(place, finding, "the host uses it");
    place_add_to(guard->place, finding, "this only starts the work");
    finding_set(&finding->link, "nothing makes the host wait");
    finding_set(&finding->cause, "Launches and asynchronous copies return at once, so on a GPU the "
                                 "host would most likely see the old values.");
    finding_set(&finding->advice, "cudaDeviceSynchronize(); before the host uses %s", name);
    report_finding(finding);
}

void guard_fault(const Allocation *allocation, const guint8 *address, const Place *place) {
    for (guint i = 0; i < guards->len; i++) {
        const Guard *guard = &g_array_index(guards, Guard, i);
        if ((gsize)(address - guard->start) < guard->size)
            report_early_use(guard, place);
    }
    guard_lift(allocation);
}
