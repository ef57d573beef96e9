# The runtime, the driver and the device functions.
version: 1

cures:
  - name: device-properties
    summary: "`clockRate`, `memoryClockRate`, `computeMode` and five more fields of `cudaDeviceProp`"
    when: {cuda: ">=13"}
    names:
      - cudaDeviceProp::clockRate
      - cudaDeviceProp::memoryClockRate
      - cudaDeviceProp::computeMode
      - cudaDeviceProp::deviceOverlap
      - cudaDeviceProp::kernelExecTimeoutEnabled
      - cudaDeviceProp::maxTexture1DLinear
      - cudaDeviceProp::singleToDoublePrecisionPerfRatio
      - cudaDeviceProp::cooperativeMultiDeviceLaunch
    example: 'class "cudaDeviceProp" has no member "clockRate"'
    last_in: "12.9"
    by_default:  # a shared library must fill the fields for its callers
      written_for: "<13"
      word: [-shared, --shared]
      any: [{role: link}, {source: cudaGetDeviceProperties}]
    note: "CUDA 13 removed {}; asking cudaDeviceGetAttribute"
    include: [legacy_properties_first.h]
    before:
      legacy_properties_first.h: [cuda_runtime.h]
      legacy_property_fields.h: [crt/host_runtime.h]  # nvcc's host compile reads the struct anew
    after:
      legacy_properties.h: &runtime
        [cuda_runtime.h, cuda_runtime_api.h, cuda_gl_interop.h, cuda_egl_interop.h, cuda_vdpau_interop.h,
         channel_descriptor.h, vector_functions.h]
    link:
      source: wrap_properties.c
      for: cudaGetDeviceProperties
      flags: [--wrap=cudaGetDeviceProperties]
      marker: nvcc_shim_run_must_link_readers_of_cudaDeviceProp
      warning: "in a cudaDeviceProp that comes from {}, clockRate and the other removed fields are zero; if one does, build that library with compat=device-properties, or call cudaDeviceGetAttribute"
    details: |
      The fields are plain `int`s in the struct's reserved space, so its size stays. `cudaGetDeviceProperties` fills
      them, also in a file that needed no cure: a link through the shim sees that an object reads them, and wraps the call.

      A link fails if a file reads the fields, and an uncured shared library could hand it a struct. NVIDIA's libraries
      and OpenCV's hand out none, and PyTorch's count only where they are asked for one. Listing the cure says that no
      struct comes from such a library, and makes the failure a warning. A link that does not come through the shim
      fails if some file reads the fields and never fills a struct itself.
    port: |
      - int kilohertz = properties.clockRate;
      + int kilohertz;
      + cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, device);

  - name: pointer-attributes
    summary: "`memoryType` and `isManaged` of `cudaPointerAttributes`"
    when: {language: c++}
    names: [cudaPointerAttributes::memoryType, cudaPointerAttributes::isManaged]
    per_file: true
    example: 'class "cudaPointerAttributes" has no member "memoryType"'
    last_in: "10.2"
    note: "CUDA 11 removed {}; answering as CUDA 10 did"
    after:
      legacy_pointer_attributes.h: *runtime
    details: As before CUDA 11, asking about memory that the runtime does not know gives `cudaErrorInvalidValue`.
    port: |
      - bool on_gpu = cudaPointerGetAttributes(&a, p) == cudaSuccess && a.memoryType == cudaMemoryTypeDevice;
      + cudaPointerGetAttributes(&a, p);
      + bool on_gpu = a.type == cudaMemoryTypeDevice || a.type == cudaMemoryTypeManaged;

  - name: thread-functions
    summary: "`cudaThreadSynchronize` and the other `cudaThread` functions"
    when: {cuda: ">=13"}
    names: [cudaThreadSynchronize, cudaThreadExit, "cudaThread[GS]etLimit", "cudaThread[GS]etCacheConfig"]
    example: 'identifier "cudaThreadSynchronize" is undefined'
    last_in: "12.9"
    note: "CUDA 13 removed {}; calling the cudaDevice twin"
    include: [legacy_threads.h]
    link: {source: thread_symbols.c, for: cudaThread}
    details: C lets a file call them undeclared. Then the link fails, and gets the six functions.
    port: |
      - cudaThreadSynchronize();
      + cudaDeviceSynchronize();
      - cudaThreadExit();
      + cudaDeviceReset();

  - name: new-arguments
    summary: "Calls that gained or lost an argument: `cuCtxCreate`, prefetch and advice, graphs, batched copies"
    when: {cuda: ">=12"}
    mentions:
      - cuCtxCreate
      - cuCtxCreate_v?
      - cuGetProcAddress*
      - cudaGetDriverEntryPoint
      - cu*MemAdvise
      - cu*MemAdvise_v2
      - cu*MemPrefetchAsync*
      - cu*MemcpyBatchAsync*
      - cu*Memcpy3DBatchAsync*
      - cu*GraphAddDependencies*
      - cu*GraphRemoveDependencies*
      - cu*GraphAddNode*
      - cu*GraphGetEdges*
      - cu*GraphNodeGetDepend*
      - cu*GraphExecUpdate
      - cuGraphExecUpdate_v2
      - cu*GraphInstantiate
      - cuGraphInstantiate_v2
      - cuGraphInstantiateWithFlags
      - cu*StreamGetCaptureInfo*
      - cu*StreamUpdateCaptureDependencies*
      - cudaMemLocation
      - CUmemLocation
      - CUctxCreateParams
      - cudaGraphEdgeData
      - CUgraphEdgeData
      - cudaGraphExecUpdateResultInfo
      - CUgraphExecUpdateResultInfo
    example: "too few arguments to function 'cuCtxCreate_v4'"
    last_in: "12.9"
    note: "the arguments have changed around {}; taking the old ones too"
    after:
      legacy_runtime_calls.h: *runtime
      legacy_driver_calls.h: &driver [cuda.h, cudaEGL.h]
    details: |
      Old and new calls may stand in one file. A function's address and type stay the toolkit's. No edge of a graph
      gets data, and the log of a failed instantiation is empty, as with CUDA 12's own overload.
    port: |
      - cuCtxCreate(&context, flags, device);
      + cuCtxCreate(&context, NULL, flags, device);
      - cudaMemPrefetchAsync(data, size, device, stream);
      + cudaMemPrefetchAsync(data, size, {cudaMemLocationTypeDevice, device}, 0, stream);
      - cudaGraphGetEdges(graph, from, to, &count);
      + cudaGraphGetEdges(graph, from, to, NULL, &count);

  - name: renamed-names
    summary: "Constants and functions of the runtime, the driver and cuSPARSE that live on under other names"
    when: {cuda: ">=12"}
    names:
      - cudaTextureDesc_v2
      - cudaCreateTextureObject_v2
      - cudaGetTextureObjectTextureDesc_v2
      - cudaGetDeviceProperties_v2
      - cudaEventElapsedTime_v2
      - cudaSignalExternalSemaphoresAsync_v2
      - cudaWaitExternalSemaphoresAsync_v2
      - cudaDevAttrMaxTimelineSemaphoreInteropSupported
      - cudaDevAttrCooperativeMultiDeviceLaunch
      - cudaSetDoubleForDevice
      - cudaSetDoubleForHost
      - CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_MEM_OPS
      - CU_DEVICE_ATTRIBUTE_CAN_USE_*_V2
      - "CU_TARGET_COMPUTE_1[0-3]"
      - "CU_TARGET_COMPUTE_2[01]"
      - CU_TARGET_COMPUTE_101*
      - CU_COMPUTEMODE_EXCLUSIVE
      - "CUSPARSE_M[VM]_ALG_DEFAULT"
      - CUSPARSE_COOMV_ALG
      - "CUSPARSE_CSRMV_ALG[12]"
      - "CUSPARSE_COOMM_ALG[123]"
      - CUSPARSE_CSRMM_ALG1
      - CUSPARSE_CSR2CSC_ALG2
    example: 'identifier "CUSPARSE_MV_ALG_DEFAULT" is undefined'
    note: "this toolkit has no {}; restoring the name"
    after:
      legacy_runtime_names.h: *runtime
      legacy_driver_names.h: *driver
      legacy_sparse_names.h: [cusparse.h, cusparse_v2.h, cusolverSp.h]
    port: |
      - cusparseSpMV(..., CUSPARSE_MV_ALG_DEFAULT, buffer);
      + cusparseSpMV(..., CUSPARSE_SPMV_ALG_DEFAULT, buffer);

  - name: driver-typedefs
    summary: "`PFN_cuMemAlloc` and the other pointer types without a version"
    when: {cuda: ">=13"}
    names: ["PFN_cu*"]
    example: 'identifier "PFN_cuTensorMapEncodeTiled" is undefined'
    last_in: "12.9"
    note: "CUDA 13 removed {}; restoring the type"
    after:
      legacy_typedefs.h: [cudaTypedefs.h]
    details: Only for functions whose arguments have never changed since CUDA 11.8.
    port: |
      - PFN_cuTensorMapEncodeTiled encode;
      + PFN_cuTensorMapEncodeTiled_v12000 encode;

  - name: device-functions
    summary: "`mul24`, `saturate`, `int_as_float`, `float2int` and the other device functions without underscores"
    when: {cuda: ">=12", language: cuda}
    names: [mulhi, mul64hi, mul24, umul24, saturate, float_as_int, float_as_uint, int_as_float, uint_as_float,
            float2int, float2uint, int2float, uint2float, syncthreads]
    example: 'identifier "int_as_float" is undefined'
    last_in: "11.8"
    note: "CUDA 12 removed {}; calling the intrinsic"
    after:
      legacy_device_functions.cuh: [cuda_runtime.h]
    port: |
      - saturate(int_as_float(bits))
      + __saturatef(__int_as_float(bits))

  - name: half-header
    summary: "`half` and its kin, which came along with Thrust, CUB and the libraries"
    when: {language: c++}
    names: &half-types [half, __half, half2, __half2, __nv_bfloat16, __nv_bfloat162]
    guess: true
    example: 'identifier "__half" is undefined'
    note: "other headers no longer bring {}; including cuda_fp16.h and cuda_bf16.h"
    include: [legacy_half_types.h]
    port: |
      + #include <cuda_fp16.h>

  - name: own-half
    summary: "A project's own type `half` or `half2`, where the toolkit's headers now bring theirs"
    when: {language: c++}
    messages:
      - "'half' has already been de"
      - "'half2' has already been de"
      - "invalid redeclaration of type name 'half"
      - "conflicting declaration 'typedef * half'"
      - "conflicting declaration 'typedef * half2'"
      - "using typedef-name 'half' after"
      - "'half' is ambiguous"
    per_file: true
    example: 'type "half" has already been defined'
    note: "the toolkit has a type half too; leaving it only the name __half"
    define: [CUDA_NO_HALF]
    port: |
      + CPPFLAGS += -DCUDA_NO_HALF

  - name: half-bits
    summary: "`__float2half_rn` and `__half2float` on an `unsigned short`, with no header"
    when: {language: cuda}
    names: [__float2half_rn, __half2float]
    unless: *half-types
    per_file: true
    example: 'identifier "__float2half_rn" is undefined'
    last_in: "8.0"
    shows_lock_step: true
    note: "CUDA 9 removed the built-in {}; restoring what works on the bits of a half"
    after:
      legacy_half_bits.cuh: [cuda_runtime.h]
    port: |
      + #include <cuda_fp16.h>
      - unsigned short bits = __float2half_rn(x);
      + unsigned short bits = __half_as_ushort(__float2half_rn(x));

  - name: device-synchronize
    summary: "`cudaDeviceSynchronize` in a kernel, for targets below 9.0"
    when: {cuda: ">=12", language: cuda}
    tried_if: {targets: "<9"}
    messages: &kernel-waits
      - "calling a __host__ function('cudaDeviceSynchronize"
      - "identifier 'cudaDeviceSynchronize' is undefined in device code"
    example: 'identifier "cudaDeviceSynchronize" is undefined in device code'
    last_in: "11.8"
    whole_link: {source: "<<<"}
    note: "a kernel calls cudaDeviceSynchronize; using the old dynamic parallelism, which GPUs from 9.0 on cannot load"
    define: [CUDA_FORCE_CDP1_IF_SUPPORTED]
    rules:
      - add: [-Wno-deprecated-declarations]
    details: |
      The old and the new dynamic parallelism cannot meet in one chain of launches, which then fails with
      `cudaErrorCdpVersionMismatch`. So every CUDA file of the link that launches a kernel gets the cure.
    port: |2
        child<<<blocks, threads>>>(data);
      - cudaDeviceSynchronize();
      - finish(data);
      + finish_kernel<<<1, 1, 0, cudaStreamTailLaunch>>>(data);

  - name: experimental-groups
    summary: "`cooperative_groups::experimental`, with its tiles of more than a warp"
    when: {cuda: ">=12", language: cuda}
    mentions: [experimental::block_tile_memory, experimental::this_thread_block, experimental::tiled_partition,
               experimental::thread_block_tile]
    example: "error: 'cg::experimental::block_tile_memory' has not been declared"
    last_in: "11.8"
    note: "CUDA 12 moved {} out of that namespace; restoring it"
    after:
      legacy_groups.cuh: [cooperative_groups.h]
    port: |
      - __shared__ cg::experimental::block_tile_memory<sizeof(T), 256> scratch;
      - auto block = cg::experimental::this_thread_block(scratch);
      + __shared__ cg::block_tile_memory<256> scratch;
      + auto block = cg::this_thread_block(scratch);

  - name: kernel-linkage
    summary: "A kernel template that several files share, and the kernels and device variables that a shared library exports"
    when: {cuda: ">=13"}
    by_default: {written_for: "<13", compiler: nvcc, language: cuda}
    last_in: "12.9"
    tried_if: {any: [{compiler: nvcc}, {word: "*cudart*"}]}
    messages: ["hidden symbol '_Z", "hidden symbol '*)'", "undefined hidden symbol: *("]
    example: "hidden symbol `_Z6kernelPf' isn't defined"
    note: "CUDA 13 hides kernels, and keeps a template's launch to its own file; linking them as before"
    rules:
      - when: {language: cuda, lacks: -static-global-template-stub}
        add: [-static-global-template-stub=false]
      - when: {language: cuda, lacks: -device-entity-has-hidden-visibility}
        add: [-device-entity-has-hidden-visibility=false]
    port: |
      + NVCCFLAGS += -static-global-template-stub=false -device-entity-has-hidden-visibility=false

  - name: wide-vectors
    summary: "`double4`, `long4` and their kin where deprecations are errors"
    when: {cuda: ">=13"}
    messages: ["use {}_16a or"]
    example: '''double4'' is deprecated: use double4_16a or double4_32a'
    note: "CUDA 13 deprecates {}; keeping it, with its alignment of 16"
    define: [__NV_NO_VECTOR_DEPRECATION_DIAG]
    port: |
      - double4 position;
      + double4_16a position;

  - name: compiler-version
    summary: "`__CUDACC_VER__`, which old Eigen and Boost test"
    when: {language: cuda}
    messages: ["__CUDACC_VER__ is no longer supported"]
    example: 'token ""__CUDACC_VER__ is no longer supported. ..."" is not valid in preprocessor expressions'
    note: "CUDA 9 retired __CUDACC_VER__; making it from the major and minor version"
    after:
      legacy_version.h: [cuda_runtime.h]
    port: |
      - #if __CUDACC_VER__ >= 80000
      + #if __CUDACC_VER_MAJOR__ >= 8

  - name: moved-headers
    summary: "`math_functions.hpp`, `sm_11_atomic_functions.h` and other parts of `cuda_runtime.h`"
    missing: [math_functions.hpp, device_functions.hpp, "sm_1[12]_atomic_functions.h", sm_13_double_functions.h]
    example: "fatal error: math_functions.hpp: No such file or directory"
    note: "the toolkit no longer has {}; cuda_runtime.h stands in"
    port: |
      - #include <math_functions.hpp>
      + #include <cuda_runtime.h>

  - name: math-constants
    summary: "`CUDART_INF_F` and the other constants that came along with Thrust"
    names: ["CUDART_[0-9A-UW-Z]*"]
    example: 'identifier "CUDART_INF_F" is undefined'
    note: "other headers no longer bring {}; including math_constants.h"
    include: [legacy_math_constants.h]
    port: |
      + #include <math_constants.h>

  - name: ptxas-abi
    summary: "`-Xptxas -abi=no`"
    messages: ["Invalid value 'no' for option -abi"]
    example: "Invalid value 'no' for option -abi."
    note: "ptxas always uses the ABI now; dropping -abi=no"
    rules:
      - remove: [-Xptxas -abi=no, -Xptxas --abi-compile=no]
    port: |
      - NVCCFLAGS = -Xptxas -v,-abi=no
      + NVCCFLAGS = -Xptxas -v

  - name: retired-options
    summary: "Options of nvcc's first years, such as `-Xopencc`, `--host-compilation` and `-G0`"
    messages:
      - "Unknown option '*opencc"
      - "Unknown option '*host-compilation"
      - "Unknown option '-nvvm'"
      - "Unknown option '--nvvm'"
      - "Unknown option '*open64'"
      - "Unknown option '-G0'"
      - "Unknown option '*target-cpu-arch"
      - "Unknown option '*target-os-variant"
      - "'PT:*': expected a number"  # the value of -Xopencc, read as -O
      - "arget-cpu-arch*': expected a number"
      - "arget-os-variant*': expected a number"
    example: "nvcc fatal   : Unknown option '-Xopencc'"
    note: "nvcc no longer has the options of its first compilers; dropping them"
    rules:
      - remove: ["-Xopencc *", --host-compilation, -nvvm, --nvvm, -open64, --open64, -target-cpu-arch, -target-os-variant]
        replace: {-G0: -G}
    port: |
      - NVCCFLAGS = --host-compilation=C -Xopencc -OPT:Olimit=0 -G0
      + NVCCFLAGS = -G

advice:
  - topic: Removed for good
    names: [cudaConfigureCall, cudaSetupArgument, cudaLaunch]
    example: 'identifier "cudaConfigureCall" is undefined'
    cause: "CUDA 10.1 removed {}"
    step: "call `cudaLaunchKernel` with the grid and the arguments, or use CUDA 10.0"

  - topic: Removed for good
    names: [__half::x, half::x]
    example: 'class "__half" has no member "x"'
    cause: "CUDA 9 hid the bits of a half"
    step: "call `__half_as_ushort` and `__ushort_as_half`, or convert to `__half_raw`, which has `x`"

  - topic: Removed for good
    when: {cuda: ">=12"}
    messages: *kernel-waits
    example: 'calling a __host__ function("cudaDeviceSynchronize") from a __global__ function("k") is not allowed'
    cause: "from target 9.0 on, a kernel cannot wait for its children"
    step: "launch what follows into `cudaStreamTailLaunch`, or build for older GPUs alone with `--set targets.only=8.0`"

  - topic: Removed for good
    names: [nvcc_shim_run_must_link_readers_of_cudaDeviceProp]
    example: "undefined reference to `nvcc_shim_run_must_link_readers_of_cudaDeviceProp'"
    cause: "a file reads fields that `cudaDeviceProp` has lost, and the call that fills them may be in a library or a link that is not cured"
    step: "build everything under `nvcc-shim run --set compat=device-properties`"

  - topic: Removed for good
    names: [nvcc_shim_needs_the_toolkit_on_the_include_path]
    example: "undefined reference to `nvcc_shim_needs_the_toolkit_on_the_include_path'"
    cause: "a file reads fields that `cudaDeviceProp` has lost, and names the toolkit's header by a path, where no cure gets in"
    step: "write `#include <cuda_runtime.h>`"

  - topic: Removed for good
    when: {cuda: ">=13"}
    names: ["PFN_cu*", PFN_GraphConditionalHandleCreate]
    example: 'identifier "PFN_cuCtxCreate" is undefined'
    cause: "CUDA 13 removed {}, and the function has had several lists of arguments"
    step: "take the type in `cudaTypedefs.h` whose version you ask the driver for, such as `PFN_cuCtxCreate_v3020`, or use CUDA 12.9"

  - topic: Removed for good
    when: {cuda: ">=13"}
    names: [cudaLaunchCooperativeKernelMultiDevice, cudaLaunchParams, "cudaCooperativeLaunchMultiDevice*",
            cudaCGScopeMultiGrid, multi_grid_group, this_multi_grid]
    example: 'identifier "cudaLaunchCooperativeKernelMultiDevice" is undefined'
    cause: "CUDA 13 removed {}, with all launches across devices"
    step: "call `cudaLaunchCooperativeKernel` on each device and join them by events, or use CUDA 12.9"

  - topic: Removed for good
    when: {cuda: ">=13"}
    names: ["cudaExternalSemaphore*Params_v1", CUdevSmResourceSplit_flags, RESOURCE_ABI_EXTERNAL_BYTES]
    example: 'identifier "cudaExternalSemaphoreWaitParams_v1" is undefined'
    cause: "CUDA 13 removed {}, an earlier form of a type"
    step: "take the type that the function now declares, or use CUDA 12.9"

  - topic: Removed for good
    when: {cuda: ">=13"}
    names: ["NV_*_SM_101*"]
    example: 'identifier "NV_PROVIDES_SM_101" is undefined'
    cause: "CUDA 13 calls that GPU 11.0, and has no {}"
    step: "write 110 for 101, or use CUDA 12.9"

  - topic: Removed for good
    when: {cuda: ">=12"}
    names: [cudaDevicePropDontCare]
    example: 'identifier "cudaDevicePropDontCare" is undefined'
    cause: "CUDA 12 removed {}"
    step: "clear the struct with `memset` and set the fields that matter, or use CUDA 11.8"

  - topic: Removed for good
    when: {cuda: ">=12"}
    names: [cudaProfilerInitialize, cudaOutputMode, cudaOutputMode_t, cudaCSV, cudaKeyValuePair]
    example: 'identifier "cudaCSV" is undefined'
    cause: "CUDA 12 removed {}, with the profiler that it served"
    step: "delete the call and run the program under `nsys`, or use CUDA 11.8"
