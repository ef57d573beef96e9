/* The runtime's functions, with the arguments that they had in CUDA 11 and 12. */
#pragma once
#pragma GCC system_header
#include <legacy_calls.h>

NVCC_SHIM_ADAPTERS_BEGIN

/* C++ still has these four, by overloads and defaults. */
#ifndef __cplusplus
NVCC_SHIM_ADAPTER(cudaError_t, cudaGraphExecUpdate, 4)
(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphNode_t* error_node,
 enum cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
  const cudaError_t status = cudaGraphExecUpdate(exec, graph, &info);
  if (error_node) *error_node = info.errorNode;
  if (result) *result = info.result;
  return status;
}

NVCC_SHIM_ADAPTER(cudaError_t, cudaGraphInstantiate, 5)
(cudaGraphExec_t* exec, cudaGraph_t graph, cudaGraphNode_t* error_node, char* log, size_t log_size) {
  if (error_node) *error_node = 0;
  if (log && log_size > 0) *log = 0;
  return cudaGraphInstantiate(exec, graph, 0);
}

NVCC_SHIM_ADAPTER(cudaError_t, cudaGetDriverEntryPoint, 3)
(const char* symbol, void** function, unsigned long long flags) {
  return cudaGetDriverEntryPoint(symbol, function, flags, 0);
}

NVCC_SHIM_ADAPTER(cudaError_t, cudaStreamGetCaptureInfo, 3)
(cudaStream_t stream, enum cudaStreamCaptureStatus* status, unsigned long long* id) {
#if CUDART_VERSION >= 13000
  return cudaStreamGetCaptureInfo(stream, status, id, 0, 0, 0, 0);
#else
  return cudaStreamGetCaptureInfo(stream, status, id, 0, 0, 0);
#endif
}
#endif

#if CUDART_VERSION >= 13000
#ifdef __cplusplus
/* A worse match than the toolkit's sixth parameter, so that a null pointer is not ambiguous. */
struct nvcc_shim_count_pointer {
  nvcc_shim_count_pointer(size_t* count) : value(count) {}
  operator size_t*() const { return value; }
  size_t* value;
};
#else
typedef size_t* nvcc_shim_count_pointer;
#endif

static __inline__ struct cudaMemLocation nvcc_shim_location(int device) {
  struct cudaMemLocation location;
  location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  location.id = device == cudaCpuDeviceId ? 0 : device;
  return location;
}

NVCC_SHIM_ADAPTER(cudaError_t, cudaMemPrefetchAsync, 4)
(const void* data, size_t size, int device, cudaStream_t stream NVCC_SHIM_DEFAULT(0)) {
  return cudaMemPrefetchAsync(data, size, nvcc_shim_location(device), 0, stream);
}

NVCC_SHIM_ADAPTER(cudaError_t, cudaMemAdvise, 4)
(const void* data, size_t size, enum cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise(data, size, advice, nvcc_shim_location(device));
}

NVCC_SHIM_ADAPTER(cudaError_t, cudaGraphGetEdges, 4)
(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
  return cudaGraphGetEdges(graph, from, to, 0, count);
}

NVCC_SHIM_ADAPTER(cudaError_t, cudaGraphNodeGetDependencies, 3)
(cudaGraphNode_t node, cudaGraphNode_t* others, size_t* count) {
  return cudaGraphNodeGetDependencies(node, others, 0, count);
}

NVCC_SHIM_ADAPTER(cudaError_t, cudaGraphNodeGetDependentNodes, 3)
(cudaGraphNode_t node, cudaGraphNode_t* others, size_t* count) {
  return cudaGraphNodeGetDependentNodes(node, others, 0, count);
}

NVCC_SHIM_ADAPTER(cudaError_t, cudaGraphAddDependencies, 4)
(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count) {
  return cudaGraphAddDependencies(graph, from, to, 0, count);
}

NVCC_SHIM_ADAPTER(cudaError_t, cudaGraphRemoveDependencies, 4)
(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, 0, count);
}

NVCC_SHIM_ADAPTER(cudaError_t, cudaGraphAddNode, 5)
(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* others, size_t count,
 struct cudaGraphNodeParams* parameters) {
  return cudaGraphAddNode(node, graph, others, 0, count, parameters);
}

NVCC_SHIM_ADAPTER(cudaError_t, cudaStreamUpdateCaptureDependencies, 4)
(cudaStream_t stream, cudaGraphNode_t* nodes, size_t count, unsigned flags NVCC_SHIM_DEFAULT(0)) {
  return cudaStreamUpdateCaptureDependencies(stream, nodes, 0, count, flags);
}

NVCC_SHIM_ADAPTER(cudaError_t, cudaStreamGetCaptureInfo, 6)
(cudaStream_t stream, enum cudaStreamCaptureStatus* status, unsigned long long* id, cudaGraph_t* graph,
 const cudaGraphNode_t** nodes, nvcc_shim_count_pointer count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, nodes, 0, count);
}

/* SIZE_MAX has always meant that no one copy is to blame. */
NVCC_SHIM_ADAPTER(cudaError_t, cudaMemcpyBatchAsync, 9)
(void** to, void** from, size_t* sizes, size_t count, struct cudaMemcpyAttributes* attributes, size_t* starts,
 size_t attribute_count, size_t* failed, cudaStream_t stream) {
  if (failed) *failed = (size_t)-1;
  return cudaMemcpyBatchAsync(to, (const void* const*)from, sizes, count, attributes, starts, attribute_count,
                              stream);
}

#ifdef __cplusplus
extern "C++" {
template <class To, class From>
static inline cudaError_t cudaMemcpyBatchAsync(To** to, From** from, size_t* sizes, size_t count,
                                               cudaMemcpyAttributes* attributes, size_t* starts,
                                               size_t attribute_count, size_t* failed,
                                               cudaStream_t stream = 0) {
  return nvcc_shim_adapters::cudaMemcpyBatchAsync((void**)to, (void**)from, sizes, count, attributes, starts,
                                                  attribute_count, failed, stream);
}

template <class To, class From>
static inline cudaError_t cudaMemcpyBatchAsync(To** to, From** from, size_t* sizes, size_t count,
                                               cudaMemcpyAttributes attributes, size_t* failed,
                                               cudaStream_t stream = 0) {
  size_t start = 0;
  return nvcc_shim_adapters::cudaMemcpyBatchAsync((void**)to, (void**)from, sizes, count, &attributes, &start,
                                                  1, failed, stream);
}
}
#endif

NVCC_SHIM_ADAPTER(cudaError_t, cudaMemcpy3DBatchAsync, 5)
(size_t count, struct cudaMemcpy3DBatchOp* copies, size_t* failed, unsigned long long flags,
 cudaStream_t stream) {
  if (failed) *failed = (size_t)-1;
  return cudaMemcpy3DBatchAsync(count, copies, flags, stream);
}
#endif

NVCC_SHIM_ADAPTERS_END

#ifndef __cplusplus
#define cudaGraphExecUpdate(...) NVCC_SHIM_CALL(cudaGraphExecUpdate, 4, __VA_ARGS__)
#define cudaGraphInstantiate(...) NVCC_SHIM_CALL(cudaGraphInstantiate, 5, __VA_ARGS__)
#ifdef __CUDART_API_PER_THREAD_DEFAULT_STREAM
#define cudaGetDriverEntryPoint_ptsz(...) NVCC_SHIM_CALL(cudaGetDriverEntryPoint_ptsz, 3, __VA_ARGS__)
#else
#define cudaGetDriverEntryPoint(...) NVCC_SHIM_CALL(cudaGetDriverEntryPoint, 3, __VA_ARGS__)
#endif
#if CUDART_VERSION < 13000
#define cudaStreamGetCaptureInfo_v2(...) NVCC_SHIM_CALL(cudaStreamGetCaptureInfo_v2, 3, __VA_ARGS__)
#define cudaStreamGetCaptureInfo_v2_ptsz(...) NVCC_SHIM_CALL(cudaStreamGetCaptureInfo_v2_ptsz, 3, __VA_ARGS__)
#endif
#endif

#if CUDART_VERSION >= 13000
#define cudaMemAdvise(...) NVCC_SHIM_CALL_BY_LAST(cudaMemAdvise, struct cudaMemLocation, __VA_ARGS__)
#define cudaGraphGetEdges(...) NVCC_SHIM_CALL(cudaGraphGetEdges, 4, __VA_ARGS__)
#define cudaGraphNodeGetDependencies(...) NVCC_SHIM_CALL(cudaGraphNodeGetDependencies, 3, __VA_ARGS__)
#define cudaGraphNodeGetDependentNodes(...) NVCC_SHIM_CALL(cudaGraphNodeGetDependentNodes, 3, __VA_ARGS__)
#define cudaGraphAddDependencies(...) NVCC_SHIM_CALL(cudaGraphAddDependencies, 4, __VA_ARGS__)
#define cudaGraphRemoveDependencies(...) NVCC_SHIM_CALL(cudaGraphRemoveDependencies, 4, __VA_ARGS__)
#define cudaGraphAddNode(...) NVCC_SHIM_CALL(cudaGraphAddNode, 5, __VA_ARGS__)

/* The toolkit has macros that give these names a suffix. */
#ifdef __CUDART_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemPrefetchAsync_ptsz(...) NVCC_SHIM_CALL(cudaMemPrefetchAsync_ptsz, 4, __VA_ARGS__)
#define cudaStreamUpdateCaptureDependencies_ptsz(...) \
  NVCC_SHIM_CALL(cudaStreamUpdateCaptureDependencies_ptsz, 4, __VA_ARGS__)
#define cudaMemcpyBatchAsync_ptsz(...) NVCC_SHIM_CALL(cudaMemcpyBatchAsync_ptsz, 9, __VA_ARGS__)
#define cudaMemcpy3DBatchAsync_ptsz(...) NVCC_SHIM_CALL(cudaMemcpy3DBatchAsync_ptsz, 5, __VA_ARGS__)
#define cudaStreamGetCaptureInfo_ptsz(...) NVCC_SHIM_CALL_3_OR_6(cudaStreamGetCaptureInfo_ptsz, __VA_ARGS__)
#else
#define cudaMemPrefetchAsync(...) NVCC_SHIM_CALL(cudaMemPrefetchAsync, 4, __VA_ARGS__)
#define cudaStreamUpdateCaptureDependencies(...) \
  NVCC_SHIM_CALL(cudaStreamUpdateCaptureDependencies, 4, __VA_ARGS__)
#define cudaMemcpyBatchAsync(...) NVCC_SHIM_CALL(cudaMemcpyBatchAsync, 9, __VA_ARGS__)
#define cudaMemcpy3DBatchAsync(...) NVCC_SHIM_CALL(cudaMemcpy3DBatchAsync, 5, __VA_ARGS__)
#define cudaStreamGetCaptureInfo(...) NVCC_SHIM_CALL_3_OR_6(cudaStreamGetCaptureInfo, __VA_ARGS__)
#endif

/* CUDA 12 had the new forms, and one old, under these names. */
#define cudaMemAdvise_v2 cudaMemAdvise
#define cudaMemPrefetchAsync_v2 cudaMemPrefetchAsync
#define cudaGraphGetEdges_v2 cudaGraphGetEdges
#define cudaGraphNodeGetDependencies_v2 cudaGraphNodeGetDependencies
#define cudaGraphNodeGetDependentNodes_v2 cudaGraphNodeGetDependentNodes
#define cudaGraphAddDependencies_v2 cudaGraphAddDependencies
#define cudaGraphRemoveDependencies_v2 cudaGraphRemoveDependencies
#define cudaGraphAddNode_v2 cudaGraphAddNode
#define cudaStreamUpdateCaptureDependencies_v2 cudaStreamUpdateCaptureDependencies
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo
#define cudaStreamGetCaptureInfo_v3 cudaStreamGetCaptureInfo
#endif
