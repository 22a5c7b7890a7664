package paste

import (
	"math"

	"microtome/dataset"
)

// density is the channel that adds up the points themselves: about one within the tissue.
const density = channels

type pixel [channels + 1]float32

// raster is the sum of a Gaussian for each point, times the point's values.
type raster struct {
	corner        complex128
	cell          float64
	columns, rows int
	pixels        []pixel
}

func newRaster(points []complex128, values dataset.Dense, spacing, width float64) *raster {
	const mostColumns, reach = 600, 3
	low, high := points[0], points[0]
	for _, z := range points {
		low, high = enclose(low, high, z)
	}
	r := &raster{cell: max(spacing*width/2, max(real(high-low), imag(high-low))/mostColumns)}
	sigma := max(spacing*width/r.cell, 1)
	radius := int(reach*sigma) + 1
	r.corner = low - complex(r.cell*float64(radius+1), 0)*(1+1i)
	r.columns, r.rows = int(real(high-low)/r.cell)+2*radius+4, int(imag(high-low)/r.cell)+2*radius+4
	r.pixels = make([]pixel, r.columns*r.rows)
	across, down := make([]float32, 2*radius+1), make([]float32, 2*radius+1)
	bell := func(weights []float32, centre float64) (first int) {
		first = int(centre+0.5) - radius
		for k := range weights {
			d := (float64(first+k) - centre) / sigma
			weights[k] = float32(math.Exp(-d*d/2) * spacing / (r.cell * sigma * math.Sqrt(2*math.Pi)))
		}
		return first
	}
	for i, z := range points {
		own := pixel{density: 1}
		copy(own[:], values.Row(i))
		left, top := bell(across, real(z-r.corner)/r.cell), bell(down, imag(z-r.corner)/r.cell)
		for y, wy := range down {
			for x, wx := range across {
				r.pixels[(top+y)*r.columns+left+x].add(wx*wy, &own)
			}
		}
	}
	return r
}

func (p *pixel) add(weight float32, other *pixel) {
	for c, v := range other {
		p[c] += weight * v
	}
}

// at interpolates between pixels; beyond them all is zero.
func (r *raster) at(z complex128) (p pixel) {
	x, y := real(z-r.corner)/r.cell, imag(z-r.corner)/r.cell
	if x < 0 || y < 0 || x >= float64(r.columns-1) || y >= float64(r.rows-1) {
		return p
	}
	k, right, up := int(y)*r.columns+int(x), float32(x-float64(int(x))), float32(y-float64(int(y)))
	p.add((1-right)*(1-up), &r.pixels[k])
	p.add(right*(1-up), &r.pixels[k+1])
	p.add((1-right)*up, &r.pixels[k+r.columns])
	p.add(right*up, &r.pixels[k+r.columns+1])
	return p
}
