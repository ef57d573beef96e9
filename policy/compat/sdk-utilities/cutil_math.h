// The older name of helper_math.h.
#pragma once
#pragma GCC system_header
#if __has_include_next(<cutil_math.h>)
#include_next <cutil_math.h>
#else
#include <legacy_vector_math.h>
#endif
