/* code.h - mistakes that a kernel's code shows, though running it would not. */
#pragma once
#include "check/context.h"

void report_code(const Context *context, Findings *findings);

/* A sentence about two extern __shared__ arrays of the kernel; NULL if it has at most one. */
const char *say_shared_aliases(const Context *context);
