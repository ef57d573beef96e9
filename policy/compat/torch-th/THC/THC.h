#include <THC/THCGeneral.h>

// A toolkit may come without its libraries.
#if __has_include(<cublas_v2.h>) && __has_include(<cusparse.h>) && __has_include(<cusolverDn.h>)
#include <THC/THCBlas.h>
#endif
