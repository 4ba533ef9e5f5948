/* scan.c - kernels are found in text as people write it, and nowhere else. */
#include "scan.h"

#include "compile/scan.h"

static void append_parameters(GString *out, const GArray *parameters) {
    for (guint i = 0; i < parameters->len; i++) {
        const ScanParameter *p = &g_array_index(parameters, ScanParameter, i);
        g_string_append_printf(out, "[%s|%s%s%s]", p->type, p->name, p->fallback ? "=" : "",
                               p->fallback ? p->fallback : "");
    }
}

static void test_signatures(void) {
    static const char *const cases[][2] = {
        {"__global__ void a(void) {}", "a;"},
        {"__global__ void a(const float* __restrict__ in, unsigned int, int v[]) {}",
         "a[const float * __restrict__|in][unsigned int|][int[]|v];"},
        {"template <class T, int N = (4 > 2)> static __global__ void __launch_bounds__(256, 2)\n"
         "t(Pair<T, int> *p, std::size_t n) { if (n < 1) {} }",
         "[typename|T][int|N=(4 > 2)]t[Pair<T, int> *|p][std::size_t|n];"},
        {"namespace x { extern \"C\" { __global__ void a() {} } } __global__ void b() {}",
         "x::a;b;"},
        {"__global__ void declared(int); template <> __global__ void t<int>(int *p) {}", ""},
        {"// __global__ void a() {}\nconst char *s = R\"(\"__global__ void b() {})\";", ""},
        {"#if 0\n#if 1\n#endif\n__global__ void a() {\n#else\n__global__ void b() {}\n#endif",
         "b;"},
        {"#define K __global__ void a() { \\\n }\n__global__ void b() { char c = '}'; 1'000; }",
         "b;"},
        {"__global__ void a(", ""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) kernels = scan_kernels(cases[i][0]);
        g_autoptr(GString) out = g_string_new(NULL);
        for (guint k = 0; k < kernels->len; k++) {
            const ScanKernel *kernel = kernels->pdata[k];
            append_parameters(out, kernel->templates);
            g_string_append(out, kernel->qualified);
            append_parameters(out, kernel->parameters);
            g_string_append_c(out, ';');
        }
        g_assert_cmpstr(out->str, ==, cases[i][1]);
    }
}

static void test_comments(void) {
    g_autoptr(GPtrArray) kernels = scan_kernels("int x; // of x\n"
                                                "/* first\n"
                                                " * let n = 4 */\n"
                                                "// expect n == 4\n"
                                                "__global__ void a() {\n"
                                                "    // inside\n"
                                                "}\n"
                                                "// apart\n"
                                                "\n"
                                                "__global__ void b() {}\n");
    const ScanKernel *a = kernels->pdata[0], *b = kernels->pdata[1];
    g_assert_cmpint(a->comment_line, ==, 2);
    g_assert_cmpint(a->first_line, ==, 5);
    g_assert_cmpint(a->last_line, ==, 7);
    g_assert_cmpuint(a->comments->len, ==, 4);
    g_assert_cmpstr(g_array_index(a->comments, ScanComment, 1).text, ==, "let n = 4");
    g_assert_cmpint(g_array_index(a->comments, ScanComment, 3).line, ==, 6);
    g_assert_cmpuint(b->comments->len, ==, 0);
}

static void test_random_text(void) {
    static const char *const pieces[] = {
        "__global__ ", "template", "namespace ", "extern", "k ", "(",  ")",    "{",
        "}",           "<",        ">",          ",",      "=",  "[",  "/*",   "*/",
        "\"",          "R\"",      "\n",         "#if 0",  "\\", "//", "void "};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) text = g_string_new(round % 2 ? "__global__ void k(" : "");
        for (int n = g_rand_int_range(random, 0, 16); n > 0; n--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autoptr(GPtrArray) kernels = scan_kernels(text->str);
        for (guint k = 0; k < kernels->len; k++) {
            const ScanKernel *kernel = kernels->pdata[k];
            g_assert_cmpint(kernel->comment_line, <=, kernel->first_line);
            g_assert_cmpint(kernel->first_line, <=, kernel->last_line);
        }
    }
}

void add_scan_tests(void) {
    g_test_add_func("/scan/signatures", test_signatures);
    g_test_add_func("/scan/comments", test_comments);
    g_test_add_func("/scan/random-text", test_random_text);
}
