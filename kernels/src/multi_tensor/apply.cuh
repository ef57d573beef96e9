// Multi-tensor apply: runs an operation over a list of tensors, one block to each chunk.
//
// The list travels in the kernel's parameters, a batch of tensors to a launch, so nothing is allocated
// or copied. A block finds its tensor by bisection. With no table entry per block, a launch has any
// number of blocks, and chunks can be small enough to leave no idle tail.
#pragma once

#include "common/launch.cuh"
#include "common/pack.cuh"
#include "fused/multi_tensor.hpp"

namespace fused::detail {

constexpr int kChunkThreads = 256;
constexpr int kSmallestChunk = 1024;

// A parameter's four arrays keep memory busy with one pack to a thread. A lone array needs several.
template <typename Tensor>
constexpr int kChunkElements = 4 * kSmallestChunk;
template <typename T>
constexpr int kChunkElements<Parameter<T>> = kSmallestChunk;

// A Tensor is any struct with a `size`.
template <typename Tensor>
struct Batch {
  // Parameters are limited to 4096 bytes, and the operation needs some of those.
  static constexpr int kCapacity = 3840 / (sizeof(Tensor) + sizeof(int));

  std::int64_t tensors_before;  // In earlier batches.
  std::int64_t chunks_before;
  int count;
  int first_chunk[kCapacity + 1];  // The last one used is the batch's number of chunks.
  Tensor tensors[kCapacity];
};

// The part of a tensor that one block works on.
struct Chunk {
  std::int64_t tensor_index;  // In the whole list.
  std::int64_t index;         // Among the chunks of the whole list.
  std::int64_t begin;
  int size;

  // Calls f(lanes, element) across the chunk, where decltype(lanes)::value is Lanes as far as the
  // tensor's arrays allow it, and 1 for the rest.
  template <int Lanes, typename F, typename... T>
  __device__ __forceinline__ void for_each(F f, const T*... arrays) const {
    const int packed = are_aligned<Lanes>(arrays...) ? size - size % Lanes : 0;
    const int thread = static_cast<int>(threadIdx.x);
#pragma unroll 1
    for (int i = thread * Lanes; i < packed; i += kChunkThreads * Lanes) {
      f(std::integral_constant<int, Lanes>{}, begin + i);
    }
#pragma unroll 1
    for (int i = packed + thread; i < size; i += kChunkThreads)
      f(std::integral_constant<int, 1>{}, begin + i);
  }
};

// All the chunks of one tensor.
struct ChunkRange {
  std::int64_t tensor_index;
  std::int64_t first;
  int count;
};

template <typename Tensor, typename Op>
__global__ void __launch_bounds__(kChunkThreads) chunk_kernel(const Batch<Tensor> batch, const Op op) {
  const int chunk = static_cast<int>(blockIdx.x);
  int owner = 0;  // The last tensor that starts at or before this chunk, which passes over empty ones.
  for (int end = batch.count; end - owner > 1;) {
    const int middle = (owner + end) / 2;
    (batch.first_chunk[middle] <= chunk ? owner : end) = middle;
  }
  const Tensor tensor = batch.tensors[owner];
  const std::int64_t begin = std::int64_t{chunk - batch.first_chunk[owner]} * kChunkElements<Tensor>;
  const std::int64_t left = tensor.size - begin;
  op(tensor, Chunk{batch.tensors_before + owner, batch.chunks_before + chunk, begin,
                   left < kChunkElements<Tensor> ? static_cast<int>(left) : kChunkElements<Tensor>});
}

template <typename Tensor, typename Op>
__global__ void __launch_bounds__(kChunkThreads) tensor_kernel(const Batch<Tensor> batch, const Op op) {
  const int first = batch.first_chunk[blockIdx.x];
  op(ChunkRange{batch.tensors_before + blockIdx.x, batch.chunks_before + first,
                batch.first_chunk[blockIdx.x + 1] - first});
}

template <typename Tensor, typename F>
Status for_each_batch(List<Tensor> tensors, F f) {
  Batch<Tensor> batch{};
  for (const Tensor& tensor : tensors) {
    const int chunks =
        batch.first_chunk[batch.count] + static_cast<int>(ceil_div(tensor.size, kChunkElements<Tensor>));
    batch.tensors[batch.count++] = tensor;
    batch.first_chunk[batch.count] = chunks;
    if (batch.count == batch.kCapacity || &tensor + 1 == tensors.end()) {
      FUSED_TRY(f(batch));
      batch.tensors_before += batch.count;
      batch.chunks_before += chunks;
      batch.count = 0;
    }
  }
  return {};
}

// Runs op(tensor, Chunk) in one block for each chunk.
template <typename Tensor, typename Op>
Status apply_to_chunks(List<Tensor> tensors, const Op& op, cudaStream_t stream) {
  return for_each_batch(tensors, [&](const Batch<Tensor>& batch) {
    return launch(chunk_kernel<Tensor, Op>, batch.first_chunk[batch.count], kChunkThreads, stream, batch, op);
  });
}

// Runs op(ChunkRange) in one block for each tensor.
template <typename Tensor, typename Op>
Status apply_to_tensors(List<Tensor> tensors, const Op& op, cudaStream_t stream) {
  return for_each_batch(tensors, [&](const Batch<Tensor>& batch) {
    return launch(tensor_kernel<Tensor, Op>, batch.count, kChunkThreads, stream, batch, op);
  });
}

// The whole list is checked first, so that a bad tensor late in it cannot leave a step half taken.
template <typename Tensor, typename HasArrays>
Status check_tensors(List<Tensor> tensors, HasArrays has_arrays) {
  FUSED_REQUIRE(tensors.items || tensors.count == 0, "the list of tensors must not be null");
  std::int64_t elements = 0;
  for (const Tensor& tensor : tensors) {
    FUSED_REQUIRE(tensor.size >= 0 && tensor.size <= kMaxElements - elements,
                  "a tensor's size is negative or too large");
    FUSED_REQUIRE(tensor.size == 0 || has_arrays(tensor), "a tensor that is not empty has a null pointer");
    elements += tensor.size;
  }
  return {};
}

template <typename Tensor>
Status check_workspace(const Workspace& workspace, List<Tensor> tensors) {
  std::int64_t elements = 0;
  for (const Tensor& tensor : tensors) elements += tensor.size;
  return check_workspace(workspace, multi_tensor_workspace_bytes(tensors.count, elements));
}

}  // namespace fused::detail
