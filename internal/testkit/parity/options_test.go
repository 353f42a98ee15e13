package parity

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// drawer adds options to a round at random, and the BEDs that they name. It stays
// clear of the inputs on which we depart from hap.py on purpose.
type drawer struct {
	*rand.Rand
	inputs
}

func drawEngine(seed int) string {
	return []string{"vcfeval", "xcmp"}[rand.New(rand.NewPCG(uint64(seed), 2)).IntN(2)]
}

func withOptions(in inputs, engine string, seed int) inputs {
	d := &drawer{rand.New(rand.NewPCG(uint64(seed), 1)), in}
	d.rows = slices.Clone(d.rows)
	d.sometimes(1, "--engine", engine)
	// Without --gender we refuse a truth whose sex is unclear, as many of these are.
	d.sometimes(1, "--gender", d.pick("auto", "auto", "auto", "auto", "male", "female", "none"))
	d.selection()
	d.sometimes(0.25, "--no-leftshift")
	d.sometimes(0.3, "--no-decompose")
	d.sometimes(0.15, "--preprocess-truth")
	d.sometimes(0.15, "--no-adjust-conf-regions")
	if engine == "xcmp" {
		d.sometimes(0.25, "--window-size", d.pick("1", "10", "30", "200"))
		d.sometimes(0.25, "--xcmp-expand-hapblocks", d.pick("0", "0", "5", "1900"))
		d.sometimes(0.25, "--xcmp-enumeration-threshold", d.pick("2", "8", "50", "1024"))
		d.sometimes(0.03, "--unhappy")
	} else {
		d.sometimes(0.2, "--lose-match-distance", d.pick("0", "1", "8", "200"))
	}
	d.strata()
	d.tables(engine)
	return d.inputs
}

func (d *drawer) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

// sometimes adds an option with the given probability, and reports whether it did.
func (d *drawer) sometimes(probability float64, option ...string) bool {
	chosen := d.Float64() < probability
	if chosen {
		d.options = append(d.options, option)
	}
	return chosen
}

func (d *drawer) selection() {
	d.sometimes(0.25, "--pass-only")
	d.sometimes(0.2, "--usefiltered-truth")
	d.sometimes(0.15, "--filters-only", d.pick("LowQual", "SB,depth", "LowQual,RefCall,SB"))
	if d.sometimes(0.15, "--target-regions", "{dir}/targets.bed") {
		d.intervals(targetsFile, 5000, -50, 500)
	}
	// No record spans a gap this wide, and so hap.py reads none twice.
	if d.sometimes(0.15, "--restrict-regions", "{dir}/regions.bed") {
		d.intervals(regionsFile, 20_000, 2500, 4000)
	}
	var locations []string
	for i, c := range d.contigs {
		switch n := d.IntN(4); {
		case n < 2:
			locations = append(locations, c.name)
		case n == 2 || i == 0:
			locations = append(locations, fmt.Sprintf("%s:%d-%d", c.name, 1+d.IntN(len(c.bases)/4), d.clearPlace(c)))
		}
	}
	d.sometimes(0.15, "--location", strings.Join(locations, ","))
}

// clearPlace returns a position near the end of a contig that no record reaches across.
func (d *drawer) clearPlace(c contig) int {
	const margin = 12 // for an END past REF
	place := len(c.bases) * 3 / 4
	for place < len(c.bases) && slices.ContainsFunc(d.rows, func(r row) bool {
		return r.file < bedFile && r.contig == c.name && r.start <= place && place <= r.end+margin
	}) {
		place += margin
	}
	return place
}

// intervals fills a BED with intervals of up to longest bases, with gaps in the
// given range between them, and returns their rows.
func (d *drawer) intervals(file, longest, leastGap, mostGap int) []row {
	first := len(d.rows)
	for _, c := range d.contigs {
		for start := d.IntN(mostGap); start < len(c.bases); {
			end := start + 1 + d.IntN(longest)
			d.rows = append(d.rows, row{file: file, contig: c.name, start: start, end: end})
			start = max(start, end+leastGap+d.IntN(mostGap-leastGap))
		}
	}
	return d.rows[first:]
}

// strata adds at most three, since with more hap.py fuses the confident regions in another order.
func (d *drawer) strata() {
	if d.sometimes(0.3, "--stratification", "{dir}/strata.tsv") {
		d.stratum(firstStratumFile)
		d.stratum(firstStratumFile + 1)
	}
	if d.sometimes(0.3, "--stratification-region", d.pick("three", "three", "Z", "CONF_more")+":{dir}/three.bed") {
		d.stratum(firstStratumFile + 2)
	}
}

// stratum fills a BED with intervals that often touch and overlap.
func (d *drawer) stratum(file int) {
	longest := []int{12, 150, 3000}[d.IntN(3)]
	rows := d.intervals(file, longest, -longest/4, max(longest, 100))
	if d.IntN(3) == 0 {
		for i := range rows {
			rows[i].rest = d.pick("a", "b", "")
		}
	}
	if d.IntN(3) == 0 {
		d.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
}

func (d *drawer) tables(engine string) {
	// Not every caller has these keys. Under xcmp, hap.py reads only bare ones.
	field := d.pick("GQ", "FORMAT.GQ", "DP", "INFO.DP", "INFO.QD")
	if engine == "xcmp" {
		field = d.pick("GQ", "QD", "MQ")
	}
	// hap.py's time grows with the rows of its curves, and these fields have many values.
	if d.sometimes(0.4, "--roc", field) {
		d.sometimes(1, "--roc-delta", d.pick("3", "7.5", "20"))
	} else {
		d.sometimes(0.3, "--roc-delta", d.pick("0", "0.25", "10"))
	}
	d.sometimes(0.2, "--roc-filter", d.pick("LowQual", "SB,depth"))
	d.sometimes(0.1, "--ci-alpha", d.pick("0.05", "0.5"))
	d.sometimes(0.15, "--no-roc")
	d.sometimes(0.05, "--no-write-counts")
}
