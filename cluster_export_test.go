package volley

import "github.com/volleysql/volley/planner"

// WithJoins lets the tests outside the package force a strategy.
func (c Config) WithJoins(strategy planner.JoinStrategy) Config {
	c.variation.tuning.Join = strategy
	return c
}
