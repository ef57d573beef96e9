# An example to copy: it packages nvcc-shim's kernel corpus, whose build asks for targets that CUDA 13 has dropped.

# The GPUs that the package promises. The build gets code for each, and the check proves it.
%global nvcc_shim_gpus 7.5 8.0 8.6 8.9 9.0 10.0 12.0
%global nvcc_shim_options --policy kernels/policy.yaml --set reproducible=true

Name:           fused-kernels
Version:        1.0
Release:        1%{?dist}
Summary:        Fused CUDA kernels for training transformers
License:        Apache-2.0
# git archive --prefix=fused-kernels-1.0/ HEAD kernels LICENSE
Source0:        %{name}-%{version}.tar.gz

# Add the CUDA toolkit, under the name that your repository gives it.
BuildRequires:  cmake
BuildRequires:  gcc-c++
BuildRequires:  make
BuildRequires:  nvcc-shim-rpm-macros

%description
Static libraries of normalisation, softmax, rotary embedding and optimiser
kernels, with their headers and a demonstration program.

%prep
%autosetup

%build
%nvcc_shim_env
cmake -S kernels -B build \
  -DCMAKE_BUILD_TYPE=None \
  -DCMAKE_INSTALL_PREFIX=%{_prefix} \
  -DCMAKE_INSTALL_LIBDIR=%{_lib} \
  -DKERNELS_TESTS=OFF
cmake --build build %{?_smp_mflags}

%install
DESTDIR=%{buildroot} cmake --install build

%check
%nvcc_shim_audit %{buildroot}%{_libdir}/libfused_kernels.a %{buildroot}%{_libdir}/libfused_reductions.a %{buildroot}%{_bindir}/rmsnorm_demo

%files
%license LICENSE
%{_bindir}/rmsnorm_demo
%{_includedir}/fused/
%{_libdir}/cmake/fused/
%{_libdir}/libfused_*.a
