# Extensions that were written for an older PyTorch.
#
# A failed attempt can take minutes. So the cures that only add what is missing need each other, and come together.
version: 1

cures:
  # It stands first, so that it sees the project's own standard.
  - name: torch-strides
    summary: "`zeros_like`, `clone`, `to` and their kin in an extension for PyTorch 1.4 or earlier"
    when:
      torch: ">=2.2"
      language: c++
      # Each ended with PyTorch 1.4. Later code may count on strides that are kept.
      any: [{standard: ["*++0x", "*++11"]}, {source: ["AT_CHECK(", "THCState_getCurrentStream("]}]
    note: "this PyTorch gives a new tensor the strides of its model; making it contiguous"
    details: >
      It has no symptom, and comes with `torch-names`. One file that has it is enough for the whole module. A call
      that names a memory format gets that.
    after:
      legacy_torch_strides.h: [ATen/core/TensorBody.h]
    port: |
      - auto buffer = at::zeros_like(x);
      + auto buffer = at::zeros_like(x, at::MemoryFormat::Contiguous);

  - name: torch-cxx17
    summary: "Headers of PyTorch whose release is not known, and that refuse C++14"
    when: {language: c++}
    tried_if: {not: {torch: ">=2.1"}}
    messages: ["C++17 or later compatible compiler is required to use", "You need C++17 to compile PyTorch"]
    example: "#error C++17 or later compatible compiler is required to use PyTorch."
    note: "this PyTorch needs C++17; raising -std for the files that include it"
    least_standard: 17
    needs: [torch-names]
    port: |
      - extra_compile_args = ["-std=c++14"]
      + extra_compile_args = []

  - name: torch-cxx20
    summary: "Headers of PyTorch whose release is not known, and that refuse C++17"
    when: {language: c++}
    tried_if: {not: {torch: ">=2.13"}}
    messages: ["C++20 or later compatible compiler is required to use"]
    example: "#error C++20 or later compatible compiler is required to use ATen."
    note: "this PyTorch needs C++20; raising -std for the files that include it"
    least_standard: 20
    needs: [torch-names]
    port: |
      - extra_compile_args = ["-std=c++17"]
      + extra_compile_args = []

  - name: torch-standard-17
    summary: "An extension that asks for C++14, with PyTorch 2.1 to 2.12"
    when:
      torch: ">=2.1 <2.13"
      language: c++
      any: [{standard: ["*++0x", "*++11", "*++1y", "*++14"]}, {standard: none, gcc: "<11"}, {standard: none, clang: "<16"}]
    # Only the largest headers check the standard.
    messages: &errors-in-headers
      ["or later compatible compiler is required to use", "include/c10/*error", "include/torch/headeronly/*error"]
    example: "include/c10/util/StringUtil.h:54:10: error: 'string_view' in namespace 'std' does not name a type"
    note: "this PyTorch needs C++17; raising -std for the files that include it"
    least_standard: 17
    spreads: true
    needs: [torch-names]
    port: |
      - CXXFLAGS = -std=c++11
      + CXXFLAGS = -std=c++17

  - name: torch-standard-20
    summary: "An extension that asks for C++17, with PyTorch 2.13 or later"
    when: {torch: ">=2.13", language: c++, not: {standard: "*++2*"}}
    messages: *errors-in-headers
    example: "include/c10/core/DispatchKeySet.h:445:38: error: 'bit_width' is not a member of 'std'"
    note: "this PyTorch needs C++20; raising -std for the files that include it"
    least_standard: 20
    spreads: true
    needs: [torch-names]
    port: |
      - CXXFLAGS = -std=c++17
      + CXXFLAGS = -std=c++20

  - name: torch-dispatch
    summary: "`AT_DISPATCH_*` on a tensor's `type()`, and `AT_DISPATCH_ALL_TYPES_AND_HALF`"
    when: &torch {torch: ">=1.11", language: c++}
    mentions: [AT_DISPATCH_ALL_TYPES_AND_HALF, AT_DISPATCH_ALL_TYPES_AND_HALF_AND_COMPLEX]
    messages: ["conver*DeprecatedTypeProperties*ScalarType"]
    example: "cannot convert 'const at::DeprecatedTypeProperties' to 'c10::ScalarType'"
    note: "this PyTorch has lost a way to dispatch on a tensor's type; restoring that"
    spreads: true
    needs: [torch-names]
    after:
      legacy_torch_dispatch.h: [ATen/Dispatch.h]
    port: |
      - AT_DISPATCH_FLOATING_TYPES(x.type(), "name", [&] {
      + AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "name", [&] {

  - name: torch-names
    summary: "`AT_CHECK`, other macros that PyTorch has renamed, and headers that it has moved"
    when: *torch
    mentions: [AT_CHECK, AT_WARN, AT_INDEX_ERROR, AT_CPP14_CONSTEXPR, C10_HOST_CONSTEXPR, C10_FALLTHROUGH, C10_NORETURN,
               C10_IS_TRIVIALLY_COPYABLE]
    missing: [ATen/CUDAGeneratorImpl.h, ATen/Error.h, ATen/Half.h, ATen/cuda/CUDAGuard.h, ATen/cuda/CUDAStream.h]
    example: "error: 'AT_CHECK' was not declared in this scope"
    note: "PyTorch no longer has {}; restoring that"
    spreads: true
    needs: [torch-dispatch, torch-th, torch-strides, torch-default-stream, torch-standard-17, torch-standard-20]
    after:
      legacy_torch_macros.h: [c10/util/Exception.h]
    port: |
      - AT_CHECK(x.is_cuda(), "x must be on a GPU");
      + TORCH_CHECK(x.is_cuda(), "x must be on a GPU");

  - name: torch-default-stream
    summary: "Kernels and copies on the default stream, in an extension that runs on a `torch.cuda.Stream`"
    when: *torch
    note: "PyTorch's streams do not wait for the default stream; keeping the extension's work in order with them"
    details: >
      It has no symptom, and comes with `torch-names`. One file that has it is enough for the whole module.
    after:
      legacy_default_stream.h: [ATen/core/TensorBody.h]
    port: |
      - kernel<<<blocks, threads>>>(x);
      + kernel<<<blocks, threads, 0, at::cuda::getCurrentCUDAStream()>>>(x);

  - name: torch-th
    summary: "TH and THC: their state, allocator, streams, checks, BLAS and `THCNumerics`"
    when: *torch
    names: [THCState]
    missing: [TH/TH.h, TH/THBlas.h, TH/THGeneral.h, TH/THHalf.h, THC/THC.h, THC/THCBlas.h, THC/THCCachingAllocator.h,
              THC/THCGeneral.h, THC/THCNumerics.cuh, THC/THCThrustAllocator.cuh]
    example: "fatal error: THC/THC.h: No such file or directory"
    note: "PyTorch no longer has {}; restoring that on top of c10"
    details: >
      Memory comes from PyTorch's caching allocator, and work goes to its current stream. TH's own tensors are not
      restored.
    spreads: true
    needs: [torch-names]
    after:
      legacy_thc_state.h: [ATen/Context.h]
    port: |
      - #include <THC/THC.h>
      - void* mask = THCudaMalloc(state, THCCeilDiv(n, 64) * 8);
      - THCudaCheck(cudaMemsetAsync(mask, 0, 8, THCState_getCurrentStream(state)));
      + #include <ATen/ceil_div.h>
      + #include <c10/cuda/CUDACachingAllocator.h>
      + void* mask = c10::cuda::CUDACachingAllocator::raw_alloc(at::ceil_div(n, 64) * 8);
      + C10_CUDA_CHECK(cudaMemsetAsync(mask, 0, 8, c10::cuda::getCurrentCUDAStream()));

  - name: torch-th-includes
    summary: "THC or ATen in a file that got them through `THCAtomics.cuh`, `THCDeviceUtils.cuh` or `CUDAApplyUtils.cuh`"
    when: *torch
    per_file: true  # a half-ported file has a THCCeilDiv of its own
    names: [THCCeilDiv, THCRoundUp, THCudaCheck, THCudaCheckWarn, THCudaMalloc, THCudaFree, THCublasCheck, THError, THArgCheck,
            THAssert, "THCState_getCurrentStream*", "THCudaBlas_[SDH]*", Context::getTHCState, at::Tensor, at::empty,
            at::empty_like, at::zeros, at::zeros_like, at::cuda, cuda::getCurrentCUDAStream, "AT_DISPATCH_FLOATING_TYPES*"]
    messages: ["no arguments to 'THC*' that depend", "void*to*THCState"]
    example: 'error: identifier "THCCeilDiv" is undefined'
    note: "PyTorch's headers no longer bring {} along; including it"
    needs: [torch-names]
    after:
      legacy_torch_includes.h:
        [THC/THCAtomics.cuh, THC/THCDeviceUtils.cuh, ATen/cuda/CUDAApplyUtils.cuh, ATen/cuda/CUDAContext.h]
    port: |
      - const int blocks = THCCeilDiv(n, 512);
      + #include <ATen/ceil_div.h>
      + const int blocks = at::ceil_div(n, 512);

  - name: torch-std-names
    summary: "`c10::variant`, `c10::string_view` and other forerunners of the standard library's"
    when: {torch: ">=2.2", language: c++}
    names: [c10::bad_variant_access, c10::get, c10::get_if, c10::holds_alternative, c10::in_place, c10::in_place_t,
            c10::invoke_result, c10::invoke_result_t, c10::monostate, c10::string_view, c10::variant, c10::visit]
    missing: [c10/util/variant.h, c10/util/in_place.h]
    example: "error: 'string_view' is not a member of 'c10'"
    note: "PyTorch no longer has {}; taking the standard library's"
    needs: [torch-names]
    after:
      legacy_torch_std.h: [c10/macros/Macros.h]
    port: |
      - void reduce(at::Tensor x, c10::string_view how);
      + void reduce(at::Tensor x, std::string_view how);

  - name: torch-is-variable
    summary: "A tensor's `is_variable()`"
    when: *torch
    per_file: true
    names: [Tensor::is_variable]
    example: 'class "at::Tensor" has no member "is_variable"'
    note: "PyTorch no longer has is_variable(); every tensor is one"
    needs: [torch-names]
    after:
      legacy_is_variable.h: [ATen/core/TensorBody.h]
    port: |
      - TORCH_CHECK(x.is_variable());

  - name: torch-libraries
    summary: "`-lcaffe2` and `-lcaffe2_gpu`"
    when: {word: ["-ltorch*", "-lc10"]}
    missing: [-lcaffe2, -lcaffe2_gpu]
    example: "cannot find -lcaffe2_gpu"
    note: "PyTorch has renamed the library of {}"
    libraries: {caffe2: [torch_cpu], caffe2_gpu: [torch_cuda, c10_cuda]}
    port: |
      - LIBS = -lc10 -lcaffe2 -lcaffe2_gpu
      + LIBS = -lc10 -lc10_cuda -ltorch_cpu -ltorch_cuda

  - name: torch-python
    summary: "A `setup.py` that asks for a GPU where there is none, or for PyTorch in an isolated build"
    when: {file: setup.py}  # no compile: `run` gives these files to Python
    note: "showing the build script a GPU and the installed PyTorch"
    details: It needs no failure, and is in force unless `compat` is `off`. See [PyTorch extensions](pytorch.md).
    port: |
      - if torch.cuda.is_available():
      + if CUDA_HOME is not None:

advice:
  - topic: Removed for good
    when: *torch
    names: ["TH*Tensor*", "TH*Storage*", "TH*Vector_*", "TH_TENSOR_*", "TH*_REAL_IS_*", "TH*_GENERIC_FILE", "THCTypeIdx*",
            "TH*Generate*Types", "TH_CONVERT_*"]
    missing: ["TH/THTensor*", "TH/THStorage*", TH/THVector.h, "TH*/TH*Generate*", "THC/THCTensor*", "THC/THCStorage*"]
    example: "error: 'THCudaTensor' was not declared in this scope"
    cause: "{} belongs to TH's own tensors, which PyTorch 1.11 removed"
    step: "take an `at::Tensor`, use its `data_ptr<T>()`, `size(i)` and operators, and bind it with `torch/extension.h`"

  - topic: Removed for good
    when: *torch
    names: ["cuda::CUDA_tensor_apply[34]", "at::CPU_tensor_apply*"]
    missing: ["THC/THCDeviceTensor*", THC/THCApply.cuh, "THC/THCReduce*", "THC/THCS*Utils.cuh"]
    example: "fatal error: THC/THCDeviceTensor.cuh: No such file or directory"
    cause: "PyTorch has removed {}, a helper for kernels"
    step: "index with `packed_accessor32<T, N>()`, loop with `at::TensorIterator`, and reduce, scan or sort with CUB"

  - topic: Removed for good
    when: *torch
    names: [at::CPUGenerator, at::CUDAGenerator, "THCRandom_*"]
    missing: [ATen/CPUGenerator.h, ATen/CUDAGenerator.h]
    example: "fatal error: ATen/CUDAGenerator.h: No such file or directory"
    cause: "PyTorch has replaced {}, and now passes generators by value"
    step: "use `at::get_generator_or_default<at::CUDAGeneratorImpl>` and its `philox_cuda_state`"

  - topic: Removed for good
    when: *torch
    names: ["TH*Lapack*", "TH*Blas_*", at::eig, at::symeig, at::lstsq, at::solve, at::qr, at::cholesky, at::matrix_rank,
            Tensor::eig, Tensor::symeig, Tensor::lstsq, Tensor::solve, Tensor::qr, Tensor::cholesky]
    unless: ["THCudaBlas_[SDH]*"]
    missing: [TH/THLapack.h]
    example: "error: 'symeig' is not a member of 'at'"
    cause: "PyTorch has removed {}"
    step: "use `at::matmul` or the function of `at::linalg_*`, and check the order of its arguments and results"

  - topic: Removed for good
    when: *torch
    names: [at::fft, at::ifft, at::rfft, at::irfft, Tensor::fft, Tensor::ifft, Tensor::rfft, Tensor::irfft]
    example: "error: 'rfft' is not a member of 'at'"
    cause: "PyTorch 1.8 removed {}, which took pairs of real numbers"
    step: "use `at::fft_fftn` or its kin, with `at::view_as_complex` and `at::view_as_real`"

  - topic: Removed for good
    when: *torch
    names: ["TH[A-Z_]*[a-z]*", "TH_*", "THC_*", THQINT8, THQINT32, THQUINT8, THQUANTIZED]
    unless: ["TH*Tensor*", "TH*Lapack*", "TH*Blas_*"]
    missing: ["TH/*", "THC/*", "THCUNN/*"]
    example: "fatal error: THCUNN/SharedMem.cuh: No such file or directory"
    cause: "{} went with TH and THC in PyTorch 1.11, and is not among the parts that the shim restores"
    step: "delete it if nothing uses it, or else take its successor from `c10/cuda` or `ATen/cuda`"

  - topic: Projects and toolkits
    when: {torch: ">=1.11", not: {phase: link}}
    names: ["at::*", "c10::*", "torch::*", "cuda::ApplyOp*", "cuda::kernelPointwise*", "CUDACachingAllocator::*", "Tensor::*",
            "TensorOptions::*", "Storage::*", "Context::*", "CUDAStream::*", "AT_*", "C10_*", "TORCH_*_API"]
    missing: ["ATen/*", "c10/*"]
    example: "error: 'prod_intlist' is not a member of 'at'"
    cause: "this release of PyTorch lacks {}, or has it in a header that the file does not include"
    step: "search PyTorch's `include` directory for it, or install the release that the project names"
