#include "plan/product.hpp"

#include "testing.hpp"

namespace shim {

TEST_CASE("a dependency file gives the prerequisites of every rule, and no target") {
  CHECK(plan::prerequisites_in("k.o : k.cu \\\n  my\\ dir/a.h\nmy\\ dir/a.h:\n\nl.o: l.cu\n") ==
        Strings{"k.cu", "my dir/a.h", "l.cu"});
}

}  // namespace shim
