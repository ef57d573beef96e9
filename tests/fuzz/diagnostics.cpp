#include "cures/table.hpp"
#include "fuzz_target.hpp"

namespace shim {
namespace {

void fuzz_diagnostics(std::string_view input) {
  for (const cures::Diagnostic& diagnostic : cures::read_diagnostics(input)) {
    CHECK(!diagnostic.line.empty());
    CHECK(diagnostic.line.find_first_of("\n\r\33\"`") == std::string::npos);
  }
  const cures::Evidence evidence(input);
  const cures::Evidence coloured(cat("\33[01;31m", input));
  static const cures::Table table = *cures::table_of({});
  for (const cures::Cure& cure : table.cures)
    CHECK(evidence.met(cure.symptoms) == coloured.met(cure.symptoms));
}

Strings diagnostics_seeds() {
  return {
      "k.cu(1): error: class \"cudaDeviceProp\" has no member \"clockRate\"\n  p.clockRate;\n    ^\n",
      "h.c:1:2: \33[31merror: \33[m\u2018cub::Max\u2019 undeclared [\33]8;;a\a-Werror=undef\33]8;;\a]\r\n",
      "ld: cannot find -lnppi\nld.lld: error: undefined symbol: cudaThreadExit\n>>> referenced by a.o\n",
      "mold: error: duplicate symbol: a.o: b.o: _ZN1a1fISt4pairIiiEEEvT_S3_\n",
      "h.cpp:1:3: error: invalid operands to binary expression ('istream' and 'int')\ns == 0\n~ ^  ~\n"};
}

[[maybe_unused]] const bool kDiagnostics =
    register_fuzz_target("diagnostics", {fuzz_diagnostics, diagnostics_seeds});

}  // namespace
}  // namespace shim
