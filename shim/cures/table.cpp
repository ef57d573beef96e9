#include "cures/table.hpp"

#include <array>
#include <set>
#include <utility>

#include "base/error.hpp"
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

  /// A null value for a key that is absent.
  const Value& operator[](std::string_view key) {
    static const Value absent;
    known_.push_back(key);
    const auto found = std::ranges::find(map_.entries(), key, &Value::key);
    return found != map_.entries().end() ? *found : absent;
  }

  /// For a key that must be there, since an error needs a place.
  Value required(std::string_view key) {
    const Value& value = (*this)[key];
    return value.is_null() ? Value{Value::Kind::null, map_.place, std::string(key)} : value;
  }

  std::string optional_text(std::string_view key) {
    const Value& value = (*this)[key];
    return value.is_null() ? "" : value.text();
  }

  bool flag(std::string_view key) {
    const Value& value = (*this)[key];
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

int optional_standard(const Value& value) {
  if (value.is_null()) return 0;
  value.one_of({"03", "11", "14", "17", "20"});
  return parse_count(value.text()).value_or(0);
}

std::optional<Condition> optional_condition(const Value& value) {
  return value.is_null() ? std::nullopt : std::optional(read_condition(value));
}

void read_row(Row& row, Fields& fields) {
  row.example = fields.optional_text("example");
  row.when = read_condition(fields["when"]);
  row.symptoms = {texts_of(fields["names"]), texts_of(fields["mentions"]), texts_of(fields["missing"]),
                  texts_of(fields["messages"])};
  row.unless = texts_of(fields["unless"]);
}

std::vector<const Action*> read_actions(const Value& list) {
  std::vector<std::string_view> names;
  for (const Action& action : actions()) names.push_back(action.name);
  std::vector<const Action*> chosen;
  for (const Value& item : list.items()) chosen.push_back(&actions()[item.one_of(names)]);
  return chosen;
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
  const Value source = fields.required("source");
  cure.link = {cure.headers.extract(own_file(cure, source.text(), source)).mapped(),
               fields.required("for").text(), texts_of(fields["flags"]), fields.optional_text("marker"),
               fields.optional_text("warning")};
  if (!cure.link.marker.empty() && !cure.link.marker.starts_with(kMarkerPrefix))
    link.fail(cat("a marker must start with ", kMarkerPrefix));
  fields.reject_others();
}

Cure read_cure(const Value& value, std::map<std::string, std::string> files) {
  Fields fields(value);
  Cure cure;
  read_row(cure, fields);
  cure.place = value.place;
  cure.name = fields.required("name").text();
  const auto is_letter = [](unsigned char letter) {
    return std::islower(letter) != 0 || std::isdigit(letter) != 0 || letter == '-';
  };
  if (cure.name.empty() || !std::ranges::all_of(cure.name, is_letter))
    value.fail("a cure's name has small letters, digits and hyphens");
  cure.note = fields.required("note").text();
  cure.summary = fields.optional_text("summary");
  if (cure.summary.empty()) cure.summary = cure.note;
  for (const char* for_the_manual : {"details", "port"}) fields.optional_text(for_the_manual);
  cure.needs = texts_of(fields["needs"]);
  cure.is_guess = fields.flag("guess");
  cure.is_last_resort = fields.flag("last_resort") || cure.is_guess;
  cure.is_per_file = fields.flag("per_file");
  cure.spreads = fields.flag("spreads");
  cure.tried_if = read_condition(fields["tried_if"]);
  cure.allowed_if = optional_condition(fields["allowed_if"]);
  cure.by_default = optional_condition(fields["by_default"]);
  cure.whole_link = optional_condition(fields["whole_link"]);
  if (const Value& release = fields["last_in"]; !release.is_null()) {
    cure.last_in = parse_version(release.text());
    if (!cure.last_in) release.fail(cat("'", release.text(), "' is not a release of CUDA, such as 11.8"));
  }
  cure.shows_lock_step = fields.flag("shows_lock_step");
  cure.forgives = texts_of(fields["forgives"]);
  cure.actions = read_actions(fields["actions"]);

  cure.headers = std::move(files);
  for (const Value& header : fields["headers"].items()) own_file(cure, header.text(), header);
  read_link(cure, fields["link"]);
  const Value& forced = fields["include"];
  for (const std::string& name : texts_of(forced))
    cure.forced_includes.push_back(own_file(cure, name, forced));
  add_wrappers(cure, fields["before"], fields["after"]);
  cure.defines = texts_of(fields["define"]);
  cure.host_flags = texts_of(fields["host_flags"]);
  cure.least_standard = optional_standard(fields["least_standard"]);
  cure.default_standard = optional_standard(fields["default_standard"]);
  add_rules(cure.rules, fields["rules"]);
  cure.added_libraries = texts_of(fields["add_libraries"]);
  cure.link_flags = texts_of(fields["link_flags"]);
  for (const Value& entry : fields["libraries"].entries()) cure.libraries[entry.key] = texts_of(entry);
  fields.reject_others();
  return cure;
}

Advice read_advice(const Value& value) {
  Fields fields(value);
  Advice advice;
  read_row(advice, fields);
  advice.place = value.place;
  fields.optional_text("topic");  // for the manual
  advice.cause = fields.required("cause").text();
  advice.step = fields.required("step").text();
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

void check_listed(const Table& table, const std::string& name, const Place& place) {
  if (table.find(name) != nullptr) return;
  std::vector<std::string_view> names{"auto", "off"};
  for (const Cure& cure : table.cures) names.emplace_back(cure.name);
  if (contains(names, name))
    throw Error(cat(place, ": '", name, "' cannot be in a list; write 'compat: ", name, "'"));
  throw Error(cat(place, ": `nvcc-shim policy --cures` lists no cure called '", name, "'",
                  did_you_mean(name, names)));
}

Table with_own_rows(Table table, const Policy& policy) {
  for (const OwnRow& row : policy.cures) {
    Cure cure = read_cure(row.fields, row.files);
    // It takes the place of an earlier one of its name, as a rule does.
    const auto earlier = std::ranges::find(table.cures, cure.name, &Cure::name);
    (earlier != table.cures.end() ? *earlier : table.cures.emplace_back()) = std::move(cure);
  }
  for (const OwnRow& row : policy.advice) table.advice.push_back(read_advice(row.fields));
  check_names(table);
  return table;
}

std::string name_of(const Value& cure) { return Fields(cure).required("name").text(); }

/// Leaves of a file the cures that have `by_default` and those that they need, less their prose and symptoms.
void keep_defaults(Value& document) {
  constexpr std::string_view kUnused[] = {"advice",   "details", "port",     "example", "names",
                                          "mentions", "missing", "messages", "unless"};
  const auto is_unused = [&kUnused](const Value& entry) { return contains(kUnused, entry.key); };
  std::erase_if(document.children, is_unused);
  for (Value& entry : document.children) {
    std::vector<Value>& cures = entry.children;
    std::set<std::string> kept;
    for (std::size_t known = SIZE_MAX; std::exchange(known, kept.size()) != kept.size();) {
      for (const Value& cure : cures) {
        Fields fields(cure);
        if (fields["by_default"].is_null() && !kept.contains(name_of(cure))) continue;
        kept.insert(name_of(cure));
        for (const std::string& name : texts_of(fields["needs"])) kept.insert(name);
      }
    }
    std::erase_if(cures, [&kept](const Value& cure) { return !kept.contains(name_of(cure)); });
    for (Value& cure : cures) std::erase_if(cure.children, is_unused);
  }
}

}  // namespace

bool Cure::changes_compile() const {
  const auto at_compile = [](const Action* action) { return action->stage == Action::Stage::compile; };
  return !headers.empty() || !defines.empty() || !host_flags.empty() || !needs.empty() ||
         least_standard + default_standard > 0 || std::ranges::any_of(actions, at_compile);
}

bool Cure::changes_link() const {
  const auto at_link = [](const Action* action) { return action->stage == Action::Stage::link; };
  return !libraries.empty() || !added_libraries.empty() || !link_flags.empty() || !link.source.empty() ||
         std::ranges::any_of(actions, at_link);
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

Table read_table(TableFiles files, Rows rows, DocumentReader read_document) {
  const Excerpt excerpt = rows == Rows::defaults ? Excerpt{"defaults", keep_defaults} : Excerpt();
  Table table;
  for (const auto& [name, text] : files) {
    if (!name.ends_with(".yaml") || (rows == Rows::defaults && !has_substring(text, "by_default:"))) continue;
    const Value document = read_document(text, cat("compat/", name), excerpt);
    Fields fields(document);
    fields.required("version").one_of({"1"});
    for (const Value& item : fields["cures"].children)
      table.cures.push_back(read_cure(item, files_in(name_of(item), files)));
    for (const Value& item : fields["advice"].children) table.advice.push_back(read_advice(item));
    fields.reject_others();
  }
  check_names(table);
  return table;
}

std::shared_ptr<const Table> table_of_defaults(DocumentReader read_document) {
  static const auto table =
      std::make_shared<const Table>(read_table(compat_files(), Rows::defaults, read_document));
  return table;
}

std::shared_ptr<const Table> table_of(const Policy& policy, DocumentReader read_document) {
  static const auto built_in =
      std::make_shared<const Table>(read_table(compat_files(), Rows::all, read_document));
  auto table = policy.cures.empty() && policy.advice.empty()
                   ? built_in
                   : std::make_shared<const Table>(with_own_rows(*built_in, policy));
  for (const std::string& name : policy.compat.value.listed) check_listed(*table, name, policy.compat.place);
  return table;
}

void check_cures(const Policy& policy, DocumentReader read_document) {
  if (!policy.cures.empty() || !policy.advice.empty() || !policy.compat.value.listed.empty())
    table_of(policy, read_document);
}

}  // namespace shim::cures
