#pragma GCC system_header
#include <legacy_property_fields.h>

/* Clang's prelude for CUDA reads this header before cuda_runtime.h, and before any forced include. */
#include_next <driver_types.h>
