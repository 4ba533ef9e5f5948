/* flow.h - what the code around an instruction says about it, without running it. */
#pragma once
#include "ptx/debug.h"
#include "trace/site.h"

/* Does `a` stand before `b` in the code, with every call written out in place? */
gboolean site_precedes(const Site *a, const Site *b);

typedef enum {
    VALUE_IS_DATA,
    VALUE_IS_TESTED,  /* it is compared with something */
    VALUE_IS_AWAITED, /* it decides whether the loop that fetched it goes on */
} ValueUse;

/* The pointer variable that the access at `site` goes through, or NULL. */
const SourceVariable *site_pointer(const PtxModule *module, const Site *site);

/* What becomes of the value that a load or an atomic gives. */
ValueUse site_value_use(const Site *site);
