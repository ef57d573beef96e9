# cmake -DLIBRARY=FILE -DNAME=FUNCTION -P embed.cmake: writes FUNCTION.cpp, which carries the library's bytes.
file(READ ${LIBRARY} digits HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
file(WRITE ${NAME}.cpp "#include <string_view>
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
namespace shim::os {
std::string_view ${NAME}() {
  using namespace std::string_view_literals;
  return \"${bytes}\"sv;
}
}
")
