/* stream.h - streams and events. */
#pragma once
#include "cudart/runtime.h"

/* Fails the call unless this is a default stream, or one that was created and not destroyed. */
cudaError_t stream_check(cudaStream_t stream);

void streams_destroy_all(void); /* events too */
