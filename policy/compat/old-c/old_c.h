/* GCC 14 and Clang 16 made errors of these. Clang's pragma cannot make an error a warning again.
   An undeclared function returns an int, so a cast of one to a pointer becomes an error in their place. */
#if !defined(__cplusplus) && !defined(__ASSEMBLER__)
#ifdef __clang__
#pragma GCC diagnostic ignored "-Wimplicit-function-declaration"
#pragma GCC diagnostic ignored "-Wimplicit-int"
#pragma GCC diagnostic ignored "-Wincompatible-pointer-types"
#pragma GCC diagnostic error "-Wint-to-pointer-cast"
#pragma GCC diagnostic ignored "-Wreturn-type"
#else
#pragma GCC diagnostic warning "-Wimplicit-function-declaration"
#pragma GCC diagnostic warning "-Wimplicit-int"
#pragma GCC diagnostic warning "-Wincompatible-pointer-types"
#pragma GCC diagnostic error "-Wint-to-pointer-cast"
#if __GNUC__ >= 14
#pragma GCC diagnostic warning "-Wreturn-mismatch"
#endif
#endif
#endif
