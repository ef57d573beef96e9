# Extensions that were written for an older PyTorch.
version: 1

cures:
  - name: torch-cxx17
    summary: "An extension that asks for C++14, with PyTorch 2.1 or later"
    when: {language: c++}
    messages: ["C++17 or later compatible compiler is required to use", "You need C++17 to compile PyTorch"]
    example: "#error C++17 or later compatible compiler is required to use PyTorch."
    note: "this PyTorch needs C++17; raising -std for the files that include it"
    least_standard: 17
    port: |
      - extra_compile_args = ["-std=c++14"]
      + extra_compile_args = []

  - name: torch-cxx20
    summary: "An extension that asks for C++17, with a PyTorch that needs C++20"
    when: {language: c++}
    messages: ["C++20 or later compatible compiler is required to use"]
    example: "#error C++20 or later compatible compiler is required to use ATen."
    note: "this PyTorch needs C++20; raising -std for the files that include it"
    least_standard: 20
    port: |
      - extra_compile_args = ["-std=c++17"]
      + extra_compile_args = []
