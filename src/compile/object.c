/* object.c - one source file of a program to an object file.
 * For the simulator the object holds its device code as plain PTX, and line tables for the host
 * code, by which the stand-in runtime finds the lines of calls. */
#include "compile/advice.h"
#include "compile/builder.h"
#include "compile/log.h"
#include "compile/source.h"

#include <stdio.h>
#include <string.h>

char *builder_file(Builder *builder, const char *suffix) {
    return g_strdup_printf("%s/%u%s", builder->process.scratch, builder->files_made++, suffix);
}

static gboolean is_clang(const Builder *builder) {
    return builder->toolchain->kind == TOOLCHAIN_CLANG;
}

static gboolean is_faithful(const Builder *builder) {
    return builder->flags->debug || builder->request->build == COMPILE_FAITHFUL;
}

/* "cu", "c", "c++" and so on. */
static const char *language_of(const Builder *builder, const char *source) {
    const char *dot = strrchr(source, '.');
    return builder->flags->language ? builder->flags->language : dot ? dot + 1 : "";
}

gboolean builder_is_linkable(const char *input) {
    return g_regex_match_simple("\\.(o|obj|a|so[.0-9]*)$", input, G_REGEX_RAW, 0);
}

gboolean builder_is_source(const Builder *builder, const char *input) {
    static const char *const languages[] = {"cu", "c", "cc", "cpp", "cxx", "c++", NULL};
    return !builder_is_linkable(input) && g_strv_contains(languages, language_of(builder, input));
}

static void add_host_flag(const Builder *builder, GPtrArray *command, const char *flag) {
    if (!is_clang(builder))
        command_add(command, "-Xcompiler", NULL);
    command_add(command, flag, NULL);
}

/* Of nvcc's remaining flags, clang has these under the same name. The rest change no result. */
static void add_others_for_clang(const GPtrArray *others, GPtrArray *command) {
    static const char *const alone[] = {"-MD", "-MMD", "-MP", "-shared", NULL};
    static const char *const with_value[] = {"-include", "-isystem", "-MF", "-MT", NULL};
    for (guint i = 0; i < others->len; i++)
        if (g_strv_contains(alone, others->pdata[i]))
            command_add(command, others->pdata[i], NULL);
        else if (g_strv_contains(with_value, others->pdata[i]))
            command_add(command, others->pdata[i], others->pdata[i + 1], NULL);
}

GPtrArray *builder_command(const Builder *builder) {
    GPtrArray *command = toolchain_command(builder->toolchain);
    const Flags *flags = builder->flags;
    if (is_clang(builder)) {
        add_others_for_clang(flags->other, command);
    } else if (builder->request->gpu) {
        g_ptr_array_add(command, g_strdup_printf("-arch=sm_%d", builder->request->gpu));
        command_extend(command, flags->gpu);
    } else {
        g_ptr_array_add(command, g_strdup_printf("-arch=compute_%d", flags->arch));
    }
    if (!is_clang(builder))
        command_extend(command, flags->other);
    if (!builder->request->gpu) {
        add_host_flag(builder, command, "-g1");
        add_host_flag(builder, command, "-fno-optimize-sibling-calls");
    }
    for (guint i = 0; i < flags->host->len; i++)
        add_host_flag(builder, command, flags->host->pdata[i]);
    return command;
}

static void add_for_nvcc(const Builder *builder, GPtrArray *command) {
    flags_add_for_kernels(builder->flags, TOOLCHAIN_NVCC, command);
    command_add(command, is_faithful(builder) ? "-G" : "-lineinfo", NULL);
    if (!builder->request->gpu)
        command_add(command, "--no-compress", NULL);
    if (builder->flags->language)
        command_add(command, "-x", builder->flags->language, NULL);
}

static void add_for_clang(const Builder *builder, const char *language, GPtrArray *command) {
    if (g_str_equal(language, "c")) {
        for (guint i = 0; i < builder->flags->source->len; i++)
            if (!g_str_has_prefix(builder->flags->source->pdata[i], "-std"))
                command_add(command, builder->flags->source->pdata[i], NULL);
        command_add(command, "-x", "c", NULL);
        return;
    }
    flags_add_for_kernels(builder->flags, TOOLCHAIN_CLANG, command);
    if (g_str_equal(language, "cu"))
        toolchain_add_clang_cuda(command, builder->flags->arch);
    else
        command_add(command, "-x", "c++", NULL);
}

GPtrArray *builder_source_command(const Builder *builder, const char *source) {
    GPtrArray *command = builder_command(builder);
    if (is_clang(builder))
        add_for_clang(builder, language_of(builder, source), command);
    else
        add_for_nvcc(builder, command);
    if (!builder->request->gpu) /* the simulator's streams all run in the order of the calls */
        command_add(command, "-UCUDA_API_PER_THREAD_DEFAULT_STREAM", NULL);
    return command;
}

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
    g_autofree char *suffix = g_strconcat(".", language_of(builder, source), NULL);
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
    add_host_flag(builder, command, "-H");
    command_add(command, "-o", output, NULL);
    if (!add_readable(builder, command, source, error) ||
        !process_run(&builder->process, command, error))
        return FALSE;
    log_take_headers(log, builder->toolchain, &builder->inputs);
    forget_temporary_headers(builder);
    if (!log_check_confined(&builder->inputs, confine, source, error))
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
    toolchain_add_clang_device(device, is_faithful(builder));
    command_add(device, "-w", NULL); /* the host's pass gives the same warnings */
    command_add(command, "--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", ptx,
                NULL);
    return run_compiler(builder, device, source, ptx, error);
}

gboolean builder_compile(Builder *builder, const char *source, const char *object, GError **error) {
    g_autoptr(GPtrArray) command = builder_source_command(builder, source);
    command_add(command, "-c", NULL);
    if (is_clang(builder) && g_str_equal(language_of(builder, source), "cu") &&
        !add_device_code(builder, command, source, error))
        return FALSE;
    return run_compiler(builder, command, source, object, error);
}
