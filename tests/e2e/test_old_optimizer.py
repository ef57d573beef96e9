"""The cures of host code that compiles, but that a newer optimiser breaks."""

import pytest

ALIASING = """#include <stdio.h>
__attribute__((noinline)) int overwrite(int* whole, short* half) { *whole = 1; *half = 2; return *whole; }
int word;
int* volatile address = &word;
int main() { printf("%d\\n", overwrite(address, (short*)address)); return 0; }
"""
NO_RETURN = """#include <stdio.h>
__attribute__((noinline)) int count(int* values, int n) { for (int i = 0; i < n; ++i) values[i] = i; }
int main() { int values[3]; count(values, 3); printf("%d\\n", values[2]); return 0; }
"""


@pytest.mark.sampled
@pytest.mark.parametrize("compiler", ["g++ -x c++", "nvcc"])
@pytest.mark.parametrize(
    ("cure", "source"), [("loose-aliasing", ALIASING), ("missing-returns", NO_RETURN)], ids=["aliasing", "return"]
)
def test_the_old_value_comes_back_when_the_cure_is_listed(box, compiler, cure, source):
    def output_under(compat):
        box.run(f"nvcc-shim run --set compat={compat} -- {compiler} -w -O2 -c t.cu -o t.o")
        box.run("nvcc t.o -o app")
        return box.run("timeout 5 ./app", status=None).stdout

    box.write("t.cu", source)
    assert output_under("auto") != "2\n"
    assert output_under(f"[auto,{cure}]") == "2\n"
