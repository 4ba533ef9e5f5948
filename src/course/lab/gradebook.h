/* gradebook.h - a class's marks as a CSV file. */
#pragma once
#include "course/lab/marks.h"

/* Writes a row for each submission and a column for each test, atomically. */
gboolean gradebook_write(const char *path, const Lab *lab, const json_t *results, GError **error);
