package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	// eitherWay is a number such as 1,234 or 1.234, whose mark may group thousands.
	eitherWay = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	// The ways to spell a number, by its decimal mark.
	withPoint = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([, ']\d{3})+)(\.\d*)?([eE][-+]?\d+)?$`)
	withComma = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d*)?([eE][-+]?\d+)?$`)

	ordinary     = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ", "\u2019", "'")
	pointToPlain = strings.NewReplacer(",", "", " ", "", "'", "")
	commaToPlain = strings.NewReplacer(",", ".", ".", "", " ", "", "'", "")
)

// decimalMark returns the mark that the rows' numbers show beyond doubt, or zero.
func decimalMark(rows [][]string) byte {
	for _, cells := range rows {
		for _, cell := range cells {
			if len(cell) < 3 || !strings.ContainsAny(cell, ".,") || eitherWay.MatchString(cell) {
				continue
			}
			switch point, comma := withPoint.MatchString(cell), withComma.MatchString(cell); {
			case point && !comma:
				return '.'
			case comma && !point:
				return ','
			}
		}
	}
	return 0
}

// IsMissing reports whether a cell is blank, or R's, pandas' or Excel's word for that.
func IsMissing(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null":
		return true
	}
	return false
}

// IsTotal reports whether a name is that of the sums which people add to a spreadsheet.
func IsTotal(name string) bool {
	switch strings.ToLower(strings.TrimSuffix(name, ":")) {
	case "total", "totals", "grand total":
		return true
	}
	return false
}

// Number returns the number in a cell, with a decimal point or comma, or NaN if it is missing.
func (r *Reader) Number(row Row, column int) (float64, error) {
	return r.number(row.Cell(column), row.Line, column)
}

func (r *Reader) number(cell string, line, column int) (float64, error) {
	if whole, ok := digits(cell); ok {
		return whole, nil
	}
	if IsMissing(cell) {
		return math.NaN(), nil
	}
	// Semicolons suggest a locale in which the point groups thousands, and other separators one in which the comma does.
	grouping := byte(',')
	if r.separator == ';' {
		grouping = '.'
	}
	if r.decimal == 0 && strings.IndexByte(cell, grouping) >= 0 && eitherWay.MatchString(cell) {
		return 0, r.File.Problem(line, r.describe(cell, column)+" may have a decimal mark or a thousands separator", "write numbers without thousands separators, and save the table with commas and decimal points")
	}
	// ParseFloat also takes Go's 1_000 and 0x1p4, which in a table are names.
	if r.decimal != ',' && strings.IndexByte(cell, '_') < 0 && strings.IndexByte(cell, 'x') < 0 {
		if value, err := strconv.ParseFloat(cell, 64); err == nil {
			return value, nil
		}
	}
	text := ordinary.Replace(cell)
	point, comma := withPoint.MatchString(text), withComma.MatchString(text)
	if comma && (!point || r.decimal == ',' || r.decimal == 0 && strings.Contains(text, ",")) {
		text = commaToPlain.Replace(text)
	} else {
		text = pointToPlain.Replace(text)
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !point && !comma {
		return 0, r.File.Problem(line, r.describe(cell, column)+" is not a number", "correct it")
	}
	return value, nil
}

func (r *Reader) describe(cell string, column int) string {
	if column < len(r.Header) && r.Header[column] != "" {
		return fmt.Sprintf("%.40q in column %.40q", cell, r.Header[column])
	}
	return fmt.Sprintf("%.40q in column %d", cell, column+1)
}

// digits is the short way for the commonest cells.
func digits(cell string) (float64, bool) {
	whole := 0
	for i := range len(cell) {
		if cell[i]-'0' > 9 {
			return 0, false
		}
		whole = whole*10 + int(cell[i]-'0')
	}
	return float64(whole), cell != "" && len(cell) <= 15
}
