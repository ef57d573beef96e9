#include "audit/scan.hpp"

#include <sys/stat.h>

#include "audit/samples.hpp"
#include "testing.hpp"

namespace shim::samples {
namespace {

/// A line for each binary, then one for each unreadable file.
std::string scanned(const Scratch& scratch, const fs::path& name, const object::ArchiveLimits& limits = {}) {
  const audit::Scan scan = audit::scan_paths({scratch.path() / name}, limits);
  std::string lines;
  for (const audit::Binary& binary : scan.binaries) {
    lines += cat(binary.name, ':',
                 join(binary.code, "",
                      [](const object::FatBinary& fat) {
                        return cat(' ', fat.member, '[', join(fat.images, " "), ']');
                      }),
                 '\n');
  }
  for (const audit::Unreadable& file : scan.unreadable) lines += cat(file.name, "! ", file.reason, '\n');
  return replace_all(lines, cat(scratch.path(), '/'), "");
}

std::string scanned(const std::string& content, const object::ArchiveLimits& limits = {}) {
  const Scratch scratch;
  return scanned(scratch, scratch.write("f", content), limits);
}

TEST_CASE("a static library is one binary that remembers its members") {
  CHECK(scanned(archive({{"/", std::string(5, '\0')},
                         {"//", "a_rather_long_name.cu.o/\n"},
                         {"/0", object("sm_80")},
                         {"notes.txt/", "text"},
                         {"b.o/", object("sm_75")},
                         {"#1/8", std::string("bsd.o\0\0\0", 8) + object("sm_90")}})) ==
        "f: a_rather_long_name.cu.o[sm_80] b.o[sm_75] bsd.o[sm_90]\n");
}

TEST_CASE("a damaged member does not hide the others") {
  const std::string cut = object("sm_75").substr(0, 100);
  CHECK_CONTAINS(scanned(archive({{"a.o/", cut}, {"b.o/", object("sm_80")}})),
                 "f: b.o[sm_80]\nf(a.o)! truncated");
  CHECK_CONTAINS(scanned(zip({{"a.so", cut}, {"b.so", object("sm_80")}})),
                 "f/b.so: [sm_80]\nf/a.so! truncated");
}

TEST_CASE("a damaged static library is reported") {
  CHECK_CONTAINS(scanned(archive({{"a.o/", object("sm_80")}}).substr(0, 200)), "f! truncated");
  const std::string index = pack(u32{1U << 24U}, u32{78U << 24U}) + "k" + '\0';
  CHECK(scanned(archive({{"/", index}, {"a.o/", object("sm_80")}})) == "f: a.o[sm_80]\n");
  CHECK_CONTAINS(scanned(archive({{"/", index}})), "f! truncated: its index");
  CHECK_CONTAINS(scanned(archive({{"/99", object("sm_80")}})), "member names");
  CHECK_CONTAINS(scanned("!<arch>\n" + std::string(60, 'x')), "out of place");
}

TEST_CASE("a thin archive leads to files beside it, but never round in a circle") {
  const Scratch scratch;
  scratch.write("lib/a.o", object("sm_80"));
  const std::string thin =
      cat("!<thin>\n", ar_header("a.o/", 1), ar_header("gone.o/", 1), ar_header("t.a/", 1));
  const std::string lines = scanned(scratch, scratch.write("lib/t.a", thin));
  CHECK_CONTAINS(lines,
                 "lib/t.a: a.o[sm_80]\nlib/t.a(gone.o)! No such file or directory\nlib/t.a(t.a)! a thin");
  CHECK_CONTAINS(scanned(zip({{"t.a", thin}})), "f/t.a! a thin archive");
}

TEST_CASE("a directory yields each file with device code once") {
  const Scratch scratch;
  scratch.write("d/libx.so.1", object("sm_80"));
  scratch.write("d/host.so", elf({{".text", "host"}}));
  scratch.write("d/weights.pt", zip({{"data.pkl", "numbers"}}));
  scratch.write("d/empty", "");
  scratch.write("d/sub/p.WHL", zip({{"README", "text"}, {"p/c.so", object("sm_90")}}));
  fs::create_symlink("libx.so.1", scratch.path() / "d/libx.so");
  fs::create_symlink(scratch.write("outside.so", object("sm_75")), scratch.path() / "d/liby.so");
  fs::create_symlink("..", scratch.path() / "d/up");
  fs::create_symlink("nowhere", scratch.path() / "d/dangling");
  REQUIRE(mkfifo((scratch.path() / "d/fifo").c_str(), 0600) == 0);
  CHECK(scanned(scratch, "d") == "d/libx.so.1: [sm_80]\nd/liby.so: [sm_75]\nd/sub/p.WHL/p/c.so: [sm_90]\n");
  CHECK(scanned(scratch, "d/fifo") == "d/fifo! not a regular file\n");
  CHECK(scanned(scratch, "d/host.so") == "d/host.so:\n");
  CHECK(scanned(scratch, "d/empty") == "d/empty! the file is empty\n");
}

TEST_CASE("the bare cubins of one folder are judged together") {
  CHECK(scanned(zip({{"k/a.cubin", cubin(80)},
                     {"x.so", object("sm_75")},
                     {"k/b.cubin", cubin(90)},
                     {"c.cubin", cubin(86)}})) ==
        "f/k/*.{cubin,ptx}: a.cubin[sm_80] b.cubin[sm_90]\nf/x.so: [sm_75]\nf/c.cubin: c.cubin[sm_86]\n");
}

Strings packages_of(const std::vector<Part>& members) {
  Strings packages = {zip(members), deb(members), rpm(bundle(kCpio, kZstd, members)),
                      bundle(kTar, kPlain, members)};
  for (const WriterSetting filter : {kGzip, kBzip2, kXz, kZstd})
    packages.push_back(bundle(kTar, filter, members));
  return packages;
}

TEST_CASE("each kind of package is read as a directory is") {
  const std::string manual = bundle(kRaw, kGzip, {{"page", "text"}});
  const std::string kernel = bundle(kRaw, kZstd, {{"k", cubin(86)}});
  for (const std::string& package : packages_of({{"./usr/a.so", object("sm_80")},
                                                 {"a.1.gz", manual},
                                                 {"k.zst", kernel},
                                                 {"w.whl", zip({{"b.so", object("sm_90")}})}}))
    CHECK(scanned(package) == "f/usr/a.so: [sm_80]\nf/k.zst: k.zst[sm_86]\nf/w.whl/b.so: [sm_90]\n");
}

TEST_CASE("a package cut at any byte is reported") {
  const Scratch scratch;
  for (const std::string& package : packages_of({{"a.so", object("sm_80")}, {"b.so", object("sm_90")}})) {
    const bool is_plain_tar = package.find("ustar") == 257;  // the first of its two last blocks marks the end
    const std::size_t needed = package.size() - (is_plain_tar ? 512 : 1);
    for (std::size_t size = 0; size < needed; size += is_plain_tar ? 64 : 1) {
      if (package.substr(0, size) == "!<arch>\n") continue;  // an empty library
      CHECK_CONTAINS(scanned(scratch, scratch.write("f", package.substr(0, size))), "! ");
    }
  }
}

TEST_CASE("what a package holds and cannot be read is reported") {
  CHECK_CONTAINS(scanned(zip({{"k.7z", "7z\xbc\xaf"}})), "f/k.7z! an archive of a kind");
  CHECK_CONTAINS(scanned(zip({{"k.pyd", "MZ" + fat_binary("sm_80")}})), "f/k.pyd! it has device code");
  CHECK(scanned(zip({{"launcher.exe", "MZ"}, {"p.tar.d/__init__.py", ""}})) == "f:\n");
  for (const char* name : {"libk.so.1", "k.o", "k.cubin", "p.deb"})
    CHECK_CONTAINS(scanned(zip({{name, ""}})), cat(name, "! the file is empty"));
  CHECK_CONTAINS(scanned(rpm(bundle(kRaw, kGzip, {{"payload", "07070X"}}))), "not plain cpio");
  CHECK_CONTAINS(scanned(bundle(kRaw, kGzip, {{"page", "text"}})), "f! not a 64-bit");
  CHECK_CONTAINS(scanned(archive({{"data.zip/", zip({{"a.so", "code"}})}})),
                 "f(data.zip)! an archive within");
  CHECK_CONTAINS(scanned(replace_all(zip({{"a.so", object("sm_80")}}), "code", "flip")), "CRC");
}

/// A file that was found and not named: in a directory, a zip file and a compressed tar file.
void check_found(const std::string& name, const std::string& content, const std::string& expected) {
  const Scratch scratch;
  scratch.write("f/" + name, content);
  for (const std::string& lines : {scanned(scratch, "f"), scanned(zip({{name, content}})),
                                   scanned(bundle(kTar, kGzip, {{name, content}}))}) {
    CHECK_CONTAINS(lines, expected);
    CHECK(contains(lines, '!') == contains(expected, '!'));
  }
}

TEST_CASE("a zip file is read whatever its name and whatever stands before it") {
  const std::string wheel = zip({{"a.so", object("sm_80")}});
  for (const std::string& prefix : Strings{"", "#!/usr/bin/env python3\n", "PK\7\10", "PK00", "MZ stub",
                                           std::string(5000, '\1'), elf({{".text", "host"}})}) {
    check_found("app", prefix + wheel, "f/app/a.so: [sm_80]\n");
    check_found("app", prefix + wheel + "signature", "f/app/a.so: [sm_80]\n");
    check_found("app.zip", prefix + wheel.substr(0, wheel.size() - 1), "f/app.zip! ");
  }
  check_found("app", object("sm_90") + wheel, "f/app/a.so: [sm_80]\nf/app: [sm_90]\n");
  check_found("two", wheel + wheel, "f/two! ");
  check_found("empty.zip", zip({}), "f:\n");
  CHECK_CONTAINS(scanned(archive({{"app/", "text" + wheel}})), "f(app)! an archive within");
}

TEST_CASE("archives with an unusual start are read") {
  const std::vector<Part> members = {{"a.so", object("sm_80")}};
  const std::string skippable = pack(u32{0x184d2a5e}, u32{4}, u32{0});
  const std::string block = packed(bundle(kTar, kPlain, members), Packing::lz4);
  const std::string legacy_lz4 = pack(u32{0x184c2102}, static_cast<u32>(block.size())) + block;
  std::string lzma = bundle(kTar, archive_write_add_filter_lzma, members);
  lzma.replace(1, 4, pack(u32{1U << 20U}));
  for (const std::string& package :
       {skippable + skippable + bundle(kTar, kZstd, members),
        skippable + bundle(kTar, archive_write_add_filter_lz4, members), legacy_lz4, lzma,
        bundle(archive_write_set_format_cpio_bin, kPlain, members),
        bundle(archive_write_set_format_v7tar, kPlain, members)})
    check_found("p", package, "f/p/a.so: [sm_80]\n");
  check_found("p", skippable, "f/p! truncated");
}

TEST_CASE("an archive that is not read is refused by name") {
  const std::string tar = bundle(kTar, kGzip, {{"a.so", object("sm_80")}});
  const std::string host = elf({{".text", "host"}});
  const std::string windows = cat("MZ", std::string(58, '\0'), pack(u32{64}), "PE", std::string(22, '\0'));
  for (const std::string& installer :
       {"#!/bin/sh\nexit\n" + tar, std::string("#!/bin/sh\nexit\nH4sIAAAA\n"), host + tar, host + "hsqs",
        cat(host, std::string(999, '\0'), tar), windows + "7z\xbc\xaf",
        elf({{"pydata", "MEI\14\13\12\13\16"}}), cat("#!/bin/sh\n", tar, zip({{"README", "text"}}))})
    check_found("setup", installer, "f/setup! it carries an archive");
  check_found("p", pack(char{19}, u32{96 << 10}, UINT64_MAX, char{0}) + "code",
              "f/p! ");  // rare LZMA settings
  check_found("setup.run", "exit\n" + tar, "f/setup.run! it carries an archive");
  for (const char* name : {"p.tar.br", "p.tar.gpg", "p.TGZ", "p.zip", "p.zst", "p.iso"})
    check_found(name, "\x8b\xff unknown", cat("f/", name, "! an archive of a kind"));
  for (const char* name : {"p.tar.gz", "p.tgz"})
    check_found(name, bundle(kRaw, kGzip, {{"p", "text"}}), cat("f/", name, "! an archive of a kind"));
  for (const std::string& text : {bundle(kRaw, kGzip, {{"p", "text"}}), bundle(kTar, kGzip, {{"p", "text"}})})
    check_found("p", text + zip({{"a.so", object("sm_80")}}), "f/p! more follows");
  for (const WriterSetting format : {kTar, kCpio})
    check_found("p", bundle(format, kPlain, {{"README", "text"}}) + tar, "f/p! more follows");
}

TEST_CASE("what only resembles an archive is passed over") {
  check_found("p.tar.sha256", "0123abcd  p.tar\n", "f:\n");
  check_found("build.sh", "#!/bin/sh\ntar xf p.tar\n", "f:\n");
  check_found("unzip", elf({{".rodata", "PK\3\4 PK\1\2 PK\5\6"}}) + "signature", "f:\n");
  check_found("mask", pack(u32{1U << 24U}, u32{1U << 8U}, u64{0}, u64{0}), "f:\n");
  check_found("numbers", "\xc7\x71" + std::string(99, '\1'), "f:\n");
}

TEST_CASE("archives are held to their limits, inner ones included") {
  const std::string library = object("sm_80");
  const std::string wheel = zip({{"a.so", library}, {"b.so", library}});
  const ByteSize exact{2 * library.size()};
  CHECK(scanned(wheel, {exact, 2, 1}) == "f/a.so: [sm_80]\nf/b.so: [sm_80]\n");
  CHECK(scanned(wheel, {{exact.bytes - 1}, 2, 1}).starts_with("f! it unpacks to more than"));
  CHECK(scanned(wheel, {exact, 1, 1}).starts_with("f! it has more than 1 members"));

  const std::string tar = bundle(kTar, kGzip, {{"a.so", library}, {"b.so", library}});
  CHECK(scanned(tar, {exact, 2, 1}) == "f/a.so: [sm_80]\nf/b.so: [sm_80]\n");
  CHECK_CONTAINS(scanned(tar, {{exact.bytes - 1}, 2, 1}), "f! it unpacks to more than");
  CHECK_CONTAINS(scanned(tar, {exact, 1, 1}), "f! it has more than 1 members");
  CHECK_CONTAINS(scanned(bundle(kRaw, kGzip, {{"a.so", library}}), {{library.size() - 1}}),
                 "f! it unpacks to more");

  const std::string outer = zip({{"w.whl", wheel}});
  CHECK(scanned(outer) == "f/w.whl/a.so: [sm_80]\nf/w.whl/b.so: [sm_80]\n");
  CHECK(scanned(outer, {.depth = 1}).starts_with("f/w.whl! archives nest more than 1 deep"));
  CHECK(scanned(outer, {{wheel.size()}}).starts_with("f/w.whl! it unpacks to more than"));
}

}  // namespace
}  // namespace shim::samples
