project('stale', 'cpp', 'cuda')

targets = ['-gencode', 'arch=compute_35,code=sm_35']
executable(
  'app',
  '../sources/main.cpp', '../sources/kernel.cu', '../sources/twice.cu',
  cuda_args: targets + ['-rdc=true'],
  link_args: targets,
  dependencies: dependency('cuda'),
  install: true,
)
