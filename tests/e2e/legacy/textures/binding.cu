// When a binding holds, and for whom: offsets, sizes, streams, graphs, threads, devices and resets.
#include <thread>

#include "../gpu_check.h"

texture<float> numbers;
texture<float, 2> rows;

__global__ void fetch(float* out, int index, long long delay) {
  for (const long long start = clock64(); clock64() - start < delay;) {
  }
  *out = tex1Dfetch(numbers, index);
}

__global__ void fetch_row(float* out, float x, float y) { *out = tex2D(rows, x, y); }

float fetched(int index) {
  Buffer<float> out(1);
  fetch<<<1, 1>>>(out.data, index, 0);
  return out.read()[0];
}

void check_offsets_and_sizes() {
  Buffer<float> data(counting(1024, 1));
  size_t offset = 1, again = 1;
  SUCCEEDS(cudaBindTexture(&offset, numbers, data.data + 131, 8 * sizeof(float)));
  SUCCEEDS(cudaGetTextureAlignmentOffset(&again, numbers));
  CHECK(offset == 3 * sizeof(float) && again == offset);
  CHECK(fetched(3) == 132 && fetched(10) == 139 && fetched(11) == 0 && fetched(-1) == 0);

  CHECK(cudaBindTexture(0, numbers, data.data + 131) == cudaErrorInvalidValue);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);

  SUCCEEDS(cudaBindTexture(&offset, &numbers, data.data, &numbers.channelDesc));
  CHECK(offset == 0 && fetched(1023) == 1024 && fetched(1024) == 0);
  SUCCEEDS(cudaUnbindTexture(&numbers));
  CHECK(cudaGetTextureAlignmentOffset(&offset, &numbers) == cudaErrorInvalidTextureBinding);
  CHECK(cudaGetLastError() != cudaSuccess);
}

void check_pitched_memory_and_other_launches() {
  Buffer<float> data(counting(512)), out(6);
  SUCCEEDS(cudaBindTexture2D(0, rows, data.data, 8, 4, 128 * sizeof(float)));
  fetch_row<<<1, 1>>>(out.data, 100, 2);
  SUCCEEDS(cudaBindTexture2D(0, rows, data.data, rows.channelDesc, 8, 4, 64 * sizeof(float)));
  fetch_row<<<1, 1>>>(out.data + 1, 3, 2);

  float *result = out.data + 2, x = 3, y = 2.5f;
  void* arguments[] = {&result, &x, &y};
  rows.filterMode = cudaFilterModeLinear;
  SUCCEEDS(cudaLaunchKernel((const void*)fetch_row, dim3(1), dim3(1), arguments, 0, 0));
  ++result;
  rows.filterMode = cudaFilterModePoint;
  SUCCEEDS(::cudaLaunchCooperativeKernel((const void*)fetch_row, dim3(1), dim3(1), arguments));
  const cudaLaunchConfig_t config = {dim3(1), dim3(1)};
  ++result;
  rows.filterMode = cudaFilterModeLinear;
  SUCCEEDS(cudaLaunchKernelExC(&config, (const void*)fetch_row, arguments));
  rows.filterMode = cudaFilterModePoint;
  SUCCEEDS(cudaLaunchKernelEx(&config, fetch_row, result + 1, x, y));
  CHECK(out.holds({263, 131, 130.5f, 131, 130.5f, 131}));
}

// Each kernel is still waiting, in a stream that synchronises with no other, when the next binding is made.
void check_launch_order() {
  const int launches = 64;
  Buffer<float> data(counting(128 * launches)), out(launches);
  cudaStream_t streams[4];
  for (cudaStream_t& stream : streams) SUCCEEDS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  SUCCEEDS(cudaDeviceSynchronize());
  Floats expected;
  for (int i = 0; i < launches; ++i) {
    SUCCEEDS(cudaBindTexture(0, numbers, data.data + 128 * i));
    fetch<<<1, 1, 0, streams[i % 4]>>>(out.data + i, 1, i < 4 ? 400000000 : 0);
    SUCCEEDS(cudaUnbindTexture(numbers));
    expected.push_back(128 * i + 1);
  }
  CHECK(cudaStreamQuery(streams[0]) == cudaErrorNotReady);
  CHECK(out.holds(expected));
}

// The driver may refuse to capture a kernel that has references, but must not mix up its bindings.
void check_graph() {
  Buffer<float> first(Floats{1}), second(Floats{2}), out(2);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  SUCCEEDS(cudaStreamCreate(&stream));
  SUCCEEDS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  SUCCEEDS(cudaBindTexture(0, numbers, first.data));
  fetch<<<1, 1, 0, stream>>>(out.data, 0, 0);
  SUCCEEDS(cudaBindTexture(0, numbers, second.data));
  fetch<<<1, 1, 0, stream>>>(out.data + 1, 0, 0);
  if (cudaStreamEndCapture(stream, &graph) != cudaSuccess) return CHECK(cudaGetLastError() != cudaSuccess);
  SUCCEEDS(cudaGraphInstantiateWithFlags(&ready, graph, 0));
  SUCCEEDS(cudaGraphLaunch(ready, stream));
  CHECK(out.holds({1, 2}));
}

void check_threads_and_devices() {
  int devices = 0;
  SUCCEEDS(cudaGetDeviceCount(&devices));
  for (int device = 0; device < devices; ++device) {
    std::thread([device] {
      SUCCEEDS(cudaSetDevice(device));
      SUCCEEDS(cudaBindTexture(0, numbers, Buffer<float>(counting(1, 70 + device)).data));
    }).join();
  }
  for (int device = devices; device--;) {
    SUCCEEDS(cudaSetDevice(device));
    CHECK(fetched(0) == 70 + device);
  }
}

void check_reset() {
  size_t offset;
  SUCCEEDS(cudaDeviceReset());
  CHECK(cudaGetTextureAlignmentOffset(&offset, numbers) == cudaErrorInvalidTextureBinding);
  CHECK(cudaGetLastError() != cudaSuccess);
  rows.normalized = true;
  SUCCEEDS(cudaBindTexture(0, numbers, Buffer<float>(Floats{8}).data));
  CHECK(fetched(0) == 8);
}

int main() {
  check_offsets_and_sizes();
  check_pitched_memory_and_other_launches();
  check_launch_order();
  check_graph();
  check_threads_and_devices();
  check_reset();
  return finish();
}
