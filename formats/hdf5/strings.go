package hdf5

import (
	"strconv"
	"strings"
)

// Strings returns all the elements of the dataset at a path below o, as text.
// Numbers are spelt out in full, and an enumeration gives its members' names.
func Strings(o *Object, path string) (values []string, err error) {
	if o, err = o.Get(path); err != nil {
		return nil, err
	}
	defer catch(&err, o.path)
	o.expectClass("text", String, Integer, Float, Bool, Enum)
	switch t := o.element; {
	case t.class == Float:
		return format(numbers[float64](o), func(v float64) string { return strconv.FormatFloat(v, 'f', -1, max(32, 8*t.size)) }), nil
	case t.class == Integer && t.signed:
		return format(numbers[int](o), strconv.Itoa), nil
	case t.class == Integer:
		return format(numbers[uint64](o), func(v uint64) string { return strconv.FormatUint(v, 10) }), nil
	case t.variable:
		return o.variableStrings(), nil
	default:
		return o.fixedStrings(), nil
	}
}

func format[T Number](numbers []T, spell func(T) string) []string {
	values := make([]string, len(numbers))
	for i, number := range numbers {
		values[i] = spell(number)
	}
	return values
}

func (o *Object) variableStrings() []string {
	check(o.element.size == 8+o.offsetSize, "string type")
	heap := globalHeap{walk: o.walk(), collections: map[int]map[int]string{}}
	elements := o.over(o.raw())
	values := make([]string, o.count())
	for i := range values {
		values[i] = heap.get(elements)
	}
	return values
}

func (o *Object) fixedStrings() []string {
	t, values := o.element, make([]string, o.count())
	o.scan(0, o.storage.shape[0], func(at int, elements []byte) {
		for text := string(elements); text != ""; text, at = text[t.size:], at+1 {
			switch {
			case t.names != nil:
				values[at] = t.names[text[:t.size]]
			case t.spacePadded:
				values[at] = strings.TrimRight(text[:t.size], " ")
			default:
				values[at], _, _ = strings.Cut(text[:t.size], "\x00")
			}
		}
	})
	return values
}
