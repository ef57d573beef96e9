from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

flags = {"cxx": [], "nvcc": ["-gencode", "arch=compute_35,code=[sm_35,compute_35]", "--threads=16"]}
setup(
    name="stale",
    ext_modules=[CUDAExtension("stale", ["binding.cpp", "doubling.cu"], extra_compile_args=flags)],
    cmdclass={"build_ext": BuildExtension},
)
