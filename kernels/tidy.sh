#!/usr/bin/env bash
# Runs clang-tidy on the CUDA sources, which it cannot take from nvcc's compile commands.
set -euo pipefail
toolkit=$(realpath "${1:?usage: tidy.sh CUDA_ROOT}")
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Clang's CUDA prelude wants texture references, which CUDA 12 removed, and cuRAND. The corpus uses neither.
touch "$scratch"/{texture_fetch_functions,curand_mtgp32_kernel}.h

# As one unit, since nearly all the time goes into the toolkit's headers.
find "$PWD/src" -name '*.cu' -printf '#include "%p"  // NOLINT(bugprone-suspicious-include)\n' >"$scratch/all.cu"

"${CLANG_TIDY:-clang-tidy-14}" --quiet --config-file=../.clang-tidy "$scratch/all.cu" -- \
  -xcuda --cuda-host-only --cuda-path="$toolkit" -nocudalib -Wno-unknown-cuda-version -std=c++17 \
  -I"$PWD/include" -I"$PWD/src" -isystem "$scratch" -D__CLANG_CUDA_TEXTURE_INTRINSICS_H__ -DFUSED_FP32_ACCUMULATION
