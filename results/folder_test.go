package results

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"microtome/objectstore"
	"microtome/objectstore/durable"
	"microtome/plan"
)

// export does what a run does with a folder, for files given as path and content.
func export(t *testing.T, root string, contents map[string]string, inputs ...string) error {
	store, storeErr := objectstore.PrepareDirectory(t.TempDir())
	folder, err := Open(root)
	if err := errors.Join(storeErr, err); err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	var names []string
	var files []plan.File
	for name, content := range contents {
		blob, err := objectstore.PutBlob(t.Context(), store, durable.Bytes([]byte(content)))
		if err != nil {
			t.Fatal(err)
		}
		if content == "damaged" {
			blob.SHA256 = "gone"
		}
		names, files = append(names, name), append(files, plan.File{Path: name, Blob: blob})
	}
	if err := folder.Reserve(names, inputs); err != nil {
		return err
	}
	return folder.Write(t.Context(), store, files, &Run{})
}

func expect(t *testing.T, root string, contents map[string]string) {
	t.Helper()
	for name, want := range contents {
		if got, err := os.ReadFile(filepath.Join(root, name)); string(got) != want || want == "" && !os.IsNotExist(err) {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
}

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestStaleResultsGoAndUsersFilesStay(t *testing.T) {
	root := t.TempDir()
	succeed(t,
		export(t, root, map[string]string{"s/a/x": "1", "s/b/x": "1", "s/c/x": "1", "s/d/x": "1"}),
		os.WriteFile(filepath.Join(root, "s/c/notes"), []byte("mine"), 0o666),
		os.WriteFile(filepath.Join(root, "s/d/x"), []byte("edited"), 0o666),
		export(t, root, map[string]string{"s/a/x": "2"}))
	expect(t, root, map[string]string{"s/a/x": "2", "s/b": "", "s/c/x": "", "s/c/notes": "mine", "s/d/x": "edited"})
}

func TestUsersFilesAreNeverReplaced(t *testing.T) {
	for _, name := range []string{"never ours", "edited", RunFile} {
		root := t.TempDir()
		succeed(t, export(t, root, map[string]string{"edited": "1"}), os.WriteFile(filepath.Join(root, name), []byte("2"), 0o666))
		if err := export(t, root, map[string]string{"edited": "3", "never ours": "3"}); err == nil || !strings.Contains(err.Error(), name+": microtome did not write") {
			t.Errorf("%s: got %v", name, err)
		}
		expect(t, root, map[string]string{name: "2"})
	}
}

func TestAnInputAmongTheResultsIsRefused(t *testing.T) {
	root := t.TempDir()
	succeed(t, export(t, root, map[string]string{"s/a.h5ad": "1"}))
	if err := export(t, root, nil, filepath.Join(root, "s", "a.h5ad")); err == nil || !strings.Contains(err.Error(), "earlier result") {
		t.Errorf("got %v", err)
	}
}

func TestAnExportCutShortLeavesEveryFileOurs(t *testing.T) {
	root := t.TempDir()
	succeed(t, export(t, root, map[string]string{"a": "1", "b": "1"}))
	if err := export(t, root, map[string]string{"a": "2", "b": "damaged"}); !errors.Is(err, objectstore.ErrDamaged) {
		t.Fatalf("got %v", err)
	}
	expect(t, root, map[string]string{"a": "2", "b": "1"})
	succeed(t, export(t, root, map[string]string{"a": "3", "b": "3"}))
	expect(t, root, map[string]string{"a": "3", "b": "3"})
}
