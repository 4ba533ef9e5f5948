/* measured.c - a measured launch is written like any other, and never enters the workspace. */
#include "commands/measured.h"

#include "workspace/bind.h"

gboolean options_gpu(const Options *options, const GpuModel **model, GError **error) {
    g_autofree char *name = options_string(options, "gpu");
    *model = name ? gpu_model_find(name, error) : NULL;
    return !name || *model;
}

char *options_kernel_text(const Options *options) {
    GString *text = g_string_new("");
    for (guint index = 0; index < options->words->len; index++)
        if (!g_str_equal(options_word(options, index), "csv"))
            g_string_append_printf(text, "%s%s", text->len ? " " : "",
                                   options_word(options, index));
    return g_string_free(text, FALSE);
}

gboolean is_measuring_key(const char *key) {
    return g_str_equal(key, "gpu") || g_str_equal(key, "csv");
}

Launch *bind_measured(Workspace *workspace, const char *kernel, const char *pairs, GError **error) {
    g_autofree char *text = g_strstrip(g_strconcat(kernel, " ", pairs, NULL));
    if (*kernel && !g_str_equal(kernel, "fresh"))
        return launch_bind(workspace, text, error);
    Launch *last = workspace_last(workspace, error);
    if (last && !*text && last->settings.device == settings_device(workspace_settings(workspace)))
        return launch_ref(last);
    return last ? launch_bind_again(workspace, last, text, error) : NULL;
}
