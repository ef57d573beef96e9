#include "launch/explanation.hpp"

#include <set>

#include "targets/serving.hpp"
#include "util/quoting.hpp"

namespace shim {
namespace {

/// The toolkit's GPUs, and any other that the call names.
Gpus gpus_of_interest(const Rewrite& rewrite, const Toolkit& toolkit) {
  std::set<Gpu> gpus(toolkit.support.gpus().begin(), toolkit.support.gpus().end());
  for (const Image& image : rewrite.images_before) gpus.insert(image.arch.gpu);
  return {gpus.begin(), gpus.end()};
}

std::string describe_change(const AppliedChange& change, const Painter& paint) {
  std::string text = cat(paint(Style::bold, change.rule), ": ", change.reason, ' ',
                         paint(Style::dim, cat('(', change.place, ')')), '\n');
  for (const Argument& argument : change.removed) {
    text += cat("  ", paint(Style::red, cat("- ", argument)), ' ',
                paint(Style::dim, cat('(', argument.origin, ')')), '\n');
  }
  for (const Argument& argument : change.added)
    text += cat("  ", paint(Style::green, cat("+ ", argument)), '\n');
  return text + '\n';
}

std::string describe_service(const Rewrite& rewrite, const Toolkit& toolkit) {
  std::vector<Strings> rows = {{"GPU"}, {"before"}, {"after"}};
  const auto cell = [](Service level) { return level == Service::none ? "-" : to_string(level); };
  for (const Gpu gpu : gpus_of_interest(rewrite, toolkit)) {
    rows[0].push_back(to_string(gpu));
    rows[1].push_back(cell(service(gpu, rewrite.images_before)));
    rows[2].push_back(cell(service(gpu, rewrite.images_after)));
  }
  return format_table(rows) + '\n';
}

std::string change_as_json(const AppliedChange& change) {
  const auto removed = [](const Argument& argument) {
    return cat("{\"words\": ", json_strings(argument.words),
               ", \"origin\": ", json_quote(to_string(argument.origin)), '}');
  };
  const auto added = [](const Argument& argument) {
    return cat("{\"words\": ", json_strings(argument.words), '}');
  };
  return cat("\n    {\"rule\": ", json_quote(change.rule), ", \"reason\": ", json_quote(change.reason),
             ", \"policy\": ", json_quote(to_string(change.place)), ",\n     \"removed\": [",
             join(change.removed, ", ", removed), "],\n     \"added\": [", join(change.added, ", ", added),
             "]}");
}

std::string service_as_json(const Gpus& gpus, const Images& images) {
  Strings members;
  for (const Gpu gpu : gpus) {
    if (const Service level = service(gpu, images); level != Service::none)
      members.push_back(cat('"', gpu, "\": \"", level, '"'));
  }
  return cat('{', join(members, ", "), '}');
}

}  // namespace

std::string explain(const Plan& plan, const Toolkit& toolkit, const Painter& paint) {
  const Rewrite& rewrite = plan.rewrite;
  std::string text;
  if (!plan.why_unchanged.empty()) {
    text = cat("The call goes to nvcc unchanged: ", plan.why_unchanged, ".\n\n");
  } else if (rewrite.changes.empty()) {
    text = cat("Nothing to change for CUDA ", toolkit.version, ".\n\n");
  }
  for (const AppliedChange& change : rewrite.changes) text += describe_change(change, paint);
  if (!rewrite.images_after.empty()) text += describe_service(rewrite, toolkit);
  for (const std::string& note : rewrite.notes) {
    if (note.starts_with("warning:")) text += paint(Style::yellow, note) + "\n\n";
  }
  return cat(text, paint(Style::bold, "Command:"), '\n', plan.invocation, '\n');
}

std::string explain_as_json(const Plan& plan, const Toolkit& toolkit) {
  const Rewrite& rewrite = plan.rewrite;
  const Gpus gpus = gpus_of_interest(rewrite, toolkit);
  const auto variable_as_json = [](const auto& entry) {
    return cat(json_quote(entry.first), ": ", entry.second ? json_quote(*entry.second) : "null");
  };
  return cat("{\n  \"version\": 1,\n  \"argv\": ", json_strings(plan.invocation.argv), ",\n  \"env\": {",
             join(plan.invocation.environment, ", ", variable_as_json), "},\n  \"changes\": [",
             join(rewrite.changes, ",", change_as_json),
             "],\n  \"serves\": {\n    \"before\": ", service_as_json(gpus, rewrite.images_before),
             ",\n    \"after\": ", service_as_json(gpus, rewrite.images_after),
             "},\n  \"notes\": ", json_strings(rewrite.notes), ",\n  \"unchanged_because\": ",
             plan.why_unchanged.empty() ? "null" : json_quote(plan.why_unchanged), "\n}\n");
}

}  // namespace shim
