package cluster

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/benchmarks/measure"
	"github.com/volleysql/volley/benchmarks/tpch"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
)

var (
	chaosRuns = flag.Int("chaos.runs", 4, "the number of seeded runs with a fault")
	chaosSeed = flag.Uint64("chaos.seed", 0, "the first run's seed")
	chaosCuts = flag.Bool("chaos.cuts", false, "also cut executors off, in network namespaces; needs root, ip and nsenter")
)

// roleVariable tells a copy of the test binary what it is.
const roleVariable = "VOLLEY_TEST_ROLE"

func TestMain(m *testing.M) {
	switch {
	case IsChild():
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
		context.AfterFunc(ctx, stop)
		if err := RunExecutor(ctx, ExecutorConfig{Slots: 1}); err != nil {
			log.Fatal(err)
		}
	case os.Getenv(roleVariable) == "parent":
		log.Fatal(beParent())
	default:
		os.Exit(m.Run())
	}
}

func beParent() error {
	driver, err := Listen(Config{Token: testToken})
	if err != nil {
		return err
	}
	volley.NewConnector(volley.Config{Cluster: driver})
	executor := exec.Command(os.Args[0])
	executor.Stdout = os.Stdout
	if err := driver.Spawn(context.Background(), executor); err != nil {
		return err
	}
	fmt.Println("joined")
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

func TestChildrenEndWithAParentThatIsKilled(t *testing.T) {
	parent := exec.Command(os.Args[0])
	parent.Env = append(os.Environ(), roleVariable+"=parent")
	_, err := parent.StdinPipe()
	check(t, err)
	pipe, err := parent.StdoutPipe()
	check(t, err)
	check(t, parent.Start())
	out := bufio.NewReader(pipe)
	_, err = out.ReadString('\n')
	check(t, err)
	check(t, parent.Process.Kill())
	check(t, pipe.(*os.File).SetReadDeadline(time.Now().Add(time.Minute)))
	if _, err := io.ReadAll(out); err != nil { // it ends when the child, which shares it, has
		t.Errorf("the child lives on: %v", err)
	}
	_ = parent.Wait()
}

// chaos is a cluster of three processes, of which one at a time comes to harm.
type chaos struct {
	*testDriver
	lines     logLines
	processes map[rdd.ExecutorID]*os.Process
}

func (c *chaos) shell(script string) {
	if out, err := exec.Command("sh", "-ec", script).CombinedOutput(); err != nil {
		c.Errorf("%s: %v: %s", script, err, out)
	}
}

func (c *chaos) replenish() {
	for len(c.processes) < 3 {
		command := exec.Command(os.Args[0])
		if command.Stderr = os.Stderr; *chaosCuts {
			// The shell moves itself onto a cable of its own, and then becomes the executor.
			command = exec.Command("sh", "-ec", `
				ip link add eth0 type veth peer name "v$$" netns "$PPID"
				nsenter -t "$PPID" -n ip link set "v$$" master switch up
				ip addr add "$1/16" dev eth0; ip link set eth0 up; ip link set lo up
				`+listenVariable+`=0.0.0.0:0 exec "$0"`, os.Args[0], fmt.Sprintf("10.77.%d.%d", 1+len(c.children)/200, 1+len(c.children)%200))
			command.Stderr, command.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
		}
		check(c.T, c.Spawn(c.Context(), command))
		c.processes[rdd.ExecutorID(fmt.Sprint("local-", len(c.children)-1))] = command.Process
	}
	check(c.T, c.WaitForExecutors(c.Context(), 3))
}

// harm returns what undoes the fault.
func (c *chaos) harm(fault string, id rdd.ExecutorID) (mend func()) {
	process := c.processes[id]
	switch fault {
	case "freeze":
		_ = process.Signal(syscall.SIGSTOP)
		return func() { _ = process.Signal(syscall.SIGCONT) }
	case "cut":
		c.shell(fmt.Sprintf("ip link set v%d nomaster", process.Pid))
		return func() { c.shell(fmt.Sprintf("ip link set v%d master switch", process.Pid)) }
	case "kill":
		_ = process.Kill()
	default:
		_ = process.Signal(syscall.SIGTERM)
	}
	return func() {
		at := slices.IndexFunc(c.children, func(c *child) bool { return c.command.Process == process })
		<-c.children[at].ended
		delete(c.processes, id)
		check(c.T, c.waitUntil(c.Context(), func(all []scheduler.ExecutorStatus) bool {
			return !slices.ContainsFunc(all, func(e scheduler.ExecutorStatus) bool { return e.ID == id })
		}))
	}
}

// checkRework fails if a task that had succeeded ran again, though its executor was not
// lost and its stage is determinate. It counts all that ran again.
func (c *chaos) checkRework(run string, log *taskLog, lost string) (redone int) {
	holders := map[[2]int]rdd.ExecutorID{}
	for _, task := range log.tasks {
		if key := [2]int{int(task.Stage), task.Partition}; task.Err == nil {
			if holder := holders[key]; holder != "" {
				if redone++; !strings.Contains(lost, "id="+string(holder)+" ") && !slices.Contains(log.indeterminate, task.Stage) {
					c.Errorf("%s: partition %d of stage %d was computed again, though %s had it", run, task.Partition, task.Stage, holder)
				}
			}
			holders[key] = task.Executor
		}
	}
	return redone
}

func TestChaos(t *testing.T) {
	faults := []string{"kill", "freeze", "terminate"}
	lines, logger := newLog()
	config, c := Config{Timeout: 500 * time.Millisecond, Log: logger}, &chaos{lines: lines, processes: map[rdd.ExecutorID]*os.Process{}}
	if *chaosCuts {
		if os.Getenv(roleVariable) == "" { // the whole network is private to a copy of the test
			copied := exec.Command(os.Args[0], append(os.Args[1:], "-test.run=^TestChaos$")...)
			copied.Env, copied.SysProcAttr = append(os.Environ(), roleVariable+"=driver"), &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
			copied.Stdout, copied.Stderr = os.Stdout, os.Stderr
			check(t, copied.Run())
			return
		}
		check(t, exec.Command("sh", "-ec", "ip link add switch type bridge; ip addr add 10.77.0.1/16 dev switch; ip link set switch address 02:00:00:00:00:01 up; ip link set lo up").Run())
		faults, config.Listen = append(faults, "cut"), "10.77.0.1:7077"
	}
	c.testDriver = startDriver(t, config)
	alone := volley.NewConnector(volley.Config{})
	defer alone.Close()
	check(t, errors.Join(tpch.Load(t.Context(), alone, testScale), tpch.Load(t.Context(), c.connector, testScale)))
	embedded := sql.OpenDB(alone)
	var struck, redone int
	for seed := *chaosSeed; seed < *chaosSeed+uint64(*chaosRuns) && !t.Failed(); seed++ {
		c.replenish()
		losses, again := c.run(seed, faults[seed%uint64(len(faults))], embedded)
		struck, redone = struck+min(losses, 1), redone+again
	}
	t.Logf("%d runs of %v: in %d a task was lost, and %d finished tasks were computed again", *chaosRuns, faults, struck, redone)
}

func (c *chaos) run(seed uint64, fault string, embedded *sql.DB) (lostTasks, redone int) {
	ctx, cancel := context.WithTimeout(c.Context(), time.Minute)
	defer cancel()
	random := rand.New(rand.NewPCG(seed, 0))
	queries, err := tpch.Queries(testScale, seed, 1+random.IntN(tpch.QueryCount))
	check(c.T, err)
	query, run := queries[0].SQL, fmt.Sprintf("seed %d, %s in %s", seed, fault, queries[0].Name)
	reference := func(query string) (*measure.Answer, error) {
		answer, _, err := measure.Query(ctx, embedded, query)
		return answer, err
	}
	want, err := reference(query)
	check(c.T, err)
	var calm taskLog
	_, _, err = measure.Query(scheduler.WithListener(ctx, &calm), c.db, query)
	check(c.T, err)

	moment := 1 + random.IntN(len(calm.tasks))
	victim := calm.tasks[random.IntN(len(calm.tasks))].Executor
	var mend func()
	log := &taskLog{onTask: func(ended int) {
		if ended == moment {
			mend = c.harm(fault, victim)
		}
	}}
	got, _, err := measure.Query(scheduler.WithListener(ctx, log), c.db, query)
	if err == nil {
		err = measure.Agree(query, got, want, reference)
	}
	if err != nil {
		c.Errorf("%s: %v", run, err)
	}
	if mend != nil {
		mend()
	}
	var lost string // a busy machine may cost more than the victim
	for len(c.lines) > 0 {
		if line := <-c.lines; strings.Contains(line, "lost an executor") {
			lost += line
		}
	}
	for _, task := range log.tasks {
		if task.Err != nil {
			lostTasks++
		}
	}
	if fault != "terminate" {
		lost += "id=" + string(victim) + " "
	}
	return lostTasks, c.checkRework(run, log, lost)
}
