#include "plan/explanation.hpp"

#include <set>

#include "base/json.hpp"
#include "base/quoting.hpp"
#include "facts/clang.hpp"
#include "targets/serving.hpp"

namespace shim::plan {
namespace {

/// The toolkit's GPUs, and any other that the call names.
Gpus gpus_of_interest(const passes::Rewrite& rewrite) {
  std::set<Gpu> gpus(rewrite.toolkit().support.gpus().begin(), rewrite.toolkit().support.gpus().end());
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

std::string describe_service(const passes::Rewrite& rewrite) {
  std::vector<Strings> rows = {{"GPU"}, {"before"}, {"after"}};
  const auto cell = [](Service level) { return level == Service::none ? "-" : to_string(level); };
  for (const Gpu gpu : gpus_of_interest(rewrite)) {
    rows[0].push_back(to_string(gpu));
    rows[1].push_back(cell(service(gpu, rewrite.images_before)));
    rows[2].push_back(cell(service(gpu, rewrite.images_after)));
  }
  return format_table(rows) + '\n';
}

/// What happens around the command, which its line does not show.
Strings describe_course(const Plan& plan) {
  Strings lines;
  if (!plan.files.empty())
    lines.push_back(cat("First ", counted(std::ssize(plan.files), "file"), " would be written, such as ",
                        plan.files[0].path, '.'));
  if (plan.needs_mirror) lines.emplace_back("First the mirror that holds this nvcc would be made.");
  if (plan.job && plan.job->cluster)
    lines.push_back(cat("cicc and ptxas run through ", shell_join(plan.job->cluster->launcher), '.'));
  if (plan.job && !plan.job->never_waits && !plan.step_hook.empty())
    lines.emplace_back("Each of its steps waits for a core and for memory.");
  if (plan.job && !plan.job->never_waits && plan.rewrite.command.is_for(kClang))
    lines.emplace_back("It waits for a core and for memory.");
  if (plan.job && plan.job->asks_for_huge_pages)
    lines.emplace_back("Its compilers ask the kernel for huge pages.");
  if (plan.step_orders.prune != Prune::off)
    lines.emplace_back("If its headers are large, cicc parses them without their host code.");
  if (!plan.rewrite.step_edits.empty())
    lines.push_back(cat("Its intermediate files are edited: ", join(plan.rewrite.step_edits, ", "), '.'));
  for (const OutputEdit& edit : plan.output_edits) lines.push_back(cat("If it succeeds, ", edit.reason, '.'));
  if (plan.cache_mark)
    lines.emplace_back(
        "If it succeeds, the compiler cache in front gets a digest of the shim's changes for its key.");
  if (plan.cache)
    lines.push_back(
        cat("If ", plan.cache->launcher.program.filename(), " is out of order, it runs again without."));
  if (plan.may_cure)
    lines.emplace_back("If it fails on something that the toolkit has removed, it runs again with cures.");
  return lines;
}

Json change_as_json(const AppliedChange& change) {
  const auto removed = [](const Argument& argument) {
    return Json{{"words", argument.words}, {"origin", to_string(argument.origin)}};
  };
  const auto added = [](const Argument& argument) { return Json{{"words", argument.words}}; };
  return {{"rule", change.rule},
          {"reason", change.reason},
          {"policy", to_string(change.place)},
          {"removed", json_array(change.removed, removed)},
          {"added", json_array(change.added, added)}};
}

Json service_as_json(const Gpus& gpus, const Images& images) {
  Json levels = Json::object();
  for (const Gpu gpu : gpus) {
    if (const Service level = service(gpu, images); level != Service::none) levels[cat(gpu)] = cat(level);
  }
  return levels;
}

Json environment_as_json(const EnvironmentChanges& changes) {
  Json variables = Json::object();
  for (const auto& [name, value] : changes) variables[name] = value ? Json(*value) : Json();
  return variables;
}

}  // namespace

std::string explain(const Plan& plan, const Painter& paint) {
  const passes::Rewrite& rewrite = plan.rewrite;
  std::string text;
  if (!plan.why_unchanged.empty()) {
    text = cat("The call goes to ", fs::path(plan.invocation.argv[0]).filename(),
               " unchanged: ", plan.why_unchanged, ".\n\n");
  } else if (rewrite.changes.empty()) {
    text = cat("Nothing to change for ", rewrite.is_hip() ? "HIP" : device_compiler_of(rewrite), ".\n\n");
  }
  for (const AppliedChange& change : rewrite.changes) text += describe_change(change, paint);
  if (!rewrite.images_after.empty()) text += describe_service(rewrite);
  for (const std::string& note : rewrite.notes) {
    if (note.starts_with("warning:")) text += paint(Style::yellow, note) + "\n\n";
  }
  if (const Strings course = describe_course(plan); !course.empty()) text += join(course, "\n") + "\n\n";
  Invocation pasted = plan.invocation;
  if (!rewrite.step_edits.empty()) pasted.environment.insert(plan.step_hook.begin(), plan.step_hook.end());
  return cat(text, paint(Style::bold, "Command:"), '\n', pasted, '\n');
}

std::string explain_as_json(const Plan& plan) {
  const passes::Rewrite& rewrite = plan.rewrite;
  const Gpus gpus = gpus_of_interest(rewrite);
  const Json serves = {{"before", service_as_json(gpus, rewrite.images_before)},
                       {"after", service_as_json(gpus, rewrite.images_after)}};
  return format_json(
      {{"version", 1},
       {"argv", plan.invocation.argv},
       {"env", environment_as_json(plan.invocation.environment)},
       {"step_env", environment_as_json(plan.step_hook)},
       {"files", json_array(plan.files, [](const PlannedFile& file) { return file.path.native(); })},
       {"course", describe_course(plan)},
       {"changes", json_array(rewrite.changes, change_as_json)},
       {"serves", serves},
       {"notes", rewrite.notes},
       {"unchanged_because", text_or_null(plan.why_unchanged)}});
}

}  // namespace shim::plan
