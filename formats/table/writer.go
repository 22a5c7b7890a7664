package table

import (
	"encoding/csv"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Writer writes CSV cell by cell: w.ID(barcode).Float64(x).Text(label).End().
// Flush reports the first error.
type Writer struct {
	out   *csv.Writer
	cells []string
}

// NewWriter writes the header, whose names count as text.
func NewWriter(to io.Writer, header ...string) *Writer {
	w := &Writer{out: csv.NewWriter(to)}
	w.Text(header...).End()
	return w
}

var (
	plainNumber = regexp.MustCompile(`^[-+]?[\d.]+([eE][-+]?\d+)?$`)
	// inertID can call no function and name no other file.
	inertID = regexp.MustCompile(`^[-+][\w.+-]*$`)
)

func startsFormula(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n'")
	return text != "" && strings.IndexByte("=+-@", text[0]) >= 0 && !plainNumber.MatchString(text)
}

// Text adds cells of users' text. One that a spreadsheet would run as a formula
// gets a leading apostrophe, which Reader removes.
func (w *Writer) Text(cells ...string) *Writer {
	for _, cell := range cells {
		if startsFormula(cell) {
			cell = "'" + cell
		}
		w.cells = append(w.cells, cell)
	}
	return w
}

// ID adds a barcode. It stays as the source spells it, even with a leading sign
// as in -12x5, so that joins work; only a working formula is guarded.
func (w *Writer) ID(id string) *Writer {
	if startsFormula(id) && !inertID.MatchString(id) {
		return w.Text(id)
	}
	w.cells = append(w.cells, id)
	return w
}

// Int adds a whole number.
func (w *Writer) Int(value int) *Writer {
	w.cells = append(w.cells, strconv.Itoa(value))
	return w
}

// Float64 adds the shortest text that reads back as value; NaN is left blank.
func (w *Writer) Float64(value float64) *Writer { return w.float(value, 64) }

// Float32 is Float64 at single precision.
func (w *Writer) Float32(value float32) *Writer { return w.float(float64(value), 32) }

func (w *Writer) float(value float64, bits int) *Writer {
	text := ""
	if size := math.Abs(value); size >= 1e-4 && size < 1e15 {
		text = strconv.FormatFloat(value, 'f', -1, bits)
	} else if !math.IsNaN(value) {
		text = strconv.FormatFloat(value, 'g', -1, bits)
	}
	w.cells = append(w.cells, text)
	return w
}

// End closes the row.
func (w *Writer) End() {
	_ = w.out.Write(w.cells) // the error is kept for Flush
	w.cells = w.cells[:0]
}

// Flush writes what is buffered and returns the first error of any write.
func (w *Writer) Flush() error {
	w.out.Flush()
	return w.out.Error()
}
