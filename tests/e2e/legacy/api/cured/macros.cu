// own-macros: nvcc
#define K (128)
#define BLOCK_THREADS 64
#include <thrust/reduce.h>

static_assert(K + BLOCK_THREADS == 192, "the project's again");
