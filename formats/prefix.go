package formats

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"microtome/dataset"
)

func prefixOf(path string) string { return strings.TrimRight(filepath.Base(path), "_.- *") }

// groupsByPrefix takes whole words only: GSM12 is no prefix of GSM123_s1.
func groupsByPrefix(path string) []*group {
	return slices.DeleteFunc(groupsIn(filepath.Dir(path)), func(g *group) bool {
		rest, ok := strings.CutPrefix(g.prefix, prefixOf(path))
		return !ok || rest != "" && !strings.ContainsAny(rest[:1], "_.- ")
	})
}

func findByPrefix(path string) []found {
	groups := groupsByPrefix(path)
	if len(groups) > 0 && groups[0].prefix == prefixOf(path) {
		if exact := samplesOf(groups[:1]); len(exact) > 0 {
			return exact
		}
	}
	return samplesOf(groups)
}

var accession = regexp.MustCompile(`^GSM\d+`)

// otherAccessions returns a sample for each GEO accession that has files and is not
// among samples, so that an incomplete download is reported and not passed over.
func otherAccessions(groups []*group, samples []found) (others []found) {
	seen := map[string]bool{"": true}
	for _, sample := range samples {
		seen[accession.FindString(sample.name)] = true
	}
	for _, complete := range []bool{true, false} {
		for _, g := range groups {
			if seen[accession.FindString(g.prefix)] {
				continue
			}
			sample := found{name: g.prefix, path: filepath.Join(g.dir, g.prefix)}
			if matrix, ok := g.matrix(); ok && complete {
				sample = g.found(matrix)
			}
			if !complete || sample.Platform == dataset.ST || sample.Platform == dataset.StereoSeq {
				others, seen[accession.FindString(g.prefix)] = append(others, sample), true
			}
		}
	}
	return others
}
