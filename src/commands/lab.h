/* lab.h - `cutor lab` and `cutor grade` on the command line.
 * `words` follow the command's name, less the options that all of cutor shares, and end with NULL.
 * Both report their own errors and return the exit status. */
#pragma once
#include "commands/session.h"

/* `cutor lab inspect` leaves a last launch in the workspace, for the shell to open on. */
Status lab_main(Session *session, char **words);
Status grade_main(Session *session, char **words);
