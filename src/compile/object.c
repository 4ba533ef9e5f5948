/* object.c - one source file of a program to an object file.
 * For the simulator the object holds its device code as plain PTX, and line tables for the host
 * code, by which the stand-in runtime finds the lines of calls. */
#include "compile/advice.h"
#include "compile/builder.h"
#include "compile/confine.h"
#include "compile/headers.h"
#include "compile/log.h"
#include "compile/source.h"

#include <string.h>

/* Compilers read a BOM and CRLF, but not UTF-16. That goes to them as a copy, here added. */
static gboolean add_readable(Builder *builder, GPtrArray *command, const char *source,
                             GError **error) {
    g_autofree char *text = compile_read_source(source, error), *raw = NULL;
    gsize size;
    if (!text || !g_file_get_contents(source, &raw, &size, error))
        return FALSE;
    if (strlen(raw) == size) {
        command_add(command, source, NULL);
        return TRUE;
    }
    g_autoptr(GString) named = source_named(source, text);
    g_autofree char *suffix = g_strconcat(".", builder_language(builder, source), NULL);
    g_autofree char *copy = builder_file(builder, suffix), *folder = g_path_get_dirname(source);
    command_add(command, "-I", folder, copy, NULL);
    return g_file_set_contents(copy, named->str, -1, error);
}

/* nvcc's host compile includes files that nvcc has just written itself. */
static void forget_temporary_headers(Builder *builder) {
    g_autofree char *prefix = g_strconcat(builder->process.scratch, "/tmpxft_", NULL);
    GPtrArray *own = builder->inputs.own;
    for (guint i = own->len; i-- > 0;)
        if (g_str_has_prefix(own->pdata[i], prefix) &&
            !strchr((char *)own->pdata[i] + strlen(prefix), '/'))
            g_ptr_array_remove_index(own, i);
}

static gboolean run_compiler(Builder *builder, GPtrArray *command, const char *source,
                             const char *output, GError **error) {
    GString *log = g_string_truncate(builder->process.log, 0);
    const char *confine = builder->request->confine;
    builder_add_host_flag(builder, command, "-H");
    command_add(command, "-o", output, NULL);
    if (!add_readable(builder, command, source, error) ||
        !process_run(&builder->process, command, error))
        return FALSE;
    headers_take(log, builder->toolchain, &builder->inputs);
    forget_temporary_headers(builder);
    if (!confine_check(&builder->inputs, confine, source, error))
        return FALSE;
    /* nvcc only warns that an extern __device__ variable has become a second, separate one. */
    gboolean failed = !builder->process.succeeded ||
                      (!builder->request->gpu && strstr(log->str, "as a static definition"));
    g_autofree char *text = compile_read_source(source, NULL);
    g_autofree char *shown =
        log_explain(log->str, failed, &(LogSources){builder->toolchain, source, text, confine});
    if (failed)
        return fail(error, advice_error(log->str, builder->toolchain), "%s does not compile\n%s",
                    source, shown);
    if (*shown && !strstr(builder->warnings->str, shown))
        g_string_append_printf(builder->warnings, "%s\n", shown);
    return TRUE;
}

/* clang embeds any file as the fat binary, so it is given the PTX itself. */
static gboolean add_device_code(Builder *builder, GPtrArray *command, const char *source,
                                GError **error) {
    g_autofree char *ptx = builder_file(builder, ".ptx");
    g_autoptr(GPtrArray) device = builder_source_command(builder, source);
    toolchain_add_clang_device(device, builder_is_faithful(builder));
    command_add(device, "-w", NULL); /* the host's pass gives the same warnings */
    command_add(command, "--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", ptx,
                NULL);
    return run_compiler(builder, device, source, ptx, error);
}

gboolean builder_compile(Builder *builder, const char *source, const char *object, GError **error) {
    g_autoptr(GPtrArray) command = builder_source_command(builder, source);
    command_add(command, "-c", NULL);
    if (builder_has_clang(builder) && g_str_equal(builder_language(builder, source), "cu") &&
        !add_device_code(builder, command, source, error))
        return FALSE;
    return run_compiler(builder, command, source, object, error);
}
