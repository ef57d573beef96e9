// narrowing glibc-headers: g++
#include <sys/sysctl.h>
#include <xlocale.h>

extern const signed char kMask[] = {0xff};
