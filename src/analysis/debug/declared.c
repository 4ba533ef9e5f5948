/* declared.c - only the source tells this type. C++ gives an extern name one type in all of a
 * file, so any declaration of it will do. */
#include "analysis/debug/declared.h"

#include "expr/array.h"

typedef struct {
    CType array, element;
} Declared;

static CType element_ctype(ElementType type) {
    CTypeKind kind = element_kind(type) == NUMBER_REAL ? CTYPE_FLOAT
                     : element_is_signed(type)         ? CTYPE_SIGNED
                                                       : CTYPE_UNSIGNED;
    return (CType){kind, element_name(type), .size = element_size(type)};
}

static gboolean read_declaration(const Subject *subject, const Frame *frame, const char *name,
                                 ElementType *type) {
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf(
        "^(?:(?!//).)*__shared__\\s+(?:(?:extern|volatile|__align__\\(\\w+\\))\\s+)*"
        "([\\w ]+?)\\s+%s\\s*\\[\\s*\\](?!\\s*\\[)",
        escaped);
    g_autoptr(GRegex) declaration = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (int line = frame->line; declaration && line > 0; line--) {
        g_autofree char *text =
            subject->source_line(subject, (CodePlace){g_intern_string(frame->file), line});
        g_autoptr(GMatchInfo) match = NULL;
        if (text && g_regex_match(declaration, text, 0, &match)) {
            g_autofree char *spelt = g_match_info_fetch(match, 1);
            return element_parse(spelt, type);
        }
    }
    return FALSE;
}

const CType *declared_type(const Debuggee *debuggee, const Frame *frame,
                           const PtxVariable *variable) {
    Declared *declared = g_hash_table_lookup(debuggee->declared_types, variable);
    ElementType type;
    if (!declared && read_declaration(debuggee->subject, frame, variable->source_name, &type)) {
        g_autofree char *name = g_strconcat(element_name(type), "[]", NULL);
        declared = g_new(Declared, 1);
        declared->element = element_ctype(type);
        declared->array = (CType){CTYPE_ARRAY, g_intern_string(name), .target = &declared->element};
        g_hash_table_insert(debuggee->declared_types, (void *)variable, declared);
    }
    return declared ? &declared->array : NULL;
}
