/* scan.h - the kernels that a source text defines, found from its tokens without a compiler.
 * The scan knows no macros and reads both sides of an #if (but not #if 0), so the PTX has the last
 * word on which plain kernels exist. Templates are known only from here. */
#pragma once
#include <glib.h>

typedef struct {
    char *type;     /* "const T *"; of a template parameter "typename", or "int" and the like */
    char *name;     /* "" when it has none */
    char *fallback; /* the default after `=`, or NULL */
} ScanParameter;

typedef struct {
    char *name;         /* "vecadd" */
    char *qualified;    /* with its namespaces: "lab::vecadd" */
    GArray *templates;  /* of ScanParameter; empty for a plain kernel */
    GArray *parameters; /* of ScanParameter */
    GArray *comments;   /* of ScanComment: those directly above the kernel, then those inside */
    int comment_line;   /* where the comments above begin; first_line when there are none */
    int first_line, last_line; /* from `template` or `__global__` to the closing brace */
} ScanKernel;

/* One line of a comment, without its markers and outer spaces. */
typedef struct {
    char *text;
    int line;
} ScanComment;

/* The ScanKernel of each definition, in order. Unref the array to free them. */
GPtrArray *scan_kernels(const char *text);
