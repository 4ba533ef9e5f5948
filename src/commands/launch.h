/* launch.h - how a launch is told to the student, and how it counts for the exit status. */
#pragma once
#include "commands/command.h"
#include "workspace/launch.h"

/* The screen and the JSON of a launch that has run. */
void report_launch(Call *call, Launch *launch);

/* The FAILED rows: the first wrong element, the pattern, and who wrote it; the last two also go
 * into `json`. `launch` may be NULL. */
void report_failure(Call *call, Launch *launch, const Expectation *expectation, json_t *json);

/* Reports a whole program's launch and makes it the last one, for `cutor run --inspect`. */
void session_inspect(Session *session, Launch *launch);

/* Where kernels run, and why if that is not a GPU. */
char *device_sentence(Settings *settings);
