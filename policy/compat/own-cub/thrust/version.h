// An old CUB asks once for Thrust's version, and does without Thrust if it learns none.
#pragma GCC system_header
#if defined(CUB_NS_PREFIX) && !defined(CUB_NS_QUALIFIER) && !defined(NVCC_SHIM_OLD_CUB_HAS_ASKED)
#define NVCC_SHIM_OLD_CUB_HAS_ASKED
#else
#include_next <thrust/version.h>
#endif
