// Package demo holds the synthetic files that `truthscore demo` and the examples in
// the documentation score: a 200 kb round with a careful and a hasty callset. Only the
// documentation uses the eager one, which has more doubtful calls, and the manifest,
// which cuts the round in three.
package demo

import (
	"embed"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

//go:embed ref.fa.gz truth.vcf.gz mutations.vcf.gz careful.vcf.gz hasty.vcf.gz reads.csv taxdump
var files embed.FS

func inline(name string) *pb.File {
	content, err := files.ReadFile(name)
	if err != nil {
		panic(err) // The names are fixed, and embedded at build time.
	}
	return &pb.File{Name: name, Source: &pb.File_Content{Content: content}}
}

// Round returns a request that scores both callsets, with every file inline.
func Round() *pb.ScoreVCFRequest {
	return &pb.ScoreVCFRequest{
		Reference: inline("ref.fa.gz"), Truth: inline("truth.vcf.gz"), Mutations: inline("mutations.vcf.gz"),
		Region: "chr20:1-200000",
		Queries: []*pb.Query{
			{Label: "careful", Vcf: inline("careful.vcf.gz")},
			{Label: "hasty", Vcf: inline("hasty.vcf.gz")},
		},
	}
}
