package comparison

import (
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/quantify"
)

// Result is the totals of a comparison, for a caller that does not read its files.
type Result struct {
	Summary ga4gh.Summary
	// Extended is the rows of extended.csv.
	Extended []ExtendedRow
}

// ExtendedRow is the totals of one subtype in one subset. NaN stands for an empty cell.
type ExtendedRow struct {
	// A worker may send a million rows, so they travel without the names of their fields.
	_ struct{} `cbor:",toarray"`

	ga4gh.Row
	Subtype, Subset string
	QueryTP         float64
	// Size, ConfidentSize and Level are the subset's. ConfidentSize is 0 if there are no
	// confident regions.
	Size, ConfidentSize int64
	Level               int
}

func newResult(table *quantify.Table) *Result {
	result := &Result{Summary: table.Summary(), Extended: make([]ExtendedRow, 0, len(table.Series))}
	for i := range table.Series {
		if s := &table.Series[i]; s.IsAllOrPass() {
			result.Extended = append(result.Extended, ExtendedRow{
				Row: s.Totals.Row(s.Type, s.Filter == quantify.Pass), Subtype: s.Subtype, Subset: s.Subset.Name,
				QueryTP: float64(s.Totals.All[ga4gh.QueryTP]), Size: s.Subset.Size, ConfidentSize: s.Subset.ConfidentSize, Level: s.Subset.Level,
			})
		}
	}
	return result
}
