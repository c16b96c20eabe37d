package rdd

// Coalesce cuts a shuffle's buckets into at most parts runs of about equal
// weight. The runs are in order, cover every bucket, and each takes in all the
// maps. weights has an entry for each bucket, or is nil if they weigh the same.
// The cuts depend on weights and parts alone, so two shuffles that are given
// the same ones can be joined run by run.
func Coalesce(shuffle *ShuffleDependency, weights []int64, parts int) []Split {
	weight := func(bucket int) int64 {
		if weights == nil {
			return 1
		}
		return weights[bucket]
	}
	var left int64
	for bucket := range shuffle.Buckets {
		left += weight(bucket)
	}
	var splits []Split
	var first int
	var run int64
	for bucket := range shuffle.Buckets {
		// A run ends where one more bucket would take it further from its share of what is left.
		next, runs := weight(bucket), int64(parts-len(splits))
		if runs > 1 && run > 0 && next > 0 && (2*run+next)*runs > 2*left {
			splits = append(splits, Split{EndMap: shuffle.Maps, FirstBucket: first, EndBucket: bucket})
			first, left, run = bucket, left-run, 0
		}
		run += next
	}
	return append(splits, Split{EndMap: shuffle.Maps, FirstBucket: first, EndBucket: shuffle.Buckets})
}
