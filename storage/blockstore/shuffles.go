package blockstore

import (
	"sync"

	"github.com/volleysql/volley/vector"
)

// BlockID names the output of one attempt of a map task, so that two attempts
// at a partition are never taken for each other.
type BlockID struct {
	Shuffle int64
	Attempt int64
}

// Shuffles keeps map outputs until they are dropped.
type Shuffles struct {
	mu     sync.RWMutex
	blocks map[int64]map[int64]*vector.Block // by shuffle and attempt; nil once closed
}

// NewShuffles returns an empty store.
func NewShuffles() *Shuffles { return &Shuffles{blocks: map[int64]map[int64]*vector.Block{}} }

// Put keeps a block under an ID that has not been used before.
func (s *Shuffles) Put(id BlockID, block *vector.Block) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.blocks == nil {
		block.Release()
		return
	}
	if s.blocks[id.Shuffle] == nil {
		s.blocks[id.Shuffle] = map[int64]*vector.Block{}
	}
	s.blocks[id.Shuffle][id.Attempt] = block
}

// Get returns a block that the caller releases, or nil.
func (s *Shuffles) Get(id BlockID) *vector.Block {
	s.mu.RLock()
	defer s.mu.RUnlock()
	block := s.blocks[id.Shuffle][id.Attempt]
	if block != nil {
		block.Retain()
	}
	return block
}

// Drop removes a block, if it is there.
func (s *Shuffles) Drop(id BlockID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if block := s.blocks[id.Shuffle][id.Attempt]; block != nil {
		delete(s.blocks[id.Shuffle], id.Attempt)
		block.Release()
	}
}

// DropShuffle removes every block of a shuffle.
func (s *Shuffles) DropShuffle(shuffle int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropShuffle(shuffle)
}

// Close drops everything, and turns away whatever is put in later.
func (s *Shuffles) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for shuffle := range s.blocks {
		s.dropShuffle(shuffle)
	}
	s.blocks = nil
}

func (s *Shuffles) dropShuffle(shuffle int64) {
	for _, block := range s.blocks[shuffle] {
		block.Release()
	}
	delete(s.blocks, shuffle)
}
