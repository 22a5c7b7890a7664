package objectstore

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"microtome/objectstore/durable"
)

// PutRecord stores a small value as a line of JSON and a line with its hash.
// If the key is taken, the earlier record stands and there is no error.
func PutRecord(ctx context.Context, store Store, key string, value any) error {
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := store.Create(ctx, key, durable.Bytes(seal(line))); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// GetRecord reads a record into value. A corrupt one is deleted, and not found.
func GetRecord(ctx context.Context, store Store, key string, value any) (found bool, err error) {
	object, err := store.Open(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	var sealed bytes.Buffer
	if err := errors.Join(copyObject(&sealed, object), object.Close()); err != nil {
		return false, err
	}
	line, _, _ := bytes.Cut(sealed.Bytes(), []byte("\n"))
	if !bytes.Equal(seal(line), sealed.Bytes()) {
		return false, store.Delete(ctx, key)
	}
	return true, json.Unmarshal(line, value)
}

func seal(line []byte) []byte {
	return fmt.Appendf(nil, "%s\n%x\n", line, sha256.Sum256(line))
}
