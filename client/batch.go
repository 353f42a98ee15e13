package client

import (
	"errors"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// batch chooses the queries of a ScoreVCF call that the next request names. It leaves
// out those that have their result, and sends fewer at once if the server's store
// cannot hold them all. The zero batch leaves its request whole.
type batch struct {
	req     *pb.ScoreVCFRequest
	queries []*pb.Query
	first   int // the index of the request's first query
	width   int // how many queries a request may name
}

func newBatch(message proto.Message) *batch {
	req, _ := message.(*pb.ScoreVCFRequest)
	// A ranking and a side-by-side view need all queries in one request.
	if len(req.GetQueries()) < 2 || req.GetRank() || req.GetSideBySide() {
		return &batch{}
	}
	return &batch{req: req, queries: req.GetQueries(), width: len(req.GetQueries())}
}

// resumeAt edits the request to follow the given number of results, and returns how
// many queries it then leaves out at the start.
func (b *batch) resumeAt(results int) (skipped int) {
	if b.req != nil {
		// A stream may break after its last result, and a request needs a query.
		b.first = min(results, len(b.queries)-1)
		b.req.Queries = b.queries[b.first:min(b.first+b.width, len(b.queries))]
	}
	return b.first
}

// renumber makes an event read as if the request had named every query.
func (b *batch) renumber(message any) {
	event, _ := message.(*pb.ScoreVCFResponse)
	if b.req == nil || event.GetRound() != nil {
		return
	}
	event.QueryIndex += uint32(b.first)
	if progress := event.GetProgress(); progress != nil {
		progress.Done, progress.Total = event.GetQueryIndex(), uint32(len(b.queries))
	}
}

// hasMoreAfter reports whether a request that ended with err is to be followed at once
// by another: for the next queries, or for fewer.
func (b *batch) hasMoreAfter(err error, gaveResults bool) bool {
	sent := len(b.req.GetQueries())
	if err == nil {
		b.width = min(2*b.width, len(b.queries))
		return gaveResults && b.first+sent < len(b.queries)
	}
	_, final := errors.AsType[finalError](err)
	noRoom := Reason(err) == reasonStoreFull || Reason(err) == reasonFileNotStored
	if final || !noRoom || sent < 2 || namesServerPath(b.req) {
		return false
	}
	b.width = sent / 2
	return true
}

// namesServerPath reports whether req names a file that could differ from one request
// to the next without the client's knowing.
func namesServerPath(req proto.Message) bool {
	return slices.ContainsFunc(filesOf(req.ProtoReflect()), func(file *pb.File) bool { return file.GetPath() != "" })
}
