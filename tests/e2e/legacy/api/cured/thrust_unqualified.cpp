// cccl-path thrust-headers: g++ -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP
#include <thrust/host_vector.h>

using namespace thrust;

void keep_firsts(int* keys, int* values) { unique_by_key(keys, keys + 4, values); }
