#include "gather/gpus.hpp"

#include "testing.hpp"

namespace shim {

TEST_CASE("a machine with no driver is asked once, and again when one is installed" *
          doctest::skip(gather::has_gpu_device_file())) {
  const Scratch scratch;
  const TemporaryVariable cache("XDG_CACHE_HOME", scratch.path());
  const TemporaryVariable libraries("LD_LIBRARY_PATH", scratch.path());
  const fs::path query = scratch.write("bin/__nvcc_device_query", R"(#!/bin/sh
cd "$LD_LIBRARY_PATH" && printf x >> asked && cat libcuda.so.1)");
  fs::permissions(query, fs::perms::owner_all);
  Toolkit toolkit;
  toolkit.bin = query.parent_path();

  CHECK(gather::local_gpus(toolkit).empty());
  CHECK(gather::local_gpus(toolkit).empty());
  CHECK(os::read_file(scratch.path() / "asked") == "x");
  scratch.write("libcuda.so.1", "86");
  CHECK(gather::local_gpus(toolkit) == Gpus{{86}});
}

}  // namespace shim
