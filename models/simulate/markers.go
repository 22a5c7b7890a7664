package simulate

import (
	"fmt"
	"strings"
)

func markerPrefix(layer int) string { return fmt.Sprintf("L%dMARK", layer+1) }

// Markers returns those of a simulated sample's genes that mark a layer, counted from zero.
func Markers(genes []string, layer int) (markers []string) {
	for _, gene := range genes {
		if strings.HasPrefix(gene, markerPrefix(layer)) {
			markers = append(markers, gene)
		}
	}
	return markers
}
