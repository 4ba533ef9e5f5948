/* names.h - the students of a class, named after their submissions' paths. */
#pragma once
#include <glib.h>

/* A name for each submission, without the parts that all their paths share: class/ada/reduce.cu and
 * class/bo/reduce.cu are "ada" and "bo". No two are alike, and none holds a slash. */
GStrv submission_names(char **submissions);
