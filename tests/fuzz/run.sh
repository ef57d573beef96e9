#!/usr/bin/env bash
# usage: tests/fuzz/run.sh [SECONDS [TARGET...]]
# Builds the fuzzer with Clang under ASan and UBSan, and runs each target, by default all for 60 seconds.
# Corpora and findings stay in build/fuzz. To repeat one: FUZZ_TARGET=NAME build/fuzz/bin/fuzzer FILE
set -euo pipefail
cd "$(dirname "$0")/../.."
build=build/fuzz
seconds=${1:-60}

cmake -B $build --log-level=WARNING -DCMAKE_CXX_COMPILER="${CLANGXX:-clang++}" -DCMAKE_UNITY_BUILD=ON \
  -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG='-O1 -g1' -DNVCC_SHIM_STATIC=OFF -DNVCC_SHIM_FUZZER=ON \
  -DCMAKE_CXX_FLAGS='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS'
cmake --build $build --target fuzzer --parallel "$(nproc)"

targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <($build/bin/fuzzer)
status=0
for target in "${targets[@]}"; do
  corpus=$build/corpus/$target log=$build/$target.log
  if FUZZ_TARGET=$target FUZZ_CORPUS=$corpus $build/bin/fuzzer "$corpus" -max_total_time="$seconds" -max_len=4096 \
    -timeout=20 -print_funcs=0 -artifact_prefix="$build/$target-" >"$log" 2>&1; then
    echo "$target: $(tail -n 1 "$log")"
  else
    echo "$target: FAILED; see $log" >&2
    status=1
  fi
done
exit $status
