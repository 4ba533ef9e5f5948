/* builder.h - the steps of building a whole program, as executable.c takes them. */
#pragma once
#include "compile/cache.h"
#include "compile/executable.h"
#include "compile/flags.h"
#include "compile/process.h"

typedef struct {
    const ExecutableRequest *request;
    const Toolchain *toolchain;
    const Flags *flags;
    Process process;
    CacheInputs inputs;
    GString *warnings;
    guint files_made;
} Builder;

/* A new name in the scratch folder. */
char *builder_file(Builder *builder, const char *suffix);

/* The compiler with the flags that concern the host, for compiling or linking. */
GPtrArray *builder_command(const Builder *builder);

/* Whether an input is an object or a library; and whether it is to be compiled. */
gboolean builder_is_linkable(const char *input);
gboolean builder_is_source(const Builder *builder, const char *input);

/* The compiler with every flag for this source; what to make of it is left to add. */
GPtrArray *builder_source_command(const Builder *builder, const char *source);

gboolean builder_compile(Builder *builder, const char *source, const char *object, GError **error);
gboolean builder_link(Builder *builder, const GPtrArray *objects, const char *output,
                      GError **error);
/* Lets the object reach the simulator even if something else links it with -lcudart. */
gboolean builder_add_preload(Builder *builder, const char *object, GError **error);
