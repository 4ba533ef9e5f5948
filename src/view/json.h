/* json.h - values that Jansson's own constructors would refuse, or that every view writes alike. */
#pragma once
#include "trace/site.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A whole number as an integer; NaN and the infinities as "nan", "inf" and "-inf". */
json_t *json_from_double(double value);
/* A string from any bytes, with bad UTF-8 replaced; null for NULL. */
json_t *json_from_text(const char *text);
/* [x, y, z] */
json_t *json_from_dim3(Dim3 dim3);
