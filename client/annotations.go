package client

import (
	"context"
	"strings"

	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// ScoreAnnotations scores taxonomic annotators and passes each event of the stream
// to handle. Files made by [File], [AnnotationFiles], [SheetOutputs] and [TaxdumpFiles]
// are uploaded if the server lacks them.
func (c *Client) ScoreAnnotations(ctx context.Context, req *pb.ScoreAnnotationsRequest, handle func(*pb.ScoreAnnotationsResponse) error) error {
	return stream(ctx, c, pb.ScoringServiceClient.ScoreAnnotations, req, kindOfAnnotationEvent, handle)
}

func kindOfAnnotationEvent(event *pb.ScoreAnnotationsResponse) eventKind {
	switch event.GetEvent().(type) {
	case *pb.ScoreAnnotationsResponse_Round:
		return headerEvent
	case *pb.ScoreAnnotationsResponse_Progress:
		return progressEvent
	case *pb.ScoreAnnotationsResponse_Scores:
		return closingEvent
	default:
		return partEvent
	}
}

// AnnotationFiles returns a request's inputs and skipped files for a table, or for a folder
// of tables or of classifiers' outputs, on this machine. For a folder, also set the
// request's Folder.
func AnnotationFiles(tableOrFolder string) (inputs []*pb.File, skipped []*pb.SkippedFile, err error) {
	if !layout.IsFolder(tableOrFolder) {
		return filesAt([]string{tableOrFolder}), nil, nil // Whoever opens it says what is wrong.
	}
	paths, left, err := layout.Folder(tableOrFolder)
	for _, file := range left {
		skipped = append(skipped, &pb.SkippedFile{Name: validText(file.Name), Reason: string(file.Reason)})
	}
	return filesAt(paths), skipped, err
}

// TaxdumpFiles returns a request's taxdump for a folder or an archive on this machine.
func TaxdumpFiles(folderOrArchive string) ([]*pb.File, error) {
	paths, err := layout.Taxdump(folderOrArchive)
	return filesAt(paths), err
}

func filesAt(paths []string) (files []*pb.File) {
	for _, path := range paths {
		files = append(files, File(path))
	}
	return files
}

// validText makes a path fit for a protobuf string.
func validText(path string) string { return strings.ToValidUTF8(path, "\uFFFD") }
