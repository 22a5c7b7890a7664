package dataset

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that word is most likely a misspelling of,
// or "" if none is close. Letter case is ignored.
func Nearest(word string, known []string) string {
	const longest = 100 // the distance takes quadratic time
	if len(word) > longest {
		return ""
	}
	nearest, least := "", max(2, len(word)/3)+1
	for _, name := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(name))
		if distance < least && distance < len(name) {
			nearest, least = name, distance
		}
	}
	return nearest
}

// Suggest words the remedy for an unknown name: the nearest known name, or
// else the choices.
func Suggest(word string, known []string) string {
	if nearest := Nearest(word, known); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if len(known) == 0 {
		return "there is none to choose from"
	}
	return "choose from " + Listed(known, 20)
}

// Listed joins at most the first few names for a message, and counts the rest.
func Listed(names []string, few int) string {
	if len(names) <= few {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}
