package hdf5

// expandLZF decodes liblzf's format: runs of literals, and copies of earlier
// output. Most are a few bytes long, so where there is room it moves a fixed
// 32 or 8 bytes at a time, and lets the next step overwrite the excess.
func expandLZF(dst, src []byte) []byte {
	in, out := 0, 0
	for in+1 < len(src) {
		control := int(src[in])
		in++
		if control < 32 {
			n := control + 1
			if in+32 <= len(src) && out+32 <= len(dst) {
				*(*[16]byte)(dst[out:]) = [16]byte(src[in:])
				*(*[16]byte)(dst[out+16:]) = [16]byte(src[in+16:])
			} else {
				check(copy(dst[out:], src[in:min(in+n, len(src))]) == n, "compressed chunk")
			}
			in, out = in+n, out+n
			continue
		}
		n := control>>5 + 2
		if n == 9 && in+1 < len(src) {
			n += int(src[in])
			in++
		}
		from, end := out-(control&31<<8|int(src[in]))-1, out+n
		in++
		if from < 0 || end > len(dst) {
			check(false, "compressed chunk")
		}
		if out-from >= min(n, 8) && end+8 <= len(dst) {
			for ; out < end; out, from = out+8, from+8 {
				*(*[8]byte)(dst[out:]) = [8]byte(dst[from:])
			}
		}
		for ; out < end; out, from = out+1, from+1 { // a copy that overlaps its source repeats it
			dst[out] = dst[from]
		}
		out = end
	}
	return dst[:out]
}
