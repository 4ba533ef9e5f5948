/* lesson.h - `cutor lesson` on the command line. */
#pragma once
#include "commands/session.h"

/* `arguments` follow the word `lesson`, less the options that all of cutor shares, and end with
 * NULL. Returns the exit status. */
Status lesson_main(Session *session, char **arguments);
