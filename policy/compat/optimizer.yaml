# Undefined behaviour that old host compilers forgave. It compiles, so there is no symptom.
version: 1

cures:
  - name: loose-aliasing
    summary: "Host code that compiles, but reaches an object through a pointer to another type; only when listed"
    note: "letting pointers of any type alias in host code"
    host_flags: [-fno-strict-aliasing]
    details: Hashes and big numbers are often written so, and a newer GCC then computes other values without a word.
    port: |
      - *(uint64_t*)(words + 14) = length;
      + memcpy(words + 14, &length, sizeof length);

  - name: missing-returns
    summary: "A host function that compiles, but lacks its `return`; only when listed"
    when: {language: c++}
    note: "letting host functions that lack their return come back"
    # GCC takes such an end for unreachable, unless that would trap. Traps need no library.
    host_flags: [-fsanitize=unreachable, -fsanitize-undefined-trap-on-error]
    details: |
      Since GCC 8 such a function crashes or never ends, and `-Wreturn-type` names it. With the cure it comes back, and its
      value is as arbitrary as it was. This is for GCC; Clang has `-fno-strict-return`.
    port: |
      - int clear(float* data) { *data = 0; }
      + void clear(float* data) { *data = 0; }
