// Package dataset is a small RDD API, for work that SQL cannot express.
//
// An [RDD] comes from a query or from Arrow records. Transformations make new
// ones and run nothing; an action runs what it needs on the database's
// executors, whether they are in this process or in a cluster.
//
// Go cannot send a function to another process, so each is given a name with
// [Register] when the program starts, and takes what it would have captured as
// an argument.
//
// All records here lie on the Go heap, and need not be released. Everything may
// be used concurrently.
package dataset
