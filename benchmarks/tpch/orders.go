package tpch

import (
	"time"

	"github.com/volleysql/volley/vector"
)

const maxLines = 7

var (
	startDate   = day(1992, time.January, 1)
	currentDate = day(1995, time.June, 17)
	endDate     = day(1998, time.December, 31)
)

func day(year int, month time.Month, day int) int64 {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / vector.SecondsPerDay
}

// Positions in statuses.
const (
	shipped = iota
	open
	partlyShipped
)

// notReturned is the position of "N" in returnFlags.
const notReturned = 2

// orderKey spreads orders out: of every 32 keys, the first 8 are used.
func orderKey(n int64) int64 { return n>>3<<5 | n&7 }

// sales draws what an order and its lines must agree on. Each of the two tables draws it afresh.
type sales struct {
	parts                                                int64
	date, lines, part, quantity, discount, tax, shipping *stream
}

// sale is the part of a line from which its order's price and status follow.
type sale struct{ part, quantity, price, discount, tax, shipDate, status int64 }

func (g *Generator) openSales(s *span) *sales {
	return &sales{
		parts: g.parts, date: s.open(1066728069, 1), lines: s.open(1434868289, 1),
		part: s.open(1808217256, maxLines), quantity: s.open(209208115, maxLines),
		discount: s.open(554590007, maxLines), tax: s.open(721958466, maxLines), shipping: s.open(1769349045, maxLines),
	}
}

func (s *sales) order() (date, lines int64) {
	return s.date.between(startDate, endDate-151), s.lines.between(1, maxLines)
}

func (s *sales) line(orderDate int64, line *sale) {
	line.part = s.part.between(1, s.parts)
	line.quantity = s.quantity.between(1, 50)
	line.price = line.quantity * retailPrice(line.part)
	line.discount = s.discount.between(0, 10)
	line.tax = s.tax.between(0, 8)
	line.shipDate = orderDate + s.shipping.between(1, 121)
	line.status = shipped
	if line.shipDate > currentDate {
		line.status = open
	}
}

// buyer moves a key off every third customer, who never orders.
func (g *Generator) buyer(key int64) int64 {
	switch {
	case key%3 != 0:
		return key
	case key < g.customers:
		return key + 1
	}
	return key - 1
}

func (g *Generator) writeOrders(w *writer, s *span) {
	sales := g.openSales(s)
	buyer, priority, clerk, comment := s.open(851767375, 1), s.open(591449447, 1), s.open(1171034773, 1), s.open(276090261, 2)
	var line sale
	for n := range s.numbers() {
		date, lines := sales.order()
		var total, status int64
		for i := range lines {
			sales.line(date, &line)
			total += line.price * (100 - line.discount) / 100 * (100 + line.tax) / 100
			if i == 0 {
				status = line.status
			} else if status != line.status {
				status = partlyShipped
			}
		}
		w.int(orderKey(n))
		w.int(g.buyer(buyer.between(1, g.customers)))
		w.int(status)
		w.int(total)
		w.int(date)
		w.int(priority.index(priorities))
		w.built(appendName(w.bytes, "Clerk#", clerk.between(1, g.clerks)))
		w.int(0)
		w.text(comment.comment(g.pool, 19, 78))
		w.endRow()
	}
}

func (g *Generator) writeLines(w *writer, s *span) {
	sales := g.openSales(s)
	seller, commit, receipt := s.open(2095021727, maxLines), s.open(904914315, maxLines), s.open(373135028, maxLines)
	returned, instruction, mode := s.open(717419739, maxLines), s.open(1371272478, maxLines), s.open(675466456, maxLines)
	comment := s.open(1095462486, 2*maxLines)
	var line sale
	for n := range s.numbers() {
		date, lines := sales.order()
		for i := range lines {
			sales.line(date, &line)
			receiptDate, flag := line.shipDate+receipt.between(1, 30), int64(notReturned)
			if receiptDate <= currentDate {
				flag = returned.index(returnFlags[:notReturned])
			}
			w.int(orderKey(n))
			w.int(line.part)
			w.int(g.supplierOf(line.part, seller.between(0, suppliersPerPart-1)))
			w.int(i + 1)
			w.int(100 * line.quantity)
			w.int(line.price)
			w.int(line.discount)
			w.int(line.tax)
			w.int(flag)
			w.int(line.status)
			w.int(line.shipDate)
			w.int(date + commit.between(30, 90))
			w.int(receiptDate)
			w.int(instruction.index(instructions))
			w.int(mode.index(shipModes))
			w.text(comment.comment(g.pool, 10, 43))
			w.endRow()
		}
	}
}
