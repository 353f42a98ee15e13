package chart

import (
	"bytes"
	"encoding/xml"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"
)

func TestPNGHasTheShapesInPlace(t *testing.T) {
	white, red, black := RGB(0xffffff), RGB(0xd55e00), RGB(0)
	page := &Page{Width: 100, Height: 50}
	page.Dot(Point{90, 40}, 5, color.NRGBA(red))
	page.Box(-5, 10, 15, 10, red)
	page.Line(Point{20, 0}, Point{40, 20}, 3, black)
	page.Text(60, 20, "█", Style{Size: 20, Color: black, Anchor: Middle, Angle: 90})
	page.Text(500, 500, "off the page", Style{Size: 20, Color: black})
	var file bytes.Buffer
	if err := page.WritePNG(&file); err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(&file)
	if err != nil || picture.Bounds().Dx() != 100*pixelsPerUnit {
		t.Fatalf("got %v, %v", picture.Bounds(), err)
	}
	for at, want := range map[Point]color.RGBA{{5, 15}: red, {11, 15}: white, {30, 10}: black, {30, 16}: white, {60, 20}: black, {60, 32}: white, {90, 40}: red} {
		got := color.RGBAModel.Convert(picture.At(int(at.X*pixelsPerUnit), int(at.Y*pixelsPerUnit)))
		if got != want {
			t.Errorf("at %v: got %v, want %v", at, got, want)
		}
	}
}

func TestSVGKeepsTextAsText(t *testing.T) {
	const hostile = `"></text><script>alert('&')</script>`
	page := &Page{Width: 100, Height: 50, Title: hostile}
	page.Text(0, 0, hostile+"\x00", Style{Size: 10, Bold: true, Angle: 45, Anchor: End})
	var got struct {
		Label string   `xml:"aria-label,attr"`
		Texts []string `xml:"g>g>g>g>text"`
	}
	if err := xml.Unmarshal([]byte(page.SVG()), &got); err != nil || got.Label != hostile || !slices.Equal(got.Texts, []string{hostile + " "}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFitAndWrapStayWithinTheirWidth(t *testing.T) {
	style, long := Style{Size: 12}, "Candidatus Pelagibacter ubique HTCC1062 (335992)"
	if got := style.Fit(long, 150); style.Width(got) > 150 || !strings.HasPrefix(long, strings.TrimSuffix(got, "…")) {
		t.Errorf("Fit gave %q", got)
	}
	lines := style.Wrap(long, 150)
	if strings.Join(lines, " ") != long || slices.ContainsFunc(lines, func(line string) bool { return style.Width(line) > 150 }) {
		t.Errorf("Wrap gave %q", lines)
	}
	word := strings.Repeat("kraken2_é", 9)
	if lines := style.Wrap(word, 150); len(lines) != 4 || strings.Join(lines, "") != word {
		t.Errorf("Wrap broke a long word into %q", lines)
	}
}

func TestTicks(t *testing.T) {
	for highest, want := range map[float64][]float64{1: {0, 1}, 4: {0, 1, 2, 3, 4}, 80: {0, 20, 40, 60, 80}, 1001: {0, 500, 1000, 1500}} {
		if got := Ticks(highest, 5); !slices.Equal(got, want) {
			t.Errorf("Ticks(%v) = %v, want %v", highest, got, want)
		}
	}
}
