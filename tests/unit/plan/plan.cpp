#include "plan/plan.hpp"
#include "passes/rewriting.hpp"
#include "plan/step.hpp"

namespace shim {

TEST_CASE("a compile is held back, scheduled by its steps, and may be cured") {
  const Shim shim;
  const plan::Plan plan = plan::plan_call(shim.call("nvcc -c k.cu -arch=sm_52"));
  CHECK(plan.invocation.argv == words_of("nvcc -c k.cu -arch=sm_75"));
  CHECK(plan.hold == Hold::everything);
  CHECK(plan.may_cure);
  CHECK(plan.job.value().is_scheduled_by_steps);
  CHECK(plan.step_hook.contains("LD_PRELOAD"));
}

TEST_CASE("a query, a probe and a call that cannot be read just run") {
  const Shim shim;
  for (const char* line : {"nvcc --version", "cc -c a.c -o CMakeFiles/cmTC_1.dir/a.o", "nvcc -c k.cu -o"}) {
    const plan::Plan plan = plan::plan_call(shim.call(line));
    CHECK_MESSAGE(!plan.runs_as_child(), line);
    CHECK(plan.invocation.argv == words_of(line));
  }
}

TEST_CASE("a call that uses a stream gets one attempt") {
  Shim shim;
  shim.pipes = {"fifo"};
  for (const char* line :
       {"cc -x c -c -", "cc -c a.c -include /dev/fd/63", "cc -c a.c -imacros /proc/self/fd/4",
        "cc -c a.c -include fifo", "cc -E a.c -o fifo", "cc -c a.c -MD -MF fifo", "cc -c a.c -o /dev/fd/1",
        "cc a.o -Wl,--version-script=/dev/stdin"})
    CHECK_MESSAGE(!plan::plan_call(shim.call(line)).runs_as_child(), line);
  CHECK(plan::plan_call(shim.call("cc -E a.c")).hold == Hold::separately);
  CHECK(plan::plan_call(shim.call("cc -c a.c -o /dev/null")).may_cure);
}

TEST_CASE("a compiler cache's request carries the compile that it is for") {
  Shim shim("defines: [A]");
  shim.lineage = {{}, {0, "ccache", words_of("ccache nvcc -c k.cu -arch=sm_52")}};
  const plan::CacheMark mark = plan::plan_call(shim.call("nvcc -E k.cu")).cache_mark.value();
  CHECK_CONTAINS(mark.text, "-arch=sm_75");
  CHECK(mark.dependency_query.value().argv == words_of("nvcc -M k.cu -arch=sm_75 -DA"));
}

TEST_CASE("pruning is ordered unless the output would show it") {
  const auto orders_of = [](std::string_view flags, const char* policy = "") {
    const Shim shim(policy);
    const plan::Plan plan = plan::plan_call(shim.call(cat("nvcc -c k.cu ", flags)));
    return plan::parse_orders(plan.step_hook.at(plan::kStepOrdersVariable).value());
  };
  CHECK(orders_of("-lineinfo -Xcudafe --diag_suppress=177").prune == Prune::on);
  CHECK(orders_of("", "steps: {prune: check}").prune == Prune::check);
  CHECK(orders_of("", "steps: {prune: off}").prune == Prune::off);
  for (const char* flags : {"-G", "--keep", "-save-temps", "-src-in-ptx", "-Xcicc -O1"})
    CHECK_MESSAGE(orders_of(flags).prune == Prune::off, flags);
  CHECK(orders_of("-Xcompiler -O2,-ggdb").keeps_host_stub);
  CHECK_FALSE(orders_of("-Xcompiler -g0").keeps_host_stub);
}

TEST_CASE("a step gets the orders that bear on it") {
  Shim shim;
  const plan::StepOrders orders{{"warp-masks"}, true, plan::Cluster{{"srun", "", "a\tb\\"}, 8, "/shared"}};
  shim.variables = {{plan::kStepOrdersVariable, plan::format_orders(orders)}, {"TMPDIR", "/shared"}};
  const auto planned = [&shim](std::string_view line) {
    const Strings argv = words_of(line);
    return plan::plan_step(make_call(kStep, {argv, {}, argv[0]}, shim));
  };
  const plan::StepPlan cicc =
      planned("cicc --orig_src_file_name k.cu -arch compute_90a /t/k.cpp1.ii -o /t/k.ptx");
  CHECK(cicc.step.value().target == "90a");
  CHECK(cicc.step.value().source == "k.cu");
  CHECK(cicc.orders.edits == orders.edits);
  CHECK(cicc.orders.cluster.value().launcher == orders.cluster->launcher);

  const plan::StepPlan host = planned("gcc -D__CUDA_ARCH__=800 -c /t/k.cudafe1.cpp -o k.o");
  CHECK(host.step.value().kind == StepKind::host);
  CHECK(host.orders.edits.empty());
  CHECK_FALSE(host.orders.cluster.has_value());
  CHECK_FALSE(planned("gcc --version").step.has_value());
}

}  // namespace shim
