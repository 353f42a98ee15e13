package taxonomic

import pb "github.com/truthscore/truthscore/proto/truthscore/v1"

// Headline is one of the scores that figures and summaries show.
type Headline struct {
	Name string
	Of   func(*pb.AnnotatorScores) float64
}

// Headlines are SamovaR's eight bars, under its names for them.
var Headlines = []Headline{
	{"Accuracy", (*pb.AnnotatorScores).GetAccuracy},
	{"P-macro", (*pb.AnnotatorScores).GetPrecisionMacro},
	{"R-macro", (*pb.AnnotatorScores).GetRecallMacro},
	{"F1-macro", (*pb.AnnotatorScores).GetF1Macro},
	{"F1 (current)", (*pb.AnnotatorScores).GetF1},
	{"R² (current)", (*pb.AnnotatorScores).GetR2},
	{"Accuracy purity", (*pb.AnnotatorScores).GetAccuracyPurity},
	{"F1 purity", (*pb.AnnotatorScores).GetF1Purity},
}
