# Texture and surface references. docs/textures.md says how they work.
version: 1

cures:
  - name: texture-references
    summary: "`texture<...>` and `surface<...>` variables, their fetches, and `cudaBindTexture` with its kin"
    when: {cuda: ">=12"}
    tried_if: {not: {compiler: clang}}
    names:
      - cudaBindTexture
      - cudaBindTexture2D
      - cudaBindTextureToArray
      - cudaBindTextureToMipmappedArray
      - cudaBindSurfaceToArray
      - cudaUnbindTexture
      - cudaGetTextureAlignmentOffset
      - cudaGetTextureReference
      - cudaGetSurfaceReference
      - textureReference
      - surfaceReference
    messages:
      - "texture is not a template"
      - "surface is not a template"
      - "the global scope has no 'texture'"
      - "the global scope has no 'surface'"
    example: "error: texture is not a template"
    last_in: "11.8"
    whole_link: {any: [{has: -dc}, {has: -rdc true}]}  # a kernel may read the references of another file
    note: "CUDA 12 removed texture and surface references; binding them through the driver"
    after:
      texture_references.cuh: [cuda_runtime.h]
      texture_reference_api.h: [cuda_runtime_api.h, cuda_gl_interop.h, texture_types.h, surface_types.h]
    details: "See [Textures and warps](textures.md#texture-and-surface-references)."
    port: |
      - texture<float> values;
      - __global__ void k(float* out) { *out = tex1Dfetch(values, 3); }
      + __global__ void k(cudaTextureObject_t values, float* out) { *out = tex1Dfetch<float>(values, 3); }

      - cudaBindTexture(0, values, data, bytes);
      + cudaResourceDesc memory = {cudaResourceTypeLinear};
      + memory.res.linear = {data, cudaCreateChannelDesc<float>(), bytes};
      + cudaTextureDesc modes = {};  // filterMode, addressMode, readMode and normalizedCoords go here
      + cudaTextureObject_t values;
      + cudaCreateTextureObject(&values, &memory, &modes, nullptr);

      - cudaUnbindTexture(values);
      + cudaDestroyTextureObject(values);  // once its kernels have ended

  - name: texture-headers
    summary: "`cuda_texture_types.h`, `texture_fetch_functions.h` and their twins for surfaces"
    when: {cuda: ">=13"}
    missing: [cuda_texture_types.h, cuda_surface_types.h, texture_fetch_functions.h, surface_functions.h]
    example: "fatal error: texture_fetch_functions.h: No such file or directory"
    last_in: "12.9"
    note: "CUDA 13 removed {}; cuda_runtime.h stands in"
    port: |
      - #include <texture_fetch_functions.h>

advice:
  - topic: Removed for good
    when: {cuda: ">=12", compiler: clang, any: [{cuda: "<13", clang: ">=17"}, {clang: ">=22"}]}
    messages: ["no template named 'texture'", "no template named 'surface'"]
    example: "error: no template named 'texture'"
    cause: "CUDA 12 removed texture and surface references, and their cure needs nvcc"
    step: "build the file with nvcc, or port it to texture objects"

  - topic: Linking
    example: "undefined reference to `__cudaRegisterTexture'"
    when: {cuda: ">=12"}
    messages:
      - "undefined reference to 'cudaBindTexture"
      - "undefined reference to 'cudaUnbindTexture"
      - "undefined reference to 'cudaBindSurfaceToArray"
      - "undefined reference to '__cudaRegisterTexture"
      - "undefined reference to '__cudaRegisterSurface"
    cause: "CUDA 12 removed texture and surface references from the runtime, and only a cured CUDA file brings them back"
    step: "compile again what an older toolkit built, and link the file that declares the reference into the same program or library"
