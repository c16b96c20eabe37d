package vector

import (
	"slices"
	"testing"
)

func TestShapesGiveBackTheirParts(t *testing.T) {
	members := Schema{{Name: "price", Type: DecimalType(9, 2)}, {Name: "", Type: ListOf(MapOf(TextType))}}
	element, ok := ListOf(StructOf(members)).Element()
	if !ok || !slices.Equal(element.Members(), members) {
		t.Fatalf("got %v, %v; want %v", element.Members(), ok, members)
	}
	if value, ok := MapOf(DateType).MapValue(); !ok || value != DateType {
		t.Errorf("map value: got %v, %v", value, ok)
	}
	if _, ok := element.Element(); ok || JSONType.Members() != nil {
		t.Error("a struct has an element, or plain JSON has members")
	}
}
