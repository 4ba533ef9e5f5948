/* rules.h - the let, alloc, require and expect lines in a kernel's comments. */
#pragma once
#include "trace/finding.h"
#include "workspace/kernel.h"

typedef enum {
    RULE_LET,
    RULE_ALLOC,
    RULE_REQUIRE,
    RULE_EXPECT,
} RuleKind;

typedef struct {
    RuleKind kind;
    char *name;   /* of a let or alloc */
    char *text;   /* the expression, or what follows an alloc's name */
    char *reason; /* what follows `#`; or NULL */
    char *place;  /* "blocksum.cu:5" */
    int line;
} Rule;

GPtrArray *rules_new(void);

/* A table from the names of a template's parameters to its arguments. It borrows both. */
GHashTable *rules_renames(const Kernel *kernel);

/* Appends a kernel's rules, with each word that is a key of `renames` replaced by its value. A
 * comment that only starts like a rule ("let each thread ...") is none; if it looks like a mistyped
 * one, `findings` gets a note. */
void rules_add(GPtrArray *rules, const Source *source, const ScanKernel *scan, GHashTable *renames,
               Findings *findings);

/* The first let or alloc of that name; or NULL. */
const Rule *rules_find(const GPtrArray *rules, const char *name);
