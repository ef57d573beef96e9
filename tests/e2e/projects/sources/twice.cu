// In a file of its own, so that the program needs a device link.
__device__ float twice(float x) { return 2 * x; }
