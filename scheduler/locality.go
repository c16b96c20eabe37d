package scheduler

import (
	"path/filepath"
	"slices"

	"github.com/volleysql/volley/rdd"
)

// Locality says how near a task runs to its data. Lower is taken first.
type Locality uint8

// The levels.
const (
	ExecutorLocal Locality = iota
	HostLocal
	NoPreference
	NonLocal
)

func (l Locality) String() string {
	return [...]string{"executor-local", "host-local", "no preference", "non-local"}[l]
}

const (
	// A host is preferred for a reducer if one of its executors has this share of the input.
	reducerShare = 0.2
	// Shuffles with this many maps or reducers are too spread out to be worth the sums.
	maxPlacedShuffle = 1000
)

// locator finds the preferred locations of one stage's partitions.
type locator struct {
	*Scheduler
	known map[nodePartition][]rdd.Location
	// byData is set once a location has come from a cache or an RDD, and not from a shuffle.
	byData bool
}

type nodePartition struct {
	node *node
	part int
}

func (l *locator) locate(n *node, part int) []rdd.Location {
	if !n.shared {
		return l.find(n, part)
	}
	key := nodePartition{n, part}
	locations, known := l.known[key]
	if !known {
		locations = l.find(n, part)
		if l.known == nil {
			l.known = map[nodePartition][]rdd.Location{}
		}
		l.known[key] = locations
	}
	return locations
}

func (l *locator) find(n *node, part int) (locations []rdd.Location) {
	if n.cached {
		locations = l.cached.locate(partitionKey(n.id, part))
	}
	if len(locations) == 0 {
		locations = n.rdd.PreferredLocations(part)
	}
	if len(locations) > 0 {
		l.byData = true
		return locations
	}
	for _, edge := range n.narrow {
		if parentPart := part - edge.offset; parentPart >= 0 && parentPart < edge.parent.partitions {
			if locations = l.locate(edge.parent, parentPart); len(locations) > 0 {
				return locations
			}
		}
	}
	return l.heavyHosts(n, part)
}

// heavyHosts returns the hosts that hold much of what a partition reads from shuffles.
func (l *locator) heavyHosts(n *node, part int) (hosts []rdd.Location) {
	type holding struct {
		executor rdd.ExecutorID
		bytes    float64
	}
	holdings, total := make([]holding, 0, 8), 0.0
	for _, read := range n.reads {
		outputs := read.parent.shuffleMap.outputs
		if read.splits == nil || max(len(outputs), n.partitions) >= maxPlacedShuffle {
			continue
		}
		split := read.splits[part]
		for _, output := range outputs[split.FirstMap:split.EndMap] {
			if output == nil {
				continue
			}
			i := slices.IndexFunc(holdings, func(h holding) bool { return h.executor == output.Executor })
			if i < 0 {
				i, holdings = len(holdings), append(holdings, holding{executor: output.Executor})
			}
			bytes := float64(output.rows(split.FirstBucket, split.EndBucket)) * output.rowBytes()
			holdings[i].bytes += bytes
			total += bytes
		}
	}
	for _, h := range holdings {
		if h.bytes > 0 && h.bytes/total >= reducerShare {
			hosts = append(hosts, rdd.Location{Host: l.tasks.byID[h.executor].Host})
		}
	}
	return hosts
}

// rate returns how near e is to the preferred locations, and how many nearer
// levels have a live executor. Each of those is worth one wait.
func (ts *taskScheduler) rate(preferred []rdd.Location, e *executorState) (level Locality, waits int) {
	var executorLive, hostLive, sameHost bool
	for _, location := range preferred {
		if location.Executor == e.ID {
			return ExecutorLocal, 0
		}
		host := location.Host
		if other := ts.byID[location.Executor]; other != nil && !other.withdrawn {
			executorLive, host = true, other.Host
		}
		hostLive = hostLive || ts.hosts[host] > 0
		sameHost = sameHost || host == e.Host
	}
	if executorLive {
		waits++
	}
	switch {
	case sameHost:
		return HostLocal, waits
	case hostLive:
		return NonLocal, waits + 1
	case len(preferred) > 0:
		return NonLocal, 0
	}
	return NoPreference, 0
}

// LocateFile returns the hosts whose executors have named a folder that a file lies in.
func (s *Scheduler) LocateFile(path string) (hosts []rdd.Location) {
	s.mu.Lock()
	defer s.mu.Unlock()
	holds := func(folder string) bool {
		inside, err := filepath.Rel(folder, path)
		return err == nil && filepath.IsLocal(inside)
	}
	for _, e := range s.tasks.executors {
		if host := (rdd.Location{Host: e.Host}); slices.ContainsFunc(e.Folders, holds) && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}
