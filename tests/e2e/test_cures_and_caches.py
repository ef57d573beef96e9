"""A compiler cache, before the shim or behind it, gives no cured object to a build that would not get the cure."""

import pytest
from sandbox import need

OLD = "#include <cuda_runtime.h>\nint wait_for_gpu() { return cudaThreadSynchronize() + VALUE; }\n"


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("settings", "command"),
    [
        ("--set launcher=ccache", "nvcc -c old.cu"),
        ("", "ccache nvcc -c old.cu"),
        ("", "ccache g++ -I$CUDA_HOME/include -x c++ -c old.cu"),
    ],
)
def test_a_cured_object_is_never_stale(cuda13, settings, command):
    need("ccache")

    def build(value, compat="auto", status=0):
        cuda13.write("old.cu", OLD.replace("VALUE", str(value)))
        (cuda13.work / "old.o").unlink(missing_ok=True)
        run = ["nvcc-shim", "run", *settings.split(), "--set", f"compat={compat}", "--"]
        return cuda13.run([*run, "sh", "-c", f"{command} -o old.o"], status=status)

    def has_value(value):
        return value.to_bytes(4, "little") in (cuda13.work / "old.o").read_bytes()

    build(0x51F15EED)
    assert has_value(0x51F15EED)
    assert "cudaThreadSynchronize" in build(0x51F15EED, "off", status=None).stderr
    assert not (cuda13.work / "old.o").exists()
    build(0x0DDBA115)
    assert has_value(0x0DDBA115)
    assert not has_value(0x51F15EED)
