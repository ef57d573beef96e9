#include "execute/outputs.hpp"

#include <unistd.h>
#include <set>

#include "base/digest.hpp"
#include "execute/linked_cubin.hpp"
#include "os/child.hpp"
#include "plan/product.hpp"

namespace shim::execute {
namespace {

/// The content of each file that a compile reads. Their paths stay out, so that checkouts share.
std::string content_read(const Invocation& dependency_query) {
  const os::Captured list = os::capture(dependency_query);
  if (list.status != 0) return cat("unknown ", getpid(), ' ', unix_time().count());  // so that nothing hits
  std::set<std::string> seen;
  std::string content;
  for (const std::string& file : plan::prerequisites_in(list.output)) {
    if (seen.insert(file).second && os::is_plain_file(file))
      content += digest(os::read_file(file).value_or(""));
  }
  return content;
}

void substitute_in_file(const OutputEdit& edit) {
  auto text = os::read_file(edit.file);
  if (!text) return;
  for (const Substitution& one : edit.substitutions) *text = replace_all(std::move(*text), one.from, one.to);
  os::write_if_different(edit.file, *text);
}

}  // namespace

void edit_outputs(const plan::Plan& plan, os::Printed& printed) {
  check_linked_cubins(plan.rewrite);
  for (const OutputEdit& edit : plan.output_edits) {
    if (!edit.file.empty() && !edit.substitutions.empty()) {
      substitute_in_file(edit);
    } else {
      os::apply_edit(edit, printed);
    }
  }
  if (!plan.cache_mark) return;
  const auto& [file, text, query] = *plan.cache_mark;
  // A header that does not exist turns ccache's direct mode off.
  const std::string key = digest(query ? text + content_read(*query) : text);
  os::apply_edit({.reason = {},
                  .addition = cat("\n# 1 \"/nonexistent/nvcc-shim\"\n#pragma nvcc_shim ", key, '\n'),
                  .file = file},
                 printed);
}

}  // namespace shim::execute
