/* advice.c - two tables: errors whose cause is known, and names that CUDA has dropped.
 * include/compat supplies the dropped names. They are found here in the source's tokens, since each
 * compiler would word a deprecation differently, and say it once for every use. */
#include "compile/advice.h"

#include "compile/compile.h"
#include "compile/tokens.h"

#include <string.h>

#define NEEDS_TOOLKIT "the CUDA Toolkit; cutor is compiling with clang alone (see `cutor doctor`)"

typedef struct {
    CutorError code;
    gboolean clang_only;
    const char *pattern, *advice;
} KnownError;

static const KnownError known_errors[] = {
    {CUTOR_ERROR_UNSUPPORTED, FALSE,
     "requires separate compilation mode|reference to __global__ function .* in __(global|device)",
     "a kernel that launches a kernel is dynamic parallelism, which cutor does not support"},
    {CUTOR_ERROR_UNSUPPORTED, FALSE,
     "texture is not a template|no template named 'texture'|\"cudaBindTexture",
     "CUDA 12 removed texture references, and cutor does not simulate textures; read through a "
     "const __restrict__ pointer instead"},
    {CUTOR_ERROR_UNSUPPORTED, FALSE, "treated as a static definition|Unresolved extern function",
     "cutor does not link device code across files; move the definition into a header"},
    {CUTOR_ERROR_COMPILE, FALSE,
     "function \"atomicAdd\\(double.* has already been defined|redefinition of 'atomicAdd'",
     "atomicAdd on double is built in since sm_60; delete your own"},
    {CUTOR_ERROR_COMPILE, FALSE, "(helper_\\w+|cutil\\w*)\\.h.*(No such file|not found)",
     "that header comes with NVIDIA's samples, not with CUDA; name its folder with -I"},
    {CUTOR_ERROR_COMPILE, FALSE, "undefined reference to .main'",
     "a program needs main(); for kernels alone, start cutor and `load` the file"},
    {CUTOR_ERROR_MISSING, FALSE, "(gcc|g\\+\\+): (No such file|not found)|execute .cc1plus",
     "nvcc needs a host compiler: sudo apt install g++"},
    {CUTOR_ERROR_MISSING, TRUE, "'(cmath|cstdlib|new)' file not found|find -lstdc\\+\\+",
     "clang lacks the C++ library of the newest GCC here: sudo apt install g++, or the "
     "libstdc++-N-dev that `clang++ -v` selects"},
    {CUTOR_ERROR_UNSUPPORTED, TRUE,
     "'(thrust/|cub/|cuda/|cooperative_groups/|cuda_[a-z]|cu(blas|fft|rand|sparse|solver|dnn)|"
     "cuComplex|mma\\.h|nv[A-Za-z]).*' file not found",
     "that is one of NVIDIA's headers, which come with " NEEDS_TOOLKIT},
    {CUTOR_ERROR_UNSUPPORTED, TRUE, "'__managed__'", "__managed__ variables need " NEEDS_TOOLKIT},
    {CUTOR_ERROR_UNSUPPORTED, TRUE,
     "(undeclared identifier|unknown type name) '(cuda(Graph|Texture|Surface|Array|Resource|"
     "Channel|StreamBeginCapture|MemPool|Ipc)|tex[123]D|surf[123]D|__half|half2?'|CU[a-z]|"
     "__v(add|sub|abs|max|min|cmp|sad|avg))|named '\\w+' in namespace 'cooperative_groups'",
     "cutor's own headers have only the common part of CUDA. If that name is spelt right, it "
     "needs " NEEDS_TOOLKIT},
};

static gboolean applies(const KnownError *known, const char *log, const Toolchain *toolchain) {
    return (!known->clang_only || toolchain->kind == TOOLCHAIN_CLANG) &&
           g_regex_match_simple(known->pattern, log, G_REGEX_RAW, 0);
}

void advice_append(GString *out, const char *log, const Toolchain *toolchain) {
    for (gsize i = 0; i < G_N_ELEMENTS(known_errors); i++)
        if (applies(&known_errors[i], log, toolchain))
            g_string_append_printf(out, "note: %s\n", known_errors[i].advice);
}

CutorError advice_error(const char *log, const Toolchain *toolchain) {
    for (gsize i = 0; i < G_N_ELEMENTS(known_errors); i++)
        if (applies(&known_errors[i], log, toolchain))
            return known_errors[i].code;
    return CUTOR_ERROR_COMPILE;
}

typedef struct {
    const char *name, *today;
    gboolean is_field; /* of cudaDeviceProp; else a function */
} OldName;

#define FIELD(name, attribute)                                                                     \
    { #name, "cudaDevAttr" #attribute, TRUE }

static const OldName old_names[] = {
    {"cudaThreadSynchronize", "cudaDeviceSynchronize", FALSE},
    {"cudaThreadExit", "cudaDeviceReset", FALSE},
    {"cudaThreadSetLimit", "cudaDeviceSetLimit", FALSE},
    {"cudaThreadGetLimit", "cudaDeviceGetLimit", FALSE},
    {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig", FALSE},
    {"cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig", FALSE},
    {"__shfl", "__shfl_sync(mask, ...)", FALSE},
    {"__shfl_up", "__shfl_up_sync(mask, ...)", FALSE},
    {"__shfl_down", "__shfl_down_sync(mask, ...)", FALSE},
    {"__shfl_xor", "__shfl_xor_sync(mask, ...)", FALSE},
    {"__ballot", "__ballot_sync(mask, ...)", FALSE},
    {"__any", "__any_sync(mask, ...)", FALSE},
    {"__all", "__all_sync(mask, ...)", FALSE},
    FIELD(clockRate, ClockRate),
    FIELD(memoryClockRate, MemoryClockRate),
    FIELD(kernelExecTimeoutEnabled, KernelExecTimeout),
    FIELD(computeMode, ComputeMode),
    FIELD(singleToDoublePrecisionPerfRatio, SingleToDoublePrecisionPerfRatio),
    {"deviceOverlap", "asyncEngineCount > 0", TRUE},
    {"maxTexture1DLinear", "cudaDeviceGetTexture1DLinearMaxWidth", TRUE},
    {"cooperativeMultiDeviceLaunch", "cooperativeLaunch, on each device", TRUE},
};

static gboolean is_use(const OldName *old, const Token *token) {
    return token_is(token, old->name) &&
           (old->is_field ? token_is(token - 1, ".") || token_is(token - 1, ">")
                          : token_is(token + 1, "("));
}

/* Says it at the first use alone. */
static void note(GString *out, const char *file, int line, const Token *token, const char *change,
                 const char *today) {
    g_autofree char *text =
        g_strdup_printf(": note: %.*s %s %s\n", (int)token->length, token->text, change, today);
    if (!strstr(out->str, text))
        g_string_append_printf(out, "%s:%d%s", file, line, text);
}

/* `text` is the file, or a macro's definition that begins after `lines_before`. */
static void note_old_names(GString *out, const char *file, const char *text, int lines_before) {
    g_autoptr(GArray) tokens = tokens_of(text);
    gboolean names_locations = strstr(text, "cudaMemLocation") != NULL;
    for (guint at = 0; at < tokens->len; at++) {
        const Token *token = &g_array_index(tokens, Token, at);
        int line = lines_before + token->line;
        if (token->kind == TOKEN_DIRECTIVE && g_str_has_prefix(token->text, "#define")) {
            g_autofree char *macro = g_strndup(token->text + 1, token->length - 1);
            note_old_names(out, file, macro, line - 1);
        }
        if (token->kind != TOKEN_WORD || at == 0 || at + 1 == tokens->len)
            continue;
        for (gsize i = 0; i < G_N_ELEMENTS(old_names); i++)
            if (is_use(&old_names[i], token))
                note(out, file, line, token, "is now", old_names[i].today);
        if (!names_locations &&
            (token_is(token, "cudaMemPrefetchAsync") || token_is(token, "cudaMemAdvise")))
            note(out, file, line, token, "now takes", "a cudaMemLocation");
    }
}

void advice_on_old_code(GString *out, const Flags *flags, const GPtrArray *files) {
    if (flags->old_arch)
        g_string_append_printf(
            out, "note: sm_%d is gone from CUDA; the oldest is now -arch=sm_75\n", flags->old_arch);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *text = compile_read_source(files->pdata[i], NULL);
        note_old_names(out, files->pdata[i], text ? text : "", 0);
    }
}
