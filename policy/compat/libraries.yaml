# NVTX, and the libraries for mathematics.
version: 1

cures:
  - name: nvtx-headers
    summary: "`nvToolsExt.h` and its kin at their old place"
    when: {cuda: ">=12"}
    missing: [nvToolsExt.h, nvToolsExtCuda.h, nvToolsExtCudaRt.h, nvToolsExtOpenCL.h, nvToolsExtSync.h]
    example: "fatal error: nvToolsExt.h: No such file or directory"
    note: "CUDA 12.9 removed NVTX 2; taking {} from nvtx3/"
    port: |
      - #include <nvToolsExt.h>
      + #include <nvtx3/nvToolsExt.h>

  - name: nvtx-library
    summary: "`-lnvToolsExt`"
    when: {cuda: ">=12"}
    missing: [-lnvToolsExt]
    example: "cannot find -lnvToolsExt"
    note: "CUDA 12.9 removed libnvToolsExt; NVTX 3 stands in"
    libraries: {nvToolsExt: ["nvtx3interop?", dl]}
    details: NVTX 3 is all in its headers. `libnvtx3interop.so` serves objects that declare the functions themselves.
    port: |
      - LDLIBS = -lnvToolsExt
      + LDLIBS = -ldl

  - name: retired-libraries
    summary: "`-lnppi`, which was split, and `-lnppicom` and `-lcublas_device`, which makefiles name without need"
    missing: [-lnppi, -lnppi_static, -lnppicom, -lcublas_device]
    example: "cannot find -lnppi"
    note: "this toolkit has no {}; linking what is left of it"
    libraries:
      nppi: [nppial, nppicc, nppidei, nppif, nppig, nppim, nppist, nppisu, nppitc]
      nppi_static: [nppial_static, nppicc_static, nppidei_static, nppif_static, nppig_static, nppim_static,
                    nppist_static, nppisu_static, nppitc_static]
      nppicom: []
      cublas_device: []
    port: |
      - LDLIBS = -lnppi
      + LDLIBS = -lnppig -lnppidei

  - name: fft-results
    summary: "The three error codes that cuFFT retired"
    when: {cuda: ">=13"}
    names: [CUFFT_INCOMPLETE_PARAMETER_LIST, CUFFT_PARSE_ERROR, CUFFT_LICENSE_ERROR]
    example: 'identifier "CUFFT_PARSE_ERROR" is undefined'
    last_in: "12.9"
    note: "CUDA 13 removed {}; restoring the old value"
    before:
      legacy_fft_begin.h: &cufft [cufft.h, cufftXt.h, cufftw.h]
    after:
      legacy_fft_end.h: *cufft
    port: |
      - case CUFFT_PARSE_ERROR: return "parse error";

  - name: both-blas-headers
    summary: "`cublas_v2.h` after `cublas.h` in one file"
    when: {cuda: ">=12"}
    messages: ["cublas_v2.h*include both cublas.h and cublas_v2.h"]
    example: 'cublas_v2.h:59:2: error: #error "It is an error to include both cublas.h and cublas_v2.h"'
    note: "CUDA 12 refuses cublas_v2.h after cublas.h; allowing it, so that the later one's names hold"
    before:
      legacy_blas_begin.h: [cublas_v2.h]
    after:
      legacy_blas_end.h: [cublas_v2.h]
    port: |
      - #include <cublas.h>
        #include <cublas_v2.h>

  - name: own-error-strings
    summary: "A project's own `cusparseGetErrorString` or `cublasGetStatusString`, which the libraries now have too"
    guess: true
    mentions: [cusparseGetErrorString, cusparseGetErrorName, cublasGetStatusString, cublasGetStatusName]
    per_file: true
    example: "'const char* cusparseGetErrorString(cusparseStatus_t)' was declared 'extern' and later 'static'"
    note: "the project has its own function for the text of a library's errors; hiding the library's"
    before:
      hide_error_strings.h: &error-strings
        [cublas.h, cublas_v2.h, cublasLt.h, cublasXt.h, cusolverDn.h, cusolverSp.h, cusparse.h, cusparse_v2.h]
    after:
      free_error_strings.h: *error-strings
    port: |
      - static const char* cusparseGetErrorString(cusparseStatus_t status) { ... }

  - name: sparse-routines
    summary: "cuSPARSE's `csrmv`, `csrmm`, `csr2csc`, `dense2csr`, `csr2dense`, `gthr`, `sctr`, `gtsv` and `hybmv`, with their kin"
    when: {cuda: ">=12"}
    names: &sparse-routines
      ["cusparse?csrmv", "cusparse?csrmv_mp", "cusparse?csrmm", "cusparse?csrmm2", "cusparse?csr2csc",
       "cusparse?cs[rc]2dense", "cusparse?dense2cs[rc]", "cusparse?gthr", "cusparse?sctr", "cusparse?gtsv",
       "cusparse?gtsv_nopivot", "cusparse?gtsvStridedBatch", "cusparse?csr2hyb", "cusparse?hybmv", "cusparse*HybMat*"]
    per_file: true
    example: 'identifier "cusparseScsrmv" is undefined'
    last_in: "10.2"
    note: "cuSPARSE no longer has {}; calling what took its place"
    after:
      legacy_sparse.h: [cusparse.h, cusparse_v2.h, cusolverSp.h]
    details: |
      Each call takes its workspace from the stream's pool. One that reads a sparse matrix first waits for the stream,
      to learn how many values it has, so a port is faster and can be captured in a graph. `dense2csr` and `dense2csc`
      work on the host, because their successor leaves the indices unsorted.

      A file that names a symmetric or Hermitian matrix does not compile. Where a successor fails, or is given such a
      matrix or a slice of rows all the same, the program says so and aborts, since old callers seldom look at a status.
    port: |
      - cusparseScsrmv(handle, op, m, n, nnz, &alpha, description, values, starts, columns, x, &beta, y);
      + cusparseCreateCsr(&a, m, n, nnz, starts, columns, values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, base, CUDA_R_32F);
      + cusparseCreateDnVec(&in, n, x, CUDA_R_32F);
      + cusparseCreateDnVec(&out, m, y, CUDA_R_32F);
      + cusparseSpMV_bufferSize(handle, op, &alpha, a, in, &beta, out, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
      + cudaMalloc(&workspace, bytes);
      + cusparseSpMV(handle, op, &alpha, a, in, &beta, out, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, workspace);

advice:
  - topic: Removed for good
    names: *sparse-routines
    example: "undefined reference to `cusparseScsrmv'"
    cause: "cuSPARSE no longer has {}, and no cure reached the file that calls it"
    step: "set `compat: [auto, sparse-routines]` if that is a C file, or call the generic successor"

  - topic: Removed for good
    names: [nvcc_shim_has_no_product_with_half_a_matrix]
    example: 'identifier "nvcc_shim_has_no_product_with_half_a_matrix" is undefined'
    cause: "cuSPARSE can no longer multiply by a symmetric or Hermitian matrix of which one triangle is stored"
    step: "store both triangles in a general matrix, or use CUDA 10.2"

  - topic: Removed for good
    names: [cufftSetCompatibilityMode, "CUFFT_COMPATIBILITY_*"]
    example: 'identifier "cufftSetCompatibilityMode" is undefined'
    cause: "CUDA 9.1 removed {}, and cuFFT now always pads real data as FFTW does"
    step: "delete the call, and pad the rows of in-place real transforms if it asked for the native layout"

  - topic: Removed for good
    names: ["cudnnGetConvolution*Algorithm", "CUDNN_CONVOLUTION_*_PREFER_FASTEST", "CUDNN_CONVOLUTION_*_NO_WORKSPACE",
            "CUDNN_CONVOLUTION_*_SPECIFY_WORKSPACE_LIMIT"]
    example: "'CUDNN_CONVOLUTION_FWD_PREFER_FASTEST' was not declared in this scope"
    cause: "cuDNN 8 removed {}"
    step: "take the first result of the function that ends in `_v7` whose memory fits, or build without cuDNN"

  - topic: Removed for good
    names: ["cudnnRNNForwardInference*", "cudnnRNNForwardTraining*", cudnnRNNBackwardData, cudnnRNNBackwardDataEx,
            cudnnRNNBackwardWeights, cudnnRNNBackwardWeightsEx, "cudnn*PersistentRNNPlan*", "cudnnGetRNNLinLayer*Params",
            cudnnGetRNNParamsSize, cudnnGetRNNWorkspaceSize, cudnnGetRNNTrainingReserveSize, "cudnn[GS]etRNNDescriptor_v6",
            "cudnn[GS]etRNNPaddingMode", cudnnRNNPaddingMode_t, "cudnn[GS]etRNNBiasMode", "cudnn[GS]etRNNMatrixMathType",
            "cudnn[GS]etRNNProjectionLayers", cudnnRNNSetClip, cudnnRNNGetClip]
    example: "'cudnnRNNForwardInference' was not declared in this scope"
    cause: "cuDNN 9 removed its old interface for recurrent networks, with {}"
    step: "call `cudnnRNNForward` and the functions that end in `_v8`, or build with cuDNN 8 or without cuDNN; CuPy 14 needs none"

  - topic: Removed for good
    missing: [cudnn_ops_infer.h, cudnn_ops_train.h, cudnn_cnn_infer.h, cudnn_cnn_train.h, cudnn_adv_infer.h, cudnn_adv_train.h,
              -lcudnn_ops_infer, -lcudnn_ops_train, -lcudnn_cnn_infer, -lcudnn_cnn_train, -lcudnn_adv_infer, -lcudnn_adv_train]
    example: "cannot find -lcudnn_ops_infer"
    cause: "cuDNN 9 has joined its parts for inference and training, and has no {}"
    step: "include `cudnn.h` and link `-lcudnn`, or build with cuDNN 8"

  - topic: Removed for good
    when: {cuda: ">=12"}
    names: ["cusparse?csrsv2_*", "cusparse*Csrsv2Info", "csrsv2Info*"]
    example: 'identifier "cusparseScsrsv2_solve" is undefined'
    cause: "CUDA 12 removed {}"
    step: "call `cusparseSpSV`, or use CUDA 11.8"

  - topic: Removed for good
    when: {cuda: ">=12"}
    names: ["cusparse?csrsm2_*", "cusparse*Csrsm2Info", "csrsm2Info*"]
    example: 'identifier "cusparseScsrsm2_solve" is undefined'
    cause: "CUDA 12 removed {}"
    step: "call `cusparseSpSM`, or use CUDA 11.8"

  - topic: Removed for good
    when: {cuda: ">=12"}
    names: ["cusparse?csrgemm2*", "cusparse*Csrgemm2Info", "csrgemm2Info*"]
    example: 'identifier "cusparseScsrgemm2" is undefined'
    cause: "CUDA 12 removed {}"
    step: "call `cusparseSpGEMM`, or use CUDA 11.8"

  - topic: Removed for good
    when: {cuda: ">=12"}
    names: ["cusparse?axpyi", "cusparse?gthrz", "cusparse?roti"]
    example: 'identifier "cusparseSaxpyi" is undefined'
    cause: "CUDA 12 removed {}"
    step: "call `cusparseAxpby`, `cusparseGather` or `cusparseRot`, or use CUDA 11.8"

  - topic: Removed for good
    when: {cuda: ">=12"}
    names: ["cusparseCsrmvEx*", cusparseAlgMode_t, CUSPARSE_ALG_MERGE_PATH, "cusparse?gemmi", "cusparseConstrainedGeMM*"]
    example: 'identifier "cusparseCsrmvEx" is undefined'
    cause: "CUDA 12 removed {}"
    step: "call `cusparseSpMV`, `cusparseSpMM` or `cusparseSDDMM`, or use CUDA 11.8"

  - topic: Removed for good
    when: {cuda: ">=12"}
    names: ["cusparse*CooAoS*", CUSPARSE_FORMAT_COO_AOS, cusparseCopyMatDescr, "cusparse[GS]etColorAlgs",
            cusparseSpMatSetStridedBatch]
    example: 'identifier "cusparseCreateCooAoS" is undefined'
    cause: "CUDA 12 removed {}"
    step: "describe the matrix with `cusparseCreateCoo` or `cusparseCreateCsr` and their setters, or use CUDA 11.8"

  - topic: Removed for good
    names: ["cusparse?csrgemm", cusparseXcsrgemmNnz, "cusparse?csrgeam", cusparseXcsrgeamNnz, "cusparse?csrs[vm]_*",
            "cusparse*SolveAnalysisInfo*", "cusparse?csrilu0", "cusparse?csric0", "cusparse?dense2hyb", "cusparse?csc2hyb",
            "cusparse?hyb2*", "cusparse?hybsv_*", "cusparse?doti", "cusparse?dotci"]
    example: 'identifier "cusparseScsrgemm" is undefined'
    cause: "CUDA 11 removed {}"
    step: "call its successor (`cusparseSpGEMM`, `cusparseSpSV`, `cusparseSpVV`, `cusparseScsrilu02`), or use CUDA 10.2"

  - topic: Removed for good
    when: {cuda: ">=13"}
    names: ["cusolverDnGeqrf*", "cusolverDnGesvd", cusolverDnGesvd_bufferSize, "cusolverDnGetr[fs]*",
            "cusolverDnPotr[fs]*", "cusolverDnSyevd*"]
    example: 'identifier "cusolverDnGetrf" is undefined'
    cause: "CUDA 13 removed {}"
    step: "call the twin with an X, such as `cusolverDnXgetrf`, which takes a workspace on the host too, or use CUDA 12.9"

  - topic: Removed for good
    when: {cuda: ">=12"}
    names: ["CUBLASLT_3M_MODE_*", cublasLt3mMode_t, CUBLASLT_ALGO_CAP_GAUSSIAN_IMPL, CUBLASLT_ALGO_CAP_MATHMODE_IMPL,
            CUBLASLT_MATMUL_PREF_EPILOGUE_MASK, "CUBLASLT_MATMUL_PREF_*_MODE_MASK", CUBLASLT_MATMUL_PREF_SM_COUNT_TARGET,
            "CUBLASLT_MATMUL_STAGES_*x80", CUBLASLT_POINTER_MODE_MASK_NO_FILTERING]
    example: 'identifier "CUBLASLT_MATMUL_PREF_MATH_MODE_MASK" is undefined'
    cause: "CUDA 12 removed {}"
    step: "choose algorithms by `CUBLASLT_MATMUL_PREF_IMPL_MASK` and the operation's descriptor, or use CUDA 11.8"

  - topic: Removed for good
    when: {cuda: ">=13"}
    names: ["CUBLASLT_*_ATOMIC_SYNC*"]
    example: 'identifier "CUBLASLT_ALGO_CAP_ATOMIC_SYNC" is undefined'
    cause: "CUDA 13 removed {}, with the synchronisation by counters"
    step: "multiply chunk by chunk and order the chunks by events, or use CUDA 12.9"

  - topic: Removed for good
    when: {cuda: ">=12"}
    names: [cufftBox3d, cufftBox3d_t, cufftXtSetDistribution]
    example: 'identifier "cufftBox3d" is undefined'
    cause: "CUDA 12 moved {} out of the toolkit"
    step: "take cuFFTMp, or use CUDA 11.8"

  - topic: Removed for good
    when: {cuda: ">=13"}
    names: ["npp[is][A-Z]*[!x]", "npp[GS]etStream*"]
    example: 'identifier "nppiResize_8u_C1R" is undefined'
    cause: "CUDA 13 removed NPP's global stream, and with it {}"
    step: "call the twin that ends in `_Ctx`, with an `NppStreamContext` and sizes of buffers as `size_t`, or use CUDA 12"

  - topic: Removed for good
    missing: [nvgraph.h, -lnvgraph]
    example: "fatal error: nvgraph.h: No such file or directory"
    cause: "CUDA 11 removed nvGRAPH"
    step: "take cuGraph, or use CUDA 10.2"
