/* submission.h - what a student handed in: one file, or a folder with a .cu file and its headers.
 * Nothing outside it may be included, not even a file's neighbours, which are other students'. */
#pragma once
#include "course/lab/lab.h"

/* The file to compile: the submission itself, or in a folder LAB.cu, else the only file that
 * defines the lab's kernel or `main`, else the only .cu file. */
char *submission_source(const Lab *lab, const char *submission, GError **error);
