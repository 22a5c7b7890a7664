package annotation

import (
	"slices"
	"strings"
	"testing"

	"microtome/dataset"
	"microtome/formats/input"
)

func TestFeatures(t *testing.T) {
	sample := &dataset.Sample{Barcodes: []string{"s1", "s2", "s3"}}
	read := func(text string) (dataset.Dense, []string, error) {
		return Features(input.Bytes("features.csv", []byte(text)), sample, Options{})
	}
	for _, text := range []string{"barcode,a,b\ns3,1.5,2\ns1,-3,4\n", ",0,1\ns1,-3,4\ns3,1.5,2\n", "s3;1,5;2\r\n\r\ns1;-3;4\r\n"} {
		got, notes, err := read(text)
		if err != nil || !slices.Equal(got.Data, []float32{-3, 4, 0, 0, 1.5, 2}) || len(notes) != 1 {
			t.Errorf("%q gives %v, %v, %v", text, got.Data, notes, err)
		}
	}
	for text, cause := range map[string]string{
		"s1,1,2\ns2,3,NaN\n":       "no usable number",
		"s1,1,2\ns2,3,4\ns1,5,6\n": "also on line 1",
		"s1,1\ns2,3\n":             "1 columns",
	} {
		if _, _, err := read(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
}
