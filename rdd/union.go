package rdd

import "fmt"

// Union has the partitions of each of its inputs in turn.
type Union struct {
	Base
	Inputs []RDD
}

// NewUnion returns the union of inputs, whose columns have the same types.
func NewUnion(inputs ...RDD) *Union { return &Union{Base: NewBase(), Inputs: inputs} }

// NumPartitions implements RDD.
func (u *Union) NumPartitions() (n int) {
	for _, input := range u.Inputs {
		n += input.NumPartitions()
	}
	return n
}

// Dependencies implements RDD.
func (u *Union) Dependencies() []Dependency {
	dependencies, offset := make([]Dependency, len(u.Inputs)), 0
	for i, input := range u.Inputs {
		dependencies[i] = Narrow{Parent: input, Offset: offset}
		offset += input.NumPartitions()
	}
	return dependencies
}

// Compute implements RDD.
func (u *Union) Compute(task TaskContext, part int) (BatchReader, error) {
	offset := 0
	for _, input := range u.Inputs {
		end := offset + input.NumPartitions()
		if part < end {
			return Open(task, input, part-offset)
		}
		offset = end
	}
	return nil, fmt.Errorf("a union of %d partitions has no partition %d", offset, part)
}
