package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"microtome/cohort"
	"microtome/dataset"
	"microtome/objectstore"
	"microtome/plan"
	"microtome/results"
	"microtome/tasks"
)

type runFlags struct {
	settingFlags
	out, store string
	force      []string
	dry        bool
}

func newRun() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use: "run INPUT... --out DIR", Short: "Analyse a cohort; run it again to resume", Args: needInput,
		Long: `Analyse the samples in a sheet, or at the given paths, and write the results to DIR.
Work that the store already holds is not done again, so the same command resumes.`,
		Example: "  microtome run samples.csv --out out\n  microtome run visium/A1 visium/B1 --domains 7 --method stforte,pca --out out",
		RunE: func(command *cobra.Command, inputs []string) error {
			if flags.out == "" {
				return errors.New("say where the results go, with --out DIR")
			}
			return flags.run(command.Context(), inputs)
		},
	}
	flags.addTo(command)
	command.Flags().StringVar(&flags.out, "out", "", "write the results to `DIR`")
	command.Flags().StringVar(&flags.store, "store", "", "keep finished work in `DIR`, which runs may share (default OUT/store)")
	command.Flags().StringSliceVar(&flags.force, "force", nil, "compute every task of a `KIND` again, such as train; --dry-run lists a run's kinds")
	command.Flags().BoolVar(&flags.dry, "dry-run", false, "check the samples and count the tasks, but write nothing")
	return command
}

func needInput(_ *cobra.Command, inputs []string) error {
	if len(inputs) == 0 {
		return errors.New("name a sample sheet, or the paths of samples")
	}
	return nil
}

func (f *runFlags) run(ctx context.Context, inputs []string) error {
	base, settingsErr := f.resolve()
	rows, sheetErr := cohort.Rows(inputs)
	request, requestErr := cohort.Request(rows, base)
	if err := errors.Join(settingsErr, f.validate(), sheetErr, requestErr); err != nil {
		return err
	}
	request.Force = f.force
	if f.store == "" {
		f.store = filepath.Join(f.out, "store")
	}
	if f.dry {
		return dryRun(ctx, request, objectstore.Directory(f.store))
	}
	folder, err := results.Open(f.out)
	if err != nil {
		return err
	}
	defer folder.Close()
	store, err := objectstore.PrepareDirectory(f.store)
	if err != nil {
		return err
	}
	run := localRun{request: request, base: base, store: store, folder: folder, started: time.Now()}
	summary, err := run.complete(ctx)
	if err != nil {
		return err
	}
	printResults(os.Stdout, summary, f.out, time.Since(run.started))
	if failed := withProblems(summary.Outcomes); len(failed) > 0 {
		return failure{fmt.Errorf("%d of %s failed: %s", len(failed), count(len(summary.Outcomes), "sample"), dataset.Listed(failed, 10))}
	}
	return nil
}

func (f *runFlags) validate() error {
	var problems []error
	for _, kind := range f.force {
		if !slices.Contains(tasks.Names(), kind) {
			problems = append(problems, &dataset.Problem{Cause: fmt.Sprintf("--force: no kind of task is called %q", kind), Remedy: dataset.Suggest(kind, tasks.Names())})
		}
	}
	if strings.Contains(f.store, "://") {
		problems = append(problems, &dataset.Problem{Cause: "--store " + f.store + " is not a folder", Remedy: "give a path on this machine"})
	}
	return errors.Join(problems...)
}

func withProblems(outcomes []plan.Outcome) (samples []string) {
	for _, outcome := range outcomes {
		if len(outcome.Problems) > 0 {
			samples = append(samples, outcome.Sample)
		}
	}
	return samples
}
