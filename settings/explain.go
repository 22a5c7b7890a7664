package settings

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Explain returns a config file that holds these settings, each explained.
func (s Settings) Explain() string {
	var entries []string
	for _, setting := range s.registry() {
		value, _ := json.Marshal(setting.value.get()) // finite numbers and text; JSON is YAML
		entries = append(entries, fmt.Sprintf("# %s\n# Takes %s.\n%s: %s\n", setting.help, setting.value.accepts(), setting.name, value))
	}
	return strings.Join(entries, "\n")
}
