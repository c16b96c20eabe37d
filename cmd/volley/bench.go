package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/benchmarks/tpch"
)

func benchCommand(config *volley.Config) *cobra.Command {
	var options tpch.Options
	workload := &cobra.Command{
		Use:   "tpch",
		Short: "Generate TPC-H tables in memory, and time the 22 queries",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return tpch.Run(command.Context(), *config, options, command.OutOrStdout())
		},
	}
	flags := workload.Flags()
	flags.Float64Var(&options.SF, "sf", 1, "the scale `factor`")
	flags.IntSliceVar(&options.Queries, "queries", nil, "run only these `numbers`, as in 1,6,9")
	flags.IntVar(&options.Runs, "runs", 5, "the `number` of timed runs of each query")
	flags.Uint64Var(&options.Seed, "seed", 0, "draw the queries' parameters from this `number`; 0 takes the validation values")

	bench := &cobra.Command{
		Use:   "bench",
		Short: "Time a workload",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("name a workload, as in: volley bench tpch --sf 1")
		},
	}
	bench.AddCommand(workload)
	return bench
}
