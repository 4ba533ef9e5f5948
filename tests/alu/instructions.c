/* instructions.c - every spelling of every instruction gives an H100's bits, on both vector paths,
 * and the approximate ones stay inside the error that the PTX ISA allows. */
#include "cases.h"

#include "sim/alu/approximate.h"
#include "sim/sim.h"

#include <math.h>
#include <string.h>

static guint64 operands[CASE_OPERANDS * CASE_THREADS], results[CASE_THREADS];

static void run(const char *statements) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = case_ptx(statements);
    g_autoptr(PtxModule) ptx = ptx_parse(text, &error);
    g_assert_no_error(error);
    g_autoptr(SimMemory) memory = sim_memory_new();
    g_autoptr(SimModule) module = sim_module_new(memory, ptx, &error);
    g_assert_no_error(error);
    const Region *in = sim_memory_borrow(memory, "operands", operands, NULL, sizeof operands);
    const Region *out = sim_memory_allocate(memory, "results", sizeof results, NULL);
    SimLaunch launch = {.kernel = ptx_find_function(ptx, "run"),
                        .grid = {CASE_THREADS / CASE_BLOCK, 1, 1},
                        .block = {CASE_BLOCK, 1, 1},
                        .arguments = (const void *[]){&in->address, &out->address},
                        .jobs = 1,
                        .unchecked = TRUE};
    g_auto(SimResult) result = {0};
    if (!sim_launch(module, &launch, &result, &error))
        g_test_fail_printf("%s: %s", statements, error->message);
    memcpy(results, out->bytes, sizeof results);
}

/* Arm tells underflow before rounding, and a GPU after; see docs/install.md. */
static gboolean differs_on_this_processor(G_GNUC_UNUSED const char *statements) {
#ifdef __aarch64__
    return g_regex_match_simple("^(mul|cvt)(\\.r[np])?\\.ftz(\\.sat)?\\.f32( |\\.f64)", statements,
                                0, 0);
#else
    return FALSE;
#endif
}

static void test_recorded(gconstpointer vectors) {
    g_setenv("CUTOR_VECTORS", vectors, TRUE);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(
        g_test_get_filename(G_TEST_DIST, "tests/alu/instructions.h100.tsv", NULL), &text, NULL,
        NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    g_assert_nonnull(lines[0]);
    char letters[8] = "";
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", 3);
        if (strcmp(letters, fields[1]) != 0)
            case_operands(fields[1], operands);
        g_strlcpy(letters, fields[1], sizeof letters);
        run(fields[2]);
        if (case_hash(results) != g_ascii_strtoull(fields[0], NULL, 16) &&
            !differs_on_this_processor(fields[2])) {
            g_test_message("differs: %s", fields[2]);
            g_test_fail();
        }
    }
}

static float real_from(guint64 bits) {
    union {
        guint32 bits;
        float real;
    } word = {(guint32)bits};
    return word.real;
}

static void test_tanh(void) {
    case_operands("f", operands);
    run("tanh.approx.f32 %d32, %a32;");
    for (guint t = 0; t < CASE_THREADS; t++) {
        double exact = tanh((double)real_from(operands[t])), result = real_from(results[t]);
        g_assert_true(isnan(exact) ? isnan(result) : fabs(result - exact) <= 0x1p-11 * fabs(exact));
    }
}

static double reciprocal(double a) {
    return 1 / a;
}

static double reciprocal_root(double a) {
    return 1 / sqrt(a);
}

/* Each range crosses every segment of its table. */
static void test_curves(void) {
    enum {
        POINTS = 50000
    };
    const struct {
        float (*approximate)(float);
        double (*exact)(double);
        double low, high, absolute, relative;
    } curves[] = {
        {approximate_ex2, exp2, -1, 1, 0, 0x1p-22}, /* 2 ulp */
        {approximate_lg2, log2, 0.5, 2, 0x1p-22, 0},
        {approximate_rcp, reciprocal, 1, 2, 0x1p-24, 0}, /* 1 ulp */
        {approximate_sqrt, sqrt, 1, 4, 0, 0x1p-23},
        {approximate_rsqrt, reciprocal_root, 1, 4, 0, exp2(-22.9)},
        {approximate_sin, sin, -G_PI, G_PI, exp2(-20.5), 0},
        {approximate_cos, cos, -G_PI, G_PI, exp2(-20.5), 0},
    };
    for (guint i = 0; i < G_N_ELEMENTS(curves); i++)
        for (guint k = 1; k < POINTS; k++) {
            float a = (float)(curves[i].low + (curves[i].high - curves[i].low) * k / POINTS);
            double exact = curves[i].exact(a);
            g_assert_cmpfloat(fabs(curves[i].approximate(a) - exact), <=,
                              curves[i].absolute + curves[i].relative * fabs(exact));
        }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/alu/recorded/best", "best", test_recorded);
    g_test_add_data_func("/alu/recorded/portable", "portable", test_recorded);
    g_test_add_func("/alu/tanh", test_tanh);
    g_test_add_func("/alu/curves", test_curves);
    return g_test_run();
}
