package chart

import "image/color"

const (
	paletteSize = 256
	// opacities is how many steps a smoothed edge has, less one.
	opacities = 15
	// sameColor is the squared distance within which a blend shares a palette entry.
	sameColor = 3 * 3 * 3
)

// palette gathers a picture's colours as they are used. A chart has few, and with
// one byte a pixel a PNG takes a quarter of the memory and of the time.
type palette struct {
	colors []color.RGBA
	solids map[color.RGBA]uint8
	blends map[color.RGBA]*blends // by ink
}

// blends remembers what one ink makes of each colour at each opacity.
type blends [paletteSize][opacities + 1]struct {
	known bool
	index uint8
}

func newPalette(background color.RGBA) *palette {
	return &palette{colors: []color.RGBA{background}, solids: map[color.RGBA]uint8{}, blends: map[color.RGBA]*blends{}}
}

// solid returns the index of exactly that colour, as long as there is room.
func (p *palette) solid(c color.RGBA) uint8 {
	index, ok := p.solids[c]
	if !ok {
		index = p.find(c, 0)
		p.solids[c] = index
	}
	return index
}

// blender returns the function that lays an ink over a colour of the palette.
func (p *palette) blender(ink color.RGBA) func(under uint8, opacity int) uint8 {
	if p.blends[ink] == nil {
		p.blends[ink] = new(blends)
	}
	table := p.blends[ink]
	return func(under uint8, opacity int) uint8 {
		entry := &table[under][opacity]
		if !entry.known {
			entry.known, entry.index = true, p.find(Mix(p.colors[under], ink, float64(opacity)/opacities), sameColor)
		}
		return entry.index
	}
}

// find returns the nearest colour, after adding c if none is within the tolerance.
func (p *palette) find(c color.RGBA, tolerance int) uint8 {
	nearest, least := 0, -1
	for i, other := range p.colors {
		r, g, b := int(c.R)-int(other.R), int(c.G)-int(other.G), int(c.B)-int(other.B)
		if distance := r*r + g*g + b*b; least < 0 || distance < least {
			nearest, least = i, distance
		}
	}
	if least > tolerance && len(p.colors) < paletteSize {
		nearest, p.colors = len(p.colors), append(p.colors, c)
	}
	return uint8(nearest)
}
