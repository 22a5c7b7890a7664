package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"microtome/dataset"
	"microtome/settings"
)

// settingFlags are the ways to give settings on the command line.
type settingFlags struct {
	config string
	// assignments are NAME=VALUE, in the order typed, from --set and its short forms.
	assignments []string
}

func (f *settingFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	for name, usage := range map[string]string{
		"method":  "`METHODS` to run, separated by commas: " + strings.Join(settings.Methods(), ", "),
		"domains": "find `K` domains, where the sheet gives no number (default: chosen from the data)",
		"seed":    "start random choices from `N` (default 1)",
	} {
		flags.Func(name, usage, func(value string) error { return f.assign(name + "=" + value) })
	}
	flags.Func("set", "change a setting, as `KEY=VALUE`; may be repeated (see microtome config)", f.assign)
	flags.StringVar(&f.config, "config", "", "read settings from a YAML `FILE`")
}

func (f *settingFlags) assign(assignment string) error {
	if !strings.Contains(assignment, "=") {
		return errors.New("write KEY=VALUE")
	}
	f.assignments = append(f.assignments, assignment)
	return nil
}

// resolve applies the config file to the defaults, and then the flags.
func (f *settingFlags) resolve() (settings.Settings, error) {
	resolved := settings.Defaults()
	var problems []error
	if f.config != "" {
		file, err := os.Open(f.config)
		if err == nil {
			defer file.Close()
			err = resolved.ReadConfig(f.config, file)
		}
		problems = append(problems, err)
	}
	for _, assignment := range f.assignments {
		name, value, _ := strings.Cut(assignment, "=")
		if problem := resolved.Set(name, value); problem != nil {
			problems = append(problems, problem)
		}
	}
	return resolved, errors.Join(problems...)
}

func newConfig() *cobra.Command {
	var given settingFlags
	command := &cobra.Command{
		Use: "config", Short: "Print every setting, explained, as a config file", Args: cobra.NoArgs,
		Example: "  microtome config --set stforte.cross=1 > tumours.yaml",
		RunE: func(*cobra.Command, []string) error {
			resolved, err := given.resolve()
			if err == nil {
				fmt.Print(resolved.Explain())
			}
			return err
		},
	}
	given.addTo(command)
	return command
}

func suggestFlag(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return &dataset.Problem{Cause: err.Error(), Remedy: dataset.Suggest("--"+unknown.GetSpecifiedName(), names)}
}
