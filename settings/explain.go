package settings

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Explain returns a config file that holds these settings, each explained.
func (s Settings) Explain() string {
	var entries []string
	for _, setting := range s.registry() {
		entries = append(entries, fmt.Sprintf("# %s\n# Takes %s.\n%s: %s\n", setting.help, setting.value.accepts(), setting.name, inline(setting.value.get())))
	}
	return strings.Join(entries, "\n")
}

// inline returns a number, text or list as YAML, a list in brackets.
func inline(value any) string {
	var node yaml.Node
	_ = node.Encode(value) // which cannot fail for these types
	if node.Kind == yaml.SequenceNode {
		node.Style = yaml.FlowStyle
	}
	text, _ := yaml.Marshal(&node)
	return strings.TrimSuffix(string(text), "\n")
}
