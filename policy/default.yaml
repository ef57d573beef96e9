# The defaults, which lie under every other policy.
version: 1

# A toolkit's root, its nvcc, or a release such as 12.8. Empty: the next real nvcc on PATH.
toolkit: ""
# Whether a toolkit, library or compiler that a build lacks is downloaded: ask | always | never
install: ask

targets:
  # What becomes of a target that the toolkit lacks: migrate | drop | error
  unsupported: migrate
  # Replaces what the build asks for.
  only: []
  # Adds what is missing to serve these GPUs.
  require: []
  # What -arch=native means where there is no GPU.
  native: []
  # keep | highest | none
  ptx: keep
  # Omits a cubin whose GPUs an older one serves.
  compact: false
  # One front-end run for the targets of a generation: none | generation
  share: none

host:
  # auto | keep | a name | a path
  compiler: auto
  # translate | keep
  flags: translate
  # Shows Thrust, CUB and libcu++ to host-only files, as before CUDA 13.
  cccl_headers: false

steps:
  # Runs cicc and ptxas on a cluster, such as [srun, --quiet].
  launcher: []
  # How many steps the launcher may have at once.
  jobs: 64
  # For their files. Every node must see it.
  directory: ""
  # Has compilers ask the kernel for huge pages: less time, and a little more memory.
  huge_pages: true
  # Takes host code out of what cicc parses: on | off | check (compile both ways, and compare)
  prune: on

# Cures for old source: auto (where a compile fails without) | off | a list of cures
compat: auto
# The CUDA release whose meaning the source gets: auto (as the build's calls show) | now | a release such as "8.0"
written_for: auto
# Catches compilers by any path: auto (under `run`) | on (after `env` too) | off
intercept: auto
# auto | keep | a count
threads: auto
# For all of the user's concurrent calls: a share or a size.
memory: 80%
# none | ccache | sccache | a path
launcher: none
# What `nvcc --version` says: off | a release such as "13.0" | torch (that of the installed PyTorch)
report_version: off
reproducible: false
quiet: false
