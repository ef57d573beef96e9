#include <THC/THC.h>

#include "products.h"

extern THCState* state;  // which nothing defines

/// A copy on the GPU. All its work goes to THC's stream, and the host gets the result when it ends.
template <class T, class Host = float>
class OnDevice {
 public:
  explicit OnDevice(std::vector<Host>& host) : host_(host), staged_(host.begin(), host.end()) {
    data_ = static_cast<T*>(THCudaMalloc(state, staged_.size() * sizeof(T)));
    copy(data_, staged_.data());
  }
  ~OnDevice() {
    copy(staged_.data(), data_);
    THCudaCheck(cudaStreamSynchronize(THCState_getCurrentStream(state)));
    host_.assign(staged_.begin(), staged_.end());
    THCudaFree(state, data_);
  }
  operator T*() const { return data_; }

 private:
  void copy(T* to, T* from) {
    THCudaCheck(cudaMemcpyAsync(to, from, staged_.size() * sizeof(T), cudaMemcpyDefault,
                                THCState_getCurrentStream(state)));
  }

  std::vector<Host>& host_;
  std::vector<T> staged_;
  T* data_;
};

#define CHECK_GEMM(call)                                                                                    \
  check_gemm([](char ta, char tb, int m, int n, int k, float alpha, Values& a, int lda, Values& b, int ldb, \
                float beta, Values& c, int ldc) { call; })

#define CHECK_PRODUCTS(Letter, T)                                                                          \
  CHECK_GEMM(THCudaBlas_##Letter##gemm(state, ta, tb, m, n, k, alpha, OnDevice<T>(a), lda, OnDevice<T>(b), \
                                       ldb, beta, OnDevice<T>(c), ldc));                                   \
  CHECK_GEMM(THCudaBlas_##Letter##gemmStridedBatched(state, ta, tb, m, n, k, alpha, OnDevice<T>(a), lda,   \
                                                     kSize, OnDevice<T>(b), ldb, kSize, beta,              \
                                                     OnDevice<T>(c), ldc, kSize, 1))

#define CHECK_VECTORS(Letter, T)                                                                          \
  check_gemv([](char trans, int m, int n, T alpha, Values& a, int lda, Values& x, int incx, T beta,       \
                Values& y, int incy) {                                                                    \
    THCudaBlas_##Letter##gemv(state, trans, m, n, alpha, OnDevice<T>(a), lda, OnDevice<T>(x), incx, beta, \
                              OnDevice<T>(y), incy);                                                      \
  });                                                                                                     \
  check_ger_and_dot(                                                                                      \
      [](int m, int n, T alpha, Values& x, int incx, Values& y, int incy, Values& a, int lda) {           \
        THCudaBlas_##Letter##ger(state, m, n, alpha, OnDevice<T>(x), incx, OnDevice<T>(y), incy,          \
                                 OnDevice<T>(a), lda);                                                    \
      },                                                                                                  \
      [](int n, Values& x, int incx, Values& y, int incy) {                                               \
        return THCudaBlas_##Letter##dot(state, n, OnDevice<T>(x), incx, OnDevice<T>(y), incy);            \
      })

int main() {
  const c10::cuda::CUDAStream stream = c10::cuda::getStreamFromPool();
  c10::cuda::setCurrentCUDAStream(stream);
  EXPECT(THCState_getCurrentStream(state) == stream.stream());

  void* memory = THCudaMalloc(state, 1 << 20);
  EXPECT(c10::cuda::CUDACachingAllocator::getDeviceStats(0).allocated_bytes[0].current == 1 << 20);
  THCudaFree(at::globalContext().lazyInitCUDA(), memory);
  EXPECT(c10::cuda::CUDACachingAllocator::getDeviceStats(0).allocated_bytes[0].current == 0);

  CHECK_PRODUCTS(S, float);
  CHECK_PRODUCTS(D, double);
  CHECK_PRODUCTS(H, THHalf);
  CHECK_VECTORS(S, float);
  CHECK_VECTORS(D, double);
  check_gemm([](char ta, char tb, int m, int n, int k, float alpha, Values& a, int lda, Values& b, int ldb,
                float beta, Values& c, int ldc) {
    const OnDevice<float> on_a(a), on_b(b), on_c(c);
    std::vector<float*> addresses = {on_a, on_b, on_c};
    const OnDevice<float*, float*> lists(addresses);
    THCudaBlas_SgemmBatched(state, ta, tb, m, n, k, alpha, lists + 0, lda, lists + 1, ldb, beta, lists + 2,
                            ldc, 1);
  });

  cudaStream_t used = nullptr;
  THCublasCheck(cublasGetStream(at::cuda::getCurrentCUDABlasHandle(), &used));
  EXPECT(used == stream.stream());
  EXPECT(!error_of([] { THCublasCheck(CUBLAS_STATUS_INVALID_VALUE); }).empty());
  EXPECT(!error_of([] { THCudaCheck(cudaErrorInvalidValue); }).empty());
}
