"""Each habit here is one that extensions of 2019 had."""

import torch
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CppExtension, CUDAExtension

flags = ["-std=c++11", "-D_GLIBCXX_USE_CXX11_ABI=0"]
if torch.cuda.is_available():
    arguments = {"cxx": [*flags, "-DWITH_CUDA"], "nvcc": [*flags, "-gencode", "arch=compute_61,code=sm_61"]}
    module = CUDAExtension("gram", ["gram.cpp", "gram_cuda.cu"], include_dirs=["include"], extra_compile_args=arguments)
else:
    module = CppExtension("gram", ["gram.cpp"], include_dirs=["include"], extra_compile_args=flags)
setup(name="gram", version="1", ext_modules=[module], cmdclass={"build_ext": BuildExtension})
