// It follows c10/util/Exception.h.
#pragma once
#pragma GCC system_header

// Spelled as half-ported projects spell it, so that theirs is no redefinition.
#ifndef AT_CHECK
#define AT_CHECK TORCH_CHECK
#endif
#ifndef AT_WARN
#define AT_WARN TORCH_WARN
#endif
#ifndef AT_INDEX_ERROR
#define AT_INDEX_ERROR(...) TORCH_CHECK_INDEX(false, __VA_ARGS__)
#endif
#ifndef AT_CPP14_CONSTEXPR
#define AT_CPP14_CONSTEXPR constexpr
#endif
#ifndef C10_HOST_CONSTEXPR
#define C10_HOST_CONSTEXPR constexpr
#endif
#ifndef C10_FALLTHROUGH
#define C10_FALLTHROUGH [[fallthrough]]
#endif
#ifndef C10_NORETURN
#define C10_NORETURN __attribute__((noreturn))
#endif
#ifndef C10_IS_TRIVIALLY_COPYABLE
#define C10_IS_TRIVIALLY_COPYABLE(T) std::is_trivially_copyable<T>::value
#endif
