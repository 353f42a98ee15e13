package taxonomic

import (
	"iter"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// table has cells that are a string, a uint64, a float64, or nil if empty. A row is
// valid until the next.
type table struct {
	columns []string
	rows    iter.Seq[[]any]
}

// newTable makes a table of the rows that rowsOf gives for each annotator of each
// Result. It puts the rank and the group first, where the request made them matter.
func (r *Report) newTable(columns []string, rowsOf func(result *Result, a *Annotator, add func(cells ...any))) table {
	var leading []string
	switch {
	case r.Summary.GetBy() != "":
		leading = []string{"rank", "group"}
	case r.Summary.GetRankList():
		leading = []string{"rank"}
	}
	return table{slices.Concat(leading, columns), func(yield func([]any) bool) {
		wanted := true
		for _, result := range r.Results {
			row := []any{result.Summary.GetRank(), result.Summary.GetGroup()}
			for _, a := range result.Annotators {
				rowsOf(result, a, func(cells ...any) {
					row = append(row[:len(leading)], cells...)
					wanted = wanted && yield(row)
				})
			}
		}
	}}
}

// columnsOf names a message's fields. The API's messages have the tables' columns in
// their order, so these are listed once.
func columnsOf(message proto.Message) (columns []string) {
	fields := message.ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		columns = append(columns, string(fields.Get(i).Name()))
	}
	return columns
}

func cellsOf(of proto.Message) []any {
	message := of.ProtoReflect()
	fields := message.Descriptor().Fields()
	cells := make([]any, fields.Len())
	for i := range cells {
		if field := fields.Get(i); !field.HasPresence() || message.Has(field) {
			cells[i] = message.Get(field).Interface()
		}
	}
	return cells
}

func (r *Report) scoresTable() table {
	return r.newTable(columnsOf(&pb.AnnotatorScores{}), func(_ *Result, a *Annotator, add func(...any)) {
		add(cellsOf(a.Scores)...)
	})
}

func (r *Report) classificationTable() table {
	return r.newTable(columnsOf(&pb.Classification{}), func(_ *Result, a *Annotator, add func(...any)) {
		add(cellsOf(a.Classification)...)
	})
}

func (r *Report) purityTable() table {
	columns := []string{"annotator", "true", "majority_pred", "n_true", "n_majority", "n_predicted_as_majority", "recall", "precision", "f1"}
	return r.newTable(columns, func(_ *Result, a *Annotator, add func(...any)) {
		for _, p := range a.Purity {
			add(a.Scores.GetAnnotator(), p.GetTruth(), p.GetMajorityPred(), p.GetNTrue(), p.GetNMajority(), p.GetNPredictedAsMajority(),
				p.GetRecall(), p.GetPrecision(), p.GetF1())
		}
	})
}

func (r *Report) confusionTable() table {
	columns := []string{"annotator", "true", "called", "reads", "true_name", "called_name"}
	return r.newTable(columns, func(result *Result, a *Annotator, add func(...any)) {
		for _, c := range a.Uncollapsed {
			add(a.Scores.GetAnnotator(), c.GetTruth(), c.GetCall(), c.GetReads(), result.names[c.GetTruth()], result.names[c.GetCall()])
		}
	})
}

func (r *Report) falseTaxaTable() table {
	columns := []string{"annotator", "called", "reads", "main_true", "called_name", "main_true_name"}
	return r.newTable(columns, func(result *Result, a *Annotator, add func(...any)) {
		for _, f := range a.FalseTaxa {
			add(a.Scores.GetAnnotator(), f.GetCalled(), f.GetReads(), f.GetMainTrue(), result.names[f.GetCalled()], result.names[f.GetMainTrue()])
		}
	})
}
