package formats

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"microtome/dataset"
)

// member is a recognised file.
type member struct {
	kind
	path       string
	tier, rank int
}

// group is the files of a folder that share a prefix.
type group struct {
	dir, prefix string
	members     []member
}

// entries lists a folder without hidden files, following links and dropping broken ones.
func entries(dir string) (files, folders []string) {
	listed, _ := os.ReadDir(dir) // a folder that cannot be read holds no samples
	for _, entry := range listed {
		isDir := entry.IsDir()
		if entry.Type()&(os.ModeSymlink|os.ModeIrregular) != 0 {
			info, err := os.Stat(filepath.Join(dir, entry.Name()))
			if err != nil {
				continue
			}
			isDir = info.IsDir()
		}
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case isDir:
			folders = append(folders, entry.Name())
		default:
			files = append(files, entry.Name())
		}
	}
	return files, folders
}

// groupsIn sorts the files of dir, and of vendors' folders within it, by prefix.
func groupsIn(dir string) []*group {
	byPrefix := map[string]*group{}
	var gather func(folder, outer string, raw bool, depth int)
	gather = func(folder, outer string, raw bool, depth int) {
		files, folders := entries(folder)
		for _, name := range files {
			rank, prefix := classify(name)
			if rank < 0 || depth > 0 && kinds[rank].weak {
				continue
			}
			file := member{kinds[rank], filepath.Join(folder, name), filteredTier, rank}
			isMatrixMarket := file.role == RoleBarcodes || file.role == RoleFeatures || strings.Contains(name, ".mtx")
			if isMatrixMarket && (raw || strings.Contains(name, "raw") && rawName.MatchString(name)) {
				file = file.unfiltered()
			}
			if prefix = joinNames(outer, prefix); file.standsAlone() {
				prefix = name
			}
			if byPrefix[prefix] == nil {
				byPrefix[prefix] = &group{dir: dir, prefix: prefix}
			}
			byPrefix[prefix].members = append(byPrefix[prefix].members, file)
		}
		for _, name := range folders {
			if parts := partFolder.FindStringSubmatch(name); parts != nil && depth == 0 {
				gather(filepath.Join(folder, name), parts[1], rawName.MatchString(name), 1)
			} else if depth == 1 && strings.HasSuffix(folder, "gene_bc_matrices") && len(folders) == 1 {
				gather(filepath.Join(folder, name), outer, raw, 2) // Cell Ranger 2 adds a folder for the genome
			}
		}
	}
	gather(dir, "", false, 0)
	groups := slices.SortedFunc(maps.Values(byPrefix), func(a, b *group) int { return cmp.Compare(a.prefix, b.prefix) })
	adoptUnprefixed(groups)
	return groups
}

// Files are ranked by their kind within these tiers.
const (
	filteredTier = iota
	rawTier
	adoptedTier
)

func (m member) unfiltered() member {
	if m.tier = rawTier; m.role == RoleMatrix {
		m.role = RoleRawMatrix
	}
	return m
}

// adoptUnprefixed serves 10x's downloads, where only the matrix has a prefix.
// Files without one can belong to it only if it is the folder's sole matrix.
func adoptUnprefixed(groups []*group) {
	owners := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool {
		matrix, ok := g.matrix()
		return !ok || matrix.weak || matrix.standsAlone()
	})
	if len(owners) == 1 && owners[0].prefix != "" && groups[0].prefix == "" {
		for _, file := range groups[0].members {
			file.tier = adoptedTier
			owners[0].members = append(owners[0].members, file)
		}
		groups[0].members = nil
	}
}

// best returns the preferred file that fits.
func (g *group) best(fits func(member) bool) (found member, ok bool) {
	for _, file := range g.members {
		if fits(file) && (!ok || cmp.Or(file.tier-found.tier, file.rank-found.rank) < 0) {
			found, ok = file, true
		}
	}
	return found, ok
}

// matrix prefers a filtered matrix to a raw one, and either to a weak one.
func (g *group) matrix() (member, bool) {
	for _, role := range []string{RoleH5AD, RoleMatrix, RoleRawMatrix} {
		if file, ok := g.best(func(m member) bool { return m.role == role && !m.weak }); ok {
			return file, true
		}
	}
	return g.best(func(m member) bool { return m.weak })
}

// source picks the files that go with a matrix, and tells the platform from them.
func (g *group) source(matrix member) Source {
	s := Source{Platform: matrix.platform, Files: map[string]string{matrix.role: matrix.path}}
	if matrix.standsAlone() {
		return s
	}
	take := func(role string, fits func(member) bool) (member, bool) {
		file, ok := g.best(func(m member) bool { return m.role == role && (fits == nil || fits(m)) })
		if ok {
			s.Files[role] = file.path
		}
		return file, ok
	}
	if strings.Contains(filepath.Base(matrix.path), ".mtx") {
		alike := func(m member) bool { return m.tier == matrix.tier || m.tier == adoptedTier }
		take(RoleBarcodes, alike)
		take(RoleFeatures, alike)
	}
	vendors := map[dataset.Platform][]dataset.Platform{
		"":            {dataset.Visium, dataset.VisiumHD, dataset.Xenium},
		dataset.Table: {dataset.ST, dataset.MERSCOPE},
	}[matrix.platform]
	if positions, ok := take(RolePositions, func(m member) bool { return m.platform == matrix.platform || slices.Contains(vendors, m.platform) }); ok {
		s.Platform = positions.platform
	} else if _, ok := take(RoleCoordinates, nil); ok && s.Platform != dataset.CosMx {
		s.Platform = cmp.Or(s.Platform, dataset.Table)
	}
	switch s.Platform = cmp.Or(s.Platform, dataset.Visium); s.Platform {
	case dataset.CosMx:
		// A user's own name for the metadata, such as metadata.csv, still means the vendor's file.
		if path, ok := s.Files[RoleCoordinates]; ok {
			s.Files[RolePositions] = path
			delete(s.Files, RoleCoordinates)
		}
		take(RoleFOVs, nil)
	case dataset.Visium, dataset.VisiumHD:
		take(RoleScaleFactors, nil)
		if _, ok := take(RoleHiRes, nil); !ok {
			take(RoleLowRes, nil)
		}
	}
	return s
}
