package parquet

import (
	"cmp"

	format "github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/metadata"
	"github.com/apache/arrow/go/v17/parquet/schema"

	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// field is a top-level column of one file.
type field struct {
	name    string
	root    node
	sqlType vector.Type
	refusal string // why it cannot be read, if it cannot
}

type nodeKind uint8

const (
	leafNode nodeKind = iota
	structNode
	listNode
	mapNode
)

// node is a value in a column, without the groups that Parquet wraps lists and maps in.
type node struct {
	Kind nodeKind
	Name string
	// Defined is the least definition level at which it is not NULL. A list or
	// a map has entries from the level above.
	Defined uint8
	// Depth counts the lists and maps that it is, or is in: the repetition level of a further entry.
	Depth uint8
	// First and End bound its leaves, by their places among a row group's columns.
	First, End int
	Children   []node // a struct's members, a list's element, or a map's key and value
	Stored     storedType
}

// element is a place in the schema, which the footer lists depth first.
type element struct {
	index      int
	name       string
	repetition format.Repetition
	children   []element
	first, end int // leaves
}

// deepestSchema keeps levels within a byte.
const deepestSchema = 200

type schemaReader struct {
	meta         *metadata.FileMetaData
	next, leaves int
	refusal      string // of the field being read
}

// readFields returns the top-level columns, and the number of leaves in the schema.
func readFields(meta *metadata.FileMetaData) (fields []field, leaves int, err error) {
	r := &schemaReader{meta: meta}
	top, err := r.readElement(0)
	switch {
	case err != nil:
		return nil, 0, err
	case len(top.children) == 0:
		return nil, 0, damaged("it has no columns")
	case r.next != len(meta.FileMetaData.Schema):
		return nil, 0, damaged("its schema has stray columns")
	}
	taken := map[string]bool{}
	for i := range top.children {
		r.refusal = ""
		f := field{name: files.UniqueName(top.children[i].name, taken), root: r.member(&top.children[i], 0, 0)}
		if f.sqlType, f.refusal = f.root.sqlType(), r.refusal; f.refusal != "" {
			f.sqlType, f.root = vector.TextType, node{Defined: 1}
		}
		fields = append(fields, f)
	}
	return fields, r.leaves, nil
}

func (r *schemaReader) readElement(depth int) (element, error) {
	listed := r.meta.FileMetaData.Schema
	if r.next == len(listed) || listed[r.next].GetNumChildren() < 0 {
		return element{}, damaged("its schema is incomplete")
	}
	if depth > deepestSchema {
		return element{}, damaged("its schema is more than %d levels deep", deepestSchema)
	}
	own := listed[r.next]
	e := element{index: r.next, name: own.Name, repetition: format.Repetition(own.GetRepetitionType()), first: r.leaves}
	if r.next++; own.GetNumChildren() == 0 && own.IsSetType() {
		r.leaves++
	}
	for range own.GetNumChildren() {
		child, err := r.readElement(depth + 1)
		if err != nil {
			return e, err
		}
		e.children = append(e.children, child)
	}
	e.end = r.leaves
	return e, nil
}

// member returns the node of an element whose parent has the given levels.
func (r *schemaReader) member(e *element, defined, depth uint8) node {
	switch e.repetition {
	case format.Repetitions.Required:
	case format.Repetitions.Optional:
		defined++
	case format.Repetitions.Repeated: // a list, though nothing says so
		return collection(listNode, e, defined, depth, r.value(e, defined+1, depth+1))
	default:
		r.refusal = undefinedType
	}
	return r.value(e, defined, depth)
}

func collection(kind nodeKind, e *element, defined, depth uint8, children ...node) node {
	return node{Kind: kind, Name: e.name, Defined: defined, Depth: depth + 1, First: e.first, End: e.end, Children: children}
}

// value returns the node of an element that has the given levels itself. It
// follows the format's rules for the ways in which lists and maps were once written.
func (r *schemaReader) value(e *element, defined, depth uint8) node {
	n := node{Name: e.name, Defined: defined, Depth: depth, First: e.first, End: e.end}
	if len(e.children) == 0 {
		stored, refusal := readType(r.meta, e.index)
		n.Stored, r.refusal = stored, cmp.Or(r.refusal, refusal)
		return n
	}
	if entry := &e.children[0]; len(e.children) == 1 && entry.repetition == format.Repetitions.Repeated {
		inner := func(i int) node { return r.member(&entry.children[i], defined+1, depth+1) }
		switch kind := r.annotation(e); {
		case kind == structNode:
		case kind == mapNode && len(entry.children) == 2:
			return collection(mapNode, e, defined, depth, inner(0), inner(1))
		case len(entry.children) != 1, entry.name == "array", entry.name == e.name+"_tuple",
			entry.children[0].repetition == format.Repetitions.Repeated:
			return collection(listNode, e, defined, depth, r.value(entry, defined+1, depth+1))
		default: // a map that has only keys is a list of them
			return collection(listNode, e, defined, depth, inner(0))
		}
	}
	n.Kind = structNode
	taken := map[string]bool{}
	for i := range e.children {
		child := r.member(&e.children[i], defined, depth)
		for taken[child.Name] {
			child.Name += "_1"
		}
		n.Children, taken[child.Name] = append(n.Children, child), true
	}
	return n
}

func (r *schemaReader) annotation(e *element) nodeKind {
	own := r.meta.FileMetaData.Schema[e.index]
	converted := schema.ConvertedTypes.None
	if own.IsSetConvertedType() {
		converted = schema.ConvertedType(own.GetConvertedType())
	}
	switch logical := own.LogicalType; {
	case logical != nil && logical.IsSetLIST(), converted == schema.ConvertedTypes.List:
		return listNode
	case logical != nil && logical.IsSetMAP(), converted == schema.ConvertedTypes.Map, converted == schema.ConvertedTypes.MapKeyValue:
		return mapNode
	}
	return structNode
}

func (n *node) sqlType() vector.Type {
	switch n.Kind {
	case leafNode:
		return n.Stored.Type
	case listNode:
		return vector.ListOf(n.Children[0].sqlType())
	case mapNode:
		return vector.MapOf(n.Children[1].sqlType())
	}
	members := make(vector.Schema, len(n.Children))
	for i := range n.Children {
		members[i] = vector.Field{Name: n.Children[i].Name, Type: n.Children[i].sqlType()}
	}
	return vector.StructOf(members)
}

// eachLeaf visits the leaves under n in order, until visit fails.
func (n *node) eachLeaf(visit func(*node) error) error {
	if n.Kind == leafNode {
		return visit(n)
	}
	for i := range n.Children {
		if err := n.Children[i].eachLeaf(visit); err != nil {
			return err
		}
	}
	return nil
}
