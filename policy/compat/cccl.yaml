# Thrust, CUB and libcu++.
version: 1

cures:
  - name: cccl-path
    summary: "Thrust, CUB and libcu++ in a file for the host compiler"
    when: {cuda: ">=13"}
    missing: ["thrust/*", "cub/*", "cuda/*"]
    example: "fatal error: thrust/version.h: No such file or directory"
    note: "CUDA 13 moved {} to include/cccl; searching there"
    allowed_if: {setting: host.cccl_headers=true}
    actions: [search-cccl]
    port: |
      + CPPFLAGS += -I$(CUDA_HOME)/include/cccl

  - name: cccl-first
    summary: "A bundled Thrust or CUB that the toolkit's own used to hide"
    when: {cuda: ">=13"}
    messages: ["cub/*error", "thrust/*error", "error*cub/", "error*thrust/"]
    example: "third_party/cub/util_ptx.cuh(293): error"
    whole_link: &uses-cccl {source: [thrust/, cub/]}
    note: "CUDA 13 moved Thrust and CUB behind the project's copy; putting them back at the toolkit's place"
    allowed_if: {setting: host.cccl_headers=true}
    actions: [search-cccl-first]
    needs: [sorts-in-place]
    port: |
      - CPPFLAGS = -I$(CUDA_HOME)/include -Ithird_party/cub
      + CPPFLAGS = -I$(CUDA_HOME)/include

  - name: toolkit-cub
    summary: "A bundled CUB that comes before the toolkit's, in a file that also uses Thrust"
    messages: ["version of CUB in your include path is not compatible"]
    example: "#error The version of CUB in your include path is not compatible with this release of Thrust."
    whole_link: *uses-cccl
    note: "the toolkit's Thrust needs the toolkit's CUB; putting that before the project's copy"
    actions: [search-cccl-ahead]
    needs: [sorts-in-place]
    port: |
      - CPPFLAGS = -Ithird_party/cub

  - name: own-cub
    summary: 'A bundled CUB, up to release 1.8, that is included by a longer path, such as `"../cub/cub/cub.cuh"`, in a file without Thrust'
    messages: ["CUB requires a definition of CUB_NS_QUALIFIER"]
    example: "#error CUB requires a definition of CUB_NS_QUALIFIER when CUB_NS_PREFIX/POSTFIX are defined."
    note: "the project's CUB brings in Thrust, which now brings the toolkit's CUB; keeping Thrust from it"
    details: It took only the categories of its iterators from Thrust, and now takes those of the standard library.
    port: |
      - #include "../cub/cub/cub.cuh"
      + #include <cub/cub.cuh>

  - name: cccl-ranges
    summary: "A project's own NVTX, or macros in its place, beside the one that Thrust and CUB now include"
    when: {language: c++}
    guess: true
    messages: ["/nvtx3/*error", "error*nvtx3/"]
    example: 'include/nvtx3/nvToolsExt.h:1099:45: error: macro "nvtxRangePop" passed 1 arguments, but takes just 0'
    note: "Thrust and CUB now include NVTX, which clashes with the project's; turning off their ranges"
    define: [CCCL_DISABLE_NVTX]
    port: |
      + CPPFLAGS += -DCCCL_DISABLE_NVTX

  - name: cccl-standard
    summary: "Thrust, CUB or libcu++ in a file that is compiled as C++14 or older"
    when: {cuda: ">=13", language: c++}
    messages: ["requires at least C++17", "requires at least C++ 17"]
    example: "Thrust requires at least C++17."
    whole_link: {source: ["__cplusplus*[<>=]", __cpp_, __GXX_EXPERIMENTAL_CXX0X__]}
    needs: [evaluation-order]
    note: "Thrust, CUB and libcu++ need C++17 since CUDA 13; raising -std for the files that include them"
    allowed_if: {setting: host.cccl_headers=true}
    least_standard: 17
    host_flags: [-Wno-register]
    port: |
      - NVCCFLAGS = -std=c++11
      + NVCCFLAGS = -std=c++17

  - name: thrust-names
    summary: "`thrust::unary_function`, `identity`, `not1`, `optional` and other small parts"
    when: {cuda: ">=12"}
    names: [THRUST_DEPRECATED, THRUST_NODISCARD, THRUST_IF_CONSTEXPR, THRUST_ALIGNOF,
            THRUST_INLINE_CONSTANT]
    mentions:
      [thrust::unary_function, thrust::binary_function, thrust::identity, thrust::unary_negate, thrust::binary_negate,
       thrust::not1, thrust::not2, thrust::numeric_limits, thrust::optional, thrust::make_optional, thrust::nullopt,
       thrust::nullopt_t, thrust::in_place, thrust::in_place_t, thrust::conjunction, thrust::disjunction,
       thrust::negation, thrust::remove_cvref, thrust::remove_cvref_t, thrust::void_t, experimental::normal_distribution,
       detail::is_same, detail::is_integral, detail::is_floating_point, detail::is_arithmetic, detail::is_convertible,
       detail::is_base_of, detail::is_pointer, detail::is_reference, detail::remove_const, detail::remove_cv,
       detail::remove_reference, detail::enable_if, detail::conditional]
    missing: [thrust/limits.h, thrust/optional.h]
    example: 'namespace "thrust" has no member "identity"'
    last_in: "12.9"
    note: "Thrust no longer has {}; restoring that"
    after:
      legacy_thrust.h: [thrust/detail/config.h]
      legacy_thrust_random.h: [thrust/random/normal_distribution.h]
    port: |
      - struct Square : thrust::unary_function<float, float> {
      + struct Square {
      - thrust::identity<float>()
      + cuda::std::identity()

  - name: tuple-members
    summary: "`get<0>()` as a member of `thrust::tuple`"
    when: {cuda: ">=12"}
    messages: ["tuple*has no member 'get'", "tuple*has no member named 'get'", "no member named 'get' in '*tuple"]
    example: 'class "cuda::std::tuple<int, int>" has no member "get"'
    note: "thrust::tuple has lost its member get; giving that name to the one that libcu++ keeps for itself"
    define: [__get_impl=get]
    port: |
      - sum += pair.get<0>();
      + sum += thrust::get<0>(pair);

  - name: cuda-namespace
    summary: "A global name `cuda`, such as OpenCV's `cv::cuda` after `using namespace cv`, in a CUDA file that uses Thrust or CUB"
    when: {language: cuda}
    messages: &cuda-is-taken
      ["'cuda' is ambiguous", "'cuda' has already been declared", " cuda' redeclared as different kind", "redefinition of 'cuda' as"]
    per_file: true
    example: 'error: "cuda" is ambiguous'
    whole_link: *uses-cccl
    note: "Thrust and CUB now bring libcu++, whose namespace cuda clashes with the project's; renaming libcu++'s in this file"
    after:
      thrust_cuda_aliases.h: [thrust/detail/config.h]
    actions: [cuda-namespace]
    details: A function with a `thrust::tuple` or `thrust::pair` among its parameters then links only with files that have the cure too.
    port: |2
        using namespace cv;
      - cuda::GpuMat image;
      + cv::cuda::GpuMat image;

  - name: pinned-allocator
    summary: "`thrust::cuda::experimental::pinned_allocator`"
    missing: [thrust/system/cuda/experimental/pinned_allocator.h]
    example: "fatal error: thrust/system/cuda/experimental/pinned_allocator.h: No such file or directory"
    last_in: "11.8"
    note: "Thrust no longer has its pinned_allocator; restoring that"
    port: |
      - thrust::host_vector<float, thrust::cuda::experimental::pinned_allocator<float>> staging;
      + thrust::universal_host_pinned_vector<float> staging;

  - name: thrust-headers
    summary: "Thrust's algorithms and iterators, used without their own headers"
    when: {cuda: ">=12"}
    names:
      [thrust::advance, thrust::copy, thrust::copy_if, thrust::copy_n, thrust::count, thrust::count_if,
       thrust::device, thrust::device_malloc_allocator, thrust::device_malloc, thrust::device_free,
       thrust::device_new, thrust::device_delete, thrust::device_ptr,
       thrust::device_pointer_cast, thrust::raw_pointer_cast, thrust::distance,
       thrust::host, thrust::seq, thrust::min, thrust::max, thrust::min_element, thrust::max_element,
       thrust::minmax_element, thrust::fill, thrust::fill_n, thrust::find, thrust::find_if, thrust::for_each,
       thrust::for_each_n, thrust::plus, thrust::minus, thrust::multiplies, thrust::maximum, thrust::minimum,
       thrust::less, thrust::greater, thrust::equal_to, thrust::host_vector, thrust::pair, thrust::make_pair,
       thrust::partition, thrust::stable_partition, thrust::reduce, thrust::reduce_by_key, thrust::remove,
       thrust::remove_if, thrust::remove_copy_if, thrust::replace, thrust::replace_if, thrust::reverse,
       thrust::inclusive_scan, thrust::exclusive_scan, thrust::scatter, thrust::sequence, thrust::sort,
       thrust::sort_by_key, thrust::stable_sort, thrust::stable_sort_by_key, thrust::is_sorted, thrust::swap,
       thrust::transform, thrust::transform_reduce, thrust::tuple, thrust::make_tuple, thrust::get, thrust::tie,
       thrust::unique, thrust::unique_by_key, thrust::unique_copy, "thrust::*constant_iterator",
       "thrust::*counting_iterator", "thrust::*discard_iterator", "thrust::*permutation_iterator",
       "thrust::*reverse_iterator", thrust::transform_iterator, thrust::make_transform_iterator, "thrust::*zip_iterator",
       "thrust::*clusive_scan_by_key", thrust::unique_by_key_copy, thrust::swap_ranges, thrust::remove_copy,
       # After `using namespace thrust`: those that nothing else is called.
       reduce_by_key, sort_by_key, stable_sort_by_key, unique_by_key, inclusive_scan_by_key, exclusive_scan_by_key,
       device_pointer_cast, raw_pointer_cast, make_constant_iterator, make_counting_iterator, make_discard_iterator,
       make_permutation_iterator, make_transform_iterator, make_zip_iterator]
    example: 'namespace "thrust" has no member "unique"'
    note: "other headers no longer bring {}; including Thrust's common ones"
    before:
      legacy_thrust_enter.h: &outer
        [thrust/adjacent_difference.h, thrust/binary_search.h, thrust/copy.h, thrust/count.h, thrust/device_free.h,
         thrust/device_malloc.h, thrust/device_malloc_allocator.h, thrust/device_ptr.h, thrust/device_vector.h,
         thrust/equal.h, thrust/execution_policy.h, thrust/extrema.h, thrust/fill.h, thrust/find.h, thrust/for_each.h,
         thrust/gather.h, thrust/generate.h, thrust/host_vector.h, thrust/inner_product.h, thrust/logical.h,
         thrust/memory.h, thrust/merge.h, thrust/mismatch.h, thrust/partition.h, thrust/random.h, thrust/reduce.h,
         thrust/remove.h, thrust/replace.h, thrust/reverse.h, thrust/scan.h, thrust/scatter.h, thrust/sequence.h,
         thrust/set_operations.h, thrust/shuffle.h, thrust/sort.h, thrust/tabulate.h, thrust/transform.h,
         thrust/transform_reduce.h, thrust/transform_scan.h, thrust/unique.h, thrust/universal_vector.h,
         thrust/system/cuda/execution_policy.h, thrust/system/omp/execution_policy.h, thrust/system/cuda/vector.h,
         cub/cub.cuh]
    after:
      legacy_thrust_leave.h: *outer
    port: |
      + #include <thrust/unique.h>

  - name: own-macros
    summary: "A project's macro `N`, `K`, `BLOCK_THREADS` or the like, before Thrust or CUB, which use that name too"
    when: {language: c++}
    guess: true
    messages: ["thrust/*error: expected a", "cub/*error: expected a", "error: expected*before numeric constant",
               "error: expected nested-name-specifier before"]
    example: "thrust/system/cuda/detail/core/triple_chevron_launch.h(86): error: expected an identifier"
    note: "a macro of the project's has a name that Thrust or CUB use; hiding it from them"
    before:
      hide_own_macros.h: *outer
    after:
      free_own_macros.h: *outer
    port: |
      - #define K 128
        #include <thrust/sort.h>
      + #define K 128

  - name: cub-names
    summary: "`cub::Max`, `Sum`, `LaneId`, `Int2Type`, `CUB_MIN` and other small parts"
    when: {cuda: ">=12"}
    names: [CUB_MAX, CUB_MIN, "CUB_QUOTIENT_*", "CUB_ROUND_*_NEAREST", CUB_ALIGN, CUB_STATIC_ASSERT, Int2Type, LaneId,
            "LaneMask[LG][te]", "CTA_SYNC*", Sum, Max, Min, Equality, Inequality, FpLimits, DivideAndRoundUp]
    mentions:
      [cub::Max, cub::Min, cub::Sum, cub::Difference, cub::Division, cub::Equality, cub::Inequality, cub::Int2Type,
       cub::If, cub::Equals, cub::EnableIf, cub::IsPointer, cub::IsVolatile, cub::RemoveQualifiers, cub::FpLimits,
       cub::DivideAndRoundUp, cub::Swap, cub::LaneId, cub::WarpId, cub::LaneMaskLt, cub::LaneMaskLe, cub::LaneMaskGt,
       cub::LaneMaskGe, cub::CTA_SYNC, cub::CTA_SYNC_AND, cub::CTA_SYNC_OR, cub::WARP_SYNC, cub::WARP_ANY,
       cub::WARP_ALL, cub::WARP_BALLOT, cub::SHFL_IDX_SYNC, cub::IADD3, cub::SHL_ADD, cub::SHR_ADD, cub::FMUL_RZ,
       cub::FFMA_RZ, cub::ThreadTrap, cub::PRMT, cub::BFI]
    missing: [cub/util_compiler.cuh, cub/util_deprecated.cuh]
    example: 'namespace "cub" has no member "Max"'
    last_in: "12.9"
    note: "CUB no longer has {}; restoring that"
    after:
      legacy_cub.cuh: [cub/config.cuh]
    port: |
      - Reduce(storage).Reduce(value, cub::Max())
      + Reduce(storage).Reduce(value, cuda::maximum<>())
      - cub::LaneId()
      + cuda::ptx::get_sreg_laneid()

  - name: cub-iterators
    summary: "`cub::TransformInputIterator`, `CountingInputIterator`, `ConstantInputIterator` and `DiscardOutputIterator`"
    when: {cuda: ">=13"}
    mentions: [TransformInputIterator, CountingInputIterator, ConstantInputIterator, DiscardOutputIterator]
    missing: ["cub/iterator/co*_input_iterator.cuh", cub/iterator/discard_output_iterator.cuh,
              cub/iterator/transform_input_iterator.cuh]
    example: 'namespace "cub" has no member "TransformInputIterator"'
    last_in: "12.9"
    note: "CUDA 13 removed {}; Thrust's iterator stands in"
    after:
      legacy_cub_iterators.cuh: [cub/cub.cuh, cub/device/device_reduce.cuh, cub/device/device_scan.cuh,
                                 cub/device/device_select.cuh, cub/device/device_segmented_reduce.cuh]
    port: |
      - cub::TransformInputIterator<float, Square, float*> squares(values, Square());
      + auto squares = thrust::make_transform_iterator(values, Square());

  - name: cccl-macros
    summary: "`CUB_RUNTIME_ENABLED`, `THRUST_IS_DEVICE_CODE`, `THRUST_HOST_COMPILER` and their kin under `#if`"
    when: {cuda: ">=12"}
    by_default: {written_for: "<13", source: [CUB_, THRUST_]}
    note: "defining the macros that Thrust and CUB used to have"
    after:
      legacy_thrust_macros.h: [thrust/detail/config.h]
      legacy_cub_macros.h: [cub/config.cuh]
    port: |
      - #if THRUST_IS_DEVICE_CODE
      + #ifdef __CUDA_ARCH__

  - name: thrust-namespace
    summary: "Thrust's types in functions of files with different targets, or of a CUDA and a host file"
    when: {cuda: ">=12.3", language: c++}
    by_default: {any: [{written_for: "<12"}, {era: lock-step}], source: thrust/}
    note: "keeping the targets out of Thrust's namespace"
    define: [THRUST_DISABLE_ABI_NAMESPACE, THRUST_IGNORE_ABI_NAMESPACE_ERROR]
    port: |
      - void smooth(thrust::device_vector<float>& values);
      + void smooth(float* values, size_t count);

  # These two come before cub-debug-flag, whose overloads call theirs.
  - name: cub-accumulators
    summary: "A reduction or scan of CUB's whose output has another type than its input"
    when: {cuda: ">=12", language: cuda}
    by_default: {any: [{written_for: "<12"}, {era: lock-step}], source: [DeviceReduce, DeviceSegmentedReduce, DeviceScan]}
    tried_if: {source: [DeviceReduce, DeviceSegmentedReduce, DeviceScan]}
    messages: ["invoke_of<*>' has no member 'type'"]
    example: 'cuda/std/__functional/invoke.h(554): error: class "cuda::std::__invoke_of<cuda::std::plus<void>, double, __half>" has no member "type"'
    note: "CUB no longer sums in the type of the output; converting its input to that"
    details: |
      CUB 1 reduced in the output's type. Its scans did so too until CUDA 11.3, so a scan of integers into an array of wider
      ones is done in the wider type.
    port: |
      - cub::DeviceReduce::Reduce(scratch, bytes, ints, longs, count, cub::Sum(), 0);
      + cub::DeviceReduce::Reduce(scratch, bytes, ints, longs, count, cuda::std::plus<>(), 0LL);

  - name: sorts-in-place
    summary: "One array as input and output of `cub::DeviceRadixSort`"
    when: {cuda: ">=12", language: cuda}
    by_default: {any: [{written_for: "<12"}, {era: lock-step}], source: DeviceRadixSort}
    note: "the toolkit's CUB cannot sort in place; giving such a sort a copy of its input"
    details: |
      Old CUB sorted in several passes through its scratch memory, and so forgave it. The copy comes from the stream's pool.
      A sort that a kernel starts can get no copy, and returns `cudaErrorInvalidValue`.
    port: |
      - cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, keys, count);
      + cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted_keys, count);

  - name: cub-debug-flag
    summary: "`debug_synchronous`, the last argument of `cub::DeviceReduce::Sum` and every other `cub::Device` function"
    when: {cuda: ">=13", language: cuda}
    guess: true
    messages: ["no instance of*'cub::*Device*' matches the argument list"]
    example: 'no instance of function template "cub::DeviceReduce::Sum" matches the argument list'
    last_in: "12.9"
    note: "CUDA 13 removed the debug_synchronous argument of CUB; taking it again"
    details: As in CUDA 12, the flag does nothing.
    port: |
      - cub::DeviceReduce::Sum(scratch, bytes, in, out, count, stream, false);
      + cub::DeviceReduce::Sum(scratch, bytes, in, out, count, stream);

  - name: cub-allocator
    summary: "The `debug` argument of `cub::CachingDeviceAllocator`, and the `Lock` and `Unlock` of its mutex"
    when: {cuda: ">=12", language: c++}
    names: [mutex::Lock, mutex::Unlock]
    messages: ["no instance of constructor*CachingDeviceAllocator", "no matching function*CachingDeviceAllocator("]
    example: 'no instance of constructor "cub::CachingDeviceAllocator::CachingDeviceAllocator" matches the argument list'
    note: "CUB's caching allocator has lost its debug argument and its own kind of mutex; restoring both"
    port: |
      - cub::CachingDeviceAllocator pool(2, 9, 29, bytes, false, false);
      + cub::CachingDeviceAllocator pool(2, 9, 29, bytes, false);
      - mutex.Lock();
      + mutex.lock();

advice:
  - topic: Projects and toolkits
    messages: ["CUB requires a definition of CUB_NS_QUALIFIER", "util_type.cuh*'cub::AlignBytes' is ambiguous"]
    example: 'cub/util_type.cuh(316): error: "cub::AlignBytes" is ambiguous'
    cause: "the file has the toolkit's CUB, as Thrust needs, and includes a copy of its own by a longer path"
    step: "include `<cub/cub.cuh>`, or replace the copy's directory with a link to the toolkit's"

  - topic: Projects and toolkits
    messages: *cuda-is-taken
    example: "error: reference to 'cuda' is ambiguous"
    cause: "Thrust and CUB now bring libcu++, which has the global namespace `cuda`"
    step: "write the other name in full, as `cv::cuda`, and include Thrust before any `using namespace`"

  - topic: Linking
    messages: ["undefined*nvcc_shim_cuda::"]
    example: "undefined reference to `print(nvcc_shim_cuda::std::tuple<int, float>)'"
    cause: "a file that needed the cure `cuda-namespace` passes a tuple or pair of Thrust's to one that did not"
    step: "write the project's `cuda::` in full in that file, as `thrust::cuda::` or `cv::cuda::`"

  - topic: Removed for good
    when: {cuda: ">=13"}
    names: ["cub::DeviceSpmv*", "cub::*Spmv*", "cub::*SegmentFixup*"]
    missing: [cub/device/device_spmv.cuh]
    example: 'namespace "cub" has no member "DeviceSpmv"'
    cause: "CUDA 13 removed {}"
    step: "call `cusparseSpMV`, or use CUDA 12.9"

  - topic: Removed for good
    when: {cuda: ">=13"}
    names: ["cub::GridBarrier*", cub::Mutex, cub::BAR]
    missing: [cub/grid/grid_barrier.cuh, cub/host/mutex.cuh]
    example: 'namespace "cub" has no member "GridBarrier"'
    cause: "CUDA 13 removed {}"
    step: "take `cooperative_groups::this_grid().sync()`, `cuda::barrier` or `std::mutex`, or use CUDA 12.9"

  - topic: Removed for good
    when: {cuda: ">=12"}
    names: [cub::TexRefInputIterator]
    missing: [cub/iterator/tex_ref_input_iterator.cuh]
    example: 'namespace "cub" has no member "TexRefInputIterator"'
    cause: "CUDA 12 removed {}"
    step: "take `cub::TexObjInputIterator`, or use CUDA 11.8"

  - topic: Removed for good
    when: {cuda: ">=13"}
    names: [cub::max, cub::min, cub::AliasTemporaries, "cub::*BinaryFlip", cub::ArrayWrapper, cub::ValueCache]
    example: 'namespace "cub" has no member "max"'
    cause: "CUDA 13 removed {}"
    step: "take the helper of `cuda::std`, or write your own, or use CUDA 12.9"

  - topic: Removed for good
    when: {cuda: ">=13"}
    names: ["thrust::*event*", "thrust::*future*", thrust::when_all, "thrust::new_stream*", thrust::async]
    missing: [thrust/event.h, thrust/future.h, thrust/system/cuda/future.h, "thrust/async/*"]
    example: "fatal error: thrust/async/reduce.h: No such file or directory"
    cause: "CUDA 13 removed {}, with Thrust's asynchronous algorithms"
    step: "call the plain algorithm with `thrust::cuda::par_nosync.on(stream)`, or use CUDA 12.9"

  - topic: Removed for good
    when: {cuda: ">=13"}
    names: ["thrust::*_universal_iterator_tag", "thrust::*ary_traits", thrust::null_type, thrust::monostate,
            thrust::bad_optional_access, thrust::tuple_for_each, thrust::tuple_subset, thrust::tuple_transform]
    example: 'namespace "thrust" has no member "null_type"'
    cause: "CUDA 13 removed {}"
    step: "take what `cuda::std` has for tuples, traits and iterators, or use CUDA 12.9"

  - topic: Removed for good
    when: {cuda: ">=12"}
    names: ["thrust::*junction_value", thrust::negation_value, thrust::voider, thrust::access_traits,
            thrust::tuple_element_impl, thrust::has_difference_type, "cub::Agent*", "cub::Device*Kernel*",
            "cub::Device*Policy", "cub::*PolicyWrapper", "cub::*Launcher", "cub::Block*Raking*", "cub::Block*Warp[RS]*",
            cub::BlockHistogramAtomic, cub::BlockHistogramSort, "cub::Warp*Shfl", "cub::Warp*Smem", "cub::IterateThread*",
            "cub::*BoundScaling", cub::DeviceSegmentedSortContinuation, cub::EmptyKernel, cub::KernelConfig,
            cub::NormalizeReductionOutput, cub::RadixSortScanBinsKernel, cub::partition_distinct_output_t, cub::va_printf]
    example: 'namespace "cub" has no member "AgentReduce"'
    cause: "{} is now a private part of Thrust or CUB"
    step: "call the public algorithm that it served, or use the toolkit that the project was written for"

  - topic: Removed for good
    when: {cuda: ">=12"}
    names: ["CUB_*_COMPILER*", "THRUST_*_COMPILER*", "CUB_I[NS]*_CODE", "THRUST_I[NS]*_CODE", "THRUST_*_BACKEND_*",
            "THRUST_DISABLE_*", "THRUST_IGNORE_CLANG_*", "THRUST_OPTIONAL_*", "THRUST_*_MUTEX", "THRUST_RETOF*",
            "THRUST_*_SPECIALIZATION*", "CUB_COMP_DEPR_*", "THRUST_COMP_DEPR_*", "CUB_CAT*", "CUB_T*MP_*",
            CUB_CLANG_VERSION, THRUST_CLANG_VERSION, CUB_CPLUSPLUS, THRUST_CPLUSPLUS, CUB_DEPRECATED,
            CUB_EXEC_CHECK_DISABLE, CUB_IS_INT128_ENABLED, CUB_PREVENT_MACRO_SUBSTITUTION, CUB_RUNTIME_ENABLED,
            CUB_USE_COOPERATIVE_GROUPS, CUDA_CUB_RET_IF_FAIL, THRUST_CUDART_DISPATCH, THRUST_MVCAP, THRUST_TUNING_ARCH,
            THRUST_DECLTYPE_RETURNS_WITH_SFINAE_CONDITION, THRUST_DOUBLE_INDEX_TYPE_DISPATCH2, THRUST_TRAILING_RETURN,
            THRUST_INLINE_INTEGRAL_MEMBER_CONSTANT, THRUST_SPECIALIZE_DEPRECATED, THRUST_TRIPLE_LAUNCHER_HOSTDEVICE,
            DISABLE_CUSOLVER_DEPRECATED]
    example: 'identifier "THRUST_IS_DEVICE_CODE" is undefined'
    cause: "the toolkit's libraries no longer have their helper macro {}"
    step: "write plain C++17, or `NV_IF_TARGET` of `<nv/target>`, or use the toolkit that the project was written for"

  - topic: Removed for good
    missing: ["thrust/detail/*", "thrust/*/detail/*", "cub/agent/*", "cub/*/dispatch/*"]
    example: "fatal error: thrust/detail/numeric_traits.h: No such file or directory"
    cause: "{} was a private header of Thrust or CUB, and is gone"
    step: "call the public interface, or put the Thrust and CUB that the project was written for first on the include path"

  - topic: Removed for good
    when: {cuda: ">=12"}
    messages: ["class 'cub::*' has no member '{}'", "class 'thrust::*' has no member '{}'",
               "class 'cuda::std::*' has no member '{}'"]
    example: 'class "cub::detail::Traits<int>" has no member "PRIMITIVE"'
    cause: "Thrust and CUB have dropped members of their classes, and have no {}"
    step: "ask `cuda::std` for traits and result types, or use the toolkit that the project was written for"

  - topic: Removed for good
    when: {cuda: ">=13"}
    messages: ["too many arguments for class template 'cub::"]
    example: 'too many arguments for class template "cub::BlockReduce"'
    cause: "CUDA 13 removed the last parameter of CUB's block and warp classes, the PTX target"
    step: "delete that argument, or use CUDA 12.9"
