package settings

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite docs/settings.md")

func TestSet(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       any
	}{
		{"domains", " 7 ", 7}, {"domains", "7.0", 7}, {"domains", "Auto", "auto"},
		{"qc.max_mito", "0,25", 0.25}, {"qc.max_mito", "0.250", 0.25}, {"qc.min_counts", "0", 0.0},
		{"stforte.recipe", "Paper", "paper"}, {"input.frame", "0,5", "0.5"}, {"input.frame", "HiRes", "hires"},
		{"method", "PCA, stforte,pca", []string{"pca", "stforte"}}, {"method", "[pca]", []string{"pca"}},
		{"labels.ignore", "undetermined, not sure", []string{"undetermined", "not sure"}},
	} {
		s := Defaults()
		if problem := s.Set(strings.ToUpper(c.name), c.text); problem != nil {
			t.Errorf("%s=%s: %v", c.name, c.text, problem)
		} else if diff := cmp.Diff(c.want, s.Values()[c.name]); diff != "" {
			t.Errorf("%s=%s: %s", c.name, c.text, diff)
		}
	}
}

func TestSetRefusesAndAdvises(t *testing.T) {
	for _, c := range [][3]string{
		{"stforte.epoch", "5", `did you mean "stforte.epochs"`}, {"epochs", "5", `did you mean "stforte.epochs"`},
		{"stforte.recipe", "papre", `did you mean "paper"`}, {"method", "pca,stfort", `did you mean "stforte"`},
		{"stforte.epochs", "1,000", "thousands"}, {"stforte.epochs", "1.000", "thousands"},
		{"domains", "2.5", "whole number"}, {"domains", "-1", "from 2 to 200"}, {"seed", "auto", "whole number"},
		{"qc.max_mito", "20", "from 0 to 1"}, {"stforte.cross", "NaN", "a number"}, {"method", "", "any of"},
		{"input.frame", "0", "positive number"},
	} {
		s := Defaults()
		if problem := s.Set(c[0], c[1]); problem == nil || !strings.Contains(problem.Error(), c[2]) {
			t.Errorf("%s=%s: got %v, want %s", c[0], c[1], problem, c[2])
		}
		if diff := cmp.Diff(Defaults(), s); diff != "" {
			t.Errorf("%s=%s changed a setting: %s", c[0], c[1], diff)
		}
	}
}

func TestConfigForms(t *testing.T) {
	want := Defaults()
	want.STForte.Epochs, want.Methods, want.Labels.Ignore = 5, []string{"pca"}, []string{"a, b"}
	for _, config := range []string{
		"stforte.epochs: 5\nmethod: pca\nlabels.ignore: ['a, b']",
		"\uFEFFSTForte:\r\n  epochs: '5'\r\nmethod: [pca]\r\nlabels:\r\n  ignore:\r\n  - a, b\r\n",
		want.Explain(),
	} {
		got := Defaults()
		if err := got.ReadConfig("c.yaml", strings.NewReader(config)); err != nil {
			t.Error(err)
		} else if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q: %s", config, diff)
		}
	}
}

func TestConfigReportsEveryProblem(t *testing.T) {
	s := Defaults()
	err := s.ReadConfig("c.yaml", strings.NewReader("sed: 1\ndomains: [6, 7]\nqc:\n  max_mito: 5\nstforte.cross: 1\nstforte: {cross: 2}"))
	for _, want := range []string{"line 1: there is no", "line 2: domains takes one", "line 4: qc.max_mito cannot", "line 6: stforte.cross was already"} {
		if !strings.Contains(fmt.Sprint(err), "c.yaml, "+want) {
			t.Errorf("%q is not in: %v", want, err)
		}
	}
}

// Whatever a config file gives must print as one that gives the same.
func FuzzConfig(f *testing.F) {
	f.Add("stforte: {epochs: 5, cross: 0.5}\nlabels.ignore: [a, b]\ninput.genome: x")
	f.Add("stforte.cross: 1.2340")
	f.Fuzz(func(t *testing.T, config string) {
		first, second := Defaults(), Defaults()
		if first.ReadConfig("", strings.NewReader(config)) != nil {
			return
		}
		if err := second.ReadConfig("", strings.NewReader(first.Explain())); err != nil || !cmp.Equal(first, second) {
			t.Fatal(err, cmp.Diff(first, second))
		}
	})
}

const preface = `# Settings

<!-- Written by "go test ./settings -update" from settings/settings.go. -->

A setting has one name wherever it is given. Later places override earlier ones:

1. a YAML file, ~--config FILE~, with dotted or nested names;
2. ~--set KEY=VALUE~, or its short forms ~--method~, ~--domains~ and ~--seed~;
3. a column of the sample sheet, for the rows where it is not blank.

~microtome config~ prints the table below as a config file. A misspelt name or an invalid value stops a run before any
work, with exit status 2.

| setting | default | takes | meaning |
|---|---|---|---|
`

func TestDocsAreCurrent(t *testing.T) {
	const path = "../docs/settings.md"
	want := strings.ReplaceAll(preface, "~", "`")
	for _, setting := range new(Settings).registry() {
		want += fmt.Sprintf("| `%s` | %s | %s | %s |\n", setting.name, setting.standard, setting.value.accepts(), setting.help)
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if diff := cmp.Diff(want, strings.ReplaceAll(string(got), "\r", "")); err != nil || diff != "" {
		t.Fatalf("run `go test ./settings -update`: %v\n%s", err, diff)
	}
}
