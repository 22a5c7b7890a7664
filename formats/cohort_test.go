package formats_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"microtome/formats"
)

func TestCohort(t *testing.T) {
	geo := flat.in("GSM1_a_").with(flat.in("GSM1_a_2_"), slide.in("GSM3_"), tree{"GSM4_b.h5ad.gz": "", "._GSM4_b.h5ad": "", "filelist.txt": "a\tb\n"})
	suffixed := tree{"matrix_s1.mtx": "", "barcodes_s1.tsv": "", "genes_s1.tsv": "", "tissue_positions_list_s1.csv": "", "matrix_s2.mtx": ""}
	for name, test := range map[string]struct {
		files        tree
		inputs, want string
	}{
		"a GEO folder":         {geo.in("geo/"), "geo", "GSM1_a=geo/GSM1_a:4 GSM1_a_2=geo/GSM1_a_2:4 GSM3_s=geo/GSM3_s:2 GSM4_b=geo/GSM4_b.h5ad.gz:1"},
		"prefixes and files":   {geo, "GSM1_a_ GSM3 GSM4_b.h5ad.gz GSM1_a_2_barcodes.tsv.gz", "GSM1_a=GSM1_a:4 GSM3_s=GSM3_s:2 GSM4_b=GSM4_b.h5ad.gz:1 GSM1_a_2=GSM1_a_2_barcodes.tsv.gz:4"},
		"a shell's wildcard":   {geo, "GSM1_a_barcodes.tsv.gz GSM1_a_matrix.mtx.gz GSM1_a", "GSM1_a=GSM1_a_barcodes.tsv.gz:4"},
		"h5 files renamed":     {tree{"a_matrix.h5": "", "a_tissue_positions.csv": "", "b_counts.h5": "", "b_tissue_positions.csv": ""}, ".", "a=a:2 b=b:2"},
		"ST among others":      {flat.in("GSM1_a_").with(tree{"GSM1_a_notes.csv": "", "GSM2_b.tsv": "\ta\tb\tc\td\te\tf\tg\th\ti\n1x2" + strings.Repeat("\t1", 9)}), ".", "GSM1_a=GSM1_a:4 GSM2_b=GSM2_b:1"},
		"names after the word": {suffixed, ".", "s1=s1:4 s2=s2:1"},
		"vendors' folders":     {outs.in("a/outs/").with(bins(8).in("hd/"), slide.in("lung/"), tree{"out/run.json": "", "out/samples/a/a.h5ad": "", "killed/.microtome/lock": "", "killed/a.h5ad": ""}), ".", "a=a:4 hd=hd:3 lung=lung:2"},
		"outs itself":          {outs.in("a/outs/"), "a/outs/", "a=a/outs:4"},
		"sections named alike": {outs.in("d1/s1/").with(outs.in("d1/s2/"), outs.in("d2/s1/"), outs.in("d2/s3/")), ".", "d1_s1=d1/s1:4 s2=d1/s2:4 d2_s1=d2/s1:4 s3=d2/s3:4"},
		"raw beside filtered":  {flat.in("s_raw_").with(flat.in("s_"), matrixMarket.in("t/raw_feature_bc_matrix/")), "s t", "s=s:4 t=t:3"},
		"a sheet and a path":   {outs.in("a/").with(slide.in("b/"), tree{"samples.csv": "Sample;Path\nfirst;a\n"}), "samples.csv b", "first=a:4 b=b:2"},
	} {
		t.Run(name, func(t *testing.T) {
			test.files.enter(t)
			rows, err := formats.Cohort(strings.Fields(test.inputs), nil)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, row := range rows {
				source, err := formats.Locate(row, formats.Options{})
				if err != nil {
					t.Error(err)
				}
				got = append(got, fmt.Sprintf("%s=%s:%d", row.Sample, filepath.ToSlash(row.Path), len(source.Files)))
			}
			if strings.Join(got, " ") != test.want {
				t.Errorf("got  %s\nwant %s", strings.Join(got, " "), test.want)
			}
		})
	}
}

func TestCohortReportsEveryInput(t *testing.T) {
	outs.in("x/a/").with(outs.in("y/A/"), tree{"sheet.csv": "sample,pth\na,b\n"}).enter(t)
	rows, err := formats.Cohort([]string{"x/a", "y/A", "gone", "sheet.csv", "sheet.xlsx"}, nil)
	for _, want := range []string{`would both be called "A"`, "gone: there is no such", `did you mean "path"?`, "a workbook cannot be read"} {
		if len(rows) != 2 || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %d rows and %v, want %q", len(rows), err, want)
		}
	}
}

func TestIncompleteDownloadIsReported(t *testing.T) {
	flat.in("GSM1_a_").with(tree{"GSM2_b_barcodes.tsv": "", "GSM2_b_tissue_positions.csv": ""}).enter(t)
	rows, err := formats.Cohort([]string{"."}, nil)
	if err != nil || len(rows) != 2 || rows[1].Sample != "GSM2_b" {
		t.Fatalf("got %v and %v", rows, err)
	}
	if _, err := formats.Locate(rows[1], formats.Options{}); err == nil || !strings.Contains(err.Error(), "lack a matrix") {
		t.Errorf("got %v", err)
	}
}

func TestSheetWithOtherHeadingsIsNotTakenForCounts(t *testing.T) {
	for content, want := range map[string]string{
		"name,folder\na,slides/a\n": `did you mean "path"`, "a,slides/a\nb,slides/b\n": `there is no column "sample"`, "": "the file has no rows",
	} {
		tree{"mine.csv": content}.enter(t)
		if rows, err := formats.Cohort([]string{"mine.csv"}, nil); len(rows) != 0 || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v and %v, want %q", content, rows, err, want)
		}
	}
}
