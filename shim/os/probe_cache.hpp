#pragma once

#include <functional>
#include <vector>

#include "base/path.hpp"

namespace shim::os {

struct Finding {
  std::string text;
  /// The finding is kept until one of these changes. With none, it is not kept at all.
  std::vector<fs::path> sources;
};

/// The text of an expensive finding, from the user's cache where that is whole and current.
/// `question` names everything else that the finding depends on. A broken cache only costs time.
std::string cached(const std::string& question, const std::function<Finding()>& find);

/// The same for what running `programs` shows. A script, or a compiler cache's link, stands for whatever its
/// variables and the files that it names lead it to, so the finding then lasts only as long as those too.
std::string cached_about(const std::vector<fs::path>& programs, const std::string& question,
                         const std::function<Finding()>& find);

}  // namespace shim::os
