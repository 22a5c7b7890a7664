package histology

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"strings"
	"testing"

	"golang.org/x/image/tiff"
	"pgregory.net/rapid"

	"microtome/dataset"
	_ "microtome/internal/seeded"
)

func pixel(img *dataset.Image, x, y float64) []byte {
	return img.RGB[3*(int(y*img.Scale)*img.Width+int(x*img.Scale)):][:3]
}

func TestPositionsKeepTheirColourInEveryFormat(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 3001, 90))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(2400, 32, 2432, 64), image.NewUniform(color.RGBA{200, 0, 0, 255}), image.Point{}, draw.Src)
	for name, encode := range map[string]func(io.Writer, image.Image) error{
		"png":  png.Encode,
		"jpeg": func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
		"tiff": func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) },
	} {
		var file bytes.Buffer
		if err := encode(&file, picture); err != nil {
			t.Fatal(err)
		}
		img, err := Decode(name, &file, 0.5)
		if err != nil {
			t.Fatal(err)
		}
		if img.Width != 2000 || img.Height != 60 || img.SourceWidth != 3001 || img.SourceScale != 0.5 {
			t.Errorf("%s: %d x %d from %d at %g", name, img.Width, img.Height, img.SourceWidth, img.SourceScale)
		}
		if in, out := pixel(img, 4832, 96), pixel(img, 4700, 96); in[0] < 190 || in[1] > 10 || out[1] < 245 {
			t.Errorf("%s: inside %v, outside %v", name, in, out)
		}
	}
}

func TestTransparentPicturesOfAnySizeAreWhite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 9000).Draw(t, "width"), rapid.IntRange(1, 12).Draw(t, "height")
		img := Reduce(image.NewNRGBA(image.Rect(0, 0, width, height)), 1)
		if img.Width != min(width, MaxSide) || bytes.Count(img.RGB, []byte{255}) != 3*img.Width*img.Height {
			t.Fatalf("got %d x %d, starting %v", img.Width, img.Height, img.RGB[:3])
		}
	})
}

func TestBadFilesAreProblems(t *testing.T) {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 64, 64)), nil); err != nil {
		t.Fatal(err)
	}
	whole := file.Bytes()
	for want, content := range map[string][]byte{
		"unknown format": []byte("not a picture"),
		"cannot be read": whole[:len(whole)-20],
		"65535 x 65535":  bytes.Replace(whole, []byte{8, 0, 64, 0, 64}, []byte{8, 255, 255, 255, 255}, 1),
	} {
		_, err := Decode("x.jpg", bytes.NewReader(content), 1)
		if problem := new(dataset.Problem); !errors.As(err, &problem) || !strings.Contains(problem.Cause, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
