package tasks

import (
	"encoding/json"

	"microtome/dataset"
	"microtome/models/paste"
)

// StackArgs are a stack's sections in order, and the transform of each but the first onto the one before.
type StackArgs struct {
	Names     []string
	Positions []Artifact[[]dataset.Point]
	Pairs     []paste.Transform
}

// StackResult has each section's positions in the first one's frame, and transforms.json.
type StackResult struct {
	Aligned []Artifact[[]dataset.Point]
	File    Export
}

// Stack chains the transforms.
var Stack = define(Kind[StackArgs, StackResult]{
	Name: "stack", Version: 1,
	Seconds: func(args StackArgs) float64 { return 0.01 * float64(len(args.Names)) },
	Run: func(args StackArgs, _ Progress) (result StackResult, err error) {
		type placed struct {
			Sample   string          `json:"sample"`
			Matrix   paste.Transform `json:"matrix"`
			Degrees  float64         `json:"degrees"`
			Mirrored bool            `json:"mirrored"`
			Scale    float64         `json:"scale"`
		}
		var sections []placed
		t := paste.Identity()
		for k, name := range args.Names {
			if k > 0 {
				t = t.After(args.Pairs[k-1])
			}
			result.Aligned = append(result.Aligned, Keep(t.Apply(args.Positions[k].Get())))
			sections = append(sections, placed{name, t, t.Degrees(), t.Mirrored(), t.Scale()})
		}
		file, err := json.MarshalIndent(map[string]any{"reference": args.Names[0], "sections": sections}, "", "  ")
		result.File.data = append(file, '\n')
		return result, err
	},
})
