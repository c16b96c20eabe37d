//go:build invariants

package parquet

const variesForms = true
