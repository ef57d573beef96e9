#include "gather/mirror_record.hpp"
#include "base/error.hpp"
#include "facts/mirror_layout.hpp"
#include "fuzz_target.hpp"

namespace shim {
namespace {

Layers layers_in(std::string_view record) {
  fuzz_scratch().write(fs::path(kRecordDirectory) / "mirror", record);
  return gather::read_mirror_layers(fuzz_scratch().path());
}

void fuzz_mirror_record(std::string_view input) {
  // Any text survives being recorded.
  const Layers recorded =
      layers_in(gather::format_mirror_record({{Layer::Kind::assignment, std::string(input), "fuzz"}}));
  REQUIRE(recorded.size() == 1);
  CHECK(recorded[0].text == input);

  std::string record;
  try {
    record = gather::format_mirror_record(layers_in(input));
  } catch (const Error&) {
    return;
  }
  CHECK(gather::format_mirror_record(layers_in(record)) == record);
}

Strings mirror_record_seeds() {
  return {"nvcc-shim mirror 1\noptional /etc/p.yaml\npolicy apex\nset defines=A\\\\B\\nC\npolicy apex\n"};
}

[[maybe_unused]] const bool kMirrorRecord =
    register_fuzz_target("mirror_record", {fuzz_mirror_record, mirror_record_seeds});

}  // namespace
}  // namespace shim
