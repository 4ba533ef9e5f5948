/* guard.c - both mistakes arrive as SIGSEGV. Device addresses are mapped nowhere; and since the
 * simulator finishes a launch at once, which would hide a missing wait, the pages that it wrote are
 * closed until the host waits. The fault comes from the program's own code, not from inside the
 * allocator or the runtime, so the handler may do ordinary work. */
#include "cudart/guard.h"

#include "cudart/report.h"
#include "cudart/snapshot.h"

#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    HANDLER_STACK_BYTES = 256 << 10,
    NULL_PAGE_BYTES = 4096,
};

typedef struct {
    const Allocation *allocation;
    guint8 *start;
    gsize size;
    const char *writer;
    const Place *place;
} Guard;

static GArray *guards;
static const char *copy_role;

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

void guard_copying(const char *role) {
    copy_role = role;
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

static void report_device_pointer(const Allocation *allocation, const Place *place) {
    Finding *finding =
        finding_new(FINDING_BAD_POINTER, "host code used %s, which points to device memory",
                    allocation_name(allocation));
    place_add_to(place, finding, "");
    allocation_add_places(allocation, finding);
    finding_set(
        &finding->cause,
        "The host can pass a device pointer on, but not read, write or "
        "free() through it. With a GPU this is a segmentation fault; the program stops here too.");
    finding_set(&finding->advice, "cudaMemcpy to or from a host array; or allocate with "
                                  "cudaMallocManaged, which both sides can use");
    report_finding(finding);
}

static void report_crash(const void *address, const Place *place) {
    Finding *finding =
        copy_role ? finding_new(FINDING_API, "%s crashed: its %s is not host memory of that size",
                                call_name(), copy_role)
                  : finding_new(FINDING_BAD_POINTER, "host code crashed with a segmentation fault");
    place_add_to(place, finding, "");
    finding_set(&finding->cause, "%s",
                (guintptr)address < NULL_PAGE_BYTES
                    ? "It used a pointer that is null, was never set, or was overwritten, as by a "
                      "cudaMemcpy to &p in place of p."
                    : "It went far outside an array, used freed memory, or has local arrays that "
                      "are too large for the stack (malloc has no such limit).");
    report_finding(finding);
}

static const Allocation *device_allocation(const void *address) {
    const Allocation *allocation = allocation_find(address);
    return allocation && !allocation_is_on_host(allocation) ? allocation : NULL;
}

#ifdef __x86_64__
static const void *program_counter(const ucontext_t *context) {
    return GSIZE_TO_POINTER(context->uc_mcontext.gregs[REG_RIP]);
}

/* For an address outside the canonical range the processor tells none, but a register holds it. */
static const Allocation *in_registers(const ucontext_t *context) {
    const Allocation *found = NULL;
    for (int i = 0; i < REG_RIP && !found; i++)
        found = device_allocation(GSIZE_TO_POINTER(context->uc_mcontext.gregs[i]));
    return found;
}
#else
#define program_counter(context) NULL
#define in_registers(context) NULL
#endif

static void on_fault(int number, siginfo_t *info, G_GNUC_UNUSED void *context) {
    CALL();
    const Allocation *allocation = allocation_find(info->si_addr);
    if (allocation && (allocation->kind == MEMORY_MANAGED || allocation->kind == MEMORY_PINNED)) {
        /* With no guard, another thread has just lifted it. Either way the access is tried again.
         */
        for (guint i = 0; i < guards->len; i++) {
            const Guard *guard = &g_array_index(guards, Guard, i);
            if ((gsize)((guint8 *)info->si_addr - guard->start) < guard->size)
                report_early_use(guard, place_of_fault(program_counter(context)));
        }
        guard_lift(allocation);
        return;
    }
    signal(number, SIG_DFL);
    allocation =
        info->si_code == SI_KERNEL ? in_registers(context) : device_allocation(info->si_addr);
    const Place *place = place_of_fault(program_counter(context));
    if (allocation) {
        report_device_pointer(allocation, place);
        runtime_stop(1);
    }
    if (call.is_outermost || copy_role) /* any other crash inside the runtime is cutor's own */
        report_crash(info->si_addr, place);
    snapshot_save();
    raise(number);
}

void guard_start(void) {
    static char stack[HANDLER_STACK_BYTES]; /* the program's own may be what ran out */
    guards = g_array_new(FALSE, FALSE, sizeof(Guard));
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
}
