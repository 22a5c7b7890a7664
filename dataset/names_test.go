package dataset_test

import (
	"slices"
	"testing"

	"microtome/dataset"
)

func TestUniqueNamesSkipTakenSuffixes(t *testing.T) {
	got := dataset.UniqueNames([]string{"A", "A", "A-1", "B", "A"})
	if want := []string{"A", "A-2", "A-1", "B", "A-3"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestIsControlSparesGenes(t *testing.T) {
	for name, want := range map[string]bool{
		"NegPrb3": true, "Negative10": true, "SystemControl1": true, "Blank-12": true, "BLANK_0006": true, "NegControlProbe_00042": true,
		"NEGR1": false, "BLNK": false, "blanks": false, "BANK1": false,
	} {
		if dataset.IsControl(name) != want {
			t.Errorf("IsControl(%q) is not %v", name, want)
		}
	}
}
