package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"microtome/dataset"
	"microtome/formats/visium"
	"microtome/internal/testenv"
	"microtome/models/paste"
	"microtome/models/random"
	"microtome/models/simulate"
)

// newStack is a bench with three serial sections, the last of them face down.
func newStack(t *testing.T) *bench {
	b := &bench{T: t, dir: t.TempDir()}
	b.expect(0, "simulate", "--samples", "3", "--cells", "300", "--stack", "block", "--out", "in")
	return b
}

// untrained is a run of the baseline alone.
func untrained(settings ...string) []string {
	return brief(append([]string{"method=pca", "views=none", "domains=6"}, settings...)...)
}

func (b *bench) numbers(file, name string) (values []float64) {
	for _, text := range b.column(file, name) {
		values = append(values, testenv.Must(strconv.ParseFloat(text, 64)))
	}
	return values
}

func (b *bench) writeSection(name string, sample *dataset.Sample) {
	if err := visium.Write(b.path("in/"+name), sample); err != nil {
		b.Fatal(err)
	}
}

func TestAStackIsAlignedAndGetsCommonDomains(t *testing.T) {
	b := newStack(t)
	// Only the order says what lies on what.
	lines := strings.Split(b.read("in/samples.csv"), "\n")
	b.write("in/samples.csv", strings.Join([]string{lines[0], lines[3], lines[1], lines[2]}, "\n"))
	b.expect(0, brief("method=stforte,pca", "stforte.epochs=30", "views=none")...)
	const pairs, domains = "out/stacks/block/pairs.csv", "out/stacks/block/domains.csv"
	got := [][]string{b.column(pairs, "first"), b.column(pairs, "mirrored"), b.column(pairs, "flag")}
	if diff := cmp.Diff([][]string{{"section1", "section2"}, {"False", "True"}, {"", ""}}, got); diff != "" {
		t.Error(diff)
	}
	if least, baseline := slices.Min(b.numbers(pairs, "accuracy")), slices.Max(b.numbers(pairs, "accuracy_by_position")); least < 0.8 || baseline > least-0.2 {
		t.Errorf("the accuracy is %v, and %v by position alone", least, baseline)
	}
	if ari := b.ari("out", "block", "stforte"); ari < 0.6 {
		t.Errorf("the joint ARI is %v", ari)
	}
	b.contains(b.read("out/metrics.csv"), "block,stforte,ilisi,", "block,pca,nmi,", "block,paste,accuracy,")

	var placed struct {
		Sections []struct{ Matrix paste.Transform }
	}
	if err := json.Unmarshal([]byte(b.read("out/stacks/block/transforms.json")), &placed); err != nil {
		t.Fatal(err)
	}
	const own = "out/samples/section3/domains.csv"
	moved := placed.Sections[2].Matrix.Apply([]dataset.Point{{X: b.numbers(own, "x")[0], Y: b.numbers(own, "y")[0]}})[0]
	if x, y := b.numbers(domains, "x")[600], b.numbers(domains, "y")[600]; math.Hypot(x-moved.X, y-moved.Y) > 1e-6 {
		t.Errorf("the transform takes a spot to %v, and domains.csv has it at %v, %v", moved, x, y)
	}

	b.expect(0, brief("method=stforte,pca", "stforte.epochs=30", "views=none", "cluster.method=mixture")...)
	if computed := b.computed("out"); strings.Contains(computed, "align") || strings.Contains(computed, "train") {
		t.Errorf("another way to cluster computed %s", computed)
	}
}

func TestEveryStackSettingTakesEffect(t *testing.T) {
	b := newStack(t)
	b.write("in/samples.csv", "sample,path,stack\na,section1,block\nb,section2,block\n")
	seen := map[string]string{}
	for _, settings := range []string{
		"", "align.method=paste2", "align.cost=pca", "align.image=true", "align.alpha=0.5", "align.overlap=0.7",
		"align.estimate=scan align.method=paste2 align.cost=pca", "align.start=mounted", "align.transform=procrustes",
	} {
		b.expect(0, untrained(strings.Fields(settings)...)...)
		result := b.column("out/stacks/block/pairs.csv", "objective")[0] + b.read("out/stacks/block/transforms.json")
		if earlier, repeated := seen[result]; repeated {
			t.Errorf("%q aligns as %q does", settings, earlier)
		}
		seen[result] = settings
	}
	for _, setting := range []string{"joint.graph=layered", "joint.graph=flat", "joint.graph=separate", "joint.correct=false"} {
		b.expect(0, brief("views=none", "domains=2", "cluster.method=mixture", setting)...)
		result := b.read("out/stacks/block/block.h5ad")
		if earlier, repeated := seen[result]; repeated {
			t.Errorf("%q trains as %q does", setting, earlier)
		}
		seen[result] = setting
	}
}

func TestAPairThatDoesNotFitIsFlagged(t *testing.T) {
	b := newStack(t)
	stranger := testenv.Must(simulate.Visium(simulate.Options{Spots: 300, Seed: 1}, 0))
	stranger.Matrix = stranger.Matrix.SelectRows(random.Stream(1).Rand().Perm(300))
	b.writeSection("stranger", stranger)
	b.write("in/samples.csv", "sample,path,stack\na,section1,block\nb,section2,block\nc,stranger,block\n")
	_, stderr := b.expect(0, untrained()...)
	if flags := b.column("out/stacks/block/pairs.csv", "flag"); flags[0] != "" || flags[1] == "" {
		t.Errorf("the flags are %q", flags)
	}
	b.contains(stderr, "warning: block: b and c do not fit")
}

func TestGroupsThatCannotBeAreRefusedBeforeAnyWork(t *testing.T) {
	b := newStack(t)
	renamed := testenv.Must(simulate.Visium(simulate.Options{Spots: 100, Seed: 1}, 0))
	for gene := range len(renamed.Genes) - 5 {
		renamed.Genes[gene] = fmt.Sprint("ENSG", gene)
	}
	b.writeSection("renamed", renamed)
	array := "spot\t" + strings.Join(testenv.Must(simulate.Visium(simulate.Options{Spots: 50}, 0)).Genes, "\t") + "\n"
	for spot := range 36 {
		array += fmt.Sprintf("%dx%d%s\n", 1+spot/6, 1+spot%6, strings.Repeat(fmt.Sprint("\t", 1+spot%3), 1000))
	}
	b.write("in/array.tsv", array)
	for rows, want := range map[string]string{
		"a,section1,s,1,,\nb,renamed,s,2,,":    "b has 5 in common with a",
		"a,section1,,,j,\nb,renamed,,,j,":      "too few shared genes",
		"a,section1,s,1,,\nb,section2,s,1,,":   "same order",
		"a,section1,s,1,,\nb,array.tsv,s,2,,":  "mixes platforms: a is visium, and b is st",
		"a,section1,s,1,,p\nb,section2,s,2,,q": "different donors are never aligned",
		"a,section1,s,1,s,\nb,section2,s,2,s,": "both a stack and a joint group",
	} {
		b.write("in/samples.csv", "sample,path,stack,order,joint,donor\n"+rows+"\n")
		stdout, stderr := b.expect(2, "check", "in/samples.csv")
		b.contains(stdout+stderr, want)
		_, stderr = b.expect(2, untrained()...)
		if b.contains(stderr, want); strings.Contains(stderr, "features") {
			t.Errorf("work began:\n%s", stderr)
		}
	}
}

func TestABadSectionFailsItsStackAlone(t *testing.T) {
	b := newStack(t)
	b.write("in/samples.csv", "sample,path,stack\na,section1,block\nb,section2,block\nc,section3,block\n")
	if err := os.RemoveAll(b.path("in/section3/spatial")); err != nil {
		t.Fatal(err)
	}
	_, stderr := b.expect(1, untrained()...)
	b.contains(stderr, "block: it cannot do without c")
	b.contains(b.read("out/samples/a/domains.csv"), "barcode")
}

func TestScanpyOpensAPaddedStack(t *testing.T) {
	python, b := testenv.Python(t), newStack(t)
	b.expect(0, brief("stforte.padding=true", "impute.variable_genes=2", "views=none")...)
	if output, err := exec.Command(python, "-B", "testdata/open_stack.py", b.path("out")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestRealPairMatchesPOT(t *testing.T) {
	b := &bench{T: t, dir: t.TempDir()}
	b.write("pair.csv", fmt.Sprintf("sample,path,stack\na,%s,C\nb,%s,C\n", testenv.Data(t, "her2st", "C2.h5ad"), testenv.Data(t, "her2st", "C3.h5ad")))
	b.expect(0, "run", "pair.csv", "--method", "pca", "--domains", "3", "--out", "out")
	const byPOT = 1.524554 // loadtest/peers/paste_pot.py
	if objective := b.numbers("out/stacks/C/pairs.csv", "objective")[0]; math.Abs(objective/byPOT-1) > 0.005 {
		t.Errorf("the objective is %v, and POT's %v", objective, byPOT)
	}
}
