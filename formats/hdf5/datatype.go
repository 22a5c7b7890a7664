package hdf5

import "slices"

// Class is a kind of element.
type Class int

// The classes. Groups, and elements that cannot be read, are Other.
const (
	Other Class = iota
	Integer
	Float
	// Bool is the enumeration of FALSE and TRUE that h5py and R write.
	Bool
	Enum
	String
	Compound
	Reference
)

// The classes of datatype message.
const (
	typeInteger = iota
	typeFloat
	typeTime
	typeString
	typeBitField
	typeOpaque
	typeCompound
	typeReference
	typeEnum
	typeVariable
	typeArray
)

type datatype struct {
	class                 Class
	size                  int
	signed, bigEndian     bool
	variable, spacePadded bool
	fields                []field
	// names maps the stored bytes of an enumeration's members to their names.
	names map[string]string
}

type field struct {
	name   string
	offset int
	*datatype
}

func (c *cursor) datatype(depth int) *datatype {
	first, flags := c.uint(1), c.uint(3)
	t := &datatype{size: c.uint(4)}
	check(t.size > 0 && depth < 16, "datatype")
	version, nameAlign := first>>4, 8
	if version >= 3 {
		nameAlign = 1
	}
	switch first & 15 {
	case typeInteger, typeBitField:
		t.bigEndian, t.signed = flags&1 != 0, flags&8 != 0
		if offset, precision := c.uint(2), c.uint(2); offset == 0 && precision == 8*t.size && slices.Contains([]int{1, 2, 4, 8}, t.size) {
			t.class = Integer
		}
	case typeFloat:
		t.bigEndian = flags&1 != 0
		ieeeMantissa := map[int]byte{2: 10, 4: 23, 8: 52}[t.size]
		if mantissa := c.take(12)[7]; mantissa != 0 && mantissa == ieeeMantissa {
			t.class = Float
		}
	case typeString:
		t.class, t.spacePadded = String, flags&15 == 2
	case typeVariable:
		c.datatype(depth + 1)
		if flags&15 == 1 {
			t.class, t.variable = String, true
		}
	case typeReference:
		if flags&15 == 0 {
			t.class = Reference
		}
	case typeEnum:
		base := c.datatype(depth + 1)
		check(base.class == Integer && base.size == t.size, "enumeration")
		t = c.enumeration(base, flags&0xffff, nameAlign)
	case typeCompound:
		t.class = Compound
		for range flags & 0xffff {
			t.fields = append(t.fields, c.field(c.name(nameAlign), version, t.size, depth))
		}
	case typeArray:
		rank := c.uint(1)
		c.skipIf(version < 3, 3+4*rank)
		c.skip(4 * rank)
		c.datatype(depth + 1)
	case typeOpaque:
		c.skip(flags & 0xff)
	case typeTime:
		c.skip(2)
	default:
		unsupported("datatype class %d", first&15)
	}
	return t
}

func (c *cursor) enumeration(t *datatype, members, nameAlign int) *datatype {
	var names []string
	for range members {
		names = append(names, c.name(nameAlign))
	}
	t.class, t.names = Enum, map[string]string{}
	for _, name := range names {
		t.names[string(c.take(t.size))] = name
	}
	if slices.Contains(names, "FALSE") && slices.Contains(names, "TRUE") {
		t.class = Bool
	}
	return t
}

func (c *cursor) field(name string, version, compoundSize, depth int) field {
	offsetSize := 4
	if version >= 3 {
		offsetSize = bytesFor(compoundSize)
	}
	f := field{name: name, offset: c.uint(offsetSize)}
	isArray := version == 1 && c.take(28)[0] > 0
	f.datatype = c.datatype(depth + 1)
	check(f.offset+f.size <= compoundSize, "compound type")
	if isArray {
		f.class = Other
	}
	return f
}
