/* flow.h - what the code around an instruction says about it, without running it. */
#pragma once
#include "ptx/debug.h"
#include "trace/site.h"

/* Replaces each by the call that leads to it, until both are in the same call of one function. */
void sites_lift(const Site **a, const Site **b);
/* Does `a` stand before `b` in the code, with every call written out in place? */
gboolean site_precedes(const Site *a, const Site *b);
/* Does `a` stand before `b`, or the call that leads to it, in one function, whoever called that? */
gboolean site_precedes_in_function(const Site *a, const Site *b);
/* Does a loop hold both, and the innermost such loop no barrier of its own? */
gboolean sites_loop_without_barrier(const Site *a, const Site *b);
/* On the way from `a` down to `b` in one function, does another line branch or loop? */
gboolean sites_branch_between(const Site *a, const Site *b);

typedef enum {
    VALUE_IS_DATA,
    VALUE_IS_TESTED,  /* it is compared with something */
    VALUE_IS_AWAITED, /* it decides whether the loop that fetched it goes on */
} ValueUse;

/* The pointer variable that the access at `site` goes through, or NULL. */
const SourceVariable *site_pointer(const PtxModule *module, const Site *site);

/* What becomes of the value that a load or an atomic gives. */
ValueUse site_value_use(const Site *site);
/* Does the loaded value end a loop early, as a search's hit does? */
gboolean site_searches(const Site *load);
/* Is the loaded value part of the address of `access`; or, for NULL, of any access? */
gboolean site_is_index(const Site *load, const Site *access);
/* The same, but `access` may also be a call that is given the value. */
gboolean site_reaches(const Site *load, const Site *access);
/* Is it part of what `store` writes? FALSE also if the two are in different functions. */
gboolean site_is_stored(const Site *load, const Site *store);
/* Is the load in a loop that does nothing but wait for the value to change? */
gboolean site_spins(const Site *load);

/* Does this instruction make the address of one of the function's own variables its result? */
gboolean returns_local_address(const PtxFunction *function, const PtxInstruction *at);
