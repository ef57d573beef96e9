#include "passes/rewriting.hpp"

namespace shim {
namespace {

/// What becomes of `flags` after `start`.
std::string translated(std::string_view flags, std::string_view start = "-c k.cu",
                       std::string_view yaml = "") {
  Shim shim(yaml);
  shim.own_toolkit.short_options = " c O std Werror m64 ftz ";
  return shim(cat(start, ' ', flags)).substr(start.size() + 1);
}

constexpr std::string_view kForwarding = "-forward-unknown-to-host-compiler -c k.cu";

TEST_CASE("GCC's flags go to the host compiler, in place") {
  CHECK(translated("-fPIC -O2 -pipe") == "-Xcompiler -fPIC -O2 -Xcompiler -pipe");
  CHECK(translated("-Wp,-D_FORTIFY_SOURCE=3") == R"(-Xcompiler -Wp\,-D_FORTIFY_SOURCE=3)");
  CHECK(translated("--param ssp-buffer-size=4") == "-Xcompiler --param -Xcompiler ssp-buffer-size=4");
  CHECK(translated("-isystem/usr/x") == "-isystem /usr/x");
}

TEST_CASE("nvcc's own options and strange words stay") {
  for (const char* flags :
       {"-m64 -ftz=true -O3 -std=c++17 -Werror all-warnings", "--no-such-flag", "-Xcompiler -Wall,-g"})
    CHECK(translated(flags) == flags);
  CHECK(translated("-fPIC", "-c k.cu", "host: {flags: keep}") == "-fPIC");
}

TEST_CASE("options that only look like nvcc's") {
  CHECK(translated("-Werror=format-security") == "-Xcompiler -Werror=format-security");
  CHECK(translated("-Werror=reorder,vla") == "-Werror reorder -Xcompiler -Werror=vla");
  CHECK(translated("-std=gnu++1z") == "-std=c++17 -Xcompiler -std=gnu++1z");
  CHECK(translated("-O2 -Os") == "-Xcompiler -Os");
}

TEST_CASE("only what nvcc would not forward is translated") {
  CHECK(translated("-fPIC -Wl,-z,now -Og -Werror", kForwarding) ==
        "-fPIC -Wl,-z,now -Xcompiler -Og -Xcompiler -Werror");
  CHECK(translated("-Wl,-rpath,$ORIGIN", kForwarding) == "-Xlinker -rpath,$ORIGIN");
}

TEST_CASE("host LTO is turned off for CUDA code alone") {
  CHECK(translated("-Xcompiler -flto=auto") == "-Xcompiler -flto=auto -Xcompiler -fno-lto");
  CHECK(translated("-flto -Xcompiler -fno-lto", kForwarding) == "-flto -fno-lto -Xcompiler -fno-lto");
  CHECK(translated("-Xcompiler -flto,-fno-lto") == "-Xcompiler -flto,-fno-lto");
  CHECK(translated("-Xcompiler -flto", "-c host.cpp") == "-Xcompiler -flto");
  CHECK(translated("-Xcompiler -flto", "k.o") == "-Xcompiler -flto");
}

TEST_CASE("libraries stay with the linker flags that govern them") {
  CHECK(translated("-Wl,-z,now libx.a libx.so.1.2", "k.o") == "-Xlinker -z,now libx.a -Xlinker libx.so.1.2");
  CHECK(translated("-Wl,--whole-archive -lx -Wl,--no-whole-archive -ly", "k.o") ==
        "-Xlinker --whole-archive -Xlinker -lx -Xnvlink -lx -Xlinker --no-whole-archive -ly");
}

TEST_CASE("a flag with commas is put together again") {
  CHECK(translated("-Xcompiler -g,-Wp,-DA,-DB") == R"(-Xcompiler -g -Xcompiler -Wp\,-DA\,-DB)");
  CHECK(translated("-Xcompiler -fsanitize=address,undefined,-g") ==
        R"(-Xcompiler -fsanitize=address\,undefined -Xcompiler -g)");
  CHECK(translated("-Xlinker -Wl,-z,now", "k.o") == "-Xlinker -z,now");
  CHECK(translated(R"(-Xcompiler -Wl\,-z\,now)") == R"(-Xcompiler -Wl\,-z\,now)");
}

struct MachineWithNewGlibc : Shim {
  mutable Strings flags_seen;

  Strings clashing_math(const HostCompiler& /*compiler*/, const Strings& flags) const override {
    flags_seen = flags;
    return {"cospi"};
  }
};

TEST_CASE("the overlay's probe sees every flag that can choose a C library") {
  MachineWithNewGlibc machine;
  machine.own_toolkit.short_options = " c ";
  const auto last_argument = [&](std::string_view line) {
    machine(line);
    return to_string(machine.result.command.arguments.back());
  };
  CHECK(last_argument("-c k.cu -isystem a,b --sysroot /s -Xcompiler -isystem,c,-g -Id").starts_with("-I/o/"));
  CHECK(join(machine.flags_seen, " ") == "-isystema -isystemb --sysroot=/s -isystemc");
  CHECK(last_argument("-c host.cpp") == "host.cpp");
}

}  // namespace
}  // namespace shim
