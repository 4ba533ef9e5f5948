/* table.h - rows of text in columns that are as wide as they need be.
 * One column holds source code or names. It is set left and is cut to make the table fit; the
 * others are set right. */
#pragma once
#include "view/screen.h"

typedef struct Table Table;

/* `titles` ends with NULL. A column that stays empty is left out. */
Table *table_new(const char *const *titles, guint text_column);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* The next cell, row by row. */
void table_add(Table *table, Role role, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Leaves the rest of the row empty. */
void table_end_row(Table *table);

void table_show(const Table *table, Screen *screen);
