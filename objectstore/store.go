// Package objectstore keeps everything that a run must not lose. A Store is a
// flat space of immutable objects; blobs and records are the two checked forms
// that microtome keeps in one. docs/outputs.md describes the stored format.
package objectstore

import (
	"context"
	"errors"
	"io"
	"io/fs"
)

// ErrDamaged means that an object which should exist is missing or was corrupt.
// A corrupt one has been deleted, so that making it again repairs the store.
var ErrDamaged = errors.New("stored object is missing or corrupt")

// Store is a place for objects. Keys are paths for which fs.ValidPath holds;
// any other is fs.ErrInvalid. All methods are safe to repeat, and to call from
// several processes at once. Package storetest checks an implementation.
type Store interface {
	// Create stores what write produces, durably and all or nothing. The first
	// object under a key wins: later calls return fs.ErrExist.
	Create(ctx context.Context, key string, write func(io.Writer) error) error
	// Open returns an object, or fs.ErrNotExist.
	Open(ctx context.Context, key string) (Object, error)
	// Delete removes an object. A missing one is no error.
	Delete(ctx context.Context, key string) error
}

// Object is an open object. ReadAt may be called from several goroutines.
type Object interface {
	io.ReaderAt
	io.Closer
	Size() int64
}

// ReadOnly returns a view of store in which Create fails and Delete does nothing,
// so that looking at damaged objects leaves them as they are.
func ReadOnly(store Store) Store { return readOnly{store} }

type readOnly struct{ Store }

func (readOnly) Create(context.Context, string, func(io.Writer) error) error { return fs.ErrPermission }
func (readOnly) Delete(context.Context, string) error                        { return nil }
