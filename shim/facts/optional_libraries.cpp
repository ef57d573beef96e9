#include "facts/optional_libraries.hpp"

#include "base/error.hpp"

namespace shim::inline facts {
namespace {

constexpr Library kLibraries[] = {
    {"cublas", "libcublas-dev", 500, "cublas_v2.h cublas*.h nvblas.h", "cublas cublasLt nvblas"},
    {"cublas-static", "libcublas-static", 1000, "", "cublas_static cublasLt_static"},
    {"cudnn", "cudnn", 950, "cudnn.h cudnn_version.h", "cudnn"},
    {"cufft", "libcufft-dev", 170, "cufft.h cufftXt.h cufftw.h cudalibxt.h", "cufft cufftw"},
    {"cufft-static", "libcufft-static", 500, "", "cufft_static cufft_static_nocallback cufftw_static"},
    {"cufile", "libcufile-dev", 1, "cufile.h", "cufile cufile_rdma"},
    {"cuobjdump", "cuda-cuobjdump", 6, "", ""},
    {"cupti", "cuda-cupti-dev", 6, "cupti.h cupti_*.h", "cupti"},
    {"curand", "libcurand-dev", 45, "curand.h curand_*.h", "curand"},
    {"curand-static", "libcurand-static", 90, "", "curand_static"},
    {"cusolver", "libcusolver-dev", 850, "cusolverDn.h cusolver*.h", "cusolver cusolverMg"},
    {"cusolver-static", "libcusolver-static", 1000, "", "cusolver_static cusolver_lapack_static"},
    {"cusparse", "libcusparse-dev", 200, "cusparse.h cusparse_v2.h", "cusparse"},
    {"cusparse-static", "libcusparse-static", 400, "", "cusparse_static"},
    {"nccl", "nccl", 250, "nccl.h", "nccl"},
    {"npp", "libnpp-dev", 150, "npp.h npp*.h",
     "nppc npps nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc"},
    {"nvjitlink", "libnvjitlink-dev", 30, "nvJitLink.h", "nvJitLink"},
    {"nvjpeg", "libnvjpeg-dev", 3, "nvjpeg.h", "nvjpeg"},
    {"nvml", "cuda-nvml-dev", 1, "nvml.h", "nvidia-ml nvml"},
    {"nvrtc", "cuda-nvrtc-dev", 65, "nvrtc.h", "nvrtc nvrtc-builtins"},
    {"nvrtc-static", "cuda-nvrtc-static", 120, "", "nvrtc_static nvrtc-builtins_static"},
};

}  // namespace

std::span<const Library> optional_libraries() { return kLibraries; }

const Library& library_named(std::string_view name) {
  const Library* found = std::ranges::find(kLibraries, name, &Library::name);
  if (found != std::end(kLibraries)) return *found;
  throw Error(cat("there is no library called '", name, "'; choose from ",
                  join(kLibraries, " ", [](const Library& library) { return library.name; })));
}

const Library* library_linked_as(const std::string& name) {
  const Library* found = std::ranges::find_if(
      kLibraries, [&name](const Library& library) { return contains(split(library.links, " "), name); });
  return found != std::end(kLibraries) ? found : nullptr;
}

}  // namespace shim::inline facts
