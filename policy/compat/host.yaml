# The host compiler, and the paths that it is given.
version: 1

cures:
  - name: toolkit-headers
    summary: "A host compile whose `-I` does not lead to the toolkit"
    missing: ["*"]
    example: "fatal error: cuda_runtime.h: No such file or directory"
    note: "the build's include path has no {}; searching the toolkit"
    actions: [search-headers]
    port: |
      - CPPFLAGS = -I/opt/cuda-7.5/include
      + CPPFLAGS = -I$(CUDA_HOME)/include

  - name: toolkit-libraries
    summary: "A link whose `-L` does not lead to the toolkit, or that needs the driver's stub"
    missing: ["-l*"]
    example: "cannot find -lcudart"
    note: "the build's library path has no {}; searching the toolkit"
    actions: [search-libraries]
    port: |
      - LDFLAGS = -L/opt/cuda-7.5/lib
      + LDFLAGS = -L$(CUDA_HOME)/lib64 -L$(CUDA_HOME)/lib64/stubs

  - name: cxx-runtime
    summary: "A link of CUDA objects by the C compiler"
    tried_if: {any: [{compiler: nvcc}, {word: "*cudart*"}]}
    names: ["__cxa_guard_*", __gxx_personality_v0]
    example: "undefined reference to `__cxa_guard_acquire'"
    note: "nvcc's objects now need the C++ runtime for {}; linking libstdc++"
    add_libraries: [stdc++]
    port: |
      - LDLIBS = -lcudart
      + LDLIBS = -lcudart -lstdc++

  - name: link-order
    summary: "Libraries before the objects that need them, which linkers used to allow"
    last_resort: true
    messages: ["undefined reference to '{}'"]
    example: "undefined reference to `cudaGetErrorString'"
    note: "a library comes before what needs it, and the linker missed {}; naming the libraries again at the end"
    actions: [repeat-libraries]
    port: |
      - $(CXX) -lcudart main.o -o app
      + $(CXX) main.o -lcudart -o app

  - name: common-variables
    summary: "A variable that several C files define, as through a header without `extern`, which GCC merged until release 10"
    messages: ["multiple definition of '{}'", "duplicate symbol: {}"]
    example: "multiple definition of `count'; a.o:(.bss+0x0): first defined here"
    note: "C compilers no longer merge the definitions of {}; having the linker do so"
    host_flags: [-fcommon]
    actions: [merge-variables]
    details: |
      The link gets copies of the objects and static libraries in which such variables are common symbols, as `-fcommon`
      would have made them. Two functions, two values or two definitions in C++ are still an error, but `int x = 0;` cannot
      be told from `int x;`. The copies stay under `$XDG_STATE_HOME/nvcc-shim/overlays` for 90 days; a build that lists the
      cure needs none.

      Only what GCC compiled for x86-64 is copied, up to 64 MiB a file, and no thin archive or LTO object. For others, list
      the cure and compile again.
    port: |
      - int count;
      + extern int count;  /* and `int count;` in one C file */

  - name: runtime-library
    summary: "A link that lacks the CUDA runtime, as when a configure script misreads `nvcc -dryrun`"
    last_resort: true
    tried_if: {compiler: host, not: {word: "*cudart*"}}  # two runtimes in one program would not know of each other's kernels
    names: [__cudaRegisterFatBinary, cudaMalloc, cudaMemcpy, cudaGetDeviceCount, cudaSetDevice, cudaGetErrorString]
    example: "undefined reference to `__cudaRegisterFatBinary'"
    note: "the link has no {}; adding the CUDA runtime at its end"
    actions: [search-libraries]
    add_libraries: [cudart_static, dl, rt, pthread]
    port: |
      + LDLIBS += -L$(CUDA_HOME)/lib64 -lcudart

  - name: indirect-libraries
    summary: "A link that takes symbols from the libraries of its libraries, which linkers used to allow"
    messages: ["error adding symbols: DSO missing from command line"]
    example: "libm.so.6: error adding symbols: DSO missing from command line"
    note: "the link uses a library that it does not name; following those of its libraries"
    link_flags: ["-Wl,--copy-dt-needed-entries"]
    port: |
      + LDLIBS += -lm

  - name: fixed-address
    summary: "A prebuilt object or static library from before programs were position-independent by default"
    messages: ["can not be used when making a PIE object"]
    tried_if: {not: {word: [-shared, -pie, -static-pie, "-Wl,*-pie*", "-specs=*hardened*"]}}
    per_file: true
    example: "relocation R_X86_64_32 against `.rodata' can not be used when making a PIE object; recompile with -fPIE"
    note: "an object cannot go into a position-independent program; linking with -no-pie"
    link_flags: [-no-pie]
    port: |
      + LDFLAGS += -no-pie

  - name: glibc-headers
    summary: "`xlocale.h` and `sys/sysctl.h`, which glibc removed"
    missing: [xlocale.h, sys/sysctl.h]
    example: "fatal error: sys/sysctl.h: No such file or directory"
    note: "glibc no longer has {}; standing in for it"
    details: "`sysctl` itself is gone from the kernel, and stays undeclared."
    port: |
      - #include <sys/sysctl.h>

  - name: posix-header
    summary: "`read`, `sleep` and other names of `unistd.h`, which came along with the C++ library"
    when: {language: c++}
    names: [read, write, close, lseek, unlink, access, sleep, usleep, getpid, getopt, getcwd, gethostname, isatty, sysconf]
    example: "'lseek' was not declared in this scope"
    note: "other headers no longer bring {}; including unistd.h"
    include: [legacy_posix.h]
    port: |
      + #include <unistd.h>

  - name: float-limits
    summary: "`FLT_MAX` and its kin, which came along with CUB and Thrust"
    names: ["FLT_M[AI][XN]", "DBL_M[AI][XN]", FLT_EPSILON, DBL_EPSILON]
    example: 'identifier "FLT_MAX" is undefined'
    note: "other headers no longer bring {}; including float.h"
    include: [legacy_float.h]
    port: |
      + #include <cfloat>

  - name: c-headers
    summary: "`uint32_t`, `INT_MAX` and other names of C that came along with other headers"
    when: {language: c++}
    names:
      ["INT_M[AI][XN]", UINT_MAX, "*LONG_M[AI][XN]", CHAR_BIT,
       "int[0-9]*_t", "uint[0-9]*_t", intptr_t, uintptr_t, "*INT[0-9]*_M[AI][XN]", SIZE_MAX, assert, memcpy, memset, memcmp,
       strlen, strcmp, printf, fprintf, stderr]
    example: "'uint32_t' does not name a type"
    note: "other headers no longer bring {}; including C's common ones"
    include: [legacy_c_headers.h]
    port: |
      + #include <cstdint>

  - name: cxx-headers
    summary: "`std::numeric_limits`, `std::runtime_error` and other names of C++ that came along with other headers"
    when: {language: c++}
    names:
      [std::numeric_limits, std::runtime_error, std::invalid_argument, std::logic_error, std::out_of_range, std::function,
       std::unique_ptr, std::shared_ptr, std::cout, std::cerr, std::endl, std::string, std::sort, std::find, std::fill,
       std::max_element, std::min_element, std::memcpy, std::memset, std::array, std::tuple, std::exchange,
       numeric_limits, runtime_error, cout, cerr, endl]
    example: "'numeric_limits' is not a member of 'std'"
    note: "other headers no longer bring {}; including the common ones of C++"
    include: [legacy_cxx_headers.h]
    port: |
      + #include <limits>

  - name: cxx-library-headers
    summary: "`std::vector`, `std::accumulate`, `std::mutex` and other larger parts of C++ that came along with other headers"
    when: {language: c++}
    names:
      [std::vector, std::map, std::set, std::list, std::deque, std::queue, "std::unordered_*", "std::*stringstream",
       std::accumulate, std::iota, std::inner_product, std::partial_sum, "std::*_inserter", "std::*stream_iterator",
       std::setw, std::setfill, std::setprecision, std::sqrt, std::pow, std::exp, std::log, std::floor, std::ceil,
       std::fabs, std::isnan, std::atomic, std::chrono, std::mutex, std::lock_guard, std::unique_lock, std::thread,
       std::this_thread, std::mt19937, std::random_device, "std::*_distribution", vector, stringstream, setw]
    example: "'vector' is not a member of 'std'"
    note: "other headers no longer bring {}; including C++'s containers, numerics and threads"
    include: [legacy_cxx_library_headers.h]
    details: These are apart from `cxx-headers` because they take names, such as `map`, that projects use too.
    port: |
      + #include <vector>

  - name: old-standard
    summary: "`throw(...)`, `register`, or a `byte`, `size` or `data` of the project's own, in a build that names no standard"
    when: {language: c++}
    tried_if: {standard: none}
    messages:
      - "dynamic exception specifications"
      - "does not allow 'register' storage class"
      - "'byte' is ambiguous"
      - "'size' is ambiguous"
      - "'data' is ambiguous"
      - "'empty' is ambiguous"
      - "'clamp' is ambiguous"
      - "'gcd' is ambiguous"
      - "'lcm' is ambiguous"
      - "'sample' is ambiguous"
      - "'apply' is ambiguous"
      - "'invoke' is ambiguous"
      - "'any' is ambiguous"
      - "'optional' is ambiguous"
      - "'variant' is ambiguous"
    example: "reference to 'byte' is ambiguous"
    whole_link: &tests-dialect {source: ["__cplusplus*[<>=]", __cpp_, __GXX_EXPERIMENTAL_CXX0X__]}
    note: "the compiler now defaults to C++17, which this source predates; compiling it as C++14"
    default_standard: 14
    port: |
      + CXXFLAGS += -std=c++14

  - name: oldest-standard
    summary: "What C++11 broke, such as a stream that is compared with `NULL`, in a build that names no standard"
    when: {language: c++}
    tried_if: {standard: none}
    guess: true
    messages:
      - "'constexpr' needed for in-class initialization"
      - "cannot convert 'bool' to '"
      - "return value type does not match the function type"
      - "no match for 'operator==' (operand types are 'std::*stream"
      - "no match for 'operator!=' (operand types are 'std::*stream"
      - "no match for 'operator<<' (operand types are '*' and 'std::*stream"
      - "cannot convert 'std::*stream*' to 'bool'"
      - "no operator '==' matches these operands"
      - "no operator '!=' matches these operands"
      - "cannot bind rvalue reference of type"
      - "no matching function for call to 'make_pair<"
      - "no instance of function template 'std::make_pair'"
      - "unable to find string literal operator"
      - "user-defined literal operator not found"
      - "'isnan' was not declared"
      - "'isinf' was not declared"
      - "'array' is ambiguous"
      - "'begin' is ambiguous"
      - "'end' is ambiguous"
      - "'next' is ambiguous"
      - "'prev' is ambiguous"
      - "'hash' is ambiguous"
      - "'ref' is ambiguous"
      - "'rank' is ambiguous"
      - "'tuple' is ambiguous"
      - "'function' is ambiguous"
    per_file: true
    example: "'constexpr' needed for in-class initialization of static data member"
    whole_link: *tests-dialect
    note: "this source predates C++11; compiling it as C++03"
    default_standard: "03"
    port: |
      + CXXFLAGS += -std=gnu++03

  - name: before-cxx20
    summary: "What C++20 broke, in a build that names no standard, under GCC 16"
    when: {language: c++}
    tried_if: {compiler: host, standard: none, gcc: ">=16"}
    guess: true
    per_file: true
    messages: ["error: "]
    example: "error: 'float lerp(float, float, float)' conflicts with a previous declaration"
    whole_link: *tests-dialect
    note: "the compiler now defaults to C++20, which this source predates; compiling it as C++17"
    default_standard: 17
    port: |
      + CXXFLAGS += -std=gnu++17

  - name: before-c23
    summary: "What C23 broke, such as a `bool` of the project's own or `int f();` with arguments, in a build that names no standard"
    when: {language: c, standard: none, not: {language: c++}}
    tried_if: {gcc: ">=15"}
    guess: true
    per_file: true
    messages: ["error: "]
    example: "error: 'bool' cannot be defined via 'typedef'"
    whole_link: {source: __STDC_VERSION__}
    note: "the compiler now defaults to C23, which this source predates; compiling it as C17"
    host_flags: [-std=gnu17]
    port: |
      + CFLAGS += -std=gnu17

  - name: template-bodies
    summary: "Mistakes in templates that are never instantiated, which GCC 15 looks for"
    when: {language: c++}
    messages: ["[-Wtemplate-body]"]
    last_resort: true
    example: "error: 'struct Box<T>' has no member named 'size' [-Wtemplate-body]"
    note: "a newer compiler checks templates that nothing uses; leaving those until they are instantiated"
    host_flags: [-Wno-template-body]
    actions: [keep-named-errors]
    port: |
      + CXXFLAGS += -Wno-template-body

  - name: host-standard
    summary: "`-Xcompiler -std=c++11` with no `-std` for nvcc itself"
    when: {language: cuda}
    tried_if: {lacks: -std, not: {standard: none}}
    messages: ["/c++/*error", "/crt/*error"]
    example: "/usr/include/c++/12/type_traits:77:52: error: redefinition of 'constexpr const _Tp std::integral_constant<_Tp, __v>::value'"
    note: "nvcc now defaults to C++17, and only its host compiler was told otherwise; telling nvcc too"
    actions: [follow-host-standard]
    port: |
      - NVCCFLAGS = -Xcompiler -std=c++0x
      + NVCCFLAGS = -std=c++11

  - name: negative-shifts
    summary: "`-1 << 5` as a constant, which GCC took before release 6"
    when: {language: c++}
    messages: ["left operand of shift expression*is negative"]
    forgives: ["[-fpermissive]"]
    per_file: true
    example: "left operand of shift expression '(-1 << 5)' is negative [-fpermissive]"
    note: "GCC 6 no longer shifts a negative constant; compiling with -fpermissive"
    host_flags: [-fpermissive]
    port: |
      - enum { kMask = -1 << 5 };
      + enum { kMask = ~0u << 5 };

  - name: narrowing
    summary: "A constant that does not fit its element of an array or struct, which C++ allowed before C++11"
    when: {language: c++}
    tried_if:  # not in source that can only be C++11, where it was always an error
      standard: none
      any: [{not: {source: ["nullptr[,;)]", "constexpr ", "auto [a-zA-Z_]* = ", "static_assert("]}}, *tests-dialect]
    messages: ["[-Wnarrowing]", "[-Wc++11-narrowing]"]
    example: "error: narrowing conversion of '255' from 'int' to 'char' [-Wnarrowing]"
    note: "the compiler now refuses narrowing in braces; allowing it"
    host_flags: [-Wno-narrowing]
    actions: [keep-named-errors]
    port: |
      - char mask[] = {0xff};
      + unsigned char mask[] = {0xff};

  - name: exception-lists
    summary: "`throw(...)` after a function, in a file that needs C++17"
    when: {language: c++}
    tried_if: {not: {standard: none}}
    messages: ["dynamic exception specifications"]
    example: "ISO C++17 does not allow dynamic exception specifications"
    note: "C++17 has no throw(...) lists; reading them as noexcept(false)"
    allowed_if: {setting: host.cccl_headers=true}
    include: [legacy_exception_lists.h]
    details: A statement with parentheses, `throw (error);`, then fails to compile.
    port: |
      - void* grab(size_t size) throw(std::bad_alloc);
      + void* grab(size_t size);

  - name: new-warnings
    summary: "Warnings that GCC has gained since release 5, under `-Werror`"
    names:
      [-Waddress-of-packed-member, -Warray-compare, -Warray-parameter, -Wbool-compare, -Wbool-operation,
       -Wcalloc-transposed-args, -Wcast-function-type, -Wcatch-value, -Wclass-memaccess, -Wdangling-else,
       -Wdangling-pointer, -Wdangling-reference, -Wdeprecated-copy, -Wdeprecated-enum-enum-conversion,
       -Wenum-conversion, -Wenum-int-mismatch, -Wexpansion-to-defined, -Wformat-overflow, -Wformat-truncation,
       -Wignored-attributes, -Wimplicit-fallthrough, -Winfinite-recursion, -Wint-in-bool-context,
       -Wlogical-not-parentheses, -Wmaybe-uninitialized, -Wmemset-elt-size, -Wmisleading-indentation,
       -Wmismatched-new-delete, -Wnonnull-compare, -Wnoexcept-type, -Wpessimizing-move, -Wrange-loop-construct,
       -Wredundant-move, -Wregister, -Wrestrict, -Wself-move, -Wshift-negative-value, -Wsizeof-pointer-div,
       -Wstringop-overflow, -Wstringop-overread, -Wstringop-truncation, -Wtautological-compare, -Wtemplate-id-cdtor,
       -Wterminate, -Wunterminated-string-initialization, -Wunused-const-variable, -Wuse-after-free, -Wvla-parameter]
    example: "this 'if' clause does not guard... [-Werror=misleading-indentation]"
    note: "a newer compiler gives {} under -Werror; turning off the warnings that came after GCC 4"
    tried_if: {any: [{word: -Werror}, {has: -Werror all-warnings}]}
    include: [newer_warnings.h]
    actions: [keep-named-errors]
    details: Every older warning is still an error, and so is one that the build names in `-Werror=`.
    port: |
      - CXXFLAGS = -Wall -Werror
      + CXXFLAGS = -Wall

  - name: old-c
    summary: "Undeclared functions and mismatched pointers in C, which GCC 14 and Clang 16 made errors"
    last_resort: true
    messages: ["[-Wimplicit-function-declaration]", "[-Wimplicit-int]", "[-Wincompatible-pointer-types]",
               "[-Wincompatible-function-pointer-types]", "[-Wreturn-mismatch]"]
    example: "error: implicit declaration of function 'report' [-Wimplicit-function-declaration]"
    note: "a newer C compiler refuses what older ones warned of; making those warnings again"
    include: [old_c.h]
    details: A conversion between a pointer and a smaller integer stays an error, since it cuts the pointer short.
    actions: [keep-named-errors]
    port: |
      + void report(int count);

  - name: toolkit-warnings
    summary: "Warnings in the toolkit's own headers, under `-Werror`"
    messages: ["/include/crt/*[-Werror", "/include/cuda*.h*[-Werror", "/include/cublas*[-Werror", "/include/cufft*[-Werror",
               "/include/curand*[-Werror", "/include/cusparse*[-Werror", "/include/cuComplex*[-Werror",
               "/include/channel_descriptor*[-Werror",
               "/include/sm_*[-Werror", "/include/device_*[-Werror", "/include/driver_*[-Werror", "/include/vector_*[-Werror"]
    example: 'cuda/include/crt/host_config.h:108:6: error: "__NV_NO_HOST_COMPILER_CHECK" is not defined [-Werror=undef]'
    note: "the toolkit's headers draw a warning under -Werror; reading them as system headers"
    before:
      as_system_header.h:
        [cuda_runtime.h, cuda_runtime_api.h, crt/host_runtime.h, cuda.h, cuda_fp16.h, cuda_bf16.h, cuComplex.h, cublas.h,
         cublas_v2.h, cufft.h, curand.h, curand_kernel.h, cusparse.h, driver_types.h, vector_types.h]
    port: |
      - CPPFLAGS = -I$(CUDA_HOME)/include
      + CPPFLAGS = -isystem $(CUDA_HOME)/include

  - name: deprecations
    summary: "Parts of the toolkit or of the standard library that are deprecated, under `-Werror`"
    messages:
      - "std::{}' is deprecated"
      - "thrust::{}' is deprecated"
      - " cu{}' is deprecated"
      - "'cu{}' is deprecated"
      - "'cu{}' was declared deprecated"
      - "thrust::{}' was declared deprecated"
      - "cub::{}' was declared deprecated"
    forgives: [deprecated]
    tried_if: {lacks: -Werror deprecated-declarations, not: {word: -Werror=deprecated-declarations}}
    example: "'template<class> class std::auto_ptr' is deprecated [-Werror=deprecated-declarations]"
    note: "the source uses what has since been deprecated; turning off that warning"
    host_flags: [-Wno-deprecated-declarations]
    rules:
      - when: {phase: compile}
        add: [-Wno-deprecated-declarations]
    port: |
      + CXXFLAGS += -Wno-error=deprecated-declarations
