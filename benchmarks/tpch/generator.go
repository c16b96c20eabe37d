package tpch

import (
	"fmt"
	"iter"
	"math"

	"github.com/volleysql/volley/vector"
)

// The range of scale factors. The greatest is the last that the specification lists.
const (
	minScale = 0.01
	maxScale = 100_000
)

// CheckScale returns an error unless sf is a usable scale factor.
func CheckScale(sf float64) error {
	if sf >= minScale && sf <= maxScale {
		return nil
	}
	return fmt.Errorf("scale factor %g is not between %g and %d", sf, minScale, maxScale)
}

// Generator makes the tables of one scale factor.
type Generator struct {
	suppliers, customers, parts, orders, clerks int64
	pool                                        string
}

// NewGenerator returns a generator for about sf gigabytes of data.
func NewGenerator(sf float64) (*Generator, error) {
	if err := CheckScale(sf); err != nil {
		return nil, err
	}
	scaled := func(rows float64) int64 { return int64(math.Round(rows * sf)) }
	return &Generator{
		suppliers: scaled(10_000),
		customers: scaled(150_000),
		parts:     scaled(200_000),
		orders:    scaled(1_500_000),
		clerks:    max(scaled(1000), 1000),
		pool:      textPool(),
	}, nil
}

// recipe says how a table is made from numbered items, each of which gives one or more rows.
type recipe struct {
	items, perPart int64
	write          func(*writer, *span)
}

func (g *Generator) recipe(table Table) recipe {
	return map[string]recipe{
		region.Name:   {int64(len(regions)), vector.ChunkRows, g.writeRegions},
		nation.Name:   {int64(len(nations)), vector.ChunkRows, g.writeNations},
		supplier.Name: {g.suppliers, vector.ChunkRows, g.writeSuppliers},
		customer.Name: {g.customers, vector.ChunkRows, g.writeCustomers},
		part.Name:     {g.parts, vector.ChunkRows, g.writeParts},
		partsupp.Name: {g.parts, vector.ChunkRows / suppliersPerPart, g.writePartSuppliers},
		orders.Name:   {g.orders, vector.ChunkRows, g.writeOrders},
		// Orders average four lines. The margin keeps a part from spilling into a tiny second chunk.
		lineitem.Name: {g.orders, (vector.ChunkRows - vector.BatchSize) / 4, g.writeLines},
	}[table.Name]
}

// Parts returns the number of parts, of about a chunk each, in one of [Tables].
func (g *Generator) Parts(table Table) int {
	r := g.recipe(table)
	return int((r.items + r.perPart - 1) / r.perPart)
}

// Generate passes the rows of one part of a table to add. Rows and parts are in key order.
func (g *Generator) Generate(table Table, part int, add func(*vector.Batch) error) error {
	r := g.recipe(table)
	first := int64(part) * r.perPart
	return r.run(table.Schema, first, min(first+r.perPart, r.items), add)
}

func (r recipe) run(schema vector.Schema, first, end int64, add func(*vector.Batch) error) error {
	w := newWriter(schema, add)
	r.write(w, &span{streams{firstRow: first}, end})
	w.flush()
	return w.err
}

// span is a run of items, and the random streams that serve them.
type span struct {
	streams
	end int64
}

// numbers yields each item's number, counting from 1, with the streams set to that item.
func (s *span) numbers() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for n := s.firstRow + 1; n <= s.end; n++ {
			s.startRow()
			if !yield(n) {
				return
			}
		}
	}
}

func (g *Generator) writeRegions(w *writer, s *span) {
	comment := s.open(1500869201, 2)
	for n := range s.numbers() {
		w.int(n - 1)
		w.text(regions[n-1])
		w.text(comment.comment(g.pool, 31, 115))
		w.endRow()
	}
}

func (g *Generator) writeNations(w *writer, s *span) {
	comment := s.open(606179079, 2)
	for n := range s.numbers() {
		w.int(n - 1)
		w.text(nations[n-1])
		w.int(int64(regionOfNation[n-1]))
		w.text(comment.comment(g.pool, 31, 114))
		w.endRow()
	}
}

// account writes the columns that suppliers and customers share.
type account struct {
	prefix                          string
	address, nation, phone, balance *stream
}

func (a account) write(w *writer, key int64) {
	nation := a.nation.index(nations)
	w.int(key)
	w.built(appendName(w.bytes, a.prefix, key))
	w.built(a.address.appendAddress(w.bytes))
	w.int(nation)
	w.built(a.phone.appendPhone(w.bytes, nation))
	w.int(a.balance.between(-999_99, 9999_99))
}

func (g *Generator) writeSuppliers(w *writer, s *span) {
	account := account{"Supplier#", s.open(706178559, 9), s.open(110356601, 1), s.open(884434366, 3), s.open(962338209, 1)}
	reviews := reviews{s.open(202794285, 1), s.open(753643799, 1), s.open(263032577, 1), s.open(715851524, 1)}
	comment := s.open(1341315363, 2)
	for key := range s.numbers() {
		account.write(w, key)
		w.text(reviews.apply(comment.comment(g.pool, 25, 100)))
		w.endRow()
	}
}

func (g *Generator) writeCustomers(w *writer, s *span) {
	account := account{"Customer#", s.open(881155353, 9), s.open(1489529863, 1), s.open(1521138112, 3), s.open(298370230, 1)}
	segment, comment := s.open(1140279430, 1), s.open(1335826707, 2)
	for key := range s.numbers() {
		account.write(w, key)
		w.int(segment.index(segments))
		w.text(comment.comment(g.pool, 29, 116))
		w.endRow()
	}
}

func (g *Generator) writeParts(w *writer, s *span) {
	name, maker, brand := s.open(709314158, int64(len(colors))), s.open(1, 1), s.open(46831694, 1)
	kind, size, container := s.open(1841581359, 1), s.open(1193163244, 1), s.open(727633698, 1)
	comment := s.open(804159733, 2)
	deck := make([]string, len(colors))
	for key := range s.numbers() {
		manufacturer := maker.index(manufacturers)
		w.int(key)
		w.built(name.appendPartName(w.bytes, deck))
		w.int(manufacturer)
		w.int(manufacturer*int64(len(digits)) + brand.index(digits))
		w.int(kind.index(partTypes))
		w.int(size.between(1, 50))
		w.int(container.index(containers))
		w.int(retailPrice(key))
		w.text(comment.comment(g.pool, 5, 22))
		w.endRow()
	}
}

// retailPrice returns a part's price in cents.
func retailPrice(part int64) int64 { return 90000 + part/10%20001 + 100*(part%1000) }

const suppliersPerPart = 4

// supplierOf returns the key of a part's i'th supplier.
func (g *Generator) supplierOf(part, i int64) int64 {
	return (part+i*(g.suppliers/suppliersPerPart+(part-1)/g.suppliers))%g.suppliers + 1
}

func (g *Generator) writePartSuppliers(w *writer, s *span) {
	quantity, cost := s.open(1671059989, suppliersPerPart), s.open(1051288424, suppliersPerPart)
	comment := s.open(1961692154, 2*suppliersPerPart)
	for key := range s.numbers() {
		for i := range int64(suppliersPerPart) {
			w.int(key)
			w.int(g.supplierOf(key, i))
			w.int(quantity.between(1, 9999))
			w.int(cost.between(1_00, 1000_00))
			w.text(comment.comment(g.pool, 49, 198))
			w.endRow()
		}
	}
}
