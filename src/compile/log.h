/* log.h - what a compiler printed: the headers that it read, and its errors and warnings. */
#pragma once
#include "compile/cache.h"
#include "compile/flags.h"

/* Takes out of `log` the lines that -H printed, and adds their files to `inputs`. */
void log_take_headers(GString *log, const Toolchain *toolchain, CacheInputs *inputs);

/* Adds to `inputs` the places where a new file would be included instead of one of the user's. */
void log_add_rivals(CacheInputs *inputs, const Flags *flags, const char *source);

typedef struct {
    const Toolchain *toolchain;
    const char *path, *text; /* NULL, or a source that is not to be read from its file */
    const char *confine;     /* NULL, or the one folder whose files may be quoted */
} LogSources;

/* The errors in `log`, or else its warnings, each with its source line, then advice on those that
 * cutor knows. A failure in no known form is given as it is. Never has control codes. */
char *log_explain(const char *log, gboolean failed, const LogSources *sources);

/* Fails if `source` included a file of the user's from outside `confine`, which may be NULL. */
gboolean log_check_confined(const CacheInputs *inputs, const char *confine, const char *source,
                            GError **error);
gboolean log_refuse_outside(const char *source, const char *confine,
                            GError **error); /* that same failure */

/* Whether `path`, which need not exist, leads to `folder` or to something inside it. */
gboolean path_is_within(const char *path, const char *folder);
