/* table.h - the picture in `threads`: a column per thread, a row per pass. */
#pragma once
#include "view/threads/threads.h"

/* The threads of a block with two or three dimensions are drawn as they lie, for one pass. */
void thread_table_draw(Screen *screen, const Subject *subject, const ThreadPattern *pattern,
                       const ThreadTable *table, const ThreadsChoice *choice);
