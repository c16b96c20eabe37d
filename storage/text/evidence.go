package text

import (
	"cmp"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// seen is a set of facts about the values of a column.
type seen uint32

const (
	sawText seen = 1 << iota
	sawBool
	sawNumber
	sawDate
	sawDatetime
	sawTimestamp
	sawTime
	sawObject
	sawArray

	sawMissing   // NA and the like
	sawNonFinite // with sawNumber
	sawNanos     // a time finer than microseconds
	sawFarYear   // a date that nanoseconds do not reach
	sawDayFirst  // a date that can be read in that order only
	sawMonthFirst
	sawIrregular // objects that have no shape worth keeping

	sawNested = sawObject | sawArray
	sawValue  = sawMissing - 1
)

// evidence is what the values of a column have in common. Merging it in any order gives the same type.
type evidence struct {
	saw seen
	// point and comma are the numbers as each decimal separator would read them.
	point, comma numbers
	// eitherNumber and eitherDate are the first values that can be read in two ways.
	eitherNumber, eitherDate string

	members []*member
	byName  map[string]*member
	element *evidence
}

type numbers struct {
	// broken is set if some cannot be read, wide if an integer needs more than 64 bits, and lossy if a float64 would change one.
	broken, fraction, wide, lossy bool
	// These are the most digits before the point, needed after it, and written after it.
	whole, scale, written int
}

func (n *numbers) merge(other numbers) {
	*n = numbers{
		n.broken || other.broken, n.fraction || other.fraction, n.wide || other.wide, n.lossy || other.lossy,
		max(n.whole, other.whole), max(n.scale, other.scale), max(n.written, other.written),
	}
}

// add notes text as point reads it, and reports whether it is a number.
func (n *numbers) add(text []byte, point byte) (value number, ok bool) {
	if value, ok = parseNumber(text, point); !ok || value.code || value.long {
		n.broken = true
		return value, false
	}
	one := numbers{fraction: value.fraction, whole: value.count + value.exponent, written: value.written}
	one.scale = max(-value.exponent, min(value.written, exactDigits)) // observeNumbers counts final zeros too
	if one.whole > 18 {
		exact, fits := value.scaled(0)
		one.wide = !fits || !exact.FitsInt64()
	}
	one.lossy = !n.lossy && !value.survivesFloat()
	n.merge(one)
	return value, true
}

func (e *evidence) merge(other *evidence) {
	e.saw |= other.saw
	e.point.merge(other.point)
	e.comma.merge(other.comma)
	e.eitherNumber, e.eitherDate = cmp.Or(e.eitherNumber, other.eitherNumber), cmp.Or(e.eitherDate, other.eitherDate)
	e.mergeShape(other)
}

// family says, for telling a header from a row, whether the values are text, numbers, dates or the like.
func (e *evidence) family() seen {
	saw := e.saw & sawValue
	if saw&(sawDatetime|sawTimestamp) != 0 {
		saw = saw&^(sawDatetime|sawTimestamp) | sawDate
	}
	if saw&(saw-1) != 0 {
		return sawText
	}
	return saw
}

// observer looks at every cell of a range of a file.
type observer struct {
	*dialect
	room []byte
	// nodes counts the members and elements that shapes have been given.
	nodes int
	read  *kernel.Numbers
}

func (o *observer) observe(e *evidence, data []byte, cells []span) {
	for len(cells) > 0 && (o.JSON || e.saw&sawText == 0) {
		switch {
		case e.saw&sawText != 0: // only an object or an array would change that
			for len(cells) > 0 && (cells[0].start == cells[0].end || !opensNested(data[cells[0].start])) {
				cells = cells[1:]
			}
		case e.saw&sawNumber != 0:
			cells = o.observeNumbers(e, data, cells)
		case e.saw&sawDate != 0:
			cells = o.skipDates(data, cells)
		}
		if len(cells) > 0 {
			o.observeCell(e, data, cells[0])
			cells = cells[1:]
		}
	}
}

// observeNumbers takes cells for as long as the column may hold numbers with the same separator, and returns the rest.
func (o *observer) observeNumbers(e *evidence, data []byte, cells []span) []span {
	n, other, point := &e.point, &e.comma, byte('.')
	if e.point.broken {
		n, other, point = &e.comma, &e.point, ','
	}
	if o.read == nil {
		o.read = new(kernel.Numbers)
	}
	readNumbers(o.read, data, cells, point)
	// A fraction is quick only once the other separator has been ruled out.
	isQuick := func(whole, scale int64) bool {
		return scale >= 0 && whole+scale <= exactDigits && (scale == 0 || other.broken)
	}
	leastScale, mostScale := kernel.MinMax(o.read.Scales[:len(cells)])
	_, mostWhole := kernel.MinMax(o.read.Wholes[:len(cells)])
	taken := len(cells)
	if leastScale < 0 || !isQuick(mostWhole, mostScale) {
		wasBroken := n.broken
		for taken, mostWhole, mostScale = 0, 0, 0; taken < len(cells) && e.saw&sawText == 0 && n.broken == wasBroken; taken++ {
			if whole, scale := o.read.Wholes[taken], o.read.Scales[taken]; isQuick(whole, scale) {
				mostWhole, mostScale = max(mostWhole, whole), max(mostScale, scale)
			} else {
				o.observeCell(e, data, cells[taken])
			}
		}
	}
	other.whole = max(other.whole, int(mostWhole))
	n.merge(numbers{fraction: mostScale > 0, whole: int(mostWhole), scale: int(mostScale), written: int(mostScale)})
	return cells[taken:]
}

// skipDates passes over ISO dates of which there is nothing new to note.
func (o *observer) skipDates(data []byte, cells []span) []span {
	for i, cell := range cells {
		if cell.start == cell.end {
			continue
		}
		text := o.tenBytes(data, cell)
		if text == nil {
			return cells[i:]
		}
		if year, month, day := isoFields(text); year < 1700 || year > 2200 || !inEveryYear(month, day) {
			return cells[i:]
		}
	}
	return nil
}

// tenBytes returns a cell that is as long as an ISO date, without any quotes, or else nil.
func (d *dialect) tenBytes(data []byte, cell span) *[10]byte {
	if cell.end-cell.start == 12 && data[cell.start] == d.Quote && d.Quote != 0 && data[cell.end-1] == d.Quote {
		cell.start++
	} else if cell.end-cell.start != 10 {
		return nil
	}
	return (*[10]byte)(data[cell.start:])
}

func (o *observer) observeCell(e *evidence, data []byte, cell span) {
	if cell.start == cell.end {
		return
	}
	raw := data[cell.start:cell.end]
	if o.JSON && opensNested(raw[0]) {
		o.observeNested(e, data[:len(data)+padding], int(cell.start), 0)
		return
	}
	o.room = o.room[:0]
	text, quoted := o.value(raw, &o.room)
	if o.JSON && quoted {
		e.observeString(text, o.dialect)
	} else {
		e.observeText(trimSpaces(text), o.dialect)
	}
}

// observeText notes trimmed text that may stand for anything.
func (e *evidence) observeText(text []byte, d *dialect) {
	if len(text) == 0 {
		return
	}
	if _, ok := parseBool(text); ok {
		e.saw |= sawBool
	} else if !e.observeNumber(text, d) {
		e.observeString(text, d)
	}
}

func (e *evidence) observeNumber(text []byte, d *dialect) bool {
	if len(text) >= 10 && text[4] == '-' && text[7] == '-' { // spares a column of times two more readings
		return false
	}
	point, comma := e.point, e.comma
	var byPoint, byComma number
	var isPoint, isComma bool
	if point.broken = point.broken || d.Decimal == ','; !point.broken {
		byPoint, isPoint = point.add(text, '.')
	}
	if comma.broken = comma.broken || d.Decimal == '.' || d.JSON; !comma.broken {
		byComma, isComma = comma.add(text, ',')
	}
	if !isPoint && !isComma {
		return false
	}
	if isComma && (!isPoint || byPoint.fraction != byComma.fraction) && e.eitherNumber == "" {
		e.eitherNumber = string(text)
	}
	e.saw, e.point, e.comma = e.saw|sawNumber, point, comma
	return true
}

// observeString notes what JSON can write only as a string.
func (e *evidence) observeString(text []byte, d *dialect) {
	if _, ok := parseNonFinite(text); ok {
		e.saw |= sawNumber | sawNonFinite
		return
	}
	if isMissing(text) {
		e.saw |= sawMissing
		return
	}
	stated := d.Order != unknownOrder
	m, ok := parseMoment(text, cmp.Or(d.Order, dayFirst), stated)
	if m.ordered && !stated {
		switch other, otherOK := parseMoment(text, monthFirst, false); {
		case !otherOK:
			e.saw |= sawDayFirst
		case !ok:
			m, ok, e.saw = other, true, e.saw|sawMonthFirst
		case m != other && e.eitherDate == "":
			e.eitherDate = string(text)
		}
	}
	if !ok {
		e.saw |= sawText
		return
	}
	if e.saw |= m.kind; m.nanos%1000 != 0 {
		e.saw |= sawNanos
	}
	if !m.fitsNanos() {
		e.saw |= sawFarYear
	}
}

// typeOf returns the narrowest type that keeps every value, or NullType if there
// was none. It takes the numbers from point, where settle leaves them.
func (e *evidence) typeOf() vector.Type {
	temporal := func(kind vector.Kind) vector.Type {
		switch e.saw & (sawNanos | sawFarYear) {
		case sawNanos | sawFarYear:
			return vector.TextType
		case sawNanos:
			return vector.Type{Kind: kind, Scale: 9}
		}
		return vector.Type{Kind: kind, Scale: 6}
	}
	if e.saw&sawNested != 0 {
		return e.nestedType()
	}
	switch e.saw & sawValue {
	case 0:
		return vector.NullType
	case sawBool:
		return vector.BoolType
	case sawNumber:
		return e.numberType()
	case sawDate:
		return vector.DateType
	case sawTime:
		return temporal(vector.Time)
	case sawDatetime, sawDatetime | sawDate:
		return temporal(vector.Datetime)
	case sawTimestamp:
		return temporal(vector.Timestamp)
	}
	return vector.TextType
}

func (e *evidence) numberType() vector.Type {
	n, nonFinite := e.point, e.saw&sawNonFinite != 0
	switch {
	case n.broken:
	case (n.fraction || nonFinite) && !n.lossy:
		return vector.DoubleType
	case nonFinite:
	case !n.fraction && !n.wide:
		return vector.BigIntType
	case n.whole+n.scale <= vector.MaxPrecision:
		scale := min(max(n.written, n.scale), vector.MaxPrecision-n.whole)
		return vector.DecimalType(max(n.whole+scale, 1), scale)
	}
	return vector.TextType
}
