/* leftover.h - notes an atomic add onto a total that the last launch left behind. */
#pragma once
#include "check/context.h"

typedef struct LeftOver LeftOver; /* begins with an Observer */

/* NULL if nothing is left over. Free it with g_free. */
LeftOver *left_over_new(const Context *context);
void left_over_report(const LeftOver *left_over, Findings *findings);
