package chart

import (
	"image/color"
	"math"
)

// The colours of text, of text that matters less, of grid lines and of the page.
var (
	Ink   = RGB(0x1a1a1a)
	Muted = RGB(0x555555)
	Rule  = RGB(0xe2e2e2)
	White = RGB(0xffffff)
)

// seriesColors are Okabe and Ito's, which most kinds of colour vision tell apart.
var seriesColors = [...]uint32{0x0072b2, 0xd55e00, 0x009e73, 0xe69f00, 0xcc79a7, 0x56b4e9, 0x555555, 0xe6d72a}

// SeriesColors is how many series can have a colour of their own.
const SeriesColors = len(seriesColors)

// SeriesColor returns the colour of the i-th series of a figure.
func SeriesColor(i int) color.RGBA { return RGB(seriesColors[i%SeriesColors]) }

// RGB returns the colour that CSS writes as #rrggbb.
func RGB(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// Mix returns the colour that lies a share of the way between two.
func Mix(from, to color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + (float64(b)-float64(a))*share)) }
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 0xff}
}
