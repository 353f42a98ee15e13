package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/truthscore/truthscore/internal/files/chunk"
	"github.com/truthscore/truthscore/internal/files/digest"
	"github.com/truthscore/truthscore/internal/files/localfile"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const parallelUploads = 4

// send uploads the files of req that server lacks, and writes the digests of all
// into it.
//
// A large file whose digest is not remembered is first asked for by its sketch. Only
// if the server has one like it is it hashed here; otherwise the upload tells its
// digest, and it is hashed just once.
func (a *attachments) send(ctx context.Context, server pb.ScoringServiceClient, req proto.Message) error {
	if a.passed {
		return nil
	}
	files := a.namedIn(req)
	var wanted, small []*attachment
	for _, file := range files {
		if file.tooLarge != "" {
			continue
		}
		wanted = append(wanted, file)
		if file.digest == "" {
			file.digest = a.digests.recall(file.identity)
		}
		if file.digest == "" && !file.isLarge() {
			small = append(small, file)
		}
	}
	if err := a.learnDigests(ctx, small, hash); err != nil {
		return err
	}
	lacking, alike, err := ask(ctx, server, wanted)
	if err != nil {
		return err
	}
	if err := a.learnDigests(ctx, alike, hash); err != nil {
		return err
	}
	more, _, err := ask(ctx, server, alike)
	if err != nil {
		return err
	}
	if err := a.learnDigests(ctx, append(lacking, more...), func(ctx context.Context, file *attachment) (string, error) {
		return upload(ctx, server, file.handle, file.isReads && worthPacking(file.handle, a.remote))
	}); err != nil {
		return err
	}
	for _, file := range files {
		file.fillFields()
	}
	return nil
}

// fillFields leaves it to the server whether a file that it refused costs one query
// or the call.
func (file *attachment) fillFields() {
	for _, field := range file.fields {
		if file.tooLarge != "" {
			field.Source = &pb.File_TooLarge{TooLarge: file.tooLarge}
		} else {
			field.Source = &pb.File_Sha256{Sha256: file.digest}
		}
	}
}

func hash(ctx context.Context, file *attachment) (string, error) { return digest.Of(ctx, file.handle) }

// ask returns the files that server lacks, and those that only a digest can settle.
func ask(ctx context.Context, server pb.ScoringServiceClient, files []*attachment) (lacking, alike []*attachment, err error) {
	if len(files) == 0 {
		return nil, nil, nil
	}
	req := &pb.FindMissingFilesRequest{}
	sketches := map[*attachment]string{}
	for _, file := range files {
		if file.digest != "" {
			req.Sha256 = append(req.Sha256, file.digest)
			continue
		}
		if sketches[file], err = digest.Sketch(file.handle); err != nil {
			return nil, nil, err
		}
		req.Sketches = append(req.Sketches, sketches[file])
	}
	missing, err := server.FindMissingFiles(ctx, req)
	if err != nil {
		return nil, nil, err
	}
	absent := map[string]bool{}
	for _, sum := range slices.Concat(missing.GetSha256(), missing.GetSketches()) {
		absent[sum] = true
	}
	for _, file := range files {
		switch {
		case absent[cmp.Or(file.digest, sketches[file])]:
			lacking = append(lacking, file)
		case file.digest == "":
			alike = append(alike, file)
		}
	}
	return lacking, alike, nil
}

// learnDigests runs learn on a few files at a time, and remembers what it returns.
func (a *attachments) learnDigests(ctx context.Context, files []*attachment, learn func(context.Context, *attachment) (string, error)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelUploads)
	for _, file := range files {
		group.Go(func() error {
			if file.identity != "" {
				// From here on a write through a mapping changes the identity. A file
				// system that cannot sync is read-only.
				_ = file.handle.Sync()
			}
			sum, err := learn(ctx, file)
			switch {
			case Reason(err) == reasonLimitExceeded:
				file.tooLarge = status.Convert(err).Message()
				return nil
			case err != nil:
				return fmt.Errorf("%s: %w", file.path, err)
			case localfile.Stamp(file.handle) != file.stamp:
				file.lookAfresh()
				return changedError{failure(codes.Aborted, reasonFileChanged, file.path+" changed while it was being sent")}
			}
			file.digest = sum
			a.digests.remember(file.identity, sum)
			return nil
		})
	}
	return group.Wait()
}

// changedError is a FILE_CHANGED that the client found in a file of its own.
type changedError struct{ error }

func (e changedError) Unwrap() error { return e.error }

// upload sends file and returns its digest.
func upload(ctx context.Context, server pb.ScoringServiceClient, file io.ReaderAt, pack bool) (string, error) {
	// Cancelling, unlike closing, keeps the server from storing part of a file.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := server.Upload(ctx, grpc.ForceCodecV2(chunk.Codec()))
	if err != nil {
		return "", err
	}
	chunks := chunk.NewWriter(stream)
	if err = writeContent(chunks, file, pack); err == nil {
		err = chunks.Flush()
	}
	if err != nil && !errors.Is(err, chunk.ErrNotSent) {
		return "", err
	}
	stored, err := stream.CloseAndRecv()
	return stored.GetSha256(), err
}
