#pragma once

#include "facts/toolkit.hpp"

namespace shim::gather {

/// The compiler that nvcc would run for `-ccbin NAME`; none if there is no such program.
std::optional<HostCompiler> identify_compiler(const std::string& name, const Toolkit& toolkit);

/// The program on PATH that has the name of an `absent` compiler, less its release: g++ for /usr/bin/g++-5.
std::optional<fs::path> installed_twin_of(const fs::path& absent);

/// Every GCC and Clang for C++ on PATH, beside the toolkit and in the distros' usual places. If the toolkit
/// accepts none of them, also those of the store.
std::vector<HostCompiler> installed_compilers(const Toolkit& toolkit);

/// Whether an empty CUDA file is shown not to compile even under -allow-unsupported-compiler. `control` is an
/// accepted compiler, by which a fault of the machine is told from one of `compiler`.
bool fails_unsupported(const Toolkit& toolkit, const HostCompiler& compiler, const HostCompiler& control);

/// The values that can lead a compiler to other headers, for the key of a trial.
std::string header_search_variables();

}  // namespace shim::gather
