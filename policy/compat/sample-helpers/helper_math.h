// Arithmetic on float3 and its kin.
#pragma once
#pragma GCC system_header
#if __has_include_next(<helper_math.h>)
#include_next <helper_math.h>
#else
#include "legacy_vector_math.h"
#endif
