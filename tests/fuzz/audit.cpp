// All that audit reads: ELF, fat binaries, cubins, PTX, static libraries and packages.

#include "audit/presentation.hpp"
#include "audit/samples.hpp"
#include "base/error.hpp"
#include "fuzz_target.hpp"
#include "object/device_code.hpp"

namespace shim {
namespace {

audit::Scan scan_of(std::string_view content) {
  return audit::scan_paths({fuzz_scratch().write("audited", content)}, {mebibytes(4), 100});
}

/// Straight from the heap, where AddressSanitizer sees the bounds that it cannot see in a mapped file.
void read_in_place(std::string_view input) {
  try {
    if (const auto zip = object::find_zip(input)) CHECK(input.starts_with(zip->prefix));
    if (object::starts_as_archive(input)) object::after_skippable_frames(input);
    object::program_has_payload(input, input.size());
    if (object::is_ar(input)) object::read_ar(input);
    if (object::may_hold_device_code(input)) object::read_device_code(input);
  } catch (const Error&) {
    return;
  }
}

std::string images_in(const audit::Scan& scan) {
  return join(scan.binaries, "", [](const audit::Binary& binary) {
    return join(binary.code, "", [](const object::FatBinary& fat) { return join(fat.images, " ") + ';'; });
  });
}

void fuzz_audit(std::string_view input) {
  read_in_place(input);
  if (input.starts_with("!<thin>")) return;  // it would open whatever files it names

  const audit::Scan scan = scan_of(input);
  CHECK(scan.binaries.size() + scan.unreadable.size() > 0);
  for (const audit::Binary& binary : scan.binaries) {
    for (const object::FatBinary& fat : binary.code) {
      CHECK_FALSE(fat.images.empty());
      CHECK(std::ranges::is_sorted(fat.images));
    }
  }
  const audit::Verdict verdict =
      audit::judge(scan, {{audit::Need{{75}}, audit::Need{{120}, true}}, audit::PartialRule::fail, false});
  CHECK(verdict.missing.empty() == verdict.messages.empty());
  CHECK(split(audit::audit_table(scan, verdict), "\n").size() ==
        scan.binaries.size() + (scan.binaries.empty() ? 0 : 1));
  CHECK(audit::audit_json(scan, verdict).ends_with("}\n"));
  // A file means the same in a wheel.
  if (input.size() < 60'000 && object::can_read_device_code(input.substr(0, 1024)))
    CHECK(images_in(scan_of(samples::zip({{"member", std::string(input)}}))) == images_in(scan));
}

Strings audit_seeds() {
  using namespace samples;
  const std::string linked =
      elf({{".nv_fatbin", fat_binary("sm_80") + fat_binary_of(entry("sm_75", cubin(75)))},
           {"__nv_relfatbin", fat_binary("compute_80 lto_90a")},
           {".nvFatBinSegment", link_wrapper(0)},
           {".rela.dyn", pack(Elf64_Rela{8, 0, 0})}});
  const std::string library = archive({{"//", "long.o/\n"}, {"/0", linked}, {"#1/1", "b" + cubin(80)}});
  const std::string ptx = "// x\n/* y */.version 9.0\n.target sm_100f, debug\n";
  return {linked,
          library,
          ptx,
          elf({{".nv.compat", std::string("\2\11\1\0", 4)}}, EM_CUDA, 0x5a00, 8),
          fat_binary_of(entry("sm_90", cubin(90), Packing::lz4) +
                        group({{"sm_80", cubin(80)}, {"compute_80", ptx}})),
          "!<thin>\n" + ar_header("a.o/", 1),
          zip({{"k.ptx", ptx}, {"k.cubin", cubin(90)}, {"w.whl", zip({{"a.so", samples::object("sm_80")}})}}),
          "#!/bin/sh\n" + zip({{"k.ptx", ptx}}),
          linked + zip({{"k.ptx", ptx}}),
          pack(u32{0x184d2a50}, u32{0}) + bundle(kTar, kZstd, {{"k.ptx", ptx}}),
          bundle(archive_write_set_format_v7tar, kPlain, {{"k.ptx", ptx}}),
          deb({{"a.so", linked}}),
          rpm(bundle(kCpio, kPlain, {{"k.ptx", ptx}})),
          bundle(kTar, kPlain, {{"a.a", library}})};
}

[[maybe_unused]] const bool kAudit = register_fuzz_target("audit", {fuzz_audit, audit_seeds});

}  // namespace
}  // namespace shim
