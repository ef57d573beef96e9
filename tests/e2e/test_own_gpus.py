"""A project's fixed list and the user's GPU, where that is the older."""

from sandbox import notes


def test_an_older_gpu_is_served_if_the_file_compiles_for_it(box):
    box.policy("targets: {native: [7.5]}")
    box.env["CUDA_VISIBLE_DEVICES"] = ""
    box.write("any.cu", "__global__ void k(unsigned* x) { *x = 1; }\n")
    box.write("later.cu", "__global__ void k(unsigned* x) { *x = __reduce_add_sync(~0u, *x); }\n")
    for name in ("any", "later"):
        result = box.run(f"nvcc -c {name}.cu -gencode arch=compute_80,code=sm_80")
        has_warning = any("no code for 7.5" in note for note in notes(result))
        is_served = box.run(f"nvcc-shim audit --require 7.5 {name}.o", status=None).returncode == 0
        assert (is_served, has_warning) == (name == "any", name == "later")
        assert "error" not in result.stderr
