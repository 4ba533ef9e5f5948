/* inspection.c - the last launch as a subject, and the block and array that were named. */
#include "commands/inspect/inspection.h"

#include "view/places.h"

gboolean inspection_begin(Inspection *inspection, Call *call, int max_words, GError **error) {
    *inspection = (Inspection){.call = call, .block = NOT_CHOSEN, .next = g_string_new(NULL)};
    inspection->options = options_parse(call, max_words, error);
    inspection->launch = inspection->options ? call_started_launch(call, error) : NULL;
    if (!inspection->launch)
        return FALSE;
    inspection->subject = launch_subject(inspection->launch);
    inspection->name = options_other_words(inspection->options);
    inspection->all = options_has_word(inspection->options, "all");
    return options_place(inspection->options, "block", inspection->subject.grid, &inspection->block,
                         error);
}

gboolean inspection_end(const Inspection *inspection, gboolean from_gpu) {
    return call_close_view(inspection->call, inspection->launch, from_gpu, inspection->next);
}

void inspection_clear(Inspection *inspection) {
    g_clear_pointer(&inspection->options, options_free);
    g_free(inspection->name);
    g_string_free(inspection->next, TRUE);
}

Word inspection_block_option(const Inspection *inspection) {
    if (inspection->block == NOT_CHOSEN)
        return word_printf("%s", "");
    return word_printf(" block=%s", place_text(inspection->subject.grid, inspection->block).text);
}
