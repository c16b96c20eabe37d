package planner

import (
	"slices"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/rdd"
)

// stage is a shuffle that has run.
type stage struct {
	number  int
	shuffle *rdd.ShuffleDependency
	writer  *exec.Writer
	// stats is nil, and the sizes are estimates, when shuffles are not being run.
	stats       *rdd.ShuffleStats
	rows, bytes float64
	keySets     []exec.Keys
	keyNames    string
	isShared    bool // as a join table
	isRound     bool // of a recursion, which no later stage repeats
}

// staged is a stage, with the columns that one consumer takes it to have.
type staged struct {
	*stage
	cols []expr.Column
}

const bytesPerValue = 6 // a guess, for stages that have not run

func guessBytes(rows float64, columns int) float64 { return rows * float64(columns) * bytesPerValue }

// write runs a flow into a shuffle, unless an earlier stage has done the very same work.
func (l *lowerer) write(in flow, writer *exec.Writer) staged {
	writer.Types = typesOf(in.cols)
	shuffle := rdd.NewShuffle(in.rdd, writer, writer.Buckets())
	shuffle.Indeterminate = in.indeterminate
	const mostCompared = 200 // so that a long recursion costs no more than its rounds
	for _, s := range l.stages[:min(len(l.stages), mostCompared)] {
		if !s.isRound && sameShuffle(s.shuffle, shuffle) {
			return staged{stage: s, cols: in.cols}
		}
	}
	s := &stage{
		number: len(l.stages) + 1, shuffle: shuffle, writer: writer, rows: in.rows, bytes: guessBytes(in.rows, len(in.cols)),
		keyNames: names(mapSlice(writer.Keys, func(key int) expr.Column { return in.cols[key] })),
	}
	l.stages = append(l.stages, s)
	if l.runShuffle != nil {
		stats, err := l.runShuffle(shuffle)
		if err != nil {
			panic(abandoned{err})
		}
		s.stats, s.rows, s.bytes = stats, sum(stats.Rows), sum(stats.Bytes)
	}
	return staged{stage: s, cols: in.cols}
}

func sum(counts []int64) (total float64) {
	for _, n := range counts {
		total += float64(n)
	}
	return total
}

// gather writes a flow as one bucket, in which its rows keep their order.
func (l *lowerer) gather(in flow) staged { return l.write(in, &exec.Writer{}) }

// scatter writes a flow into buckets by the hash of some columns.
func (l *lowerer) scatter(in flow, keys []expr.Column) staged {
	return l.write(in, &exec.Writer{Keys: positions(in.cols, keys)})
}

// regroup returns a flow in which rows that are equal in keys lie together: all rows, if there are no keys.
func (l *lowerer) regroup(in flow, keys []expr.Column) flow {
	if in.keepsTogether(keys) {
		return in
	}
	s := l.scatter(in, keys)
	return l.readByBucket(s, s.splits(l.partitionsFor(s.rows)))
}

// keepsTogether reports whether rows that are equal in keys lie in one partition, where a task has room to group them.
func (f flow) keepsTogether(keys []expr.Column) bool {
	if f.tooLarge && len(keys) > 0 && (!f.ascending || position(keys, f.together[0]) < 0) {
		return false
	}
	return f.partitions() == 1 || len(f.together) > 0 && every(f.together, setOf(keys...).has)
}

// splits cuts the buckets into runs of about equal size.
func (s *stage) splits(parts int) []rdd.Split {
	if s.stats == nil {
		return rdd.Coalesce(s.shuffle, nil, parts)
	}
	return rdd.Coalesce(s.shuffle, s.stats.Rows, parts)
}

func (l *lowerer) readByBucket(s staged, splits []rdd.Split) flow {
	out := l.read(s, splits, s.writer.Keys)
	for _, key := range s.writer.Keys {
		out.together = append(out.together, s.cols[key].ID)
	}
	return out
}

// readByMap reads a stage as it was written, in at most so many partitions.
func (l *lowerer) readByMap(s staged, parts int) flow {
	maps := s.shuffle.Maps
	splits := make([]rdd.Split, min(parts, maps))
	for i := range splits {
		splits[i] = rdd.Split{FirstMap: maps * i / len(splits), EndMap: maps * (i + 1) / len(splits), EndBucket: s.shuffle.Buckets}
	}
	return l.read(s, splits, nil)
}

func (l *lowerer) read(s staged, splits []rdd.Split, keys []int) flow {
	shuffled := &exec.Shuffled{Base: rdd.NewBase(), Shuffle: s.shuffle, Splits: splits, Keys: keys}
	l.label(shuffled, func() string { return "Read " + s.String() })
	return flow{rdd: shuffled, cols: s.cols, rows: s.rows}
}

// partitionsFor returns how many tasks should share some rows: a few for each
// slot, so that they end together, but none so small that starting it costs more.
func (l *lowerer) partitionsFor(rows float64) int {
	const leastRows, perSlot = 16 << 10, 4
	if l.Tuning.Partitions > 0 {
		return l.Tuning.Partitions
	}
	slots := max(l.Slots, 1)
	parts := int(min(max(rows/leastRows, 1), float64(perSlot*slots)))
	if parts > slots {
		parts -= parts % slots
	}
	return parts
}

// partitionsToFit returns enough partitions that work which needs so much memory in all fits in each task's share.
func (l *lowerer) partitionsToFit(bytes float64) int {
	const slack = 1.5 // buckets are not all alike
	share := float64(l.MemoryLimit) * float64(max(l.Executors, 1)) / float64(3*max(l.Slots, 1))
	return int(min(slack*bytes/max(share, 1)+1, exec.HashBuckets))
}

// keys returns the set of one column's values. Its first consumer decides its form, so that all share one.
func (s *stage) keys(column int, narrow bool, probeRows float64) exec.Keys {
	at := slices.IndexFunc(s.keySets, func(k exec.Keys) bool { return k.Column == column && k.Narrow == narrow })
	if at < 0 {
		at, s.keySets = len(s.keySets), append(s.keySets, exec.Keys{
			Shuffle: s.shuffle, Column: column, Narrow: narrow, ProbeRows: int64(min(probeRows, 1e15)),
		})
	}
	return s.keySets[at]
}
