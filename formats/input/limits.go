package input

import "fmt"

// Limits on one sample, far above real use. docs/inputs.md states them.
const (
	// MaxSpots is four times the 2 µm bins of a Visium HD capture area.
	MaxSpots = 50_000_000
	// MaxGenes counts probes and control features too.
	MaxGenes = 1_000_000
	// MaxEntries bounds a matrix's stored values, which take 8 bytes each.
	MaxEntries = 4_000_000_000
	// MaxLine bounds the bytes in one line of text.
	MaxLine = 64 << 20
	// MaxWholeFile bounds the bytes of a file that cannot be streamed.
	MaxWholeFile = 2 << 30
)

// CheckShape refuses a matrix beyond the limits. Call it before allocating.
func (f File) CheckShape(spots, genes, entries int) error {
	for _, size := range []struct {
		what        string
		found, most int
	}{{"spots", spots, MaxSpots}, {"genes", genes, MaxGenes}, {"stored values", entries, MaxEntries}} {
		if size.found < 0 || size.found > size.most {
			cause := fmt.Sprintf("the matrix has %d %s, and the limit is %d", size.found, size.what, size.most)
			return f.Problem(0, cause, "check that the file is intact, or split the sample")
		}
	}
	return nil
}
