package scheduler

import (
	"cmp"
	"slices"

	"github.com/volleysql/volley/rdd"
)

// Outline stands for the bucket sizes of a map output that has too many for the
// driver to keep: exact counts would grow as maps times reducers.
type Outline struct {
	Buckets int
	// Even is the rows that are taken to be spread evenly over all buckets.
	Even  int64
	Peaks []Peak
}

// Peak is a bucket with far more than its share of rows.
type Peak struct {
	Bucket int
	Rows   int64
}

func newOutline(offsets []int64) *Outline {
	const standsOut, mostPeaks = 5, 32
	buckets := len(offsets) - 1
	o := &Outline{Buckets: buckets, Even: offsets[buckets]}
	var peaks []Peak
	for bucket := range buckets {
		if rows := offsets[bucket+1] - offsets[bucket]; rows > standsOut*(o.Even/int64(buckets)+1) {
			peaks = append(peaks, Peak{bucket, rows})
		}
	}
	slices.SortStableFunc(peaks, func(a, b Peak) int { return cmp.Compare(b.Rows, a.Rows) })
	for _, peak := range peaks[:min(len(peaks), mostPeaks)] {
		o.Peaks, o.Even = append(o.Peaks, peak), o.Even-peak.Rows
	}
	return o
}

func (o *Outline) rows(firstBucket, endBucket int) int64 {
	rows := o.Even * int64(endBucket-firstBucket) / int64(o.Buckets)
	for _, peak := range o.Peaks {
		if peak.Bucket >= firstBucket && peak.Bucket < endBucket {
			rows += peak.Rows
		}
	}
	return rows
}

// addPeaks returns the bytes that it added.
func (o *Outline) addPeaks(stats *rdd.ShuffleStats, rowBytes float64) (added int64) {
	for _, peak := range o.Peaks {
		bytes := int64(float64(peak.Rows) * rowBytes)
		stats.Rows[peak.Bucket] += peak.Rows
		stats.Bytes[peak.Bucket] += bytes
		added += bytes
	}
	return added
}

// spread adds exactly total to counts, evenly.
func spread(counts []int64, total int64) {
	for i := 0; i < len(counts) && total > 0; i++ {
		share := total / int64(len(counts)-i)
		counts[i] += share
		total -= share
	}
}
