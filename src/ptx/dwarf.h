/* dwarf.h - DWARF's tree of entries, with the few attributes that cutor needs. */
#pragma once
#include "ptx/debug.h"
#include "ptx/private.h"

enum {
    TAG_ARRAY = 0x01,
    TAG_CLASS = 0x02,
    TAG_ENUM = 0x04,
    TAG_PARAMETER = 0x05,
    TAG_BLOCK = 0x0b,
    TAG_MEMBER = 0x0d,
    TAG_POINTER = 0x0f,
    TAG_REFERENCE = 0x10,
    TAG_STRUCT = 0x13,
    TAG_FUNCTION_TYPE = 0x15,
    TAG_TYPEDEF = 0x16,
    TAG_UNION = 0x17,
    TAG_INHERITANCE = 0x1c,
    TAG_INLINED = 0x1d,
    TAG_SUBRANGE = 0x21,
    TAG_BASE = 0x24,
    TAG_CONST = 0x26,
    TAG_FUNCTION = 0x2e,
    TAG_VARIABLE = 0x34,
    TAG_VOLATILE = 0x35,
    TAG_RESTRICT = 0x37,
    TAG_RVALUE_REFERENCE = 0x42,
};

enum {
    OP_ADDRESS = 0x03,
    OP_UNSIGNED = 0x10,
    OP_SIGNED = 0x11,
    OP_PLUS = 0x23,
    OP_REGISTER = 0x90,
    OP_REGISTER_PLUS = 0x92,
    OP_IS_VALUE = 0x9f,
};

/* Bytes being read. Past the end it gives zeros, so damage needs no checks of its own. */
typedef struct {
    const guint8 *at, *end;
} Reader;

static inline gboolean reader_has_more(const Reader *reader) {
    return reader->at < reader->end;
}

guint64 read_fixed(Reader *reader, guint size);
guint64 read_unsigned(Reader *reader); /* LEB128 */
gint64 read_signed(Reader *reader);
Reader read_block(Reader *reader, guint64 size);

typedef struct Entry {
    guint tag, line, encoding;
    guint64 offset;
    struct Entry *child, *sibling;
    const char *name;
    guint64 type, origin; /* offsets of other entries, or 0 */
    guint64 size, count;
    guint64 low, high; /* addresses: see dwarf_symbol */
    Reader location;   /* an expression or, with `has_list`, a list of them */
    gboolean has_list, has_place, has_constant;
    guint64 place; /* a member's offset, or a constant's value */
} Entry;

typedef struct {
    PtxArena *arena;
    GByteArray *sections[SECTION_COUNT];
    GPtrArray *symbols; /* the names that addresses stand for */
    GPtrArray *entries; /* by rising offset */
    GHashTable *types;  /* CType by Entry */
    GQueue pointees;    /* still to be filled in */
} Dwarf;

Dwarf *dwarf_read(const PtxDebug *debug, PtxArena *arena); /* `debug` may be NULL */
void dwarf_free(Dwarf *dwarf);
const Entry *dwarf_entry(const Dwarf *dwarf, guint64 offset);  /* or NULL */
const char *dwarf_symbol(const Dwarf *dwarf, guint64 address); /* a label or variable, or "" */

/* An inlined or separately declared thing keeps its name and type in another entry. */
const Entry *dwarf_declaration(const Dwarf *dwarf, const Entry *entry);
const CType *dwarf_type(Dwarf *dwarf, guint64 offset); /* never NULL */

/* Spellings that DWARF and mangled names share. Each takes its first argument. */
char *spell_pointer(char *target, gboolean is_reference);
char *spell_qualified(char *type, const char *qualifier);
char *spell_array(char *element, guint64 length);

/* A kernel's parameter types (CType) from its mangled name; empty if it has none. */
GPtrArray *mangled_parameter_types(const char *name, PtxArena *arena);
