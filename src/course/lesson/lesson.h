/* lesson.h - a lesson as read from its Markdown file (see docs/lessons.md for the format).
 * A lesson is steps, and a step is parts that are played in order. Reading runs nothing. */
#pragma once
#include "course/markdown.h"

typedef enum {
    PART_TEXT,     /* prose, or code that is only shown */
    PART_COMMANDS, /* ```cutor */
    PART_KERNEL,   /* ```cuda with a kernel in it, or a ```diff of one */
    PART_QUESTION, /* ```cutor predict */
    PART_TASK,     /* ```cutor goal */
} PartKind;

typedef enum {
    ANSWER_EXACT,   /* answer X */
    ANSWER_WHETHER, /* answer whether X: yes or no */
    ANSWER_ABOUT,   /* answer about X: near enough will do */
} AnswerKind;

/* A block quote that is held back: "Hint: ..." or "If you said 18: ...". */
typedef struct {
    char *guess; /* "18"; NULL for a hint */
    GPtrArray *passages;
} Aside;

typedef struct {
    PartKind kind;
    const Passage *passage;
    gboolean quiet; /* it runs unseen */
    gboolean fails; /* an exhibit: some command in it is meant to fail */

    GPtrArray *commands; /* of commands, a question or a task */
    char *source;        /* of a kernel: all its text, after any diff */
    AnswerKind answer_kind;
    char *answer; /* an expression, or a path into the last command's JSON: ".findings[0].count" */
    GPtrArray *hints, *replies; /* of Aside */
    GPtrArray *solution;        /* of a task: the Parts of its model answer */
} Part;

typedef struct {
    const char *title;
    GPtrArray *parts;
} Step;

typedef struct {
    char *path;
    char *name; /* the file's, without .md */
    const char *title;
    GPtrArray *steps; /* never empty */
    GPtrArray *passages;
} Lesson;

Lesson *lesson_read(const char *path, GError **error);
/* `text` is UTF-8 with lines ending in \n; `path` stands in messages. */
Lesson *lesson_parse(const char *path, const char *text, GError **error);
void lesson_free(Lesson *lesson);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lesson, lesson_free)

static inline const Step *lesson_step(const Lesson *lesson, guint index) {
    return g_ptr_array_index(lesson->steps, index);
}

/* The name of the lesson in this file. */
char *lesson_name_of(const char *path);
