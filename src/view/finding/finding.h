/* finding.h - findings as text and as JSON. */
#pragma once
#include "trace/finding.h"
#include "view/json.h"
#include "view/numbers.h"

/* All zero is fine: files are read from disk, and no command of the shell is named. */
typedef struct {
    /* The text of a source that is not on disk, or has changed there; NULL for any other. */
    const char *(*source)(const char *file, gpointer data);
    gpointer data;
    gboolean in_shell; /* the `next` row names commands */
    gboolean no_disk;  /* the code is a stranger's, whose #line could name any file */
} FindingStyle;

/* `style` may be NULL. */
void view_finding(Screen *screen, const Finding *finding, const FindingStyle *style);
/* Every finding, a blank line after each; then the notes, and how many were dropped. */
void view_findings(Screen *screen, const Findings *findings, const FindingStyle *style);
void view_finding_note(Screen *screen, const char *note);

json_t *finding_to_json(const Finding *finding);
json_t *findings_to_json(const Findings *findings);      /* a list, for the field `findings` */
json_t *finding_notes_to_json(const Findings *findings); /* a list of strings, for `notes` */
