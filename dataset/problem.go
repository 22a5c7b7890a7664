package dataset

import (
	"fmt"
	"strings"
)

// Problem is a fault in the user's input, which trying again cannot mend.
// Several are reported at once with errors.Join.
type Problem struct {
	// File is the path as the user gave it; empty if no one file is at fault.
	File string `json:"file,omitempty"`
	// Line counts from one; zero if no one line is at fault.
	Line   int    `json:"line,omitempty"`
	Cause  string `json:"cause"`
	Remedy string `json:"remedy"`
}

func (p *Problem) Error() string {
	var text strings.Builder
	if p.File != "" {
		text.WriteString(p.File)
		if p.Line > 0 {
			fmt.Fprintf(&text, ", line %d", p.Line)
		}
		text.WriteString(": ")
	}
	text.WriteString(p.Cause)
	if p.Remedy != "" {
		text.WriteString("; " + p.Remedy)
	}
	return text.String()
}
