package hdf5

import (
	"encoding/binary"
	"math/bits"
)

// lookup3 is Bob Jenkins's hashlittle with a seed of zero, which guards metadata.
func lookup3(data []byte) uint32 {
	start := 0xdeadbeef + uint32(len(data))
	v := [3]uint32{start, start, start}
	for len(data) > 0 {
		var block [12]byte
		data = data[copy(block[:], data):]
		for i := range v {
			v[i] += binary.LittleEndian.Uint32(block[4*i:])
		}
		if len(data) > 0 {
			for i, turn := range [...]int{4, 6, 8, 16, 19, 4} {
				a, b, c := i%3, (i+1)%3, (i+2)%3
				v[a] = (v[a] - v[c]) ^ bits.RotateLeft32(v[c], turn)
				v[c] += v[b]
			}
			continue
		}
		for i, turn := range [...]int{14, 11, 25, 16, 4, 14, 24} {
			b, c := (i+1)%3, (i+2)%3
			v[c] = (v[c] ^ v[b]) - bits.RotateLeft32(v[b], turn)
		}
	}
	return v[2]
}

// fletcher32 sums big-endian 16-bit words in ones' complement.
func fletcher32(data []byte) uint32 {
	var low, high uint64
	fold := func(sum uint64) uint64 {
		for sum > 0xffff {
			sum = sum&0xffff + sum>>16
		}
		return sum
	}
	for len(data) > 0 {
		block := data[:min(len(data), 1<<20)]
		data = data[len(block):]
		for ; len(block) >= 2; block = block[2:] {
			low += uint64(binary.BigEndian.Uint16(block))
			high += low
		}
		if len(block) == 1 {
			low += uint64(block[0]) << 8
			high += low
		}
		low, high = fold(low), fold(high)
	}
	return uint32(high<<16 | low)
}
