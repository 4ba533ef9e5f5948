/* catalog.h - the labs on the course path, and where the student stands in each. */
#pragma once
#include "course/lab/lab.h"
#include "view/json.h"
#include "view/numbers.h"

/* The folder of every lab: course by course, and in each by their `order`, then by name. */
GPtrArray *labs_folders(void);

/* A lab by its name on the course path, or else by its folder. */
Lab *labs_find(const char *wanted, GError **error);

/* The name or folder of the lab worked on last; or NULL. */
char *labs_current(void);
/* The name of the first lab not yet passed, looking on from `after` (which may be NULL); or NULL.
 */
char *labs_next(const Lab *after);

/* What is saved of a lab: "file", "score", "passed" and "hints". Never NULL. */
json_t *labs_record(const Lab *lab);
/* Takes `fields`, and makes this the current lab. */
gboolean labs_save(const Lab *lab, json_t *fields, GError **error);

/* Writes the table of labs, and returns it as a JSON list. */
json_t *labs_list(Screen *screen);
