// Package table reads delimited text as people save and type it, and writes
// CSV that is safe to open in a spreadsheet.
//
// The reader takes gzip, a byte order mark (UTF-8 or UTF-16), any line ending,
// commas, semicolons, tabs, bars or spaces between cells, quotes, spaces around
// cells, empty rows, rows commented out with #, and titles above the header.
package table

import (
	"bufio"
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"microtome/dataset"
	"microtome/formats/input"
)

// Layout is what the caller knows of a table beforehand.
type Layout struct {
	// Columns are names that the header may hold. The row with most of them is
	// the header, and the rows above it are titles.
	Columns []string
	// Headerless says that the file has no header unless a row holds one of
	// Columns. Otherwise the first row that is no title is then the header.
	Headerless bool
	// Separator is for formats that fix it; zero finds it from the file.
	Separator byte
}

// Row is a row that holds something. Its cells are trimmed and unquoted.
type Row struct {
	// Line counts from one.
	Line  int
	Cells []string
}

// Cell returns the cell in a column, or "" if the row is shorter or column is -1.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Reader streams the rows of a table.
type Reader struct {
	File input.File
	// Header is nil if there is none. Where R has left out the name of the row
	// names' column, it begins with "".
	Header     []string
	HeaderLine int
	// Titles are the lines above the table, comments included.
	Titles []string

	separator byte
	decimal   byte // the decimal mark, if the first rows show it
	scanner   *bufio.Scanner
	line      int
	ahead     []record // read to find the layout, and not yet delivered
}

// Open finds the separator and the header. An empty file is a problem.
func Open(file input.File, layout Layout) (*Reader, error) {
	r := &Reader{File: file}
	if err := r.start(); err != nil {
		return nil, err
	}
	return r, r.findLayout(layout)
}

// Rows yields the rows below the header, once. It stops after an error.
func (r *Reader) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for {
			next, ok, err := r.next()
			if err != nil {
				yield(Row{}, err)
			}
			if !ok {
				return
			}
			row, err := r.row(next)
			if (err != nil || row.Cells != nil) && (!yield(row, err) || err != nil) {
				return
			}
		}
	}
}

// All returns the rows below the header.
func (r *Reader) All() ([]Row, error) {
	var rows []Row
	for row, err := range r.Rows() {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// row splits a record. Its Cells are nil if it is empty or a comment.
func (r *Reader) row(from record) (Row, error) {
	if !utf8.ValidString(from.text) || strings.IndexByte(from.text, 0) >= 0 {
		return Row{}, r.notText(from.line)
	}
	if from.isComment() {
		return Row{}, nil
	}
	cells, closed := split(from.text, r.separator)
	if !closed {
		return Row{}, r.File.Problem(from.line, "a quotation mark is never closed", "close it or remove it")
	}
	if filled(cells) == 0 {
		return Row{}, nil
	}
	return Row{Line: from.line, Cells: cells}, nil
}

func (r *Reader) notText(line int) error {
	return r.File.Problem(line, "this is not UTF-8 text", `save the table as "CSV UTF-8"`)
}

// Column returns the column of the first of names that the header holds, or -1.
func (r *Reader) Column(names ...string) int {
	for _, name := range names {
		key := Key(name)
		for column, heading := range r.Header {
			if Key(heading) == key {
				return column
			}
		}
	}
	return -1
}

// Require is Column for a column that must be there.
func (r *Reader) Require(names ...string) (int, error) {
	if column := r.Column(names...); column >= 0 {
		return column, nil
	}
	remedy := "add it; the header has " + dataset.Listed(r.Header, 12)
	if near := dataset.Nearest(names[0], r.Header); near != "" {
		remedy = fmt.Sprintf("is %q a misspelling of it?", near)
	}
	return -1, r.File.Problem(r.HeaderLine, fmt.Sprintf("there is no column %q", names[0]), remedy)
}

// Key is the form in which column names are compared: letters and digits, in lower case.
func Key(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, name)
}
