// Volley is the command-line shell of the Volley SQL engine.
//
//	volley --tpch 1
//	volley -e "SELECT count(*) FROM 'trips/*.parquet'"
//	volley bench tpch --sf 1
//
// On a terminal it prompts; otherwise it runs its standard input, and stops at
// the first error with a status of 1. "volley --help" lists the flags.
package main
