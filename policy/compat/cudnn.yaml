# cuDNN.
version: 1

cures:
  - name: cudnn-algorithms
    summary: "`cudnnGetConvolutionForwardAlgorithm` and its two backward twins, with their preferences"
    names: ["cudnnGetConvolution*Algorithm", "cudnnConvolution*Preference_t", "CUDNN_CONVOLUTION_*_PREFER_FASTEST",
            "CUDNN_CONVOLUTION_*_NO_WORKSPACE", "CUDNN_CONVOLUTION_*_SPECIFY_WORKSPACE_LIMIT"]
    example: "'CUDNN_CONVOLUTION_FWD_PREFER_FASTEST' was not declared in this scope"
    note: "cuDNN 8 removed {}; taking the best algorithm that its successor names and whose workspace fits"
    after:
      legacy_algorithms.h: [cudnn.h]
    details: The algorithm may be another than cuDNN 7 chose, as it could between any two releases.
    port: |
      - cudnnGetConvolutionForwardAlgorithm(handle, x, w, conv, y, CUDNN_CONVOLUTION_FWD_PREFER_FASTEST, 0, &algorithm);
      + cudnnGetConvolutionForwardAlgorithm_v7(handle, x, w, conv, y, 1, &count, &best);
      + algorithm = best.algo;
