package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/scheduler/remote"
	"github.com/volleysql/volley/vector"
)

// HostVariable is the environment variable that ExecutorConfig.Host defaults to. In a pod, set it to the node's name.
const HostVariable = "VOLLEY_HOST"

// ExecutorConfig describes an executor. The zero value of each field but Driver picks its default.
type ExecutorConfig struct {
	// Driver is the driver's HOST:PORT.
	Driver string
	// Token is as in [Config].
	Token string
	// ID names the executor. The default is the machine's name and the process's number.
	ID string
	// Host names the machine, for placing tasks near data. The default is [HostVariable], or else the system's name for it.
	Host string
	// Listen is where other executors fetch from this one. The default is any port on loopback.
	Listen string
	// Advertise is the address that they use, if it is neither Listen nor the one that the driver sees.
	Advertise string
	// Folders hold data that lies on this host. Tasks that read it prefer to run here.
	Folders []string
	// Slots is the number of tasks that run at once. The default is GOMAXPROCS.
	Slots int
	// MemoryLimit and TempDir are as in [volley.Config].
	MemoryLimit int64
	TempDir     string
	// Grace is how long leaving may take. The default is 25 seconds.
	Grace time.Duration
	// Log, if set, hears of joining and losing the driver.
	Log *slog.Logger
}

// RunExecutor runs tasks for a driver, which it waits for and joins again if it
// is lost. It fails if the driver refuses it. When ctx ends it finishes its
// tasks, serves their output for as long as it is needed, and returns nil.
func RunExecutor(ctx context.Context, config ExecutorConfig) error {
	if IsChild() {
		followParent(&config)
	}
	switch {
	case config.Driver == "":
		return errors.New("an executor needs its driver's address")
	case config.Slots < 0 || config.MemoryLimit < 0:
		return fmt.Errorf("an executor cannot have %d slots and %d bytes", config.Slots, config.MemoryLimit)
	}
	member, err := newMember(config.Listen, config.Token, config.Log)
	if err != nil {
		return err
	}
	folders := make([]string, len(config.Folders))
	for i, folder := range config.Folders {
		if _, err := os.Stat(folder); err != nil {
			return err
		}
		if folders[i], err = filepath.Abs(folder); err != nil {
			return err
		}
	}
	machine, err := os.Hostname()
	if err != nil {
		return err
	}
	local := scheduler.ExecutorConfig{
		ID:     rdd.ExecutorID(cmp.Or(config.ID, fmt.Sprint(machine, "-", os.Getpid()))),
		Host:   cmp.Or(config.Host, os.Getenv(HostVariable), machine),
		Slots:  cmp.Or(config.Slots, runtime.GOMAXPROCS(0)),
		Budget: vector.NewBudget(cmp.Or(config.MemoryLimit, volley.DefaultMemoryLimit())),
	}
	local.Budget.Configure(local.Slots, config.TempDir)
	return remote.Serve(ctx, remote.ExecutorConfig{
		Member: member, ExecutorConfig: local, Driver: config.Driver, Advertise: config.Advertise,
		Folders: folders, Grace: config.Grace, Attach: exec.Attach,
	})
}
