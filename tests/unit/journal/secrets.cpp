#include "journal/secrets.hpp"
#include "testing.hpp"

namespace shim {

TEST_CASE("a recorded command keeps no secret") {
  using journal::without_secrets;
  CHECK(journal::without_secrets("pip install -i https://me:p@ss@host/simple .") ==
        "pip install -i https://***@host/simple .");
  CHECK(journal::without_secrets("env GITHUB_TOKEN=abc make -j2 KEYS=3") ==
        "env GITHUB_TOKEN=*** make -j2 KEYS=3");
  CHECK(journal::without_secrets("up --password abc --set=db_password=x f") ==
        "up --password *** --set=db_password=*** f");
  CHECK(journal::without_secrets("env 'API_KEY=a b c' make") == "env 'API_KEY=*** make");
  CHECK(journal::without_secrets("curl -H 'Authorization: Bearer abc' u") ==
        "curl -H 'Authorization: *** *** u");
  CHECK(journal::without_secrets("make tokenizer a@b http://host/a@b") ==
        "make tokenizer a@b http://host/a@b");
}

}  // namespace shim
