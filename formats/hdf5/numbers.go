package hdf5

import (
	"fmt"
	"math"
	"slices"
	"unsafe"
)

// maxElements bounds an array that is read whole.
const maxElements = 4_000_000_000

// Number is a type that stored numbers convert to, as by a Go conversion.
type Number interface {
	int8 | int16 | int32 | int64 | int | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// Read returns all the numbers, in row-major order, of the dataset at a path below o.
func Read[T Number](o *Object, path string) (values []T, err error) {
	if o, err = o.Get(path); err != nil {
		return nil, err
	}
	defer catch(&err, o.path)
	return numbers[T](o), nil
}

// ReadRows fills dst, which holds a whole number of rows, from row lo on. It
// reads only the chunks that those rows touch.
func ReadRows[T Number](o *Object, lo int, dst []T) (err error) {
	defer catch(&err, o.path)
	o.expectClass("numbers", Integer, Float, Bool, Enum)
	rows := len(dst) / max(1, o.storage.rowSize)
	if lo < 0 || lo+rows > o.storage.shape[0] || rows*o.storage.rowSize != len(dst) {
		return fmt.Errorf("%s: %d values from row %d do not fit the shape %v", o.path, len(dst), lo, o.shape)
	}
	o.scan(lo, lo+rows, func(at int, elements []byte) { convert(dst[at:], elements, o.element) })
	return nil
}

// CheckStored fails if the file is far too small to hold the dataset, as Read does
// by itself. Call it before going through all the rows with ReadRows.
func (o *Object) CheckStored() (err error) {
	defer catch(&err, o.path)
	o.expectClass("numbers", Integer, Float, Bool, Enum)
	o.storage.checkStored()
	return nil
}

func numbers[T Number](o *Object) []T {
	o.expectClass("numbers", Integer, Float, Bool, Enum)
	values := make([]T, o.count())
	o.scan(0, o.storage.shape[0], func(at int, elements []byte) { convert(values[at:], elements, o.element) })
	return values
}

func (o *Object) expectClass(description string, classes ...Class) {
	if !slices.Contains(classes, o.Class()) {
		fail(fmt.Errorf("it does not hold %s", description))
	}
}

// count returns the number of elements, having checked that it is safe to allocate them.
func (o *Object) count() int {
	o.storage.checkStored()
	n := o.storage.shape[0] * o.storage.rowSize
	if n > maxElements {
		unsupported("%d elements in one array, where the limit is %d", n, maxElements)
	}
	return n
}

// scan is the storage's scan, narrowed to the field that o views.
func (o *Object) scan(lo, hi int, deliver sink) {
	size, stride := o.element.size, o.storage.elementSize
	o.storage.scan(lo, hi, func(at int, elements []byte) {
		n := len(elements) / stride
		for i := 0; i < n && size < stride; i++ {
			copy(elements[i*size:], elements[i*stride+o.offset:][:size])
		}
		deliver(at, elements[:n*size])
	})
}

// raw returns all the elements as they are stored.
func (o *Object) raw() []byte {
	data := make([]byte, o.count()*o.element.size)
	o.scan(0, o.storage.shape[0], func(at int, elements []byte) { copy(data[at*o.element.size:], elements) })
	return data
}

func convert[T Number](dst []T, src []byte, t *datatype) {
	for i := 0; t.bigEndian && i < len(src); i += t.size {
		slices.Reverse(src[i : i+t.size])
	}
	switch float := t.class == Float; {
	case float && t.size == 2:
		for i, half := range view[uint16](src) {
			dst[i] = T(fromHalf(half))
		}
	case float && t.size == 4:
		cast[float32](dst, src)
	case float:
		cast[float64](dst, src)
	case t.signed:
		[]func([]T, []byte){cast[int8, T], cast[int16, T], cast[int32, T], cast[int64, T]}[log2(t.size)](dst, src)
	default:
		[]func([]T, []byte){cast[uint8, T], cast[uint16, T], cast[uint32, T], cast[uint64, T]}[log2(t.size)](dst, src)
	}
}

func cast[S, T Number](dst []T, src []byte) {
	stored := view[S](src)
	if same, ok := any(&dst).(*[]S); ok {
		copy(*same, stored)
		return
	}
	dst = dst[:len(stored)]
	for i, value := range stored {
		dst[i] = T(value)
	}
}

// view reinterprets memory. Both amd64 and arm64 are little-endian and allow unaligned loads.
func view[To, From Number](from []From) []To {
	n := len(from) * int(unsafe.Sizeof(From(0))) / int(unsafe.Sizeof(To(0)))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(from))), n)
}

func fromHalf(half uint16) float32 {
	sign, rest := uint32(half>>15)<<31, uint32(half&0x7fff)<<13
	if half&0x7c00 == 0x7c00 { // infinity or NaN
		return math.Float32frombits(sign | 0x7f800000 | rest)
	}
	return math.Float32frombits(sign|rest) * 0x1p112 // the difference between the exponents' biases
}
