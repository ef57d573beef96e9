#include "cures/table.hpp"

#include <set>

#include "base/error.hpp"
#include "cures/command_queries.hpp"
#include "policy/document_cache.hpp"
#include "policy/rules.hpp"

namespace shim::cures {
namespace {

using TableFiles = std::span<const BuiltInFile>;

Strings texts_of(const Value& list) {
  Strings texts;
  for (const Value& item : list.items()) texts.push_back(item.text());
  return texts;
}

/// Hands out the entries of a map by key, and complains of those that nobody asked for.
class Fields {
 public:
  explicit Fields(const Value& map) : map_(map) {}

  Value operator[](std::string_view key) {
    known_.push_back(key);
    const auto found = std::ranges::find(map_.entries(), key, &Value::key);
    return found != map_.entries().end() ? *found : Value{Value::Kind::null, map_.place, std::string(key)};
  }

  std::string optional_text(std::string_view key) {
    const Value value = (*this)[key];
    return value.is_null() ? "" : value.text();
  }

  bool flag(std::string_view key) {
    const Value value = (*this)[key];
    return !value.is_null() && value.boolean();
  }

  void reject_others() const {
    for (const Value& entry : map_.entries()) {
      if (!contains(known_, entry.key)) entry.fail_unknown_key(known_);
    }
  }

 private:
  const Value& map_;
  std::vector<std::string_view> known_;
};

/// The enumerator whose name the value is, counting from the second; without a value, the first.
template <class Enum>
Enum optional_choice(const Value& value, const std::vector<std::string_view>& names) {
  return static_cast<Enum>(value.is_null() ? 0 : value.one_of(names) + 1);
}

int optional_standard(const Value& value) {
  if (value.is_null()) return 0;
  value.one_of({"03", "11", "14", "17", "20"});
  return parse_count(value.text()).value_or(0);
}

void read_row(Row& row, Fields& fields) {
  row.example = fields.optional_text("example");
  row.condition = optional_choice<Condition>(
      fields["if"],
      {"raised-target", "targets-below-9.0", "no-standard", "named-standard", "host-standard", "links-cuda",
       "bundled-cccl", "early-library", "no-runtime", "repeated-variables", "flags-kept", "without-shim"});
  const Value cuda = fields["cuda"];
  if (!cuda.is_null()) {
    row.cuda = VersionRange::parse(cuda.text());
    if (!row.cuda) cuda.fail(cat("'", cuda.text(), "' is not a range of releases"));
  }
  row.symptoms = {texts_of(fields["names"]), texts_of(fields["mentions"]), texts_of(fields["missing"]),
                  texts_of(fields["messages"])};
  row.unless = texts_of(fields["unless"]);
}

/// A cure's files are in the folder of its name.
std::map<std::string, std::string> files_in(const std::string& folder, TableFiles files) {
  std::map<std::string, std::string> found;
  for (const auto& [name, text] : files) {
    if (name.starts_with(folder + '/')) found.emplace(name.substr(folder.size() + 1), text);
  }
  return found;
}

const std::string& own_file(const Cure& cure, const std::string& name, const Value& where) {
  if (!cure.headers.contains(name)) where.fail(cat("there is no file ", cure.name, '/', name));
  return name;
}

/// `before` and `after` map a file of the cure to the headers that it goes with.
void add_wrappers(Cure& cure, const Value& before, const Value& after) {
  std::map<std::string, std::array<std::string, 2>> around;
  for (const Value* side : {&before, &after}) {
    for (const Value& entry : side->entries()) {
      for (const std::string& header : texts_of(entry))
        around[header].at(side == &after ? 1 : 0) +=
            cat("#include <", own_file(cure, entry.key, entry), ">\n");
    }
  }
  for (const auto& [header, sides] : around) {
    cure.headers[header] =
        cat("#pragma GCC system_header\n", sides[0], "#include_next <", header, ">\n", sides[1]);
  }
}

void read_link(Cure& cure, const Value& link) {
  if (link.is_null()) return;
  Fields fields(link);
  const Value source = fields["source"];
  cure.link = {cure.headers.extract(own_file(cure, source.text(), source)).mapped(), fields["for"].text(),
               texts_of(fields["flags"]), fields.optional_text("marker"), fields.optional_text("warning")};
  if (!cure.link.marker.empty() && !cure.link.marker.starts_with(kMarkerPrefix))
    link.fail(cat("a marker must start with ", kMarkerPrefix));
  fields.reject_others();
}

Cure read_cure(const Value& value, TableFiles files) {
  Fields fields(value);
  Cure cure;
  read_row(cure, fields);
  cure.place = value.place;
  cure.name = fields["name"].text();
  cure.summary = fields["summary"].text();
  cure.note = fields["note"].text();
  fields.optional_text("details");  // these two are for the manual
  fields["port"].text();
  cure.needs = texts_of(fields["needs"]);
  cure.is_guess = fields.flag("guess");
  cure.is_last_resort = fields.flag("last_resort") || cure.is_guess;
  cure.is_per_file = fields.flag("per_file");
  cure.only = optional_choice<Language>(fields["only"], {"c++", "cuda"});
  cure.comes_with_cccl_headers = optional_choice<bool>(fields["also_under"], {"host.cccl_headers"});

  cure.headers = files_in(cure.name, files);
  read_link(cure, fields["link"]);
  const Value forced = fields["include"];
  for (const std::string& name : texts_of(forced))
    cure.forced_includes.push_back(own_file(cure, name, forced));
  add_wrappers(cure, fields["before"], fields["after"]);
  cure.defines = texts_of(fields["define"]);
  cure.host_flags = texts_of(fields["host_flags"]);
  cure.least_standard = optional_standard(fields["least_standard"]);
  cure.default_standard = optional_standard(fields["default_standard"]);
  cure.follows_host_standard = fields.flag("follow_host_standard");
  cure.edits = texts_of(fields["edits"]);
  add_rules(cure.rules, fields["rules"]);
  cure.search =
      optional_choice<ToolkitPart>(fields["search"], {"headers", "cccl", "cccl-ahead", "libraries"});
  cure.repeats_libraries = fields.flag("repeat_libraries");
  cure.merges_variables = fields.flag("merge_variables");
  cure.added_libraries = texts_of(fields["add_libraries"]);
  cure.link_flags = texts_of(fields["link_flags"]);
  const Value libraries = fields["libraries"];
  for (const Value& entry : libraries.entries()) cure.libraries[entry.key] = texts_of(entry);
  fields.reject_others();
  return cure;
}

Advice read_advice(const Value& value) {
  Fields fields(value);
  Advice advice;
  read_row(advice, fields);
  advice.place = value.place;
  fields.optional_text("topic");  // for the manual
  advice.cause = fields["cause"].text();
  advice.step = fields["step"].text();
  fields.reject_others();
  return advice;
}

void check_names(const Table& table) {
  for (const Cure& cure : table.cures) {
    if (table.find(cure.name) != &cure) throw Error(cat(cure.place, ": another cure is called ", cure.name));
    for (const std::string& name : cure.needs) {
      if (table.find(name) == nullptr) throw Error(cat(cure.place, ": there is no cure called ", name));
    }
  }
}

}  // namespace

bool Cure::suits(const Command& command, const Work& work) const {
  if (only == Language::cuda) return command.driver == Driver::nvcc && work.cuda_sources > 0;
  return work.sources > 0 && (only == Language::any || compiles_cxx(command, work));
}

bool Cure::changes_compile() const {
  return !headers.empty() || !defines.empty() || !host_flags.empty() || !edits.empty() || !needs.empty() ||
         least_standard + default_standard > 0 || follows_host_standard ||
         (search != ToolkitPart::none && search != ToolkitPart::libraries);
}

bool Cure::changes_link() const {
  return !libraries.empty() || repeats_libraries || !added_libraries.empty() || !link_flags.empty() ||
         merges_variables || !link.source.empty() || search == ToolkitPart::libraries;
}

const Cure* Table::find(std::string_view name) const {
  const auto found = std::ranges::find(cures, name, &Cure::name);
  return found != cures.end() ? &*found : nullptr;
}

std::vector<const Cure*> Table::with_needs(const Strings& names) const {
  std::set<const Cure*> wanted;
  for (Strings open = names; !open.empty();) {
    const Cure* cure = find(open.back());
    open.pop_back();
    if (cure != nullptr && wanted.insert(cure).second)
      open.insert(open.end(), cure->needs.begin(), cure->needs.end());
  }
  return {wanted.begin(), wanted.end()};
}

Table read_table(TableFiles files) {
  Table table;
  for (const auto& [name, text] : files) {
    if (!name.ends_with(".yaml")) continue;
    const Value document = recall_document(text, cat("compat/", name));
    Fields fields(document);
    fields["version"].one_of({"1"});
    for (const Value& item : fields["cures"].items()) table.cures.push_back(read_cure(item, files));
    for (const Value& item : fields["advice"].items()) table.advice.push_back(read_advice(item));
    fields.reject_others();
  }
  check_names(table);
  return table;
}

void check_cure_name(const std::string& name, const Place& place) {
  if (compat_table().find(name) != nullptr) return;
  std::vector<std::string_view> names{"auto", "off"};
  for (const Cure& cure : compat_table().cures) names.emplace_back(cure.name);
  if (contains(names, name))
    throw Error(cat(place, ": '", name, "' cannot be in a list; write 'compat: ", name, "'"));
  throw Error(cat(place, ": `nvcc-shim policy --cures` lists no cure called '", name, "'",
                  did_you_mean(name, names)));
}

const Table& compat_table() {
  static const Table table = read_table(compat_files());
  return table;
}

}  // namespace shim::cures
