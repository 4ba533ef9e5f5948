/* declared.h - the type of an extern __shared__ array, which clang does not record. */
#pragma once
#include "analysis/debug/walk.h"

/* From its declaration above the frame's line; NULL unless that names a plain number type. */
const CType *declared_type(const Debuggee *debuggee, const Frame *frame,
                           const PtxVariable *variable);
