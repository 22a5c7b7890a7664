package table

import (
	"fmt"
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"

	"microtome/dataset"
)

func (m *Matrix) parse(batch []record) (Block, error) {
	block := Block{IDs: make([][]string, m.ids), Values: dataset.NewSparse(len(m.Names))}
	for i, from := range batch {
		if from.isComment() || strings.Trim(from.text, separators+`"`) == "" {
			continue
		}
		if i == 8 { // enough rows to foresee the block's size
			block.Values.Index = reserve(block.Values.Index, len(batch), i)
			block.Values.Value = reserve(block.Values.Value, len(batch), i)
		}
		if err := m.parseRow(from, &block); err != nil {
			return Block{}, err
		}
		block.Values.EndRow()
	}
	return block, nil
}

func reserve[T any](values []T, rows, seen int) []T {
	return append(make([]T, 0, len(values)*(rows+rows/8)/seen), values...)
}

func (m *Matrix) parseRow(from record, block *Block) error {
	r, text, more := m.reader, from.text, true
	skipped := 0 // columns so far that are not numbers
	for column := 0; column < len(m.slot); column++ {
		if m.slot[column] == numberColumn && more {
			// The run's last cell may end the row, so it is left to cut.
			text, column = appendCounts(block.Values, text, r.separator, column-skipped, m.runEnd[column]-1-skipped)
			column += skipped
		}
		if !more && m.slot[column] != unusedColumn {
			return r.File.Problem(from.line, fmt.Sprintf("the row has %d cells, and the header %d", column, len(m.slot)), "the file may be cut short: copy or export it again")
		}
		var cell string
		var closed bool
		if cell, text, more, closed = cut(text, r.separator); !closed {
			return r.unclosed(from.line)
		}
		if slot := m.slot[column]; slot != numberColumn {
			if skipped++; !utf8.ValidString(cell) {
				return r.notText(from.line)
			}
			if slot >= 0 {
				block.IDs[slot] = append(block.IDs[slot], strings.Clone(cell))
			}
			continue
		}
		value, err := r.number(cell, from.line, column)
		if err != nil {
			return err
		}
		if math.IsNaN(value) {
			return r.File.Problem(from.line, r.describe(cell, column)+" is a missing value", "write 0 where nothing was counted")
		}
		if value != 0 {
			block.Values.Append(int32(column-skipped), float32(value))
		}
	}
	if strings.Trim(text, separators+`"`) != "" {
		return r.tooWide(from.line)
	}
	return nil
}

// appendCounts takes cells such as 0, 12 and 3.0 off text until it meets
// another kind or reaches column end. It returns the rest and its column.
func appendCounts(to *dataset.Sparse, text string, separator byte, column, end int) (string, int) {
	fourZeros := ('0' | uint64(separator)<<8) * 0x0001000100010001
	index, values, at := to.Index, to.Value, 0
	for column < end {
		if at+8 <= len(text) && column+4 <= end {
			s := text[at : at+8]
			word := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
				uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
			zeros := bits.TrailingZeros64(word^fourZeros) / 16
			if at, column = at+2*zeros, column+zeros; zeros == 4 {
				continue
			}
		}
		count, next := 0, at
		for ; next < len(text) && text[next]-'0' < 10; next++ {
			count = count*10 + int(text[next]-'0')
		}
		digits := next - at
		if next+2 < len(text) && text[next] == '.' && text[next+1] == '0' {
			next += 2
		}
		if digits == 0 || digits > 15 || next == len(text) || text[next] != separator {
			break
		}
		if count != 0 {
			index, values = append(index, int32(column)), append(values, float32(count))
		}
		at, column = next+1, column+1
	}
	to.Index, to.Value = index, values
	return text[at:], column
}
