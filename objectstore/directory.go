package objectstore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"microtome/dataset"
	"microtome/objectstore/durable"
)

const (
	// formatMarker is an empty file whose name gives the stored format's version.
	formatMarker = markerPrefix + "1"
	markerPrefix = "microtome-store-"
	stagingName  = ".staging"
)

// Directory is a Store in a folder, which processes and machines may share.
// Converting a path gives a view of it; PrepareDirectory makes it writable.
type Directory string

// PrepareDirectory makes a store at path unless there is one. It refuses a
// folder that holds anything else.
func PrepareDirectory(path string) (Directory, error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return "", err
	}
	marker := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), markerPrefix) })
	switch {
	case marker >= 0 && entries[marker].Name() != formatMarker:
		return "", &dataset.Problem{File: path, Cause: "this store has another format than " + formatMarker, Remedy: "use the microtome that wrote it, or another --store"}
	case marker < 0 && len(entries) > 0:
		return "", &dataset.Problem{File: path, Cause: "this folder is neither empty nor a microtome store", Remedy: "give --store a new folder"}
	case marker < 0:
		if err := os.WriteFile(filepath.Join(path, formatMarker), nil, 0o666); err != nil {
			return "", err
		}
	}
	return Directory(path), prepareStaging(filepath.Join(path, stagingName))
}

// prepareStaging clears away what killed writers left, once no live writer can own it.
func prepareStaging(path string) error {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.Remove(filepath.Join(path, entry.Name())) // another user's file may stay
		}
	}
	return err
}

// Create implements Store.
func (d Directory) Create(ctx context.Context, key string, write func(io.Writer) error) error {
	path, err := d.path(ctx, key)
	if err != nil {
		return err
	}
	return durable.Create(filepath.Join(string(d), stagingName), path, write)
}

// Open implements Store.
func (d Directory) Open(ctx context.Context, key string) (Object, error) {
	path, err := d.path(ctx, key)
	if err != nil {
		return nil, err
	}
	return OpenFile(path)
}

// Delete implements Store.
func (d Directory) Delete(ctx context.Context, key string) error {
	path, err := d.path(ctx, key)
	if err != nil {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (d Directory) path(ctx context.Context, key string) (string, error) {
	local, err := filepath.Localize(key)
	if err != nil || key == "." {
		return "", fmt.Errorf("object key %q: %w", key, fs.ErrInvalid)
	}
	return filepath.Join(string(d), local), ctx.Err()
}

// OpenFile opens any file on disk as an Object.
func OpenFile(path string) (Object, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return sizedFile{file, info.Size()}, nil
}

type sizedFile struct {
	*os.File
	size int64
}

func (f sizedFile) Size() int64 { return f.size }
