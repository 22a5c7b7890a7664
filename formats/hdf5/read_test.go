package hdf5

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "microtome/internal/seeded"
	"microtome/internal/testenv"
)

var styles = []string{"default", "latest", "ordered"}

func fixture(contents, style string) []byte {
	packed := testenv.Must(os.ReadFile("testdata/" + contents + "-" + style + ".h5.gz"))
	return testenv.Must(io.ReadAll(testenv.Must(gzip.NewReader(bytes.NewReader(packed)))))
}

func open(data []byte) (*Object, error) {
	return Open(bytes.NewReader(data), int64(len(data)))
}

func TestValuesMatchH5py(t *testing.T) {
	var expected map[string]map[string]string
	if err := json.Unmarshal(testenv.Must(os.ReadFile("testdata/expected.json")), &expected); err != nil {
		t.Fatal(err)
	}
	for contents, arrays := range expected {
		for _, style := range styles {
			root := testenv.Must(open(fixture(contents, style)))
			for path, want := range arrays {
				name, attribute, isAttribute := strings.Cut(path, "@")
				o := testenv.Must(root.Get(name))
				if isAttribute {
					o = testenv.Must(o.Attr(attribute))
				}
				values, err := Strings(o, "")
				if got := fmt.Sprint(o.Shape(), crc32.ChecksumIEEE([]byte(strings.Join(values, "\n")))); got != want {
					t.Errorf("%s-%s %s: got %s (%v), want %s", contents, style, path, got, err, want)
				}
			}
		}
	}
}

func TestLinksFieldsAndReferences(t *testing.T) {
	for _, style := range styles {
		root := testenv.Must(open(fixture("types", style)))
		compound := testenv.Must(root.Get("compound"))
		for want, o := range map[string]*Object{
			"[high low high]":              testenv.Must(root.Get("enum")),
			"[a bcd]":                      testenv.Must(compound.Field("id")),
			"[300 -5]":                     testenv.Must(compound.Field("n")),
			"[x yz]":                       testenv.Must(compound.Field("name")),
			"[ ab abcd]":                   testenv.Must(testenv.Must(testenv.Must(root.Get("scalar")).Attr("to")).Follow()),
			"[-20 -13 -6 1 8 15 22 29 36]": testenv.Must(root.Get("soft")),
		} {
			if got := fmt.Sprint(testenv.Must(Strings(o, ""))); got != want {
				t.Errorf("%s %s: got %s, want %s", style, o.Path(), got, want)
			}
		}
		if got := testenv.Must(Read[float32](root, "little/relative")); got[0] != -20 {
			t.Errorf("%s: the relative link gives %v", style, got)
		}
		links := testenv.Must(testenv.Must(open(fixture("large", style))).Get("links"))
		names := testenv.Must(links.Names())
		if len(names) != 1500 || names[1499] != "1499"+strings.Repeat("n", 400) || testenv.Must(Read[int](links, names[700]))[0] != 1 {
			t.Errorf("%s: got %d links", style, len(names))
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	data := fixture("types", "latest")
	root := testenv.Must(open(data))
	for path, want := range map[string]string{
		"scaleoffset": "the scaleoffset filter", "loop": "soft links", "outside": "another file",
		"fixed": "does not hold numbers", "little": "does not hold numbers", "little/absent": "/little/absent: not found",
	} {
		_, err := Read[int](root, path)
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrNotFound) == root.Has(path) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
	for want, content := range map[string][]byte{"truncated": data[:len(data)-1], "not an HDF5 file": data[1:]} {
		if _, err := open(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRowsAreSlicesOfTheWhole(t *testing.T) {
	root := testenv.Must(open(fixture("layouts", "latest")))
	paths := []string{"compact", "contiguous", "unwritten", "implicit", "gzip/both", "gzip/holes", "lzf/bands", "lzf/single"}
	rapid.Check(t, func(t *rapid.T) {
		o := testenv.Must(root.Get(rapid.SampledFrom(paths).Draw(t, "path")))
		whole, rows := testenv.Must(Read[float64](o, "")), o.Shape()[0]
		lo := rapid.IntRange(0, rows).Draw(t, "lo")
		hi := rapid.IntRange(lo, rows).Draw(t, "hi")
		want := whole[lo*len(whole)/rows : hi*len(whole)/rows]
		got := slices.Repeat([]float64{-99}, len(want))
		if err := ReadRows(o, lo, got); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v (%v), want %v", got, err, want)
		}
	})
}

// readEverything ignores errors: damaged files may give any, but must not crash or hang.
func readEverything(o *Object, depth int) {
	names, _ := o.Names()
	for _, name := range names[:min(len(names), 24)] {
		if member, err := o.Get(name); err == nil && depth < 2 {
			readEverything(member, depth+1)
		}
	}
	for _, name := range []string{"to", "words", "shared", "huge"} {
		if attribute, err := o.Attr(name); err == nil {
			_, _ = attribute.Follow()
			readEverything(attribute, depth+1)
		}
	}
	if field, err := o.Field("name"); err == nil {
		_, _ = Strings(field, "")
	}
	if o.Class() == Integer || o.Class() == Float {
		_, _ = Read[int8](o, "")
	} else {
		_, _ = Strings(o, "")
	}
}

// FuzzDamage patches whole fixtures, which reaches far deeper than arbitrary bytes would.
func FuzzDamage(f *testing.F) {
	var files [][]byte
	for _, style := range styles {
		files = append(files, fixture("types", style), fixture("layouts", style))
	}
	for i := range uint32(300) {
		f.Add(uint8(i), i*104729, []byte{byte(i * 37), 0xff}[:1+i%2])
	}
	f.Fuzz(func(_ *testing.T, which uint8, at uint32, patch []byte) {
		data := bytes.Clone(files[int(which)%len(files)])
		copy(data[int(at)%len(data):], patch)
		if root, err := open(data); err == nil {
			readEverything(root, 0)
		}
	})
}
