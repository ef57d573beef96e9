# Failures that have nothing to do with the age of the source. Under `run`, most of these do not arise.
version: 1

advice:
  - topic: Targets
    when: {any: []}  # the shim has seen to it, so only the manual needs the row
    messages: ["Unsupported gpu architecture '{}'", "Value '{}' is not defined for option 'gpu-architecture'"]
    example: "nvcc fatal   : Unsupported gpu architecture 'compute_70'"
    cause: "the toolkit does not have the target {}"
    step: "build under `nvcc-shim run` with `targets.unsupported=migrate`, the default"

  - topic: Targets
    messages: ["do not all work with this compiler"]
    example: "The CMAKE_CUDA_ARCHITECTURES: 35 do not all work with this compiler."
    cause: "CMake tried a target that the toolkit does not have"
    step: "configure a fresh build directory under `nvcc-shim run`"

  - topic: Targets
    messages: ["Cannot find valid GPU for '-arch=native'"]
    example: "Cannot find valid GPU for '-arch=native', default arch is used"
    cause: "this machine has no GPU"
    step: "name the one that you build for, as in `--set targets.native=8.6`"

  - topic: Targets
    messages: ["Unknown CUDA arch"]
    example: "ValueError: Unknown CUDA arch (7.0) or GPU not supported"
    cause: "PyTorch refuses the list before it calls nvcc"
    step: "take `TORCH_CUDA_ARCH_LIST` from `nvcc-shim targets --format torch`"

  - topic: Targets
    messages: ["no kernel image is available for execution on the device"]
    example: "no kernel image is available for execution on the device"
    cause: "the program has no code for this GPU"
    step: "see what it has with `nvcc-shim audit`, and build again with, say, `--set targets.require=7.5`"

  - topic: Targets
    when: {migration: raised}
    messages: ["error: #error", "ptxas*not supported", "ptxas*requires .target", "has already been defined",
               "static assertion failed"]
    mentions: [__CUDA_ARCH__]
    example: "error: #error unsupported architecture"
    cause: "the build asked for a target that this toolkit has dropped, and the source may not suit the higher one that it got"
    step: "look at its tests of `__CUDA_ARCH__`, or name an older toolkit with `--toolkit`"

  - topic: Host compiler and C library
    messages: ["unsupported GNU version", "unsupported clang version"]
    example: "#error -- unsupported GNU version! gcc versions later than 15 are not supported!"
    cause: "the host compiler is too new for the toolkit"
    step: "install one that it accepts, which `host.compiler=auto`, the default, then finds"

  - topic: Host compiler and C library
    messages: ["no host compiler will do"]
    example: "nvcc-shim: no host compiler will do"
    cause: "every compiler here is too new for the toolkit"
    step: "install one in the range that the message gives"

  - topic: Host compiler and C library
    messages: ["is greater than the maximum required version by CUDA"]
    example: "The current installed version of g++ (16.1.0) is greater than the maximum required version by CUDA 13.0."
    cause: "PyTorch checks the compiler itself"
    step: "build under `nvcc-shim run`, which points it to an accepted one"

  - topic: Host compiler and C library
    messages: ["exception specification is incompatible with that of previous function '*pi",
               "exception specification is incompatible with that of previous function 'rsqrt"]
    example: 'exception specification is incompatible with that of previous function "cospi"'
    cause: "glibc is newer than the toolkit"
    step: "build under `nvcc-shim run` with `host.flags=translate`, the default"

  - topic: Host compiler and C library
    messages: ["undefined*@GLIBCXX_", "undefined*@CXXABI_"]
    example: "undefined reference to `__cxa_call_terminate@CXXABI_1.3.15'"
    cause: "objects of a newer compiler are linked by an older one"
    step: "set `CXX` to the compiler that `nvcc-shim doctor` names"

  - topic: Host compiler and C library
    when: {cuda: ">=13", not: {standard: none}}
    messages: ["'byte' is ambiguous"]
    example: 'error: "byte" is ambiguous'
    cause: "C++17, which Thrust and CUB need, has `std::byte`, and the project has a `byte` too"
    step: "drop `using namespace std` or write `::byte`, or use CUDA 12.9"

  - topic: Host compiler and C library
    messages: ["ordered comparison of pointer with integer zero", "ordered comparison between pointer and zero"]
    example: "error: ordered comparison of pointer with integer zero"
    cause: "GCC 11 refuses `pointer > 0`"
    step: "write `pointer != 0`, or build with GCC 10"

  - topic: Host compiler and C library
    messages: ["size of array element is not a multiple of its alignment", "alignment of array elements is greater than element size"]
    example: "error: size of array element is not a multiple of its alignment"
    cause: "GCC 11 refuses an array of a typedef that is aligned beyond its size, as in old copies of BLAKE2"
    step: "move the alignment from the typedef to the struct, or build with GCC 10"

  - topic: Flags
    when: {setting: host.flags=keep}
    messages: ["Unknown option '-{}'"]
    example: "nvcc fatal   : Unknown option '-fPIC'"
    cause: "nvcc does not know -{}"
    step: "if it is for GCC or the linker, `host.flags=translate`, the default, hands it on; else drop it by a rule of the policy"

  - topic: Flags
    messages: ["is not defined for option 'std'", "is not defined for option 'Werror'", "': expected a number"]
    example: "nvcc fatal   : Value 'gnu++17' is not defined for option 'std'"
    cause: "nvcc has an option of the same name as GCC's, with other values"
    step: "build under `nvcc-shim run` with `host.flags=translate`, the default"

  - topic: Flags
    messages: ["unrecognized command-line option '-Wl'", "unrecognized command-line option '-Wp'"]
    example: "gcc: error: unrecognized command-line option '-Wl'"
    cause: "nvcc cut a value of `-Xcompiler` at its commas"
    step: "build under `nvcc-shim run` with `host.flags=translate`, the default"

  - topic: Flags
    messages: ["t know what to do with '*.so."]
    example: "nvcc fatal   : Don't know what to do with 'libx.so.1'"
    cause: "nvcc takes no versioned library"
    step: "build under `nvcc-shim run` with `host.flags=translate`, the default"

  - topic: Flags
    messages: ["symbol 'fatbinData' is already defined"]
    example: "Error: symbol `fatbinData' is already defined"
    cause: "CUDA objects were compiled for the host's link-time optimisation"
    step: "delete them and compile them again under `nvcc-shim run`"

  - topic: Flags
    messages: ["incompatible redefinition for option 'compiler-bindir'"]
    example: "nvcc fatal   : incompatible redefinition for option 'compiler-bindir'"
    cause: "two sources give `-ccbin`, as conda and PyTorch do"
    step: "choose one with `--set host.compiler=g++`"

  - topic: Linking
    when: {cuda: ">=13", any: [{compiler: nvcc}, {word: "*cudart*"}]}
    messages: ["hidden symbol '_Z", "hidden symbol '*)'", "undefined hidden symbol: *(", "undefined reference to 'void *<*>(",
               "undefined symbol: *void *<*>("]
    example: "hidden symbol `_Z6kernelPf' isn't defined"
    cause: "if that is a kernel or a device variable of another file or library: CUDA 13 hides them, and keeps a template's launch to its own file"
    step: "compile everything again with `--policy cuda13-compat`"

  - topic: Linking
    messages: ["multiple definition of '*.bss+*first defined here", "multiple definition of '*.c:*first defined here",
               "multiple definition of '*.h:*first defined here"]
    example: "multiple definition of `count'; clang.o:(.bss+0x0): first defined here"
    cause: "if that is a variable of C with no value: compilers merged those until 2020, and these objects cannot be cured afterwards"
    step: "add `extern`, or compile again with `compat: [auto, common-variables]`"

  - topic: Projects and toolkits
    messages: ["was not included correctly"]
    example: "#error <glog/logging.h> was not included correctly."
    cause: "glog 0.7 needs a define"
    step: "build with `--policy apex` or `--policy torch-extension`"

  - topic: Projects and toolkits
    messages: ["Cuda extensions are being compiled with a version of Cuda that does not match"]
    example: "Cuda extensions are being compiled with a version of Cuda that does not match the version used to compile Pytorch binaries."
    cause: "Apex wants PyTorch's minor version"
    step: "report that one, as in `--set report_version=13.0`"

  - topic: Projects and toolkits
    messages: ["Your CUDA environment is invalid"]
    example: "Exception: Your CUDA environment is invalid. Please check above error log."
    cause: "if the log misses Thrust and CUB: CuPy 12 looks for them where CUDA 12 had them, and also needs a part of CUB that CUDA 13 removed"
    step: "build with `--toolkit 12`, or take CuPy 14"

  - topic: Projects and toolkits
    missing: ["/*/cuda*/include/*"]
    example: "fatal error: /usr/local/cuda-5.5/include/cuda_runtime.h: No such file or directory"
    cause: "the source includes a header by the whole path of a toolkit that is not installed"
    step: "include it by its name alone, or make that toolkit's directory a link to this one"

  - topic: Projects and toolkits
    missing: [-lcudart, -lcudadevrt, -lcudart_static]
    example: "/usr/bin/ld: cannot find -lcudart: No such file or directory"
    cause: "a toolkit from wheels has no `lib64` and no `libcudart.so`"
    step: "link against the mirror, which has both: `-L$CUDA_HOME/lib64` under `nvcc-shim run`"

  - topic: Projects and toolkits
    messages: ["died due to signal 9", "Killed signal terminated program"]
    example: "nvcc error   : 'cicc' died due to signal 9 (Kill signal)"
    cause: "a compiler was killed, most likely for lack of memory"
    step: "lower `memory` in the policy, or run fewer jobs"

  - topic: Projects and toolkits
    messages: ["no nvcc call came through the shim"]
    example: "nvcc-shim: no nvcc call came through the shim"
    cause: "nothing needed compiling, or the build ran nvcc where the shim cannot catch it"
    step: "clean the build, and leave `intercept` at `auto`"
