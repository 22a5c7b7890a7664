package hdf5

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// maxSoftLinks is how many soft links one look-up follows, as in libhdf5.
const maxSoftLinks = 16

// A link leads to an address or, if it is soft, to a path.
type link struct {
	address  int
	target   string
	external bool
}

// Get returns the object at a slash-separated path; an empty one is o itself.
func (o *Object) Get(name string) (found *Object, err error) {
	defer catch(&err, path.Join(o.path, name))
	budget := maxSoftLinks
	return o.resolve(name, &budget), nil
}

// Has reports whether Get finds something, even if that is damaged.
func (o *Object) Has(name string) bool {
	_, err := o.Get(name)
	return !errors.Is(err, ErrNotFound)
}

// Names returns the sorted names of a group's members.
func (o *Object) Names() (names []string, err error) {
	defer catch(&err, o.path)
	return slices.Sorted(maps.Keys(o.links())), nil
}

func (o *Object) resolve(name string, budget *int) *Object {
	if strings.HasPrefix(name, "/") {
		o = o.object(o.root, "/")
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part == "." {
			continue
		}
		next, found := o.links()[part]
		switch {
		case !found:
			fail(ErrNotFound)
		case next.external:
			unsupported("a link to another file")
		case next.target != "":
			if *budget--; *budget < 0 {
				fail(fmt.Errorf("more than %d soft links in a row", maxSoftLinks))
			}
			o = o.resolve(next.target, budget)
		default:
			o = o.object(next.address, path.Join(o.path, part))
		}
	}
	return o
}

func (h header) readLinks() map[string]link {
	if table := h.find(msgSymbolTable); table != nil {
		return h.readSymbolTable(table.address(), table.address())
	}
	links := map[string]link{}
	for _, c := range h.all(msgLink) {
		const hard, soft = 0, 1
		c.skip(1)
		flags, kind := c.uint(1), hard
		if flags&0x08 != 0 {
			kind = c.uint(1)
		}
		c.skipIf(flags&0x04 != 0, 8) // creation order
		c.skipIf(flags&0x10 != 0, 1) // character set
		name := string(c.take(c.uint(1 << (flags & 3))))
		switch kind {
		case hard:
			links[name] = link{address: c.address()}
		case soft:
			links[name] = link{target: string(c.take(c.uint(2)))}
		default:
			links[name] = link{external: true}
		}
	}
	return links
}

func (f *file) readSymbolTable(tree, localHeap int) map[string]link {
	heap := f.upTo(localHeap, 32).expect("HEAP")
	heap.skip(4)
	size := heap.length()
	heap.skip(f.lengthSize)
	names := string(f.read(heap.address(), size))
	unread := len(names)
	nameAt := func(offset int) string {
		check(offset < len(names), "name")
		name, _, _ := strings.Cut(names[offset:], "\x00")
		unread -= len(name)
		check(unread >= 0, "name")
		return name
	}

	links := map[string]link{}
	w := f.walk()
	w.eachLeaf(tree, f.lengthSize, func(_ *cursor, address int) {
		const softLink = 2
		prefix := f.at(address, 8).expect("SNOD")
		prefix.skip(2)
		node := w.visit(address+8, prefix.uint(2)*(f.lengthSize+f.offsetSize+24))
		for node.left() > 0 {
			name, entry := nameAt(node.length()), link{address: node.address()}
			cached := node.uint(4)
			node.skip(4)
			if scratch := node.sub(16); cached == softLink {
				entry.target = nameAt(scratch.uint(4))
			}
			links[name] = entry
		}
	})
	return links
}
