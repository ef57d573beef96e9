#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "passes/rewrite.hpp"

namespace shim::plan {

/// What it takes to make an object or a library again, should its link turn out to have another meaning.
struct Product {
  enum class Kind {
    object,
    bundle,  ///< the result of a device link, of a partial link or of `nvcc -lib`
    shared_library,
  };

  Kind kind = Kind::object;
  const Dialect* dialect = &kGcc;
  fs::path directory = {};
  fs::path output = {};
  /// Without the outputs, and with the options files laid open. Of the environment it has only the variables
  /// that compilers read.
  Invocation invocation = {};
  Strings sources = {};
  Era era = {};
  std::string defines = {};  ///< a digest of the policy's, and empty for none
  std::string run = {};      ///< the one that it was made in

  // Known once it is made.
  std::string sources_digest = {};
  Duration made = {};  ///< by the clock of files
};

/// What a call leaves that a link can take in.
std::vector<Product> products_of(const Call& call, const passes::Rewrite& rewrite);

/// What `Product::defines` is under the call's policy.
std::string digest_of_defines(const Call& call);

/// The call of the shim that makes the product again, for `era`. One that compiles an object also lists what
/// it has read in `dependencies`.
Invocation remake(const Product& product, const Era& era, const fs::path& output,
                  const fs::path& dependencies);

/// Those of each rule in a dependency file.
Strings prerequisites_in(std::string_view rules);

/// Records can be appended to each other.
std::string format_product(const Product& product);
/// Takes any text, and leaves out a record that is cut short or of another format.
std::vector<Product> parse_products(std::string_view text);

}  // namespace shim::plan
