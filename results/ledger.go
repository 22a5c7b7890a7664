package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"microtome/dataset"
	"microtome/objectstore"
	"microtome/objectstore/durable"
	"microtome/plan"
)

// ledger gives, for each path below OUT, the hashes that microtome may have left
// there. A file with any other content is the user's, even at one of our paths:
// saving an h5ad in place from scanpy is common.
type ledger map[string][]string

func readLedger(path string) (ledger, error) {
	var written ledger
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil {
		err = json.Unmarshal(data, &written)
	}
	if err != nil {
		return nil, &dataset.Problem{File: path, Cause: "cannot read the list of earlier results: " + err.Error(), Remedy: "delete it and those results, or give another --out"}
	}
	return written, nil
}

// announce enters files in the ledger before they are written, beside what is
// still on disk, so that a run killed at any point leaves nothing unclaimed.
// It returns our files that are not among them.
func (f *Folder) announce(files []plan.File) (stale []string, err error) {
	next := ledger{}
	for _, file := range files {
		next[file.Path] = []string{file.SHA256}
	}
	for name := range f.ledger {
		present, err := f.claim(name)
		if err != nil || present == "" {
			continue // the user's now, or gone
		}
		if next[name] == nil {
			stale = append(stale, name)
		}
		if !slices.Contains(next[name], present) {
			next[name] = append(next[name], present)
		}
	}
	f.ledger = next
	return stale, durable.Replace(f.Scratch(), f.private("written.json"), func(w io.Writer) error { return json.NewEncoder(w).Encode(next) })
}

// claim returns the hash of our file at a path, "" if there is none, or a problem
// if something else is there.
func (f *Folder) claim(name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("the result %q would lie outside the output folder", name)
	}
	path := f.path(name)
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	hash := ""
	if err == nil && info.Mode().IsRegular() && f.ledger[name] != nil {
		hash, err = f.seen.hash(path, info)
	}
	if err != nil {
		return "", &dataset.Problem{File: path, Cause: "cannot put a result here: " + err.Error(), Remedy: "move what is in the way, or give another --out"}
	}
	if !slices.Contains(f.ledger[name], hash) {
		return "", &dataset.Problem{File: path, Cause: "microtome did not write this file, or it has been changed since, and a result would replace it", Remedy: "move or delete it, or give another --out"}
	}
	return hash, nil
}

// holds reports whether the file at path is one of the folder's results.
func (f *Folder) holds(path string) bool {
	root, rootErr := resolve(f.root)
	path, pathErr := resolve(path)
	name, err := filepath.Rel(root, path)
	if errors.Join(rootErr, pathErr, err) != nil {
		return false
	}
	hash, _ := f.claim(filepath.ToSlash(name))
	return hash != ""
}

func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// sightings saves hashing a file again during one run, while it looks untouched.
type sightings struct{ byPath sync.Map }

type sighting struct {
	info fs.FileInfo
	hash string
}

func (s *sightings) hash(path string, info fs.FileInfo) (string, error) {
	known, _ := s.byPath.Load(path)
	if last, ok := known.(sighting); ok && os.SameFile(last.info, info) && last.info.Size() == info.Size() && last.info.ModTime().Equal(info.ModTime()) {
		return last.hash, nil
	}
	blob, err := objectstore.FileContent(path).Name()
	if err == nil {
		s.byPath.Store(path, sighting{info, blob.SHA256})
	}
	return blob.SHA256, err
}
