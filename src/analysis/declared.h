/* declared.h - the type of an extern __shared__ array, which clang does not record. */
#pragma once
#include "analysis/subject.h"

/* From its declaration in `file`; NULL unless that names a plain number type. It searches the
 * source, so keep the answer, which lives for ever. */
const CType *declared_type(const Subject *subject, const char *file, const PtxVariable *variable);
