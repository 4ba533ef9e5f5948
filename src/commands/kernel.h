/* kernel.h - what other commands need of those on kernels. */
#pragma once
#include "commands/command.h"
#include "workspace/kernel.h"

/* Takes CUDA that was typed. It is in no table, since it has no name to type. */
extern const Command typed_cuda;

/* Shows, once, that a source was reloaded and what the compiler warned of. */
void report_source_news(Call *call, Source *source);
