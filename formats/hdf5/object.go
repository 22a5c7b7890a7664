package hdf5

import (
	"fmt"
	"slices"
	"sync"
)

// Object is a group, a dataset or an attribute.
type Object struct {
	header
	path  string
	links func() map[string]link

	// A group has no storage, and none of the fields after it.
	storage *storage
	shape   []int
	// element lies at offset in each stored element: it may be one field of a compound.
	element *datatype
	offset  int
}

func (f *file) object(address int, path string) *Object {
	o := &Object{header: f.readHeader(address), path: path, element: &datatype{}}
	o.links = sync.OnceValue(o.readLinks)
	if o.find(msgLayout) != nil {
		var limits []int
		o.shape, limits = o.require(msgDataspace).dataspace()
		o.element = o.require(msgDatatype).datatype(0)
		o.storage = o.readStorage(o.shape, limits, o.element.size)
	}
	return o
}

// dataspace returns the dimensions and how far each may grow.
func (c *cursor) dataspace() (shape, limits []int) {
	const maxRank, null = 32, 2
	version, rank, flags := c.uint(1), c.uint(1), c.uint(1)
	check(rank <= maxRank, "dataspace")
	if version == 1 {
		c.skip(5)
	} else if c.uint(1) == null {
		return []int{0}, []int{0}
	}
	for range rank {
		shape = append(shape, c.length())
	}
	limits = slices.Clone(shape)
	for i := 0; i < rank && flags&1 != 0; i++ {
		limits[i] = c.optional(c.lengthSize)
		check(limits[i] == undefined || limits[i] >= shape[i], "dataspace")
	}
	return shape, limits
}

// Path is where the object was found, for messages.
func (o *Object) Path() string { return o.path }

// IsGroup reports whether the object has members, and no values.
func (o *Object) IsGroup() bool { return o.storage == nil }

// Shape returns the dimensions; a scalar or a group has none.
func (o *Object) Shape() []int { return slices.Clone(o.shape) }

// Class returns the kind of the elements.
func (o *Object) Class() Class { return o.element.class }

// ElementSize returns the bytes that one element takes in the file.
func (o *Object) ElementSize() int { return o.element.size }

// ChunkRows returns how many rows are stored together. Ranges that start at its
// multiples decompress nothing twice.
func (o *Object) ChunkRows() int {
	if o.IsGroup() || o.storage.chunkShape == nil {
		return 1
	}
	return o.storage.chunkShape[0]
}

// Attr returns an attribute, which is read like a dataset.
func (o *Object) Attr(name string) (attribute *Object, err error) {
	path := o.path + "@" + name
	defer catch(&err, path)
	for _, c := range o.all(msgAttribute) {
		version, flags := c.uint(1), c.uint(1)
		nameSize, typeSize, spaceSize := c.uint(2), c.uint(2), c.uint(2)
		c.skipIf(version == 3, 1) // character set
		align := 1
		if version == 1 {
			align, flags = 8, 0
		}
		if c.sub(roundUp(nameSize, align)).name(1) != name {
			continue
		}
		elementType, space := c.sub(roundUp(typeSize, align)), c.sub(roundUp(spaceSize, align))
		if flags&1 != 0 {
			elementType = elementType.followShared(msgDatatype)
		}
		if flags&2 != 0 {
			space = space.followShared(msgDataspace)
		}
		attribute = &Object{header: header{file: o.file}, path: path, element: elementType.datatype(0)}
		attribute.links = attribute.readLinks
		attribute.shape, _ = space.dataspace()
		attribute.storage = o.newStorage(attribute.shape, attribute.element.size)
		attribute.storage.compact = c.take(attribute.storage.bytes())
		return attribute, nil
	}
	fail(ErrNotFound)
	return nil, nil
}

// Field returns a view of one field of a compound dataset.
func (o *Object) Field(name string) (*Object, error) {
	for _, field := range o.element.fields {
		if field.name == name {
			view := *o
			view.path, view.element, view.offset = o.path+"."+name, field.datatype, o.offset+field.offset
			return &view, nil
		}
	}
	return nil, fmt.Errorf("%s.%s: %w", o.path, name, ErrNotFound)
}

// Follow returns the object that a reference, or the first of several, points to.
func (o *Object) Follow() (target *Object, err error) {
	defer catch(&err, o.path)
	o.expectClass("a reference", Reference)
	return o.object(o.over(o.raw()).address(), o.path), nil
}
