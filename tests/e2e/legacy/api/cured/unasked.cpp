// c-headers float-limits cxx-headers cxx-library-headers posix-header math-constants: g++
#include <cstddef>

std::uintptr_t a;
uint32_t b;
float c = FLT_MAX;
int d = std::numeric_limits<int>::max();
long e = lseek(0, 0, 0);
double f = CUDART_PI;
std::vector<int> g;
