/* validate.h - the faults of a lab that no single line shows. */
#pragma once
#include "course/lab/lab.h"

gboolean lab_validate(const Lab *lab, GError **error);
