package demo

import pb "github.com/truthscore/truthscore/proto/truthscore/v1"

// Annotations returns a request that scores a table of made-up reads and calls at
// genus, with every file inline. The taxids and names are NCBI's, in a taxonomy cut
// down to a few families.
func Annotations() *pb.ScoreAnnotationsRequest {
	return &pb.ScoreAnnotationsRequest{
		Inputs:  []*pb.File{inline("reads.csv")},
		Taxdump: []*pb.File{inline("taxdump/nodes.dmp"), inline("taxdump/merged.dmp"), inline("taxdump/names.dmp")},
	}
}
