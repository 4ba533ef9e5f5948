/* scratch.h - a private temporary folder. */
#pragma once
#include <glib.h>

/* The folder's path. scratch_free removes the folder with all that is in it. */
typedef char Scratch;
Scratch *scratch_new(GError **error);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)
