package dataset

// Column is one named value per spot, or per gene. Exactly one of Text and
// Numbers is set; a missing value is "" or NaN.
type Column struct {
	Name    string
	Text    []string
	Numbers []float64
}
