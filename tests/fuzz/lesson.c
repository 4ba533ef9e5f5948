/* lesson.c - the text as a lesson's Markdown. */
#include "targets.h"

#include "course/lesson/lesson.h"

void fuzz_lesson(const char *text, size_t size) {
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)size); /* as lesson_read sees to */
    g_autoptr(GError) error = NULL;
    g_autoptr(Lesson) lesson = lesson_parse("fuzz.md", valid, &error);
    g_assert_true(!lesson != !error);
}
