#include "object/device_code.hpp"

#include "audit/samples.hpp"
#include "testing.hpp"

namespace shim::samples {
namespace {

/// "sm_80 compute_80 | sm_75"
std::string code_in(const std::string& file) {
  REQUIRE(object::may_hold_device_code(file));
  return join(object::after_device_link(object::read_device_code(file)), " | ",
              [](const object::FatBinary& fat) { return join(fat.images, " "); });
}

TEST_CASE("fat binaries keep their kinds and suffixes, and stay apart") {
  CHECK(code_in(object("lto_80 compute_100f sm_90a")) == "sm_90a compute_100f lto_80");
  CHECK(code_in(fat_binary("sm_80") + std::string(5, '\0') + fat_binary("sm_75")) == "sm_80 | sm_75");
  CHECK(code_in(elf({{".nv_fatbin", fat_binary("sm_80")}, {".nv_fatbin", fat_binary("sm_75")}})) ==
        "sm_80 | sm_75");
  CHECK(code_in(elf({{".text", "host"}})).empty());
}

TEST_CASE("an entry of an unknown kind is refused") {
  CHECK_CONTAINS(error_of([] {
                   code_in(fat_binary_of(with_kind(0x200, entry("sm_90", "data")) + entry("sm_80", "code")));
                 }),
                 "kind 512");
}

TEST_CASE("a group of images is read as its members are") {
  const std::string empty = cubin(80, ".nv.info");
  CHECK(code_in(fat_binary_of(entry("compute_80", "ptx") +
                              group({{"sm_80", cubin(80)}, {"sm_90a", cubin(90)}}))) ==
        "sm_80 sm_90a compute_80");
  CHECK(code_in(fat_binary_of(group({{"sm_80", empty}, {"sm_90", cubin(90)}}))) == "sm_80 sm_90");
  CHECK(code_in(fat_binary_of(group({{"sm_80", empty}, {"sm_90", empty}}))).empty());
  for (const u32 count : {1U, 3U, ~0U}) {
    const std::string lying = group({{"sm_80", empty}, {"sm_90", empty}}).replace(64, 4, pack(count));
    CHECK_CONTAINS(error_of([&] { code_in(fat_binary_of(lying)); }), "a group of images");
  }
}

TEST_CASE("Tile IR serves by JIT, unless it holds only the compiler's placeholder") {
  const auto tile = [](const std::string& kernel) {
    return with_kind(0x80, entry("sm_80", "\177TileIR " + kernel));
  };
  CHECK(code_in(fat_binary_of(tile("_Z1tPf"))) == "compute_80");
  CHECK(code_in(fat_binary_of(tile("__$dummy_kernel") + entry("sm_80", cubin(80, ".text.__$dummy_kernel"))))
            .empty());
}

TEST_CASE("a fat binary with nothing to run serves no GPU") {
  const std::string ptx = ".version 9.0\n.target sm_75\n";
  for (const Packing packing : {Packing::none, Packing::lz4, Packing::zstd}) {
    const std::string empty = entry("sm_75", cubin(75, ".nv.info"), packing);
    CHECK(code_in(fat_binary_of(empty + entry("compute_75", ptx, packing))).empty());

    CHECK(code_in(fat_binary_of(entry("sm_75", cubin(75), packing))) == "sm_75");
    CHECK(code_in(fat_binary_of(entry("sm_75", cubin(75, ".nv.global"), packing))) == "sm_75");
    CHECK(code_in(fat_binary_of(empty + entry("sm_90", cubin(90), packing))) == "sm_75 sm_90");
    CHECK(code_in(fat_binary_of(cat(empty, entry("compute_90", ptx + ".entry k() {}", packing)))) ==
          "sm_75 compute_90");
    CHECK(code_in(elf({{"__nv_relfatbin", fat_binary_of(empty)}})) == "sm_75");
  }
}

TEST_CASE("device code that cannot be read is refused") {
  const auto refusal = [](const std::string& file) { return error_of([&] { code_in(file); }); };
  CHECK_CONTAINS(refusal("MZ __hipRegisterFatBinary"), "HIP");
  CHECK_CONTAINS(refusal(elf({{".llvm.offloading", "code"}})), "Clang's offloading");
  CHECK_CONTAINS(refusal(elf({{".rodata", fat_binary("sm_80")}, {".nvFatBinSegment", link_wrapper(0)}})),
                 "another name");
  CHECK_CONTAINS(refusal("BC\xc0\xde __cudaRegisterFatBinary"), "host LTO");
  CHECK_CONTAINS(refusal("\177TileIR"), "names no GPU");
  for (const std::string& start : {"MZ" + std::string(99, ' '), ELFMAG "\1\1" + std::string(99, ' ')}) {
    CHECK_CONTAINS(refusal(start + fat_binary("sm_80")), "not a 64-bit Linux file");
    CHECK(code_in(start).empty());
  }
}

TEST_CASE("a device link leaves its cubins, and the PTX that all its inputs have") {
  const auto linked = [](std::string_view first, std::string_view second) {
    return code_in(elf({{".nv_fatbin", fat_binary("sm_80") + fat_binary("sm_86")},
                        {"__nv_relfatbin", fat_binary(first) + fat_binary(second)},
                        {".nvFatBinSegment", link_wrapper(0)}}));
  };
  CHECK(linked("sm_75 sm_80", "sm_75 sm_80") == "sm_80 | sm_86");
  CHECK(linked("sm_80 compute_80", "sm_80 compute_90") == "sm_80 compute_90 | sm_86");
  CHECK(linked("sm_80 compute_80", "sm_80") == "sm_80 | sm_86");
}

TEST_CASE("a relocation may say which fat binary was linked") {
  const std::string first = fat_binary("sm_86");
  const Elf64_Rela relocation{8, R_X86_64_RELATIVE, static_cast<Elf64_Sxword>(first.size())};
  CHECK(code_in(elf({{".nv_fatbin", first + fat_binary("sm_80")},
                     {"__nv_relfatbin", fat_binary("compute_80")},
                     {".nvFatBinSegment", link_wrapper(0)},
                     {".rela.dyn", pack(relocation)}})) == "sm_86 | sm_80 compute_80");
}

TEST_CASE("a cubin's target is read in each of its layouts") {
  CHECK(code_in(elf({}, EM_CUDA, 0x500550, 7)) == "sm_80");
  CHECK(code_in(elf({}, EM_CUDA, 0x5a0d5a, 7)) == "sm_90a");
  CHECK(code_in(elf({}, EM_CUDA, 0x600640a, 8)) == "sm_100a");
  const std::string sized_attribute("\4\13\4\0\2\11\0\0", 8);
  CHECK(code_in(elf({{".nv.compat", sized_attribute + std::string("\2\11\1\0", 4)}}, EM_CUDA, 0x6005a04,
                    8)) == "sm_90a");
}

TEST_CASE("PTX is known by its first words") {
  CHECK(code_in("// .target sm_50\r\n/* x */ .version 9.0\r\n.target sm_90a, debug\r\n") == "compute_90a");
  CHECK_FALSE(object::may_hold_device_code("// .version 9.0\nint main() {}"));
  CHECK_CONTAINS(error_of([] { object::read_device_code(".version 9.0\n"); }), "no .target");
}

TEST_CASE("PTX that is cut within a statement is reported") {
  const std::string header = ".version 9.0\n.target sm_80\n.address_size 64\n";
  const std::string kernel = ".entry k(\n.param .u64 x\n)\n{\n// }\n.loc 1 2 3\n{ .pragma \"}\"; }\nret;\n}";
  CHECK(code_in(header + kernel + "\n.file 1 \"{.cu\"\n" + '\0') == "compute_80");
  for (std::size_t size = 1; size < kernel.size(); ++size)
    CHECK_CONTAINS(error_of([&] { code_in(header + kernel.substr(0, size)); }), "truncated");
  CHECK_CONTAINS(error_of([] { code_in(".version 9.0\n.target sm_12"); }), "truncated");
}

TEST_CASE("a file cut at any byte is reported, and never passes for a smaller one") {
  for (const std::string& file : {object("sm_80 compute_80"), fat_binary("sm_80 sm_90"), cubin(80)}) {
    for (std::size_t size = 4; size < file.size(); ++size)
      CHECK_CONTAINS(error_of([&] { object::read_device_code(file.substr(0, size)); }), "truncated");
  }
}

TEST_CASE("headers that lie are reported") {
  const auto error_with = [](std::size_t offset, const std::string& field) {
    return error_of(
        [&] { object::read_device_code(fat_binary("sm_80").replace(offset, field.size(), field)); });
  };
  CHECK_CONTAINS(error_with(4, pack(u16{2})), "version 2");
  CHECK_CONTAINS(error_with(6, pack(u16{0})), "not a fat binary");
  CHECK_CONTAINS(error_with(8, pack(~u64{0})), "cut short");
  CHECK_CONTAINS(error_with(20, pack(u32{0})), "too small");
  CHECK_CONTAINS(error_with(24, pack(~u64{0})), "cut short");
  CHECK_CONTAINS(error_with(44, pack(~u32{0})), "names no GPU");
}

}  // namespace
}  // namespace shim::samples
