# shellcheck shell=bash disable=SC2034
# What ./dev installs, and how. Only Debian packages go outside the build directory.

# libarchive-dev leaves out the libraries that a static libarchive needs.
build_packages=(cmake g++ libacl1-dev libarchive-dev libboost-dev libboost-program-options-dev
  libbz2-dev liblz4-dev liblzma-dev libxml2-dev libxxhash-dev libyaml-cpp-dev libzstd-dev lowdown make nettle-dev
  nlohmann-json3-dev pkgconf zlib1g-dev)
test_packages=(autoconf automake bash-completion bzip2 ccache clang clangd doctest-dev fakeroot fish g++-11 gcc-multilib
  git lld mandoc meson mold musl-tools ninja-build perl redis-server rpm scons xz-utils zsh zstd)
slow_test_packages=(binutils-aarch64-linux-gnu bubblewrap clang-22 clang-tools-22 cpio debhelper debugedit hipcc iproute2
  libamdhip64-dev libarchive-tools lintian libopencv-highgui-dev lld-22 makepkg pacman-package-manager qemu-user
  rocm-device-libs slurm-client slurmctld slurmd)
aarch64_packages=(doctest-dev libacl1-dev libarchive-dev libboost-program-options1.74-dev
  libboost1.74-dev libbz2-dev libc6 libc6-dev libgcc-12-dev libgcc-s1 libicu-dev liblz4-dev liblzma-dev libstdc++-12-dev
  libstdc++6 libxml2-dev libxxhash-dev libyaml-cpp-dev libzstd-dev linux-libc-dev nettle-dev nlohmann-json3-dev
  zlib1g-dev)
fuzz_packages=(clang libclang-rt-dev)
lint_packages=(clang-format-14 clang-tidy-14 doctest-dev git shellcheck)

# What tests may skip for: what only a whole toolkit has and, without --all, what only that installs.
optional_tools=(compute-sanitizer)
slow_test_tools=(bsdtar bwrap clang++-22 debugedit dh hipcc ip lintian makepkg opencv qemu-aarch64 sbatch sinfo slurmctld
  slurmd srun TEST_AARCH64_ROOT TEST_HEADERS TEST_NVCC11 TEST_OLD_SYSTEM TEST_PYTHON TEST_WHEEL_NVCC)

toolkits=$PWD/build/toolkits
has_everything=true

heading() { printf '\n== %s\n' "$1" >&2; }

die() {
  echo "dev: $1" >&2
  exit 2
}

show() {
  echo "\$ $*"
  "$@"
}

cannot_install() { # REASON
  [[ -z ${CI-} ]] || die "$1"
  echo "dev: $1" >&2
  has_everything=false
}

need_packages() {
  if ! command -v apt-get >/dev/null; then
    cannot_install "this is not Debian or Ubuntu; install your distro's equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  heading "Installing with apt-get: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  mkdir -p build
  "${as_root[@]}" apt-get update -qq >&2 || echo "dev: going on with the package lists at hand" >&2
  # SYSTEMD_OFFLINE, because the tests start their own Redis and Slurm.
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 \
    apt-get install -y --no-install-recommends "${missing[@]}" >build/apt.log || die "apt-get failed; see build/apt.log"
}

need_pip() {
  [[ -x build/venv/bin/pip ]] && return
  need_packages python3-venv
  python3 -m venv build/venv || die "cannot make a Python environment in build/venv"
}

pip_install() { build/venv/bin/pip install --quiet --disable-pip-version-check "$@" >&2 || die "pip could not install $*"; }

need_python_tools() {
  cmp -s tests/requirements.txt build/venv/requirements.txt && return
  need_pip
  heading "Installing with pip into build/venv: $(xargs <tests/requirements.txt)"
  pip_install -r tests/requirements.txt
  cp tests/requirements.txt build/venv/
}

# Whether build/toolkits/NAME is there, and was made of the same parts. If not, it is cleared away.
is_installed() { # NAME PART...
  [[ $(cat "$toolkits/$1/.complete" 2>/dev/null) == "${*:2}" ]] && return
  rm -rf "${toolkits:?}/$1"
  return 1
}

mark_installed() { echo "${*:2}" >"$toolkits/$1/.complete"; }

need_wheels() { # NAME REQUIREMENT...
  is_installed "$@" && return
  need_pip
  heading "Installing with pip into build/toolkits/$1: ${*:2}"
  pip_install --target "$toolkits/$1" "${@:2}"
  mark_installed "$@"
}

need_python_environment() { # NAME REQUIREMENT...
  is_installed "$@" && return
  need_pip
  heading "Installing with pip into build/toolkits/$1: ${*:2}"
  python3 -m venv "$toolkits/$1"
  "$toolkits/$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}" >&2 || die "pip could not install ${*:2}"
  mark_installed "$@"
}

# Fails where there is no micromamba.
need_conda() { # NAME PACKAGE...
  is_installed "$@" && return
  if ! command -v micromamba >/dev/null; then
    cannot_install "micromamba is not on PATH, and some tests need ${*:2} from conda-forge"
    return 1
  fi
  heading "Installing from conda-forge into build/toolkits/$1: ${*:2}"
  micromamba create --quiet --yes --prefix "$toolkits/$1" --channel conda-forge "${@:2}" >&2 ||
    die "micromamba could not install ${*:2}"
  mark_installed "$@"
}

# Unpacks packages that the machine must not install, without their dependencies. They come from its own Debian mirror,
# through a private source list. Fails where there is no such mirror.
need_debs() { # NAME 'SUITE COMPONENT...' ARCHITECTURE PACKAGE...
  is_installed "$@" && return
  local root=$toolkits/$1 apt=$toolkits/$1/apt mirror package
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | sed -n 1p)
  if [[ -z $mirror ]]; then
    cannot_install "apt has no Debian source, and some tests need ${*:4} from $2"
    return 1
  fi
  heading "Unpacking from Debian's $2 into build/toolkits/$1: ${*:4}"
  mkdir -p "$apt/lists/partial"
  echo "deb [arch=$3 signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $2" >"$apt/sources.list"
  local private=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$apt/lists"
    -o Dir::State::Status=/dev/null -o "Dir::Cache=$apt" -o "APT::Architecture=$3" -o "APT::Architectures=$3")
  (cd "$apt" && apt-get "${private[@]}" update && apt-get "${private[@]}" download "${@:4}") >&2 ||
    die "apt-get could not download ${*:4}"
  for package in "$apt"/*.deb; do dpkg-deb --extract "$package" "$root" || die "cannot unpack $package"; done
  rm -r "$apt"
  mark_installed "$@"
}

# Prints the nvcc of a toolkit that the shim installs. Without its lock file, it counts as one of the machine's own.
need_cuda() { # NAME RELEASE LIBRARY...
  if ! is_installed "$@"; then
    need_python_tools
    local prefix
    prefix=$(XDG_DATA_HOME=$toolkits PATH=$PWD/build/venv/bin:$PATH build/bin/nvcc-shim toolkit install --yes "${@:2}") ||
      die "cannot install CUDA ${*:2}"
    mv "$prefix" "$toolkits/$1" && rm "$toolkits/$1/nvcc-shim.lock" && mark_installed "$@"
  fi
  echo "$toolkits/$1/bin/nvcc"
}

# Prints the nvcc that the shim finds, or else one that it installs.
need_nvcc() {
  local plan
  if plan=$(NVCC_SHIM_DISABLE=1 build/bin/nvcc-shim --explain --json --version 2>/dev/null); then
    need_packages jq
    jq --raw-output '.argv[0]' <<<"$plan"
  else
    need_cuda cuda13 13 cuobjdump
  fi
}

# Debian spreads CUDA 11.8 over /usr. This gathers it in NVIDIA's layout, with the GCC that it needs beside nvcc.
need_cuda11() {
  need_debs cuda11 'bookworm main non-free' amd64 \
    libcu++-dev libcub-dev libcudart11.0 libthrust-dev nvidia-cuda-dev nvidia-cuda-toolkit || return
  local usr=$toolkits/cuda11/usr root=$toolkits/cuda11/cuda
  [[ -e $root/bin/nvcc.profile ]] && return
  local tools=$usr/lib/nvidia-cuda-toolkit
  mkdir -p "$root"/{bin,nvvm/bin}
  cp -alf "$usr"/bin/{bin2c,cudafe++,cuobjdump,fatbinary,nvdisasm,nvlink,nvprune,ptxas} "$tools"/bin/{nvcc,crt} "$root/bin"
  ln -f "$tools/bin/cicc" "$root/nvvm/bin"
  ln -sfT /usr/bin/gcc-11 "$root/bin/gcc"
  ln -sfT /usr/bin/g++-11 "$root/bin/g++"
  ln -sfrT "$tools/libdevice" "$root/nvvm/libdevice"
  ln -sfrT "$usr/include" "$root/include"
  ln -sfrT "$usr/lib/x86_64-linux-gnu" "$root/lib64"
  cat >"$root/bin/nvcc.profile" <<'PROFILE'
TOP = $(_HERE_)/..
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(TOP)/nvvm/bin:$(_HERE_):
INCLUDES += "-I$(TOP)/include" $(_SPACE_)
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib64/stubs" "-L$(TOP)/lib64"
PROFILE
}

# Keeps only the headers of a release's wheels, in one directory.
need_headers() { # RELEASE
  local name=headers-$1 parts="cuda-toolkit[cccl,cublas,cudart,cufft,curand,cusolver,cusparse,nvcc,nvtx]==$1.*" include
  is_installed "$name" "$parts" && return
  need_wheels "$name/wheels" "$parts"
  for include in "$toolkits/$name"/wheels/nvidia/*/include; do cp -r "$include" "$toolkits/$name"; done
  rm -r "${toolkits:?}/$name/wheels"
  mark_installed "$name" "$parts"
}

# These two leave alone a variable that is already set.
need_test_toolkits() {
  if [[ -n ${TEST_NVCC-} ]]; then
    optional_tools+=(cuda12 cuda13 cuobjdump)
  else
    TEST_NVCC=$(need_nvcc)
    [[ $("$TEST_NVCC" --version) == *'release 13.'* ]] || TEST_NVCC=$(need_cuda cuda13 13 cuobjdump):$TEST_NVCC
    TEST_NVCC+=:$(need_cuda cuda12 12.9 cuobjdump)
  fi
  if [[ -z ${TEST_GXX16-} ]] && need_conda gcc16 gxx_linux-64=16; then
    TEST_GXX16=$toolkits/gcc16/bin/x86_64-conda-linux-gnu-g++
  fi
  if [[ -z ${TEST_SCCACHE-} ]] && need_conda sccache sccache; then TEST_SCCACHE=$toolkits/sccache/bin/sccache; fi
  if [[ -z ${TEST_GLIBC-} ]] && need_debs glibc 'trixie main' amd64 libc6-dev; then TEST_GLIBC=$toolkits/glibc; fi
  need_wheels cmake-old cmake==3.22.6
  need_wheels cmake-new cmake==4.5.1
  : "${TEST_CMAKE_OLD:=$toolkits/cmake-old/cmake/data/bin/cmake}" "${TEST_CMAKE_NEW:=$toolkits/cmake-new/cmake/data/bin/cmake}"
  export "${!TEST_@}"
}

need_slow_test_toolkits() {
  if [[ -z ${TEST_WHEEL_NVCC-} ]]; then
    need_wheels tile 'cuda-toolkit[nvcc,cccl,cudart,cuobjdump,tileiras]==13.5.*'
    TEST_WHEEL_NVCC=$toolkits/tile/nvidia/cu13/bin/nvcc
  fi
  if [[ -z ${TEST_NVCC11-} ]] && need_cuda11; then TEST_NVCC11=$toolkits/cuda11/cuda/bin/nvcc; fi
  if [[ -z ${TEST_HEADERS-} && -n ${TEST_NVCC11-} ]]; then
    need_headers 12.9
    need_headers 13.5
    TEST_HEADERS="11.8=${TEST_NVCC11%/bin/nvcc}/include:12.9=$toolkits/headers-12.9/include:13.5=$toolkits/headers-13.5/include"
  fi
  if [[ -z ${TEST_PYTHON-} ]]; then
    # Without the bound, pip takes a PyTorch for CUDA 12 in order to get the newest toolkit.
    need_python_environment pytorch 'torch>=2.11' 'cuda-toolkit[nvcc,cccl]' ninja numpy setuptools wheel
    TEST_PYTHON=$toolkits/pytorch/bin/python
  fi
  if [[ -z ${TEST_OLD_SYSTEM-} ]] && need_conda old-system bash coreutils gxx=12 make sysroot_linux-64=2.17; then
    TEST_OLD_SYSTEM=$toolkits/old-system
  fi
  if [[ -z ${TEST_AARCH64_ROOT-} ]] && need_debs aarch64 'bookworm main' arm64 "${aarch64_packages[@]}"; then
    TEST_AARCH64_ROOT=$toolkits/aarch64
  fi
  export "${!TEST_@}"
}
