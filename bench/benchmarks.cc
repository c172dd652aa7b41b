// orcplan-benchmarks [TABLE [FSCK-REPORT]] [--benchmark_...]
// Times the grouper on seeded splits and, given a table, each stage of its plan. OMP_NUM_THREADS sets the
// threads.
#include <benchmark/benchmark.h>

#include <memory>

#include "harness/harness.h"

namespace
{

using owned_workload = std::unique_ptr<workload, decltype(&workload_free)>;

void time_stage(benchmark::State &state, size_t (*run)(workload *), workload *input)
{
    size_t items = 0;
    for ([[maybe_unused]] auto iteration : state)
        items += run(input);
    state.SetItemsProcessed(static_cast<int64_t>(items));
}

void grouper(benchmark::State &state)
{
    const owned_workload input(workload_of_splits(state.range(0), state.range(1)), workload_free);
    time_stage(state, stage_group, input.get());
    state.counters["digest"] = workload_digest(input.get());
}

} // namespace

int main(int argc, char **argv)
{
    benchmark::Initialize(&argc, argv);
    if (argc > 3 || (argc > 1 && argv[argc - 1][0] == '-')) {
        fprintf(stderr, "usage: orcplan-benchmarks [TABLE [FSCK-REPORT]] [--benchmark_...]\n");
        return 2;
    }
    owned_workload table(nullptr, workload_free);
    if (argc > 1) {
        table.reset(workload_of_table(argv[1], argc > 2 ? argv[2] : nullptr, 0, false));
        for (const named_stage *each = stages; each->name; each++)
            benchmark::RegisterBenchmark(each->name, time_stage, each->run, table.get())
                ->UseRealTime()
                ->Unit(benchmark::kMillisecond);
    }
    benchmark::RegisterBenchmark("grouper", grouper)
        ->ArgNames({ "splits", "hosts" })
        ->ArgsProduct({ { 25604, 1000000 }, { 8, 1000 } })
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
    const size_t ran = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return ran ? 0 : 1;
}
