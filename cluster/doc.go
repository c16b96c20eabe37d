// Package cluster makes a Go program the driver of a cluster, or one of its executors.
//
// A driver is a database whose tasks run elsewhere:
//
//	driver, err := cluster.Listen(cluster.Config{Listen: "0.0.0.0:7077"})
//	db := sql.OpenDB(volley.NewConnector(volley.Config{Cluster: driver}))
//
// An executor is `volley executor`, or a call to [RunExecutor]. A driver that
// registers functions with package dataset needs executors that register them
// too, so such a program as a rule plays both parts.
//
// All members share one join token, from which their traffic is encrypted and authenticated.
package cluster
