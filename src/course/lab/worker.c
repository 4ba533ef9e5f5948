/* worker.c - the tests of a lab, in turn. A test ends at its first failing case. */
#include "course/lab/worker.h"

#include "base/interrupt.h"
#include "course/lab/kernel.h"
#include "course/lab/program.h"

typedef struct {
    const Lab *lab;
    const Settings *settings;
    Source *source;      /* of a kernel lab */
    Executable *program; /* of a program lab */
} Work;

static gboolean run_kernel(const Work *work, Case *self, Loss *loss, GError **error) {
    g_autoptr(Launch) launch = kernel_lab_bind(self, work->source, work->settings, loss, error);
    return launch ? kernel_lab_judge(self, launch, loss, error) : !loss_is_empty(loss);
}

static void run_case(const Work *work, const LabCase *lab_case, Loss *loss) {
    g_auto(Case) self = case_new(work->lab, lab_case, work->settings->seed);
    g_autoptr(GError) fault = NULL;
    if (!(work->source ? run_kernel(work, &self, loss, &fault)
                       : program_lab_judge(&self, work->program, loss, &fault)))
        loss_add(loss, REASON_REVIEW, "the checks could not be worked out: %s", fault->message);
}

static void run_test(const Work *work, const LabTest *test, json_t *marks) {
    for (guint i = 0; i < test->cases->len; i++) {
        g_auto(Loss) loss = loss_new();
        run_case(work, test->cases->pdata[i], &loss);
        if (!loss_is_empty(&loss) || i + 1 == test->cases->len) {
            marks_add(marks, test, loss_is_empty(&loss) ? NULL : test->cases->pdata[i], &loss);
            return;
        }
    }
}

json_t *worker_grade(const Lab *lab, const char *submission, const Settings *settings,
                     GError **error) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(Source) source = lab->signature ? kernel_lab_load(lab, submission, &failure) : NULL;
    g_autoptr(Executable) program =
        lab->signature ? NULL : program_lab_build(lab, submission, &failure);
    g_autoptr(json_t) marks = NULL;
    if (failure) {
        g_auto(Loss) loss = loss_new();
        loss_add_error(&loss, failure);
        marks = marks_of_loss(lab, &loss);
    } else {
        marks = marks_new(lab);
        for (guint i = 0; i < lab->tests->len && !interrupt_pending(); i++)
            run_test(&(Work){lab, settings, source, program}, lab_test(lab, i), marks);
    }
    return interrupt_check(error) ? g_steal_pointer(&marks) : NULL;
}
