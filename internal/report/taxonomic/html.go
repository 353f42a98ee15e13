package taxonomic

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/truthscore/truthscore/internal/report/chart"
)

//go:embed scores.html
var pageTemplate string

// writeHTML writes a page that needs no other file, and runs no script.
func (r *Report) writeHTML(w io.Writer) error {
	page, err := template.New("scores").Funcs(template.FuncMap{
		"svg":         func(page *chart.Page) template.HTML { return template.HTML(page.SVG()) }, // SVG escapes its texts.
		"headlines":   func() []Headline { return Headlines },
		"score":       func(value float64) string { return decimals(value, 3) },
		"byRank":      byRankFigure,
		"sensitivity": (*Result).sensitivityFigure,
		"bars":        (*Result).scoresFigure,
		"heatmap":     (*Result).heatmap,
		"scatter":     (*Result).scatter,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, r)
}
