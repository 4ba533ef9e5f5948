/* journal.h - what a program on the simulator did, as `cutor run --report` gives it. */
#pragma once
#include <jansson.h>

/* Reads the file that HANDOVER_JOURNAL named into an object with the lists `launches`, `findings`
 * and `notes`. A missing file gives empty lists, and a line cut short by a kill is left out. */
json_t *journal_read(const char *path);
