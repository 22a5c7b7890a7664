package formats

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"microtome/dataset"
)

// kind is a sort of file, known by its name.
type kind struct {
	pattern *regexp.Regexp
	role    string
	// platform is empty where the name does not tell.
	platform dataset.Platform
	// weak kinds are no sample by themselves, since other files have such names too.
	weak bool
}

const (
	text = `csv|tsv|txt`
	// stage is how 10x names a matrix's folder, which GEO's flat names often keep.
	stage = `(?:(?:filtered|raw)_)?(?:(?:feature_bc|gene_bc|cell_feature)_matri(?:x|ces)_)?`
)

// named matches a vendor's name for a file, with what users put before and after it.
func named(word, extensions, role string, platform dataset.Platform) kind {
	word = strings.ReplaceAll(word, "_", `[_. -]`)
	return kind{pattern: regexp.MustCompile(`(?i)^(?:(.*?)[_. -]+)??(?:` + word + `)(?:[_. -](.*?))??\.(?:` + extensions + `)(?:\.gz)?$`), role: role, platform: platform}
}

// ending matches any name with one of the extensions.
func ending(extensions, role string, platform dataset.Platform) kind {
	return kind{pattern: regexp.MustCompile(`(?i)^(.+?)()\.(?:` + extensions + `)(?:\.gz)?$`), role: role, platform: platform}
}

func weak(k kind) kind {
	k.weak = true
	return k
}

// kinds are tried in order, and for one role the earlier is preferred.
var kinds = []kind{
	ending(`h5ad`, RoleH5AD, dataset.H5AD),
	ending(`gem(?:\.txt|\.tsv)?`, RoleMatrix, dataset.StereoSeq),

	named(`filtered_(?:feature_bc_matrix|gene_bc_matrices(?:_h5)?)`, `h5`, RoleMatrix, ""),
	named(`cell_feature_matrix`, `h5`, RoleMatrix, dataset.Xenium),
	named(`raw_(?:feature_bc_matrix|gene_bc_matrices(?:_h5)?)`, `h5`, RoleRawMatrix, ""),
	named(stage+`matrix`, `mtx`, RoleMatrix, ""),
	named(`raw_probe_bc_matrix`, `h5`, RoleRawMatrix, ""),
	named(stage+`barcodes`, text, RoleBarcodes, ""),
	named(stage+`(?:features|genes)`, text, RoleFeatures, ""),

	named(`(?:spatial_)?tissue_positions`, `parquet`, RolePositions, dataset.VisiumHD),
	named(`(?:spatial_)?tissue_positions?(?:_list)?`, text, RolePositions, dataset.Visium),
	named(`(?:spatial_)?scalefactors(?:_json)?`, `json`, RoleScaleFactors, ""),
	named(`(?:spatial_)?tissue_hires_image`, `png|jpe?g`, RoleHiRes, ""),
	named(`(?:spatial_)?tissue_lowres_image`, `png|jpe?g`, RoleLowRes, ""),

	named(`exprMat(?:_file)?`, text, RoleMatrix, dataset.CosMx),
	named(`metadata_file`, text, RolePositions, dataset.CosMx),
	named(`fov_positions(?:_file)?`, text, RoleFOVs, dataset.CosMx),
	named(`cell_by_gene`, text, RoleMatrix, dataset.MERSCOPE),
	named(`cell_metadata`, text, RolePositions, dataset.MERSCOPE),
	named(`cells`, `parquet`, RolePositions, dataset.Xenium),
	named(`stdata`, text, RoleMatrix, dataset.ST),
	named(`(?:spot_data_)?selection|spot_data`, text, RolePositions, dataset.ST),

	named(`(?:spatial_|cell_|spot_)?(?:coordinates|coords|positions|locations)|BeadLocationsForR`, text+`|parquet`, RoleCoordinates, ""),
	weak(named(`(?:raw_)?(?:counts?|expression)(?:_matrix)?|matrix|MappedDGEForR`, text, RoleMatrix, dataset.Table)),
	named(`cells`, text, RolePositions, dataset.Xenium),
	named(`spatial|metadata`, text, RoleCoordinates, ""),
	ending(`mtx`, RoleMatrix, ""),
	weak(named(`(?:filtered_)?(?:feature_bc_)?matrix|counts`, `h5`, RoleMatrix, "")),
	weak(ending(`h5`, RoleMatrix, "")),
	weak(ending(text, RoleMatrix, dataset.Table)),
}

var (
	// partFolder holds some of a sample's files.
	partFolder = regexp.MustCompile(`(?i)^(?:(.*?)[_. -]+)??(spatial|cell_feature_matrix|(?:filtered|raw)_(?:feature_bc_matrix|gene_bc_matrices))$`)
	// binFolder is one bin size of Visium HD.
	binFolder = regexp.MustCompile(`^square_(\d+)um$`)
	// vendorFolder says nothing of the sample's name.
	vendorFolder = regexp.MustCompile(`^(outs|binned_outputs|square_\d+um|feature_expression)$`)
	rawName      = regexp.MustCompile(`(?i)(^|[_. -])raw[_. -]`)
)

func (k kind) standsAlone() bool { return k.role == RoleH5AD || k.platform == dataset.StereoSeq }

type classification struct {
	rank   int
	prefix string
}

// classified remembers names, since each sample of a GEO folder looks through all of them.
var classified sync.Map

// classify returns a file's place in kinds, or -1, and the rest of its name,
// which tells whose file it is.
func classify(name string) (rank int, prefix string) {
	known, ok := classified.Load(name)
	if !ok {
		known = classification{rank: -1}
		for rank, k := range kinds {
			if parts := k.pattern.FindStringSubmatch(name); parts != nil {
				known = classification{rank, joinNames(parts[1], parts[2])}
				break
			}
		}
		classified.Store(name, known)
	}
	return known.(classification).rank, known.(classification).prefix
}

func joinNames(first, second string) string {
	if first == "" || second == "" || first == second {
		return first + strings.TrimPrefix(second, first)
	}
	return first + "_" + second
}

// folderName is the name of the nearest folder that a user, not a vendor, chose.
func folderName(dir string) string {
	if whole, err := filepath.Abs(dir); err == nil {
		dir = whole
	}
	for vendorFolder.MatchString(filepath.Base(dir)) || partFolder.MatchString(filepath.Base(dir)) && home(dir) != dir {
		dir = filepath.Dir(dir)
	}
	return filepath.Base(dir)
}

// home is the folder whose groups hold the files of dir: dir itself, unless it is part of a vendor's folder.
func home(dir string) string {
	parent := filepath.Join(dir, "..")
	if strings.HasSuffix(parent, "gene_bc_matrices") {
		return filepath.Join(parent, "..")
	}
	if whole, err := filepath.Abs(dir); err == nil && partFolder.MatchString(filepath.Base(whole)) {
		return parent
	}
	return dir
}
