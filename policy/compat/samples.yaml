# The helpers that came with the toolkit's samples, and that many projects took from there.
version: 1

cures:
  - name: sample-helpers
    summary: "`helper_cuda.h`, `helper_math.h`, `helper_string.h`, `helper_timer.h` and `helper_functions.h`"
    when: {language: c++}
    missing: [helper_cuda.h, helper_functions.h, helper_math.h, helper_string.h, helper_timer.h]
    example: "fatal error: helper_cuda.h: No such file or directory"
    note: "{} left the toolkit with the samples, in 11.6; a header of the shim's stands in"
    details: |
      The checks, the choice of a GPU, options, stop watches and vector arithmetic; not images, the search for files or
      OpenGL. A failed check names a status of the runtime, and gives that of a library as a number. A copy on the
      include path is taken instead.
    port: |
      - CPPFLAGS = -I$(CUDA_HOME)/samples/common/inc
      + CPPFLAGS = -Ithird_party/cuda-samples/Common

  - name: sdk-utilities
    summary: "`cutil.h`, `cutil_inline.h`, `cutil_math.h` and `-lcutil`, from the SDK of CUDA 4 and earlier"
    when: {any: [{language: c++}, {role: link}]}
    missing: [cutil.h, cutil_inline.h, cutil_math.h, -lcutil, -lcutilD, -lcutil64, -lcutil_x86_64, -lcutil_x86_64D]
    example: "fatal error: cutil.h: No such file or directory"
    last_in: "4.2"
    shows_lock_step: true
    note: "{} belongs to the SDK of CUDA 4 and earlier; headers of the shim's stand in"
    needs: [sample-helpers]
    libraries: {cutil: [], cutilD: [], cutil64: [], cutil_x86_64: [], cutil_x86_64D: []}
    details: The same parts as `sample-helpers`. Every check is made, also without `_DEBUG`, and nothing waits for a key.
    port: |
      - CUDA_SAFE_CALL(cudaMalloc(&data, bytes));
      + if (cudaError_t status = cudaMalloc(&data, bytes)) fail(cudaGetErrorString(status));

advice:
  - topic: Removed for good
    missing: [helper_cuda.h, helper_functions.h, helper_math.h, helper_string.h, helper_timer.h, helper_cuda_drvapi.h,
              helper_cuda_gl.h, helper_cusolver.h, helper_gl.h, helper_image.h]
    names: [sdkFindFilePath, "sdkLoadP[GP]M*", "sdkSaveP[GP]M*", "sdkCompare*", sdkReadFile, sdkWriteFile, findCudaGLDevice,
            findCudaDeviceDRV, getCmdLineArgumentValue, printLastCudaError, _ConvertSMVer2ArchName]
    example: "fatal error: helper_gl.h: No such file or directory"
    cause: "{} belongs to the CUDA samples, which left the toolkit in 11.6"
    step: "clone `github.com/NVIDIA/cuda-samples` and put its `Common` directory in `CPATH`"

  - topic: Removed for good
    missing: [cutil.h, "cutil_*.h", "-lcutil*", shrUtils.h, shrQATest.h, "-lshrutil*"]
    names: ["cut[LS][oa][av][de]P[GP]M*", "cutCompare*", "cutReadFile*", "cutWriteFile*", cutFindFilePath, "cut*Timer"]
    example: "fatal error: shrUtils.h: No such file or directory"
    cause: "{} belongs to the SDK of CUDA 4 and earlier"
    step: "take its successor from the `Common` directory of `github.com/NVIDIA/cuda-samples`"
