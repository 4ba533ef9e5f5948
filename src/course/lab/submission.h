/* submission.h - what a student handed in: one file, or a folder with a .cu file and its headers.
 * Nothing outside it may be included, not even a file's neighbours, which are other students'. */
#pragma once
#include "course/lab/lab.h"

/* The file to compile: the submission itself, or in a folder LAB.cu, else the only .cu file, else
 * the only one that defines the lab's kernel or `main`. */
char *submission_source(const Lab *lab, const char *submission, GError **error);

/* A name for each submission, without the parts that all their paths share: class/ada/reduce.cu and
 * class/bo/reduce.cu are "ada" and "bo". No two are alike, and none holds a slash. */
GStrv submission_names(char **submissions);
