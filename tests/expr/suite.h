/* suite.h - what the tests of the language and of data files share. */
#pragma once
#include "expr/expr.h"

/* "float[2, 2] 1 2 ? 4", with ? for an uninitialised element. */
char *array_as_text(const Array *array);

/* `expected` is the whole result, or "!" and a part of the error's message. */
void check_outcome(const char *input, const char *expected, const char *result,
                   const GError *error);

Array *allocate(const char *text);
void add_file_tests(void);
void test_table_variants(void);
