#include <cstdlib>
#include <utility>

#include <launches.h>

void from_the_project() {
  runtime::call([](auto tag) { runtime::numbered<sizeof(tag) + 9><<<1, 1>>>(nullptr); });
}
