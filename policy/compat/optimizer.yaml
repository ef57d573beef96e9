# Undefined behaviour that old host compilers forgave. It compiles, so there is no symptom.
version: 1

cures:
  - name: loose-aliasing
    summary: "Host code that compiles, but reaches an object through a pointer to another type"
    by_default: {era: lock-step, not: {word: -fstrict-aliasing}}
    note: "letting pointers of any type alias in host code"
    host_flags: [-fno-strict-aliasing]
    details: Hashes and big numbers are often written so, and a newer GCC then computes other values without a word.
    port: |
      - *(uint64_t*)(words + 14) = length;
      + memcpy(words + 14, &length, sizeof length);

  - name: missing-returns
    summary: "A host function that compiles, but lacks its `return`"
    when: {gcc: ">=8", language: c++}
    by_default: {era: lock-step, not: {word: "-fsanitize=*"}}
    note: "letting host functions that lack their return come back"
    # GCC takes such an end for unreachable, unless that would trap. Traps need no library.
    host_flags: [-fsanitize=unreachable, -fsanitize-undefined-trap-on-error]
    details: |
      Since GCC 8 such a function crashes or never ends, and `-Wreturn-type` names it. With the cure it comes back, and its
      value is as arbitrary as it was.
    port: |
      - int clear(float* data) { *data = 0; }
      + void clear(float* data) { *data = 0; }

  - name: missing-returns-clang
    summary: "The same as `missing-returns`, under Clang"
    when: {clang: ">=4", language: c++}
    by_default: {era: lock-step}
    note: "letting host functions that lack their return come back"
    host_flags: [-fno-strict-return]
    port: |
      - int clear(float* data) { *data = 0; }
      + void clear(float* data) { *data = 0; }

  - name: evaluation-order
    summary: "An assignment such as `m[k] = m.size()`, whose sides C++17 evaluates the other way round"
    when: {gcc: ">=7", language: c++, not: {language: c}}
    by_default: {era: lock-step, standard: none}
    note: "evaluating assignments in the order of C++14"
    host_flags: [-fstrong-eval-order=some]
    port: |
      - ids[word] = ids.size();
      + const size_t next = ids.size() + 1;
      + ids[word] = next;

  - name: common-symbols
    summary: "A variable of C with no value, which draws the member that gives it one out of a static library"
    when: {language: c}
    by_default: {era: lock-step, not: {word: -fno-common}}
    note: "making variables of C that have no value common symbols"
    host_flags: [-fcommon]
    port: |
      - int max_steps;
      + extern int max_steps;
