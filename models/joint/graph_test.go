package joint

import (
	"math"
	"slices"
	"testing"

	"microtome/dataset"
	"microtome/internal/testenv"
	"microtome/models/graph"
)

// grid is a square lattice of pitch 10, moved by shift.
func grid(side int, shift float64) (s Section) {
	for k := range side * side {
		s.Points = append(s.Points, dataset.Point{X: 10*float64(k%side) + shift, Y: 10*float64(k/side) + shift/3})
	}
	s.Graph = testenv.Must(graph.Lattice(s.Points))
	return s
}

// links counts the edges from each section to each.
func links(g *dataset.Sparse, sections []Section) (counts [3][3]int) {
	of := Sections([]int{len(sections[0].Points), len(sections[1].Points), len(sections[2].Points)})
	for i := range g.Rows {
		others, _ := g.Row(i)
		for _, j := range others {
			counts[of[i]][of[j]]++
		}
	}
	return counts
}

func TestGraphsLinkTheRightSections(t *testing.T) {
	sections := []Section{grid(5, 0), grid(6, 1), grid(5, 0)}
	if got, want := links(Separate(sections), sections), [3][3]int{{80, 0, 0}, {0, 120, 0}, {0, 0, 80}}; got != want {
		t.Errorf("separate: %v, want %v", got, want)
	}
	if got, want := links(Layered(sections), sections), [3][3]int{{80, 108, 0}, {108, 120, 108}, {0, 108, 80}}; got != want {
		t.Errorf("layered: %v, want %v", got, want)
	}
	if got := links(Flat(sections, true, 0), sections); got[0][0] != 80 || got[0][2] != 80+25 {
		t.Errorf("flat: %v, want equal sections linked within a pitch", got)
	}
	apart := Arrange([]Section{grid(5, 0), grid(6, 1), grid(20, 0)})
	if got := links(graph.Nearest(Points(apart), 24), apart); got[0][0] != 24*25 || got[1][1] != 24*36 || got[2][2] != 24*400 {
		t.Errorf("side by side: %v", got)
	}
	sections[1].Stacked = true
	if got := links(Layered(Arrange(sections)), sections); got[0][1] != 108 || got[1][2] != 0 {
		t.Errorf("the third section is not stacked, yet the links are %v", got)
	}
}

func TestPaddingLinksTheNearestInSpace(t *testing.T) {
	sections := []Section{grid(5, 0), grid(6, 1), grid(5, 3)}
	layered := Layered(sections)
	padded := Pad(sections, layered, 10)
	if want := layered.Rows + len(layered.Index)/2; len(padded.Points) != want || !slices.Contains(padded.Depth, 1.5) {
		t.Fatalf("%d nodes, want %d, some between sections", len(padded.Points), want)
	}
	for i, p := range padded.Points {
		var all []float64
		for j, q := range padded.Points {
			all = append(all, math.Hypot(math.Hypot(p.X-q.X, p.Y-q.Y), 10*(padded.Depth[i]-padded.Depth[j])))
		}
		slices.Sort(all)
		_, distances := padded.Graph.Row(i)
		if got := slices.Sorted(slices.Values(distances))[graph.PaddedNeighbours-1]; math.Abs(float64(got)-all[graph.PaddedNeighbours]) > 1e-4 {
			t.Fatalf("node %d reaches %v, want %v", i, got, all[graph.PaddedNeighbours])
		}
	}
}
