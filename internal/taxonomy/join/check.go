package join

import (
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/classifier"
)

// findPairing tells, once all files are read, whether a read is a mate or a pair.
func (r *reads) findPairing() (pairing, error) {
	first := r.firstOutput
	p := pairing{calls: r.counts[first].perMate()}
	for i := first + 1; i < len(r.files); i++ {
		if r.counts[i].perMate() != p.calls {
			perMate, perPair := r.files[first].Name, r.files[i].Name
			if !p.calls {
				perMate, perPair = perPair, perMate
			}
			return p, fault.New(fault.MalformedFile, "%s has a line for each mate, but %s has one for each read id, so they do not count the same reads; "+
				"run all classifiers on pairs or all on single mates, or score the files apart", perMate, perPair)
		}
	}
	if r.hasTruthFile() {
		truth := &r.counts[0]
		// Under calls on whole pairs, the truths of two mates are those of one read.
		p.truth = p.calls && truth.perMate()
		if !p.truth && truth.conflictLine != 0 {
			return p, format.Malformed.At(r.files[0].Name, truth.conflictLine, "the read %.200q has two taxids; give it one", truth.conflictID)
		}
		if p.truth && truth.surplusLine != 0 {
			return p, format.Malformed.At(r.files[0].Name, truth.surplusLine,
				"the read id %.200q is repeated more often than two mates explain; give each read one line, with one taxid", truth.surplusID)
		}
	}
	for i, counts := range r.counts {
		if counts.perMate() && counts.surplusLine != 0 {
			return p, format.Malformed.At(r.files[i].Name, counts.surplusLine, "the read id is repeated more often than two mates explain; "+
				"give each read its own id, with no slash or space in it, and each read one line")
		}
	}
	return p, nil
}

// listsEveryRead reports whether a file's unclassified reads are in it.
func (r *reads) listsEveryRead(i int) bool {
	coverage := r.files[i].Format.Coverage()
	return coverage == classifier.EveryRead || coverage == classifier.UnknownCoverage && r.unclassified[i] > 0
}

// isUnfiltered reports whether a file shows that no one has taken reads out of it.
func (r *reads) isUnfiltered(i int) bool { return r.listsEveryRead(i) && r.unclassified[i] > 0 }

// findList returns the file that has the sample's read list.
func (r *reads) findList() (int, error) {
	if r.hasTruthFile() {
		return 0, nil
	}
	list := -1
	var names []string
	for i, file := range r.files {
		names = append(names, file.Name)
		if r.listsEveryRead(i) && (list < 0 || r.listed[i] > r.listed[list]) {
			list = i
		}
	}
	if list < 0 {
		return 0, fault.New(fault.MalformedFile, "only classified reads are listed in %s, so it is unknown how many were not; "+
			"list all reads with --truth, or in a sheet's truth column", strings.Join(names, ", "))
	}
	return list, nil
}

// checkShared refuses an output that seems to be of other reads than the list, or cut short.
func (r *reads) checkShared(i, list int) error {
	name, listName := r.files[i].Name, r.files[list].Name
	if strangers := r.lacks[i][list]; 2*strangers > r.listed[i] {
		return fault.New(fault.MalformedFile, "%s and %s do not share their reads: %d of the former's %d are not in the latter; "+
			"are they of one sample, with the same read ids?", name, listName, strangers, r.listed[i])
	}
	if lacking := r.lacks[list][i]; r.isUnfiltered(i) && 2*lacking > r.listed[list] {
		return fault.New(fault.MalformedFile, "%s and %s do not share their reads: the former lacks %d of the latter's %d, though it lists unclassified reads; "+
			"did the classifier stop early?", name, listName, lacking, r.listed[list])
	}
	return nil
}

// checkRuns refuses two runs of one tool that are more likely to be two samples.
func (r *reads) checkRuns() error {
	for i, file := range r.files {
		for j, earlier := range r.files[:i] {
			if file.Tool != "" && file.Tool == earlier.Tool && r.isUnfiltered(i) && r.isUnfiltered(j) && r.lacks[i][j]+r.lacks[j][i] > 0 {
				return fault.New(fault.MalformedFile, "%s and %s are named as two runs on one sample, but do not share all their reads; "+
					"if they are two samples, say with -s how many fields of a name are the sample", earlier.Name, file.Name)
			}
		}
	}
	return nil
}

// summary checks, once all reads are added, that the files belong together.
func (r *reads) summary() (*Summary, error) {
	list, err := r.findList()
	if err != nil {
		return nil, err
	}
	if err := r.checkRuns(); err != nil {
		return nil, err
	}
	s := &Summary{PerMate: r.pairing.calls, List: r.files[list].Name, Listed: r.listed[list], NoUnclassified: !r.hasTruthFile()}
	for i := r.firstOutput; i < len(r.files); i++ {
		if err := r.checkShared(i, list); err != nil {
			return nil, err
		}
		output := OutputSummary{Reads: r.listed[i], Lacking: r.lacks[list][i], Repeated: r.counts[i].lines - r.listed[i]}
		if r.hasTruthFile() {
			output.NotInTruth = r.lacks[i][list]
		}
		s.Outputs = append(s.Outputs, output)
		s.NoUnclassified = s.NoUnclassified && r.unclassified[i] == 0
	}
	return s, nil
}
