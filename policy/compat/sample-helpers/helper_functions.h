// The helpers for the host, with the standard headers that came along.
#pragma once
#pragma GCC system_header
#if __has_include_next(<helper_functions.h>)
#include_next <helper_functions.h>
#else
#include <assert.h>
#include <helper_string.h>
#include <helper_timer.h>
#include <math.h>
#include <stdint.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>
#include <vector>

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#endif
