package taxonomic

import (
	"bufio"
	_ "embed"
	"html/template"
	"io"

	"github.com/truthscore/truthscore/internal/report/chart"
)

//go:embed scores.html
var pageTemplate string

// writeHTML writes a page that needs no other file, and runs no script.
func (r *Result) writeHTML(w io.Writer) error {
	svg := func(page *chart.Page) template.HTML { return template.HTML(page.SVG()) } // it escapes its texts
	page, err := template.New("scores").Funcs(template.FuncMap{
		"headlines": func() []Headline { return Headlines },
		"score":     func(h Headline, a *Annotator) string { return decimals(h.Of(a.Scores), 3) },
		"bars":      func() template.HTML { return svg(r.scoresFigure()) },
		"heatmap":   func(a *Annotator) template.HTML { return svg(r.heatmap(a)) },
		"scatter":   func(a *Annotator) template.HTML { return svg(r.scatter(a)) },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	if err := page.Execute(out, r); err != nil {
		return err
	}
	return out.Flush()
}
