#include "store/releases.hpp"
#include "testing.hpp"

namespace shim {
namespace {

std::string releases_text(const store::Needs& needs) {
  const auto releases = store::releases_for(needs);
  return releases ? cat(releases->lowest, " to ", store::release_of({.releases = *releases})) : "none";
}

}  // namespace

TEST_CASE("the releases for a build serve its GPUs") {
  CHECK(releases_text({}) == "12.0 to 13.0");
  CHECK(releases_text({.named = {{61}}}) == "12.0 to 12");
  CHECK(releases_text({.others = {{70}}}) == "12.0 to 12");
  CHECK(releases_text({.named = {{120}}}) == "12.8 to 13.0");
  CHECK(releases_text({.named = {{61}, {121}}}) == "12.9 to 12");
  CHECK(releases_text({.named = {{110}}, .others = {{61}}}) == "13.0 to 13.0");
  CHECK(releases_text({.named = {{35}, {86}}}) == "12.0 to 13.0");
  CHECK(releases_text({.named = {{35}}}) == "none");
}

TEST_CASE("the releases for a build go no further than PyTorch, or else the driver") {
  CHECK(releases_text({.driver = Version{12, 4}}) == "12.0 to 12.4");
  CHECK(releases_text({.driver = Version{11, 4}}) == "12.0 to 12.0");
  CHECK(releases_text({.driver = Version{14, 0}}) == "12.0 to 13");
  CHECK(releases_text({.torch = Version{13, 0}, .driver = Version{13, 2}}) == "13.0 to 13.0");
  CHECK(releases_text({.torch = Version{12, 6}, .named = {{120}}}) == "12.8 to 12.8");
  CHECK(releases_text({.torch = Version{13, 0}, .named = {{61}}}) == "none");
  CHECK(releases_text({.torch = Version{11, 8}}) == "none");
}

}  // namespace shim
