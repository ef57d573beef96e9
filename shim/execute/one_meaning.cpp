#include "execute/one_meaning.hpp"

#include <list>

#include "base/error.hpp"
#include "cures/linked_files.hpp"
#include "cures/step_edits.hpp"
#include "execute/product_store.hpp"
#include "execute/remake.hpp"
#include "facts/evidence.hpp"
#include "hook/protocol.hpp"
#include "object/archives.hpp"
#include "os/working_directory.hpp"
#include "plan/job.hpp"

namespace shim::execute {
namespace {

using plan::Product;

/// A smaller file is read sooner than it is mapped.
constexpr ByteSize kWorthMapping{128U << 10U};

/// An object, a member of a static library, or a library that one call has made.
struct Part {
  std::string name;
  std::string_view content = {};  ///< of a member
  std::string key = {};
  std::optional<Product> product = {};
  fs::path stand_in = {};
};

struct LinkInput {
  fs::path path;  ///< as the link names or finds it
  bool is_archive = false;
  std::vector<Part> parts = {};
};

bool is_near_evidence(const Call& call) {
  if (!has_flagged_places()) return false;
  std::set<fs::path> folders = {"."};
  for (const std::string& input : call.work.inputs) folders.insert(fs::path(input).parent_path() / ".");
  for (const SearchEntry& entry : entries_of(call.command, Meaning::library_path)) folders.insert(entry.path);
  std::set<std::string> places = {call.facts->variable(hook::kRunVariable)};
  for (const fs::path& folder : folders) {
    for (fs::path path = os::real_path(folder); places.insert(path).second;) path = path.parent_path();
  }
  return std::ranges::any_of(places, is_flagged);
}

/// An object whose tree has been moved or copied, or that a compiler cache has brought from another checkout,
/// goes with the sources where it is now.
void follow_to(Product& product, const fs::path& path, const Facts& facts) {
  const std::string ending = cat('/', product.output.lexically_normal());
  if (product.output.is_absolute() || !path.native().ends_with(ending)) return;
  Product moved = product;
  moved.directory = path.native().substr(0, path.native().size() - ending.size());
  if (moved.directory == product.directory || digest_of_sources(moved) != product.sources_digest) return;
  moved.made = std::max(product.made, facts.status_of(path).value_or(FileStatus()).modified);
  product = std::move(moved);
}

class Link {
 public:
  Link(const Call& call, Era known) : call_(call), facts_(*call.facts), era_(std::move(known)) {
    for (const fs::path& path : cures::files_of_link(call)) {
      try {
        read(path);
      } catch (const Error&) {
        // The linker will say what is wrong with it.
      }
    }
    for_each_product([this](const LinkInput& /*input*/, Part& part) { take_evidence(*part.product); });
  }

  /// A file that is compiled again can need a cure that the others must then have too.
  void settle() {
    for (std::optional<Era> before; before != era_;) {
      before = era_;
      make_stand_ins();
    }
  }

  const Era& era() const { return era_; }

  std::map<fs::path, fs::path> stand_ins() {
    std::map<fs::path, fs::path> copies;
    for (const LinkInput& input : inputs_) {
      if (std::ranges::all_of(input.parts, [](const Part& part) { return part.stand_in.empty(); })) continue;
      std::vector<std::pair<std::string, std::string_view>> members;
      for (const Part& part : input.parts)
        members.emplace_back(part.name, part.stand_in.empty() ? part.content : map(part.stand_in));
      copies[input.path] = input.is_archive ? stand_in_library(input.path, members) : input.parts[0].stand_in;
    }
    return copies;
  }

 private:
  std::string_view map(const fs::path& path) { return mapped_.emplace_back(path).bytes(); }

  bool is_of_this_run(const Product& product) const { return !run_.empty() && product.run == run_; }
  bool is_nearby(const Product& product) const {
    return lies_within(product.directory, here_) || lies_within(here_, product.directory);
  }

  void read(const fs::path& path) {
    const auto status = facts_.status_of(path);
    if (!status || !status->is_plain) return;
    const auto look_up = [&](std::string name, std::string_view content, const std::string& key) {
      Part part{std::move(name), content, key, find_product(key, path)};
      if (part.product) follow_to(*part.product, os::real_path(path), facts_);
      return part;
    };
    if (cures::is_shared_library(path.native())) {
      Part part = look_up(path, {}, key_of_library(os::real_path(path), *status));
      // Another project's library is a program of its own.
      if (part.product && (is_of_this_run(*part.product) || is_nearby(*part.product) || is_flagged(here_)))
        inputs_.push_back({path, false, {std::move(part)}});
      return;
    }
    const auto copy = status->size < kWorthMapping ? os::read_file(path, status->size) : std::nullopt;
    const std::string_view content = copy ? *copy : map(path);
    LinkInput input{path};
    input.parts.push_back(look_up(path, {}, key_of_object(content)));
    if (!input.parts[0].product && object::is_ar(content)) {
      input = {path, true};
      for (const object::LibraryMember& member : object::read_ar(copy ? map(path) : content)) {
        const std::string_view bytes =
            member.content ? *member.content : map(os::real_path(path).parent_path() / member.name);
        input.parts.push_back(look_up(std::string(member.name), bytes, key_of_object(bytes)));
      }
    }
    inputs_.push_back(std::move(input));
  }

  template <class Visit>
  void for_each_product(Visit visit) {
    for (LinkInput& input : inputs_) {
      for (Part& part : input.parts) {
        if (part.product) visit(input, part);
      }
    }
  }

  void take_evidence(const Product& product) {
    Era shown = product.era;
    if (!has_era(call_) || call_.policy().written_for.value.mode != Choice<Version>::automatic)
      shown = {.architectures = shown.architectures, .cures = shown.cures};
    era_.merge(shown);
    has_own_defines_ |= product.defines == defines_;
  }

  bool has_other_defines(const Product& product) const {
    const bool has_own_policy = product.invocation.environment.contains("NVCC_SHIM_POLICY");
    return product.defines != defines_ && (has_own_defines_ || !defines_.empty()) && is_nearby(product) &&
           !has_own_policy && !has_policy_of_its_own(call_);
  }

  /// What the shim makes of an object's compile in an era.
  passes::Rewrite rewrite_in(const Era& era, const Product& product) const {
    Call call =
        make_call(*product.dialect, {product.invocation.argv, {}, product.invocation.program}, facts_);
    call.role = Role::compile;
    call.era = era;
    return passes::rewrite(std::move(call));
  }

  bool may_have_lock_step() const {
    const Policy& policy = call_.policy();
    return era_.lock_step != Era::LockStep::no || !era_.architectures.empty() || !era_.cures.empty() ||
           !policy.compat.value.listed.empty() || !policy.cures.empty();
  }

  /// Empty if the product has the link's meaning already.
  std::string wanted_meaning(const Product& product, const std::string& name) {
    const auto describe = [](const passes::Rewrite& rewrite) { return join(rewrite.command.arguments, " "); };
    Era era = era_;
    if (has_era(call_) && call_.policy().written_for.value.mode == Choice<Version>::automatic)
      era.merge(product.era);
    if (product.kind != Product::Kind::object) {
      const auto gist = [](const Era& one) {
        return format_era({one.release, one.lock_step, {}, {}, one.cures});
      };
      return gist(era) != gist(product.era) || has_other_defines(product) ? gist(era) + defines_ : "";
    }
    if (era == product.era && !has_other_defines(product) && !may_have_lock_step()) return "";
    const os::WorkingDirectory there(product.directory);
    const passes::Rewrite wanted = rewrite_in(era, product);
    if (wanted.work.cuda_sources > 0 && is_relocatable(wanted.command))
      (contains(wanted.step_edits, cures::kLockStep) ? in_lock_step_ : out_of_step_) = name;
    const bool is_same = era == product.era || describe(wanted) == describe(rewrite_in(product.era, product));
    return is_same && !has_other_defines(product) ? "" : describe(wanted);
  }

  [[noreturn]] void give_up(const Remake& remake, const std::string& why) const {
    const std::string release =
        era_.release ? cat(era_.lock_step != Era::LockStep::no ? Version{8, 0} : *era_.release) : "";
    throw Error(cat(remake.name, " was not built in the meaning of the rest of this link",
                    era_.evidence.empty() ? "" : cat(" (", era_.evidence, ')'),
                    ", and cannot be built again: ", why, "\nclean the project and build it again",
                    release.empty() ? "" : " with --set written_for=", release,
                    era_.cures.empty() ? "" : cat(", with ", join(era_.cures, " and "), " listed in compat")),
                1);
  }

  void make_stand_ins() {
    std::vector<Remake> remakes;
    std::vector<std::pair<Part*, bool>> parts;  // and whether the link cannot do without
    for_each_product([&](const LinkInput& input, Part& part) {
      const Product& product = *part.product;
      const bool is_shared = product.kind == Product::Kind::shared_library;
      const std::string name = input.is_archive ? cat(input.path, '(', part.name, ')') : part.name;
      part.stand_in.clear();
      const bool is_own = is_of_this_run(product) || is_nearby(product);
      std::string meaning = !is_shared || is_own ? wanted_meaning(product, name) : "";
      if (meaning.empty()) return;
      remakes.push_back(
          {product, name, part.key, std::move(meaning), is_shared ? os::real_path(input.path) : ""});
      parts.emplace_back(&part, !input.is_archive || is_own);
    });
    check_scheduling();
    const Era era = era_;
    make_side_by_side(remakes, era, facts_);
    for (std::size_t i = 0; i < remakes.size(); ++i) {
      const auto [part, is_needed] = parts[i];
      try {
        make_again(remakes[i], era, facts_);
      } catch (const Error& error) {
        if (is_needed) give_up(remakes[i], error.what());
        continue;  // an installed library, whose sources are gone
      }
      if (!remakes[i].library.empty()) continue;
      part->stand_in = stand_in_for(remakes[i]);
      if (const auto made = find_product(key_of_object(map(part->stand_in)), part->stand_in))
        take_evidence(*made);
    }
  }

  /// nvlink keeps lock step only if every object has it.
  void check_scheduling() {
    if (!in_lock_step_.empty() && !out_of_step_.empty()) {
      throw Error(
          cat(in_lock_step_,
              " was written for warps in lock step, but is linked with the relocatable code of ",
              out_of_step_, ", which names newer targets; give both the same targets, or set written_for"),
          1);
    }
    in_lock_step_.clear();
    out_of_step_.clear();
  }

  const Call& call_;
  const Facts& facts_;
  const fs::path here_ = os::real_path(".");
  const std::string run_ = facts_.variable(hook::kRunVariable);
  const std::string defines_ = plan::digest_of_defines(call_);
  Era era_;
  bool has_own_defines_ = false;  ///< some object has the link's
  std::list<os::MappedFile> mapped_;
  std::vector<LinkInput> inputs_;
  std::string in_lock_step_;  ///< a relocatable object of each kind
  std::string out_of_step_;
};

}  // namespace

bool give_one_meaning(Call& call, const Era& known) {
  const bool links = call.work.includes(Phase::link) || call.work.includes(Phase::device_link);
  if (!links || call.is_probe() || !plan::builds_something(call)) return false;
  if (known.empty() && call.policy().defines.empty() && !is_near_evidence(call)) return false;
  Link link(call, known);
  link.settle();
  auto stand_ins = link.stand_ins();
  if (link.era().release || !link.era().cures.empty()) flag_place(os::real_path("."));
  if (link.era() == known && stand_ins == call.remade) return false;
  call.era = link.era();
  call.remade = std::move(stand_ins);
  return true;
}

}  // namespace shim::execute
