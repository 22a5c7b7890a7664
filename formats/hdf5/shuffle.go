package hdf5

import "encoding/binary"

// The shuffle filter stores the first byte of every element, then every second
// byte, and so on, which compresses better. Bytes past the last element stay put.

func unshuffle(dst, src []byte, size int) []byte {
	n := len(src) / size
	b := 0
	for ; b+4 <= size; b += 4 {
		p0, p1, p2, p3 := src[b*n:][:n], src[(b+1)*n:][:n], src[(b+2)*n:][:n], src[(b+3)*n:][:n]
		for i := range n {
			at := i*size + b
			binary.LittleEndian.PutUint32(dst[at:at+4], uint32(p0[i])|uint32(p1[i])<<8|uint32(p2[i])<<16|uint32(p3[i])<<24)
		}
	}
	for ; b < size; b++ {
		for i, value := range src[b*n:][:n] {
			dst[i*size+b] = value
		}
	}
	copy(dst[n*size:], src[n*size:])
	return dst
}

// shuffleWords shuffles whole elements whose size is a multiple of four.
func shuffleWords(dst, src []byte, size int) []byte {
	n := len(src) / size
	for b := 0; b < size; b += 4 {
		p0, p1, p2, p3 := dst[b*n:][:n], dst[(b+1)*n:][:n], dst[(b+2)*n:][:n], dst[(b+3)*n:][:n]
		for i := range n {
			at := i*size + b
			word := binary.LittleEndian.Uint32(src[at : at+4])
			p0[i], p1[i], p2[i], p3[i] = byte(word), byte(word>>8), byte(word>>16), byte(word>>24)
		}
	}
	return dst
}
