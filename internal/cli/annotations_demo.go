package cli

import (
	"context"
	"io/fs"
	"path"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/annotation/example"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// demoAnnotations scores the table that ships in the binary, at genus, and prints
// the scores.
func demoAnnotations(ctx context.Context, a *app, service *client.Client) error {
	req := &pb.ScoreAnnotationsRequest{ScoresOnly: true}
	err := fs.WalkDir(example.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := example.Files.ReadFile(name)
		file := &pb.File{Name: name, Source: &pb.File_Content{Content: content}}
		if path.Dir(name) == example.Taxdump {
			req.Taxdump = append(req.Taxdump, file)
		} else {
			req.Inputs = append(req.Inputs, file)
		}
		return err
	})
	if err != nil {
		return err
	}
	result, err := scoreAnnotations(ctx, a, service, req)
	if err != nil {
		return err
	}
	return printAnnotationScores(a.stdout, result)
}
