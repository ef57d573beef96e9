#include <c10/util/Half.h>

#define THHalf at::Half
