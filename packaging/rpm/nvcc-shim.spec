%bcond_without check

Name:           nvcc-shim
# packaging/build fills it in.
Version:        @VERSION@
Release:        1%{?dist}
Summary:        Drop-in nvcc that fits each call to the CUDA toolkit
License:        Apache-2.0
# From `packaging/build source`.
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  boost-devel >= 1.74
BuildRequires:  cmake >= 3.22
BuildRequires:  gcc-c++
BuildRequires:  lowdown
BuildRequires:  make
BuildRequires:  pkgconfig(libarchive)
BuildRequires:  pkgconfig(liblz4)
BuildRequires:  pkgconfig(libzstd)
BuildRequires:  pkgconfig(zlib)
BuildRequires:  pkgconfig(yaml-cpp)
# Fedora wants a library that is used by its headers alone to be asked for by these names.
BuildRequires:  json-static
BuildRequires:  xxhash-static
%if %{with check}
BuildRequires:  doctest-static
%endif
Requires:       (%{name}-rpm-macros = %{version}-%{release} if rpm-build)
Suggests:       ccache

%description
nvcc-shim rewrites each nvcc call under a policy and then runs the real nvcc.
It migrates GPU targets that the toolkit lacks, picks a host compiler that the
toolkit accepts, and translates the distribution's compiler flags. Installing
it does not change which nvcc is on PATH.

%package rpm-macros
Summary:        RPM macros for building CUDA packages through nvcc-shim
BuildArch:      noarch
Requires:       %{name} = %{version}-%{release}

%description rpm-macros
Macros that send the nvcc calls of a package's build through nvcc-shim, and
check which GPUs can run the result.

%prep
%autosetup

%build
%set_build_flags
cmake -S . -B build \
  -DCMAKE_BUILD_TYPE=None \
  -DCMAKE_INSTALL_PREFIX=%{_prefix} \
  -DCMAKE_INSTALL_DOCDIR=%{_docdir}/%{name} \
  -DCMAKE_UNITY_BUILD=ON \
  -DNVCC_SHIM_STATIC=OFF
cmake --build build --target nvcc-shim %{?_smp_mflags}

%install
DESTDIR=%{buildroot} cmake --install build
install -Dpm644 -t %{buildroot}%{_rpmmacrodir} packaging/rpm/macros.nvcc-shim

%if %{with check}
%check
cmake --build build --target unit-tests %{?_smp_mflags}
ctest --test-dir build --output-on-failure
%endif

%files
%license LICENSE
%{_bindir}/nvcc-shim
%{_prefix}/lib/nvcc-shim/
%{_datadir}/nvcc-shim/
%{_datadir}/bash-completion/
%{_datadir}/fish/
%{_datadir}/zsh/
%{_docdir}/%{name}/
%{_mandir}/man1/nvcc-shim.1*
%{_mandir}/man5/nvcc-shim-policy.5*

%files rpm-macros
%{_rpmmacrodir}/macros.nvcc-shim
