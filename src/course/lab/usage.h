/* usage.h - how a launch's threads shared the reading and writing of one array. */
#pragma once
#include "workspace/launch.h"

/* In elements, so a float4 counts as four. An atomic is a write. */
typedef struct {
    guint64 reads, writes;           /* by all threads */
    guint64 most_reads, most_writes; /* by the busiest one */
} Usage;

/* Replays the launch as it ran. */
gboolean usage_count(Launch *launch, const Buffer *buffer, Usage *usage, GError **error);
