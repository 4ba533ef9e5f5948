/* nvrtc.c - cutor-nvrtc, a command-line compiler made of NVIDIA's run-time compiler library.
 *
 *     cutor-nvrtc LIBRARY SOURCE OUTPUT INSTANCE OPTION...
 *
 * As a process of its own it can be stopped by Ctrl-C, and the library's memory never joins the
 * shell's. NVRTC cannot list the headers that it reads, so this program defines fopen and prints
 * them as gcc -H does. It names an INSTANCE in the PTX in the way that compile.c expects. */
#include <dlfcn.h>
#include <gmodule.h>
#include <stdio.h>

typedef struct Program Program;

static struct {
    int (*Version)(int *major, int *minor);
    int (*CreateProgram)(Program **program, const char *text, const char *name, int header_count,
                         const char *const *headers, const char *const *names);
    int (*AddNameExpression)(Program *program, const char *expression);
    int (*CompileProgram)(Program *program, int option_count, char **options);
    int (*GetLoweredName)(Program *program, const char *expression, const char **symbol);
    int (*GetProgramLogSize)(Program *program, size_t *size);
    int (*GetProgramLog)(Program *program, char *log);
    int (*GetPTXSize)(Program *program, size_t *size);
    int (*GetPTX)(Program *program, char *ptx);
} nvrtc;

/* NVRTC has no C library. What kernels use of these is built in, or is in the prelude. */
static const char *const empty_headers[] = {
    "assert.h", "cassert",        "float.h",
    "cfloat",   "limits.h",       "climits",
    "math.h",   "cmath",          "stddef.h",
    "cstddef",  "stdint.h",       "cstdint",
    "stdio.h",  "cstdio",         "stdlib.h",
    "cstdlib",  "string.h",       "cstring",
    "cuda.h",   "cuda_runtime.h", "device_launch_parameters.h"};

static gboolean listing;

G_MODULE_EXPORT FILE *fopen(const char *filename, const char *modes) {
    FILE *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
    FILE *file = real(filename, modes);
    if (file && listing)
        fprintf(stderr, ". %s\n", filename);
    return file;
}

static gboolean load(const char *library) {
    GModule *module = g_module_open(library, G_MODULE_BIND_LAZY);
#define FIND(name) g_module_symbol(module, "nvrtc" #name, (gpointer *)&nvrtc.name)
    return module && FIND(Version) && FIND(CreateProgram) && FIND(AddNameExpression) &&
           FIND(CompileProgram) && FIND(GetLoweredName) && FIND(GetProgramLogSize) &&
           FIND(GetProgramLog) && FIND(GetPTXSize) && FIND(GetPTX);
}

static char *fetch(Program *program, int (*measure)(Program *, size_t *),
                   int (*copy)(Program *, char *)) {
    size_t size = 0;
    measure(program, &size);
    char *text = g_malloc0(size + 1);
    copy(program, text);
    return text;
}

/* `options` has room for one more. */
static gboolean compile(Program *program, int count, char **options) {
    int major = 0, minor = 0;
    nvrtc.Version(&major, &minor);
    if (major * 100 + minor >= 1209)
        options[count++] = "-no-cache"; /* its cache would start the GPU's driver */
    listing = TRUE;
    int failure = nvrtc.CompileProgram(program, count, options);
    listing = FALSE;
    g_autofree char *log = fetch(program, nvrtc.GetProgramLogSize, nvrtc.GetProgramLog);
    fputs(log, stderr);
    return !failure;
}

static gboolean save(Program *program, const char *instance, const char *output) {
    g_autofree char *ptx = fetch(program, nvrtc.GetPTXSize, nvrtc.GetPTX);
    g_autoptr(GString) text = g_string_new(ptx);
    const char *symbol;
    if (*instance && !nvrtc.GetLoweredName(program, instance, &symbol))
        g_string_append_printf(text, "// cutor_instance = %s;\n", symbol);
    return g_file_set_contents_full(output, text->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

int main(int argc, char **argv) {
    g_autofree char *text = NULL;
    if (argc < 5 || !load(argv[1]) || !g_file_get_contents(argv[2], &text, NULL, NULL))
        return 2;
    const char *contents[G_N_ELEMENTS(empty_headers)];
    for (gsize i = 0; i < G_N_ELEMENTS(contents); i++)
        contents[i] = "";
    Program *program;
    if (nvrtc.CreateProgram(&program, text, argv[2], G_N_ELEMENTS(contents), contents,
                            empty_headers) ||
        (*argv[4] && nvrtc.AddNameExpression(program, argv[4])))
        return 2;
    return !(compile(program, argc - 5, argv + 5) && save(program, argv[4], argv[3]));
}
