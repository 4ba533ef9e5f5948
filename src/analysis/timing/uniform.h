/* uniform.h - whether a compiler can see that all lanes of a warp have the same address. */
#pragma once
#include "trace/site.h"

gboolean address_is_uniform(const Site *site);
