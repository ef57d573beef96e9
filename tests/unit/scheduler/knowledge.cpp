#include "scheduler/history.hpp"
#include "testing.hpp"

namespace shim {
namespace {

using namespace std::chrono_literals;

std::string reserved_for(const scheduler::Knowledge& knowledge, StepKind kind) {
  return cat((knowledge.memory_for(kind, mebibytes(777)).bytes + 1024) >> 20U);
}

TEST_CASE("an estimate gets better with each thing that is learned") {
  scheduler::Knowledge knowledge;
  CHECK(reserved_for(knowledge, StepKind::cicc) == "777");
  CHECK_FALSE(knowledge.chain_from(StepKind::cicc));

  knowledge.so_far[StepKind::cudafe].raise(mebibytes(1000), 10s);
  CHECK(reserved_for(knowledge, StepKind::cicc) == "1450");
  CHECK(knowledge.chain_from(StepKind::cicc) > knowledge.chain_from(StepKind::host));

  knowledge.so_far[StepKind::cicc].raise(mebibytes(2000));  // and still growing
  CHECK(reserved_for(knowledge, StepKind::cicc) == "2500");
  knowledge.so_far[StepKind::cicc].raise(mebibytes(2000), 20s);
  CHECK(reserved_for(knowledge, StepKind::cicc) == "2100");
  CHECK(reserved_for({knowledge.for_next_time(), {}}, StepKind::cicc) == "2060");
}

TEST_CASE("a step that failed can raise what is remembered, and only one that ended can lower it") {
  scheduler::Knowledge knowledge;
  knowledge.last_time[StepKind::cicc].raise(mebibytes(500), 5s);
  knowledge.so_far[StepKind::cicc].raise(mebibytes(100));
  CHECK(knowledge.for_next_time()[StepKind::cicc].memory() == mebibytes(500));
  knowledge.so_far[StepKind::cicc].raise(mebibytes(100), 1s);
  CHECK(knowledge.for_next_time()[StepKind::cicc].memory() == mebibytes(100));
  knowledge.so_far = {};
  knowledge.so_far[StepKind::cicc].raise(mebibytes(900));
  CHECK(knowledge.for_next_time()[StepKind::cicc].memory() == mebibytes(900));
}

TEST_CASE("history knows a file in another checkout, and tells its objects apart") {
  const Scratch scratch;
  const auto remember = [&](const char* source, const char* output, std::uint64_t size) {
    scheduler::Profile profile;
    profile[StepKind::cicc].raise(mebibytes(size), 1s);
    scheduler::History(scratch.path(), {source}, output).remember(profile);
  };
  const auto recall = [&](const char* source, const char* output) {
    return scheduler::History(scratch.path(), {source}, output).recall()[StepKind::cicc].memory().bytes >>
           20U;
  };
  remember("/one/src/a.cu", "half.o", 100);
  remember("/one/src/a.cu", "float.o", 200);
  CHECK(recall("/two/src/a.cu", "half.o") == 100);
  CHECK(recall("/two/src/a.cu", "new.o") == 200);
  CHECK(recall("/one/lib/a.cu", "half.o") == 0);
}

std::string step_in(std::string_view line) {
  const auto words = split(line, " ");
  const auto command = describe_step(words[0], kStep.parse({words.begin() + 1, words.end()}, {}, {}));
  return command ? cat(command->kind, ' ', command->target, command->needs_working_directory ? " here" : "")
                 : "none";
}

TEST_CASE("a step is known by its command line") {
  CHECK(step_in("/bin/cicc -arch compute_90a a.ii -o /t/a.ptx") == "cicc 90a");
  CHECK(step_in("ptxas -arch=sm_100f --generate-line-info a.ptx -o /t/a.cubin") == "ptxas 100f here");
  CHECK(step_in("ptxas -arch=sm_80 a.ptx -o a.cubin") == "ptxas 80 here");
  CHECK(step_in("gcc -D__CUDA_ARCH__=1200 -E -D__NVCC__ a.cu -o /t/a.ii") == "preprocess 120");
  CHECK(step_in("gcc -D__CUDA_ARCH__=900 -c a.cpp -o /t/a.o") == "host ");
  CHECK(step_in("gcc -E /tmp/question.cpp") == "none");
  CHECK(step_in("g++ a.o -o") == "none");
}

}  // namespace
}  // namespace shim
