package taxonomic

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/truthscore/truthscore/internal/report/chart"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// maxNameWidth holds all but freak names: NCBI's longest species have about 90 letters.
const maxNameWidth = 600

// italicRanks are the genus and the ranks below it.
var italicRanks = []string{"genus", "subgenus", "species group", "species subgroup", "species", "subspecies", "varietas", "forma", "serotype", "strain"}

// latinName matches the words of a name that are set in italics: a genus and an
// epithet, but no "sp.", strain or number. After "Candidatus", the rest is upright.
var latinName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(Candidatus|\[?[A-Z][a-z]+\]?(?: [a-z-]{2,})?)(?: |$)`)
})

// isVirus tells the common names that NCBI has for many viruses, which are upright.
func isVirus(name string) bool {
	_, rest, _ := strings.Cut(name, " ")
	return strings.Contains(rest, "virus") || strings.Contains(rest, "phage")
}

// taxonName is a taxon's name and label, with the style to write them in.
type taxonName struct {
	text  string
	style chart.Style
}

func (n taxonName) width() float64 { return n.style.Width(n.text) }

func (n taxonName) write(page *chart.Page, x, y float64) { page.Text(x, y, n.text, n.style) }

// taxonName spells a label, after its name if it has one.
func (r *Result) taxonName(label string, style chart.Style) taxonName {
	name := r.names[label]
	if label == taxon.Unclassified {
		name = "unclassified"
	}
	if name == "" {
		return taxonName{style.Fit(label, maxNameWidth), style}
	}
	if latin := latinName().FindStringSubmatch(name); latin != nil && !isVirus(name) && slices.Contains(italicRanks, r.ranks[label]) {
		style.Italics = len(latin[1])
	}
	return taxonName{style.Fit(name, maxNameWidth) + " (" + label + ")", style}
}
