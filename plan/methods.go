package plan

import (
	"microtome/dataset"
	"microtome/models/random"
	"microtome/models/stforte"
	"microtome/settings"
	"microtome/tasks"
)

// methods take a section to an encoding of every spot. Their names are the
// values of the setting "method".
var methods = map[string]func(*walk, section) (tasks.Embedding, bool){
	"stforte": encodeSTForte,
	"pca":     encodePCA,
}

// encodeSTForte follows Pang et al., Briefings in Bioinformatics, bbaf174.
func encodeSTForte(w *walk, s section) (tasks.Embedding, bool) {
	reduction := tasks.FeaturesArgs{Measured: s.read.Measured, Observed: s.qc.Observed, Components: 300}
	if s.read.Kind == dataset.Features {
		reduction.Components = 0
	}
	neighbours := 10
	if s.read.Platform == dataset.StereoSeq {
		neighbours = 18
	}
	// The graph is so quick that, beside anything else, it would be queued last.
	graph, ok := need(w, tasks.Graph, tasks.GraphArgs{Positions: s.read.Positions, Neighbours: neighbours})
	if !ok {
		return tasks.Embedding{}, false
	}
	features, ok := need(w, tasks.Features, reduction)
	if !ok {
		return tasks.Embedding{}, false
	}
	trained, ok := need(w, tasks.Train, tasks.TrainArgs{
		Features: features.Features, Observed: s.qc.Observed, Graph: graph.Graph,
		Config: stforteConfig(s.Settings, graph.Lattice),
	})
	return tasks.Embedding{Name: "X_stforte", Encoding: tasks.Encoding{trained.Attr, trained.Topo}}, ok
}

func stforteConfig(given settings.Settings, lattice bool) stforte.Config {
	config := stforte.Paper()
	if !lattice {
		config.Epochs = 500 // the paper's number for single cells
	}
	config.Epochs = settings.Or(given.STForte.Epochs, config.Epochs)
	config.Cross = settings.Or(given.STForte.Cross, config.Cross)
	config.Seed = random.Stream(given.Seed)
	return config
}

func encodePCA(w *walk, s section) (tasks.Embedding, bool) {
	features, ok := need(w, tasks.Features, tasks.FeaturesArgs{
		Measured: s.read.Measured, Observed: s.qc.Observed,
		Log: true, Components: 20, UnitRows: s.read.Kind == dataset.Features,
	})
	if !ok {
		return tasks.Embedding{}, false
	}
	smoothed, ok := need(w, tasks.Smooth, tasks.SmoothArgs{
		Features: features.Features, Observed: s.qc.Observed, Positions: s.read.Positions, Neighbours: 18,
	})
	// Not X_pca, which scanpy would take for plain components and use unasked.
	return tasks.Embedding{Name: "X_pca_smoothed", Encoding: tasks.Encoding{smoothed.Encoding}}, ok
}
