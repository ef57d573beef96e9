#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "os/files.hpp"

namespace shim::os {

/// Text that is too long for memory, in a temporary file without a name. What the file does not take stays in
/// memory after all. Copies share the file, which only ever grows.
class Overflow {
 public:
  bool empty() const { return pieces_.empty(); }
  void append(std::string_view text);
  /// Hands the text to `take` in order, piece by piece. False if `take` gives false, or the file fails.
  bool read(const std::function<bool(std::string_view)>& take) const;

 private:
  struct Piece {
    std::string text;  ///< empty once it is in the file
    off_t offset = 0;
    std::size_t size = 0;
  };

  void move_to_file(Piece& piece);

  std::vector<Piece> pieces_;
  std::shared_ptr<const Descriptor> file_;
};

}  // namespace shim::os
