/* choose.h - a block, thread, array or element that the student names, checked against the launch.
 * A place is one number that counts with x fastest, or its two or three coordinates. */
#pragma once
#include "analysis/subject.h"
#include "commands/options.h"
#include "workspace/launch.h"

/* `what` is "block" or "thread", and `size` the grid's or the block's. */
gboolean choose_place(const char *what, Dim3 size, const gint64 *numbers, int count, gint64 *index,
                      GError **error);
/* The option of that name. It leaves *index alone if there is none. */
gboolean options_place(const Options *options, const char *what, Dim3 size, gint64 *index,
                       GError **error);

/* `what` is numbered from `first`, and `owner` ("this warp") has `count` of them. */
gboolean choose_numbered(const char *what, gint64 number, gint64 first, guint64 count,
                         const char *owner, GError **error);
/* The option of that name, as an index from 0. It leaves *index alone if there is none. */
gboolean options_numbered(const Options *options, const char *what, gint64 first, guint64 count,
                          const char *owner, gint64 *index, GError **error);

/* The words that the command's row does not list, joined; NULL if there are none. To g_free. */
char *options_other_words(const Options *options);

/* The kernel's name for an array that may be called something else in the workspace. */
const char *choose_label(const Launch *launch, const char *name);
/* Where `name` is among `names`. `kind` is for the error: "shared array". */
gboolean choose_name(const Call *call, const char *name, const GPtrArray *names, const char *kind,
                     gint64 *index, GError **error);

/* "13]", "1][5]" or "1, 5]": what follows an array's name and its bracket. */
gboolean choose_element(Workspace *workspace, const Buffer *buffer, const char *subscripts,
                        gint64 *element, GError **error);
