/* outdated.c - include/compat supplies the names that CUDA has dropped. They are found here in the
 * source's tokens, since each compiler would word a deprecation differently, and say it once for
 * every use. */
#include "compile/outdated.h"

#include "compile/compile.h"
#include "compile/tokens.h"

#include <string.h>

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
static void note(GString *notes, const char *file, int line, const Token *token, const char *change,
                 const char *today) {
    g_autofree char *text =
        g_strdup_printf(": note: %.*s %s %s\n", (int)token->length, token->text, change, today);
    if (!strstr(notes->str, text))
        g_string_append_printf(notes, "%s:%d%s", file, line, text);
}

/* `text` is the file, or a macro's definition that begins after `lines_before`. */
static void note_old_names(GString *notes, const char *file, const char *text, int lines_before) {
    g_autoptr(GArray) tokens = tokens_of(text);
    gboolean names_locations = strstr(text, "cudaMemLocation") != NULL;
    for (guint at = 0; at < tokens->len; at++) {
        const Token *token = &g_array_index(tokens, Token, at);
        int line = lines_before + token->line;
        if (token->kind == TOKEN_DIRECTIVE && g_str_has_prefix(token->text, "#define")) {
            g_autofree char *macro = g_strndup(token->text + 1, token->length - 1);
            note_old_names(notes, file, macro, line - 1);
        }
        if (token->kind != TOKEN_WORD || at == 0 || at + 1 == tokens->len)
            continue;
        for (gsize i = 0; i < G_N_ELEMENTS(old_names); i++)
            if (is_use(&old_names[i], token))
                note(notes, file, line, token, "is now", old_names[i].today);
        if (!names_locations &&
            (token_is(token, "cudaMemPrefetchAsync") || token_is(token, "cudaMemAdvise")))
            note(notes, file, line, token, "now takes", "a cudaMemLocation");
    }
}

void outdated_note(GString *notes, const Flags *flags, const GPtrArray *files) {
    if (flags->old_arch)
        g_string_append_printf(notes,
                               "note: sm_%d is gone from CUDA; the oldest is now -arch=sm_75\n",
                               flags->old_arch);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *text = compile_read_source(files->pdata[i], NULL);
        note_old_names(notes, files->pdata[i], text ? text : "", 0);
    }
}
