package mtx

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"

	"microtome/dataset"
)

// Write writes m with a column for each of its rows.
func Write(to io.Writer, m *dataset.Sparse) error {
	field := "integer"
	if slices.ContainsFunc(m.Value, func(value float32) bool { return value != float32(int64(value)) }) {
		field = "real"
	}
	out := bufio.NewWriterSize(to, 64<<10)
	fmt.Fprintf(out, "%%%%MatrixMarket matrix coordinate %s general\n%d %d %d\n", field, m.Cols, m.Rows, len(m.Index))
	for row := range m.Rows {
		between := " " + strconv.Itoa(row+1) + " "
		cols, values := m.Row(row)
		for k, col := range cols {
			line := append(strconv.AppendInt(out.AvailableBuffer(), int64(col)+1, 10), between...)
			if field == "integer" {
				line = strconv.AppendInt(line, int64(values[k]), 10)
			} else {
				line = strconv.AppendFloat(line, float64(values[k]), 'g', -1, 32)
			}
			if _, err := out.Write(append(line, '\n')); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}
