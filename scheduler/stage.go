package scheduler

import (
	"fmt"
	"slices"
	"time"

	"github.com/volleysql/volley/rdd"
)

// stage is the driver's record of a stage. Its tasks are known by their index,
// which for a map stage is their partition.
type stage struct {
	*Stage
	// Either of these is set.
	shuffleMap *shuffleMapStage
	result     *resultStage

	root              *node
	parents, children []*stage
	caches            []*node
	// unstable is set if the stage is indeterminate or derives from one that is.
	unstable bool
	holders  []*Query

	done     []bool
	missing  int
	active   *taskSet // nil unless the stage is running; all older sets are zombies
	attempts int
	failures int         // attempts in a row that ended in a fetch failure
	live     int         // tasks of any attempt that have not ended
	losses   map[int]int // by task, the executors that were lost while they ran it

	// visit is the last walk that reached the stage, and neededBy the query that it came from.
	visit    int64
	neededBy *Query

	metrics   rdd.StageMetrics
	counted   []bool
	submitted time.Time
}

// shuffleMapStage is a stage that ends in a shuffle.
type shuffleMapStage struct {
	dependency *rdd.ShuffleDependency
	outputs    []*MapStatus // the tracker's list
	bytes      int64
	// broken is set when an indeterminate stage has lost an output.
	broken    bool
	rollbacks int
	// published is the outputs whose statistics a query was first given.
	published []*MapStatus
}

// node is an RDD within a stage.
type node struct {
	rdd        rdd.RDD
	id         rdd.ID
	partitions int
	narrow     []narrowEdge
	reads      []shuffleEdge
	cached     bool
	unstable   bool
	shared     bool // more than one edge leads here
}

type narrowEdge struct {
	parent *node
	offset int
}

type shuffleEdge struct {
	parent *stage
	splits []rdd.Split
}

// mapStage returns the one stage of a shuffle, which q then holds.
func (d *dagScheduler) mapStage(q *Query, shuffle *rdd.ShuffleDependency) *stage {
	if st := d.mapStages[shuffle.ID]; st != nil {
		d.hold(q, st)
		return st
	}
	st := d.newStage(q, shuffle.Parent)
	if st.root.partitions != shuffle.Maps {
		panic(fmt.Sprintf("shuffle %d has %d maps for %d partitions", shuffle.ID, shuffle.Maps, st.root.partitions))
	}
	st.ShuffleMap = &ShuffleMapTask{Shuffle: shuffle.ID, Buckets: shuffle.Buckets, Writer: shuffle.Writer}
	st.shuffleMap = &shuffleMapStage{dependency: shuffle, outputs: d.outputs.register(shuffle)}
	st.unstable = st.unstable || shuffle.Indeterminate
	d.mapStages[shuffle.ID] = st
	d.adopt(q, st, shuffle.Maps)
	return st
}

// newStage walks back from r as far as the nearest shuffles. Their stages come
// into being, held by q, but nothing refers to the new one until it is adopted.
func (d *dagScheduler) newStage(q *Query, r rdd.RDD) *stage {
	st := &stage{Stage: &Stage{RDD: r}}
	st.root = d.addNode(q, st, r, map[rdd.RDD]*node{})
	st.unstable = st.root.unstable
	d.lastStage++
	st.ID = d.lastStage
	return st
}

func (d *dagScheduler) addNode(q *Query, st *stage, r rdd.RDD, seen map[rdd.RDD]*node) *node {
	if n := seen[r]; n != nil {
		n.shared = true
		return n
	}
	n := &node{rdd: r, id: r.ID(), partitions: r.NumPartitions()}
	seen[r] = n
	for _, dependency := range r.Dependencies() {
		switch dependency := dependency.(type) {
		case rdd.Narrow:
			parent := d.addNode(q, st, dependency.Parent, seen)
			n.narrow = append(n.narrow, narrowEdge{parent, dependency.Offset})
			n.unstable = n.unstable || parent.unstable
		case rdd.ShuffleRead:
			parent := d.mapStage(q, dependency.Shuffle)
			n.reads = append(n.reads, shuffleEdge{parent, dependency.Splits})
			n.unstable = n.unstable || parent.unstable
			if !slices.Contains(st.parents, parent) {
				st.parents = append(st.parents, parent)
			}
		}
	}
	// What may be rolled back is not cached, or old rows could outlive the rollback.
	if _, isCache := r.(*rdd.Cache); isCache && !n.unstable {
		n.cached = true
		st.caches, st.Caches = append(st.caches, n), append(st.Caches, n.id)
	}
	return n
}

// adopt puts a new stage with the given number of tasks into the graph.
func (d *dagScheduler) adopt(q *Query, st *stage, tasks int) {
	st.done, st.counted, st.missing = make([]bool, tasks), make([]bool, tasks), tasks
	st.metrics.Rows = map[rdd.ID]int64{}
	for _, parent := range st.parents {
		parent.children = append(parent.children, st)
	}
	for _, cache := range st.caches {
		d.cacheUsers[cache.id]++
	}
	d.hold(q, st)
}

// hold keeps a stage and its ancestors until q is closed.
func (d *dagScheduler) hold(q *Query, st *stage) {
	if slices.Contains(st.holders, q) {
		return
	}
	st.holders, q.stages = append(st.holders, q), append(q.stages, st)
	for _, parent := range st.parents {
		d.hold(q, parent)
	}
}

// release lets go of what q holds, and frees whatever nobody else does.
func (d *dagScheduler) release(q *Query) {
	for _, st := range q.stages {
		if st.holders = without(st.holders, q); len(st.holders) > 0 {
			continue
		}
		for _, parent := range st.parents {
			parent.children = without(parent.children, st)
		}
		for _, cache := range st.caches {
			d.releaseCache(cache)
		}
		d.backend.DropStage(st.ID)
		if st.shuffleMap != nil {
			id := st.ShuffleMap.Shuffle
			delete(d.mapStages, id)
			d.outputs.unregister(id)
			d.backend.DropShuffle(id)
		}
	}
}

func (d *dagScheduler) releaseCache(cache *node) {
	if d.cacheUsers[cache.id]--; d.cacheUsers[cache.id] == 0 {
		delete(d.cacheUsers, cache.id)
		d.backend.DropCached(partitionKeys(cache.id, cache.partitions))
	}
}

func (st *stage) partition(index int) int {
	if st.result != nil {
		return st.result.partitions[index]
	}
	return index
}

// wants reports whether a new task at index would be of use.
func (st *stage) wants(index int) bool {
	return !st.done[index] && (st.result == nil || st.result.parts[index].streamer == nil)
}

func (st *stage) setDone(index int, done bool) {
	switch {
	case done == st.done[index]:
	case done:
		st.missing--
	default:
		st.missing++
	}
	st.done[index] = done
}

func (st *stage) broadcast() bool { return st.shuffleMap != nil && st.shuffleMap.dependency.Broadcast }

// record adds a task that succeeded to the metrics, unless its partition is in them already.
func (st *stage) record(t *task, status *TaskStatus) {
	if st.counted[t.index] {
		return
	}
	st.counted[t.index] = true
	m := &st.metrics
	m.Tasks++
	m.Elapsed = time.Since(st.submitted)
	m.TaskTime += status.Elapsed
	m.CacheHits += status.CacheHits
	m.CacheMisses += status.CacheMisses
	if status.Output != nil {
		m.ShuffledBytes += status.Output.Bytes
	}
	for _, count := range status.Rows {
		m.Rows[count.RDD] += count.Rows
	}
	switch t.locality {
	case ExecutorLocal:
		m.ExecutorLocal++
	case HostLocal:
		m.HostLocal++
	case NoPreference:
		m.NoPreference++
	case NonLocal:
		m.NonLocal++
	}
}

// without removes item from list, in place.
func without[T comparable](list []T, item T) []T {
	if i := slices.Index(list, item); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}
