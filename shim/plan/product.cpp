#include "plan/product.hpp"

#include "base/digest.hpp"
#include "hook/protocol.hpp"
#include "plan/job.hpp"

namespace shim::plan {
namespace {

constexpr std::string_view kProductHeading = "nvcc-shim product 1";
constexpr std::string_view kProductEnding = "end";

/// No other is stored, since it could hold a secret.
constexpr const char* kCompilerVariables[] = {"PATH",
                                              "CPATH",
                                              "C_INCLUDE_PATH",
                                              "CPLUS_INCLUDE_PATH",
                                              "LIBRARY_PATH",
                                              "LD_RUN_PATH",
                                              "COMPILER_PATH",
                                              "GCC_EXEC_PREFIX",
                                              "SOURCE_DATE_EPOCH",
                                              kCcbinVariable,
                                              "NVCC_SHIM_POLICY",
                                              "NVCC_SHIM_TARGETS"};

bool names_an_output(const Argument& argument) {
  constexpr std::string_view kStarts[] = {"-MT", "-MQ", "-MP", "-Wp,-M", "-save-temps"};
  return argument.is(Meaning::output) || argument.is(Meaning::write_dependencies) ||
         argument.is(Meaning::dependency_file) ||
         is_any_of(argument,
                   {"dependency-target-name", "generate-dependency-targets", "output-directory", "keep"}) ||
         std::ranges::any_of(kStarts, [&](auto start) { return argument.words[0].starts_with(start); });
}

std::optional<Product::Kind> kind_of_product(const Call& call) {
  const Command& command = call.command;
  const auto has_word = [&command](std::string_view word) {
    return std::ranges::any_of(command.arguments,
                               [word](const Argument& one) { return one.words[0] == word; });
  };
  if (call.work.includes(Phase::device_link) || command.has("relocatable-link") || has_word("-r"))
    return Product::Kind::bundle;
  if (call.work.includes(Phase::link))
    return makes_shared_library(command) ? std::optional(Product::Kind::shared_library) : std::nullopt;
  // The members that were objects before have records of their own.
  if (command.has("lib"))
    return call.work.sources == std::ssize(call.work.inputs) ? std::optional(Product::Kind::bundle)
                                                             : std::nullopt;
  const bool makes_objects = stops_at_objects(command) && !has_word("-S") && !has_word("-fsyntax-only");
  return makes_objects ? std::optional(Product::Kind::object) : std::nullopt;
}

/// With `only` as its one input, unless that is empty.
Invocation invocation_of(const Call& call, const std::string& only) {
  const Facts& facts = *call.facts;
  Invocation invocation{{call.given.argv[0]}, {}, call.given.program};
  if (call.command.is_for(kNvcc)) {
    const auto mirror = facts.mirrors().entered;
    invocation.program = mirror ? *mirror / "bin/nvcc" : facts.nvcc();
  }
  for (const Argument& argument : call.command.arguments) {
    const bool is_other_input = argument.is_input() && !only.empty() && argument.value != only;
    if (!is_other_input && !names_an_output(argument) && !argument.is(Meaning::options_file) &&
        argument.origin.source != Origin::Source::ccbin_variable && argument.words[0] != "--")
      std::ranges::copy(argument.words, std::back_inserter(invocation.argv));
  }
  for (const char* name : kCompilerVariables) {
    if (std::string value = facts.variable(name); !value.empty())
      invocation.environment[name] = std::move(value);
  }
  return invocation;
}

void read_field(Product& product, std::string_view name, std::string_view value) {
  if (name == "kind" && parse_count(value) <= static_cast<int>(Product::Kind::shared_library))
    product.kind = static_cast<Product::Kind>(parse_count(value).value_or(0));
  if (name == "dialect") product.dialect = value == kNvcc.name ? &kNvcc : &kGcc;
  if (name == "directory") product.directory = value;
  if (name == "output") product.output = value;
  if (name == "program") product.invocation.program = value;
  if (name == "word") product.invocation.argv.emplace_back(value);
  if (name == "source") product.sources.emplace_back(value);
  if (name == "era") product.era = parse_era(value);
  if (name == "defines") product.defines = value;
  if (name == "run") product.run = value;
  if (name == "sources") product.sources_digest = value;
  if (name == "made") product.made = Duration(parse_number<std::int64_t>(value).value_or(0));
  if (contains(kCompilerVariables, name)) product.invocation.environment[std::string(name)] = value;
}

}  // namespace

std::vector<Product> products_of(const Call& call, const passes::Rewrite& rewrite) {
  const auto kind = builds_something(call) && !call.is_probe() ? kind_of_product(call) : std::nullopt;
  if (!kind) return {};
  Product product{*kind, call.command.dialect, call.facts->real_path_of(".").value_or(""),
                  output_of(call.command)};
  product.era = rewrite.era;
  product.defines = digest_of_defines(call);
  product.run = call.facts->variable(hook::kRunVariable);
  if (*kind != Product::Kind::object) {
    product.invocation = invocation_of(call, "");
    return {product};
  }
  const Argument* folder = call.command.last("output-directory");
  std::vector<Product> products;
  for (const std::string& source : call.work.inputs) {
    Product& one = products.emplace_back(product);
    if (one.output.empty())
      one.output =
          (folder != nullptr ? folder->value : "") / fs::path(source).filename().replace_extension(".o");
    one.invocation = invocation_of(call, source);
    one.sources = {source};
  }
  return products;
}

std::string digest_of_defines(const Call& call) {
  const auto& defines = call.policy().defines;
  return defines.empty() ? "" : digest(join(defines, "\n", [](const auto& define) { return define.value; }));
}

Invocation remake(const Product& product, const Era& era, const fs::path& output,
                  const fs::path& dependencies) {
  Invocation invocation{{"nvcc-shim", hook::kCaughtFlag, product.invocation.program},
                        product.invocation.environment};
  Strings& argv = invocation.argv;
  argv.insert(argv.end(), product.invocation.argv.begin(), product.invocation.argv.end());
  argv.insert(argv.end(), {"-o", output});
  if (product.kind == Product::Kind::object) argv.insert(argv.end(), {"-MMD", "-MF", dependencies});
  for (const char* name : kCompilerVariables) invocation.environment.try_emplace(name);
  for (const char* name : {kPrependVariable, kAppendVariable}) invocation.environment[name] = std::nullopt;
  invocation.environment[kEraVariable] = format_era(era);
  return invocation;
}

Strings prerequisites_in(std::string_view rules) {
  const std::string joined = replace_all(replace_all(std::string(rules), "\\\n", " "), "\\ ", "\x01");
  Strings files;
  for (const std::string_view rule : split(joined, "\n")) {
    for (const std::string_view name : split(text_after(rule, ": ", "\n"), " "))
      files.push_back(replace_all(std::string(name), "\x01", " "));
  }
  return files;
}

std::string format_product(const Product& product) {
  std::string text = cat('\0', kProductHeading, '\0');
  const auto put = [&text](std::string_view name, const auto& value) { text += cat(name, '=', value, '\0'); };
  put("kind", static_cast<int>(product.kind));
  put("dialect", product.dialect->name);
  put("directory", product.directory);
  put("output", product.output);
  put("program", product.invocation.program);
  for (const std::string& word : product.invocation.argv) put("word", word);
  for (const auto& [name, value] : product.invocation.environment) put(name, value.value_or(""));
  for (const std::string& source : product.sources) put("source", source);
  put("era", format_era(product.era));
  put("defines", product.defines);
  put("run", product.run);
  put("sources", product.sources_digest);
  put("made", product.made.count());
  return cat(text, kProductEnding, '\0');
}

std::vector<Product> parse_products(std::string_view text) {
  std::vector<Product> products;
  std::optional<Product> open;
  for (const std::string_view field : split(text, {"\0", 1})) {
    if (const std::size_t sign = field.find('='); sign != std::string_view::npos) {
      if (open) read_field(*open, field.substr(0, sign), field.substr(sign + 1));
      continue;
    }
    if (open && field == kProductEnding && !open->invocation.argv.empty())
      products.push_back(std::move(*open));
    open = field == kProductHeading ? std::optional(Product()) : std::nullopt;
  }
  return products;
}

}  // namespace shim::plan
